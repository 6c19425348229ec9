package review

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/schema"
)

// An edit takes two steps. The editor's form changes nothing, and leads to the
// before-and-after. That page's form is the verdict. Between them travel the
// digest of the content that was shown and the edit to it so far.

// draft is an edit under way.
type draft struct {
	*itemView
	// shown is the content from which the visitor started, and Digest its digest.
	shown  payload.Object
	Digest string
	// Inputs is nil when the content is edited as JSON, in Source.
	Inputs []input
	Source string
	// Simple is set when the content has few enough fields for a form.
	Simple bool
	// schema is the item's, or nil if it has none that can be used.
	schema *schema.Schema
	// Scope names the draft that the script keeps of these very inputs.
	Scope string
}

// readEdit reads what the template "binding" writes.
func readEdit(fields url.Values) (edit approval.Edit, err error) {
	edit.Patch, err = payload.Parse(cmp.Or(fields.Get("patch"), string(payload.Empty)))
	if err != nil || approval.Read([]byte(cmp.Or(fields.Get("remove"), "[]")), &edit.Remove) != nil {
		return edit, web.ErrUnreadable
	}
	return edit, nil
}

// Removed is the list of keys that the edit removes, in JSON, which no browser alters.
func (i *itemView) Removed() string { return approval.MustEncode(i.Edit.Remove) }

// openDraft takes up the edit in the fields, or starts one if they hold none.
func (v *visit) openDraft(fields url.Values) (*draft, error) {
	view, err := v.open(v.ref().ID)
	if err != nil {
		return nil, err
	}
	d := &draft{itemView: view, Digest: cmp.Or(fields.Get("digest"), view.Item.Digest)}
	var found bool
	if d.shown, found = view.contentWith(d.Digest); !found {
		return nil, errChanged
	}
	if view.Item.Schema != "" {
		d.schema, _ = schema.Read(view.Item.Schema) // the queue refuses the edit, and says why
	}
	view.Edit, err = readEdit(fields)
	return d, err
}

func (d *draft) edited() payload.Object { return d.Edit.Applied(d.shown) }

// layOut makes the editor's inputs.
func (d *draft) layOut(asJSON bool) {
	content := d.edited()
	var leaves []leaf
	leaves, d.Simple = d.layout().leaves(content)
	d.Scope = string(d.Item.ID) + " " + payload.Digest("countersign/draft", d.Digest, string(content))
	if asJSON || !d.Simple || len(leaves) == 0 {
		d.Source = pretty(payload.Value(content))
		return
	}
	for n, at := range leaves {
		in := newInput(n, at, d.schema.Field(at.path))
		in.Removable = d.Item.Call == nil || d.Item.Call.Via != approval.ViaHook
		d.Inputs = append(d.Inputs, in)
	}
}

// read returns the content that the editor's fields describe, and puts what was typed in the inputs.
func (d *draft) read(fields url.Values) (payload.Object, error) {
	if d.Inputs == nil {
		if fields.Has("json") {
			d.Source = strings.ReplaceAll(fields.Get("json"), "\r\n", "\n")
		}
		return readJSON(d.Source, d.edited())
	}
	var refusal error
	n := 0
	edited, _ := d.layout().mapLeaves(d.edited(), func(at leaf) payload.Value {
		in := &d.Inputs[n]
		n++
		value := in.read(fields, at)
		if in.Problem != "" {
			refusal = web.Refuse(approval.InvalidArgument, "edit.check_fields")
		}
		return value
	})
	return edited, refusal
}

// overtaken reports whether someone decided or edited the item after the visitor began.
func (d *draft) overtaken() bool { return !d.Pending() || d.Digest != d.Item.Digest }

// showOvertaken shows the item as it now stands, with the visitor's own edit
// beside it so that their work is not lost.
func (d *draft) showOvertaken(edited payload.Object) error {
	// Back leads here after the visitor's own edit was approved, and nothing is amiss.
	if edited == d.Item.Content || edited == d.shown && !d.Pending() {
		return d.Redirect(d.Link())
	}
	refusal := errChanged
	if !d.Pending() {
		refusal = d.tooLate(d.Item)
	}
	d.Notice, d.Unsaved, d.Edit = d.Explain(refusal), d.layout().changes(d.shown, edited), approval.Edit{}
	return d.Render("item", d.itemView)
}

func showEditor(v *visit) error {
	if err := v.Follow(); err != nil {
		return err
	}
	d, err := v.openDraft(v.Kept())
	if err != nil {
		return err
	}
	if !v.MayDecide() {
		return v.Redirect(d.URL())
	}
	d.layOut(v.Field("as") == "json" || v.Kept().Has("json"))
	edited, err := d.read(v.Kept())
	if err == nil && edited != d.edited() {
		_ = d.checkFit(edited) // the notice and the inputs say what is wrong
	}
	if d.overtaken() {
		return d.showOvertaken(edited)
	}
	return v.Render("edit", d)
}

// reviseEdit takes the editor's form to the before-and-after, or to the editor
// again with the field "as" saying in which form.
func reviseEdit(v *visit) (web.Result, error) {
	fields := v.Request.PostForm
	d, err := v.openDraft(fields)
	if err != nil {
		return web.Result{}, err
	}
	d.layOut(fields.Has("json"))
	edited, err := d.read(fields)
	edit := approval.EditBetween(d.shown, edited)
	confirming := !fields.Has("as") && fields.Get("step") != "resume"
	if err == nil && confirming && edit.Empty() {
		err = web.Refuse(approval.InvalidArgument, "edit.unchanged")
	}
	if err == nil && confirming {
		err = d.checkFit(edited)
	}
	if err != nil {
		return v.SendBack(v.itemAddress("/edit"), err), nil
	}
	d.Edit = edit
	result := web.Result{
		To:   web.WithField(v.itemAddress("/edit"), "as", fields.Get("as")),
		Keep: url.Values{"digest": {d.Digest}, "patch": {string(edit.Patch)}, "remove": {d.Removed()}, "note": fields["note"]},
	}
	if confirming {
		result.To = v.itemAddress("/confirm")
	}
	return result, nil
}

func showConfirmation(v *visit) error {
	if !v.Kept().Has("digest") {
		return v.Redirect(v.itemAddress("/edit"))
	}
	if err := v.Follow(); err != nil {
		return err
	}
	d, err := v.openDraft(v.Kept())
	if err != nil {
		return err
	}
	if d.overtaken() {
		return d.showOvertaken(d.edited())
	}
	return v.Render("confirm", d)
}

// Edits compares the draft with the content that was shown.
func (d *draft) Edits() []change { return d.layout().changes(d.shown, d.edited()) }

func modify(v *visit) (web.Result, error) {
	edit, err := readEdit(v.Request.PostForm)
	edit.Verdict = v.proven(v.verdict())
	if err := cmp.Or(err, requireDigest(edit.Verdict)); err != nil {
		return web.Result{}, err
	}
	answer, err := v.queue.Modify(v.Ctx, edit)
	if answer, err = v.inTime(answer, err, false); err == nil {
		return v.conclude(answer, nil)
	}
	result := v.SendBack(v.itemAddress("/confirm"), err)
	if why := approval.AsRefusal(err).Why; why.Reason == approval.NeedsProof {
		result.Keep.Set("needs", string(why.Values[0].(approval.Proof)))
	}
	return result, nil
}

// contentWith returns the version of the item's content that had this digest.
func (i *itemView) contentWith(digest string) (content payload.Object, found bool) {
	versions := []payload.Object{i.Item.Proposal().Content}
	for _, event := range i.Events {
		if edit := event.Edit(); !edit.Empty() {
			versions = append(versions, edit.Applied(versions[len(versions)-1]))
		}
	}
	if at := slices.IndexFunc(versions, func(version payload.Object) bool { return i.Item.DigestOf(version) == digest }); at >= 0 {
		return versions[at], true
	}
	return i.Item.Content, i.Item.Digest == digest
}
