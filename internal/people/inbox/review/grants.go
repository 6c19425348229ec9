package review

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/grants"
)

// grantAddress leads to the review of these calls, with a grant for the first on offer.
func grantAddress(reach approval.Reach, back string, calls ...approval.Item) string {
	query := url.Values{"verdict": {"approve"}, "grant": {"1"}, "back": {back}, "any": reach.Any}
	if reach.Prefix != nil {
		query.Set("prefix", strings.Join(reach.Prefix, " "))
	}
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
	return grantAddress(approval.Reach{}, i.Back, *i.Item)
}

// groupView is several pending calls that one grant would cover.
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
			Reach: p.Describe(group.Reach), URL: grantAddress(group.Reach, p.Self, group.Items...),
		})
	}
}

// Describe says which later calls a grant covers. It holds untrusted text.
func (v *visit) Describe(reach approval.Reach) string {
	var parts []string
	if len(reach.Prefix) > 0 {
		parts = append(parts, v.Language.Text("grant.starting", strings.Join(reach.Prefix, " ")))
	}
	if len(reach.Any) > 0 {
		parts = append(parts, v.Language.Text("grant.any", strings.Join(reach.Any, ", ")))
	}
	if parts == nil {
		return v.Language.Text("grant.same")
	}
	return strings.Join(parts, " · ")
}

// grantForm holds the terms on offer with a review.
type grantForm struct {
	Shell     bool
	Prefix    string
	Arguments []grantArgument
	Uses      int
	MostUses  int
}

type grantArgument struct {
	Name string
	Free bool
}

// Grant returns the form for a grant with the first item, if one was asked for and can be given.
func (p *reviewPage) Grant() *grantForm {
	if p.Field("grant") == "" || p.Verdict != "approve" || len(p.Items) == 0 || p.Items[0].GrantURL() == "" {
		return nil
	}
	call := p.Items[0].Item
	form := &grantForm{Shell: call.Call.Shell, Prefix: p.Field("prefix"), Uses: approval.DefaultGrantUses, MostUses: approval.MaxGrantUses}
	if !form.Shell {
		for _, member := range call.Call.Essential(call.Content).Members() {
			form.Arguments = append(form.Arguments, grantArgument{member.Key, slices.Contains(p.Request.Form["any"], member.Key)})
		}
	}
	return form
}

// sayYesWithGrant gives the grant whose terms the form holds. The queue refuses a number that did not parse, as zero.
func (v *visit) sayYesWithGrant(verdict approval.Verdict) (approval.Answer, error) {
	seconds, _ := strconv.ParseFloat(v.Field("for"), 64)
	uses, _ := strconv.Atoi(v.Field("uses"))
	granted, err := v.queue.Grant(v.Ctx, approval.GrantRequest{
		Verdict: verdict, Reach: approval.Reach{Any: v.Request.Form["any"], Prefix: strings.Fields(v.Field("prefix"))},
		ForSeconds: &seconds, Uses: &uses,
	})
	return granted.Answer, err
}

type grantsPage struct {
	*visit
	Grants []approval.Grant
	approval.PauseState
}

func showGrants(v *visit) error {
	live, err := v.queue.Grants(v.Ctx, approval.GrantsQuery{})
	if err != nil {
		return err
	}
	state, err := v.queue.Paused(v.Ctx)
	if err != nil {
		return err
	}
	return v.Render("grants", grantsPage{visit: v, Grants: live.Grants, PauseState: state})
}

// MayPause reports whether to offer the switch. The queue enforces the rule.
func (p grantsPage) MayPause() bool {
	return p.Caller().Role.Has(approval.MayManage) && p.Caller().Topics.Holds(approval.AdminTopic)
}

func revokeGrant(v *visit) error {
	if _, err := v.queue.Revoke(v.Ctx, v.ref()); err != nil {
		return err
	}
	return v.Redirect("/grants", v.Say("grant.revoked"))
}

func setPause(v *visit) error {
	if _, err := v.queue.Pause(v.Ctx, approval.PauseState{Paused: v.Field("paused") != "false"}); err != nil {
		return err
	}
	return v.Redirect("/grants", nil)
}
