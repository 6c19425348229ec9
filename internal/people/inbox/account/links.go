package account

import (
	"net/url"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// linkShownFor is how long the page of a new link can be reloaded. An invitation
// lasts for days, and should not lie in its maker's browser history all that time.
const linkShownFor = 15 * time.Minute

// toLink leads to the page that shows a new link.
func (v *visit) toLink(link auth.Link, back string) web.Result {
	return web.Result{To: "/link", Keep: url.Values{
		"link": {approval.MustEncode(link)}, "back": {back}, "until": {v.Now.Add(linkShownFor).Format(time.RFC3339)},
	}}
}

func issueLink(name func(*visit) string, back string) func(*visit, auth.Confirmation) (web.Result, error) {
	return confirmed(func(v *visit) (web.Result, error) {
		link, err := v.accounts().IssueLink(v.Ctx, auth.LinkRequest{Name: name(v)})
		return v.toLink(link, back), err
	})
}

type linkPage struct {
	*visit
	Link auth.Link
	// Gone is the key of a string that says why the link is not shown, if it is not.
	Gone string
}

func showLink(v *visit) error {
	page := linkPage{visit: v}
	if err := approval.Read([]byte(v.Typed("link")), &page.Link); err != nil {
		return web.Refuse(approval.NotFound, "link.hidden")
	}
	_, token, _ := strings.Cut(page.Link.URL, "token=")
	_, err := v.Site.Users.LinkOwner(v.Ctx, token)
	until, _ := time.Parse(time.RFC3339, v.Typed("until"))
	switch {
	case approval.CodeOf(err) == approval.Unauthenticated:
		page.Gone = "link.spent"
	case err != nil:
		return err
	case v.Now.After(until):
		page.Gone = "link.hidden"
	}
	return v.Render("link", page)
}
