package review

import (
	"cmp"
	"encoding/csv"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/queue/grants"
)

// grantAddress leads to the review of these calls, with grants on offer.
func grantAddress(back string, calls ...approval.Item) string {
	query := url.Values{"verdict": {"approve"}, "grant": {"1"}, "back": {back}}
	for _, call := range calls {
		query.Add("item", string(call.ID))
	}
	return "/review?" + query.Encode()
}

// GrantURL is empty for an item with which no grant can be given.
func (i *itemView) GrantURL() string {
	if i.Item.Call == nil || !i.Item.Grantable() || i.Obstacle() != "" {
		return ""
	}
	return grantAddress(i.Back, *i.Item)
}

// groupView is several pending calls that are alike.
type groupView struct {
	Count      int
	Tool       string
	Reach, URL string
}

func (p *listPage) addGroups(items []approval.Item) {
	if !p.MayDecide() {
		return
	}
	for _, group := range grants.Groups(items) {
		p.Groups = append(p.Groups, groupView{
			Count: len(group.Items), Tool: group.Items[0].Call.Label(),
			Reach: p.Describe(group.Reach), URL: grantAddress(p.Self, group.Items...),
		})
	}
}

// Describe says how later calls may differ under a grant. It holds untrusted text.
func (v *visit) Describe(reach approval.Reach) string {
	var parts []string
	if len(reach.Prefix) > 0 {
		parts = append(parts, v.Language.Text("grant.starting", oneLine(strings.Join(reach.Prefix, " "), summaryLength)))
	}
	if len(reach.Any) > 0 {
		parts = append(parts, v.Language.Text("grant.any", oneLine(strings.Join(reach.Any, ", "), summaryLength)))
	}
	if parts == nil {
		return v.Language.Text("grant.same")
	}
	return strings.Join(parts, " · ")
}

// Covers names the calls that a grant given with this one covers.
func (i *itemView) Covers(reach approval.Reach) string {
	if reach.Similar {
		return i.Language.Offer(i.Item)
	}
	name := i.Headline()
	if len(reach.Prefix) > 0 {
		name = payload.Visible(i.Item.Call.Label())
	}
	return name + " · " + i.Describe(reach)
}

// grantForm holds the terms on offer with a review.
type grantForm struct {
	Offers []grantOffer
	// For is in seconds.
	For, Uses string
	MostUses  int
}

// grantOffer is one grant, to be given with one of the calls.
type grantOffer struct {
	*itemView
	// Suffix ends the names of the offer's fields.
	Suffix    string
	Prefix    string
	Arguments []grantArgument
}

type grantArgument struct {
	Name string
	Free bool
}

func offerSuffix(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }

// Grant returns the form for the narrowest grants that cover the items, if it was asked for and any can be given.
func (p *reviewPage) Grant() *grantForm {
	var calls []approval.Item
	for _, view := range p.Items {
		if view.GrantURL() != "" {
			calls = append(calls, *view.Item)
		}
	}
	if p.Field("grant") == "" || p.Verdict != "approve" || calls == nil {
		return nil
	}
	form := &grantForm{
		For:      cmp.Or(p.Typed("for"), strconv.Itoa(int(approval.DefaultGrantTime.Seconds()))),
		Uses:     cmp.Or(p.Typed("uses"), strconv.Itoa(approval.DefaultGrantUses)),
		MostUses: approval.MaxGrantUses,
	}
	for n, group := range grants.Narrowest(calls) {
		call, reach := &group.Items[0], group.Reach
		if typed := slices.Index(p.Kept()["giver"], string(call.ID)); typed >= 0 {
			reach = readReach(p.Kept(), typed)
		}
		offer := grantOffer{itemView: p.view(call), Suffix: offerSuffix(n), Prefix: writePrefix(reach.Prefix)}
		if !call.Call.Shell {
			for _, member := range call.Call.Essential(call.Content).Members() {
				offer.Arguments = append(offer.Arguments, grantArgument{member.Key, slices.Contains(reach.Any, member.Key)})
			}
		}
		form.Offers = append(form.Offers, offer)
	}
	return form
}

func readReach(fields url.Values, offer int) approval.Reach {
	suffix := offerSuffix(offer)
	return approval.Reach{Any: fields["any"+suffix], Prefix: readPrefix(fields.Get("prefix" + suffix))}
}

// writePrefix puts a word in double quotes if it holds a space or a quote, as CSV does.
func writePrefix(words []string) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = ' '
	_ = writer.WriteAll([][]string{words}) // a Builder takes anything
	return strings.TrimSuffix(text.String(), "\n")
}

func readPrefix(typed string) []string {
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(typed)))
	reader.Comma = ' '
	words, err := reader.Read()
	if err != nil || !strings.Contains(typed, `"`) {
		return strings.Fields(typed)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// readGrants returns the grants that the form asks for, by the call that gives
// each. It checks them all first, so that after a mistake nothing is approved.
func (v *visit) readGrants(page *reviewPage, verdicts []approval.Verdict) (map[approval.ID]*approval.GrantRequest, error) {
	if page.Verdict != "approve" || v.Field("grant") == "" {
		return nil, nil
	}
	givers := v.Request.Form["giver"]
	if givers == nil {
		givers = []string{string(verdicts[0].ID)}
	}
	// A number that does not parse is refused below, as zero.
	seconds, _ := strconv.ParseFloat(v.Field("for"), 64)
	uses, _ := strconv.Atoi(v.Field("uses"))
	requests := map[approval.ID]*approval.GrantRequest{}
	for n, id := range givers {
		at := slices.IndexFunc(verdicts, func(verdict approval.Verdict) bool { return verdict.ID == approval.ID(id) })
		if at < 0 {
			return nil, web.ErrUnreadable
		}
		view, err := v.open(approval.ID(id))
		if err != nil {
			return nil, err
		}
		request := &approval.GrantRequest{Verdict: verdicts[at], Reach: readReach(v.Request.Form, n), ForSeconds: &seconds, Uses: &uses}
		if err := cmp.Or(requireDigest(request.Verdict), request.Check(), grants.Check(request.Reach, view.Item)); err != nil {
			return nil, err
		}
		requests[verdicts[at].ID] = request
	}
	return requests, nil
}

type grantsPage struct {
	*visit
	Grants []grantRow
	// Unrun is the call of a grant that has just been revoked, if it is still approved and has not run.
	Unrun *itemView
}

type grantRow struct {
	approval.Grant
	// Call is the one with which the grant was given.
	Call *itemView
}

func showGrants(v *visit) error {
	live, err := v.queue.Grants(v.Ctx, approval.GrantsQuery{})
	if err != nil {
		return err
	}
	page := grantsPage{visit: v}
	for _, grant := range live.Grants {
		call, err := v.open(grant.ID)
		if err != nil {
			return err
		}
		page.Grants = append(page.Grants, grantRow{grant, call})
	}
	if id := v.Typed("revoked"); id != "" {
		call, err := v.open(approval.ID(id))
		if err != nil {
			return err
		}
		if call.Item.Unclaimed() {
			page.Unrun = call
		}
	}
	return v.Render("grants", page)
}

func revokeGrant(v *visit) (web.Result, error) {
	revoked, err := v.queue.Revoke(v.Ctx, v.ref())
	if err != nil {
		return web.Result{}, err
	}
	notice := v.Say("grant.revoked", v.view(&revoked.Item).Covers(revoked.Grant.Reach))
	return web.Result{To: "/grants", Notice: notice, Keep: url.Values{"revoked": {string(revoked.Item.ID)}}}, nil
}

func setPause(v *visit) (web.Result, error) {
	paused := v.Field("paused") != "false"
	state, err := v.queue.Pause(v.Ctx, approval.PauseState{Paused: paused, Claims: paused && v.Field("claims") != ""})
	notice := v.Say("pause.resumed")
	if state.Paused {
		notice = v.Say("pause.paused")
	}
	return web.Result{To: v.Destination("from", "/pause"), Notice: notice}, err
}
