package review

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// An edit takes two steps. The editor posts to itself, which changes nothing
// and shows the before-and-after. That page carries the patch, and is the verdict.

type editPage struct {
	*itemView
	// Inputs is nil when the content is edited as JSON, in Source.
	Inputs []input
	Source string
	// Simple is set when the content has few enough fields for a form.
	Simple bool
}

// input is one leaf in the editor. Its control is text, lines, number, flag or fixed.
type input struct {
	Name, Label, Control, Value string
	// Invisible warns of characters that a form control cannot show.
	Invisible bool
	Problem   string
}

type confirmPage struct {
	*itemView
	Edits []change
	// LacksProof is set when the edit was refused for want of proof.
	LacksProof bool
}

func showEditor(v *visit) error {
	view, err := v.open(v.Request.PathValue("id"))
	if err != nil {
		return err
	}
	if !view.Pending() || !v.MayDecide() {
		return v.Redirect(view.URL(), nil)
	}
	return v.Render("edit", view.editor(view.Item.Content, v.Field("as") == "json"))
}

// editor returns the form for a draft of the item's content.
func (i *itemView) editor(draft payload.Object, asJSON bool) *editPage {
	page := &editPage{itemView: i}
	var leaves []leaf
	if leaves, page.Simple = i.layout().leaves(draft); asJSON || !page.Simple || len(leaves) == 0 {
		page.Source = pretty(payload.Value(draft))
		return page
	}
	for n, at := range leaves {
		page.Inputs = append(page.Inputs, i.layout().input(n, at))
	}
	return page
}

func (l layout) input(n int, at leaf) input {
	in := input{Name: "field" + strconv.Itoa(n), Label: at.label}
	text, isText := at.value.Text()
	switch {
	case isText && (strings.ContainsAny(text, "\r\n") || utf8.RuneCountInString(text) > longestInline):
		in.Control, in.Value = "lines", asBrowserHolds(text)
	case isText, at.value == "null":
		in.Control, in.Value = "text", asBrowserHolds(text)
	case at.value == "true", at.value == "false":
		in.Control, in.Value = "flag", string(at.value)
	case at.value == "{}", at.value == "[]":
		in.Control = "fixed"
	default:
		in.Control, in.Value = "number", string(at.value)
	}
	in.Invisible = strings.ContainsFunc(in.Value, payload.Hidden)
	return in
}

// asBrowserHolds returns what a form control makes of text that nobody touches.
func asBrowserHolds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\ufffd").Replace(text)
}

var typedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
})

// read returns the value that typed stands for, which keeps the type of was,
// or the key of a string that says what is wrong.
func (in input) read(typed string, was payload.Value) (value payload.Value, problem string) {
	switch {
	case typed == in.Value, in.Control == "fixed":
		return was, ""
	case !utf8.ValidString(typed):
		return was, "error.form_unreadable"
	case in.Control == "flag":
		return payload.Value(strconv.FormatBool(typed == "true")), ""
	case in.Control == "number":
		// A comma is refused because 1,200 means different amounts to different people.
		if number := strings.TrimSpace(norm.NFKC.String(typed)); typedNumber().MatchString(number) {
			return payload.Value(number), ""
		}
		return was, "edit.not_a_number"
	}
	if text, _ := was.Text(); strings.Contains(text, "\r\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		typed = strings.ReplaceAll(typed, "\n", "\r\n")
	}
	return payload.String(typed), ""
}

// readDraft applies the editor's form to a draft, and keeps what was typed in the page.
func (p *editPage) readDraft(draft payload.Object) (payload.Object, error) {
	if p.Inputs == nil {
		p.Source = p.Field("json")
		edited, err := payload.Parse(p.Source)
		if err != nil {
			return draft, approval.Refuse(approval.InvalidArgument, "the content %v", err)
		}
		return edited, nil
	}
	var refusal error
	n := 0
	edited, _ := p.layout().mapLeaves(draft, func(at leaf) payload.Value {
		in := &p.Inputs[n]
		if n++; !p.Request.Form.Has(in.Name) {
			return at.value
		}
		typed := p.Field(in.Name)
		value, problem := in.read(typed, at.value)
		if in.Value = typed; problem != "" {
			in.Problem, refusal = p.Language.Text(problem), web.Refuse(approval.InvalidArgument, "edit.check_fields")
		}
		return value
	})
	return edited, refusal
}

func reviseEdit(v *visit) error { return v.revise(nil) }

// revise takes an edit one step on, from the editor to its confirmation or
// back. With the refusal of a confirmed edit, it offers that edit again.
func (v *visit) revise(refusal error) error {
	view, err := v.open(v.Request.PathValue("id"))
	if err != nil {
		return err
	}
	shown, found := view.contentWith(v.Field("digest"))
	if view.Patch, err = payload.Parse(cmp.Or(v.Field("patch"), string(payload.Empty))); err != nil || !found {
		return cmp.Or(refusal, web.ErrUnreadable)
	}
	draft, step := shown.Patch(view.Patch), v.Field("step")
	editor := view.editor(draft, v.Request.Form.Has("json"))
	var problem error
	if step == "review" {
		draft, problem = editor.readDraft(draft)
	}
	patch, removed := shown.Changes(draft)

	switch {
	case !view.Pending() || shown != view.Item.Content:
		return v.showOvertaken(view, v.layout().changes(shown, draft))
	case step == "resume":
		return v.Render("edit", editor)
	case problem != nil:
	case len(removed) > 0:
		problem = web.Refuse(approval.InvalidArgument, "edit.removed", payload.Visible(strings.Join(removed, ", ")))
	case patch == payload.Empty:
		problem = web.Refuse(approval.InvalidArgument, "edit.unchanged")
	}
	if problem != nil {
		v.Notice = v.Explain(problem)
		return v.Render("edit", editor)
	}
	if refusal != nil {
		v.Notice = v.Explain(refusal)
	}
	view.Patch = patch
	return v.Render("confirm", confirmPage{
		itemView: view, Edits: v.layout().changes(shown, draft), LacksProof: approval.CodeOf(refusal) == approval.ProofRequired,
	})
}

// showOvertaken shows an item that someone decided or edited first, with the
// visitor's own edit beside it so that their work is not lost.
func (v *visit) showOvertaken(view *itemView, unsaved []change) error {
	_, err := v.inTime(approval.Answer{Item: *view.Item, AlreadySettled: !view.Pending()}, nil)
	v.Notice = v.Explain(cmp.Or(err, errChanged))
	return v.renderItem(func(current *itemView) { current.Unsaved = unsaved })
}

// contentWith returns the version of the item's content that had this digest.
func (i *itemView) contentWith(digest string) (content payload.Object, found bool) {
	content = i.Item.Proposal().Content
	for _, event := range i.Events {
		if event.Patch == "" {
			continue
		}
		if i.Item.DigestOf(content) == digest {
			return content, true
		}
		content = content.Patch(event.Patch)
	}
	return content, i.Item.Digest == digest
}
