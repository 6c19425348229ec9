package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

func originOf(tab *browser.Tab) string { return browser.Eval[string](tab, "location.origin") }

// enrolPasskey gives the tab an authenticator, and the person signed in there a passkey in it.
func enrolPasskey(tab *browser.Tab) *browser.Authenticator {
	authenticator := tab.AddAuthenticator()
	tab.Click(".suggestion a")
	tab.Click("#passkeys header button")
	tab.Await("#notice", "The passkey is added")
	return authenticator
}

// invite adds a reviewer on the people page, and returns their link.
func (in *openInbox) invite(name string) string {
	in.Visit(originOf(in.Tab) + "/people")
	in.Fill(".invite [name=name]", name)
	in.Fill(".invite [name=topics]", "client/*")
	in.Click(".invite button")
	in.Click("#guard button")
	in.Await("#link .qr")
	return browser.Eval[string](in.Tab, `document.querySelector(".secret").innerText`)
}

func TestInboxTwoPeopleApproveWithPasskeys(t *testing.T) {
	t.Parallel()
	in := signInToInbox(t, "rules: [{kind: task, effect: ask, proof: passkey, approvals: 2}]")
	id, origin := in.ask("Pay", 50, `{"amount":50}`), originOf(in.Tab)
	item := origin + "/items/" + id
	enrolPasskey(in.Tab)
	in.Click("#passkeys header button")
	in.Await(".passkey-problem", "already has a passkey")

	ana := browser.New(t)
	ana.SignIn(in.invite("ana"))
	key := enrolPasskey(ana)
	ana.Click(".menu summary")
	ana.Click(`[action="/logout"] button`)
	ana.Await(".signin")
	ana.Visit(item)
	key.Spoil(true, false)
	ana.Click(`[action="/login/passkey"] button`)
	ana.Await("#notice", "was not accepted")
	key.Spoil(false, false)
	ana.Click(`[action="/login/passkey"] button`)
	ana.Await("#item", "Approve with passkey")

	// Without a passkey, each way in says where to go.
	digest := testenv.TextAt(in.expect(id, "pending"), "digest")
	body := fmt.Sprintf(`{"digest":%q}`, digest)
	for _, answer := range []string{
		string(in.server.As(in.home.AddUser("ben", "reviewer", "*")).Do(http.MethodPost, "/v1/items/"+id+"/approve", body).Body),
		in.home.MCP("mcp").Tool("approve", fmt.Sprintf(`{"topic":"client/42","id":%q,%s`, id, body[1:])).Text,
		in.home.Run("", "approve", id, "--digest", digest).Stderr,
	} {
		if !strings.Contains(answer, "with a passkey: "+item) {
			t.Errorf("the refusal is %s", answer)
		}
	}

	in.Visit(item)
	in.Click("[data-key=a]")
	in.Await("#item", "waiting for someone else")
	ana.Await("#item-facts", "1 of 2")
	key.Spoil(false, true)
	ana.Click("[data-key=a]")
	ana.Await("#notice", "passkey was not accepted")
	key.Spoil(false, false)
	in.expect(id, "pending")

	// An edit voids the first vote, so its owner signs again.
	ana.Click("[data-key=e]")
	ana.Fill("#field0", "60")
	ana.Click(".editor button")
	ana.Await(".changes", "60")
	ana.Click("[data-key=a]")
	ana.Await("#notice", "another is needed")
	in.expect(id, "pending")
	in.Visit(item)
	in.Click("[data-key=a]")
	in.Await("#notice", "Approved with changes")
	if done := in.expect(id, "modified"); testenv.TextAt(done, "proof") != "passkey" || testenv.At(done, "content") != `{"amount":60}` {
		t.Errorf("the item is %s", done)
	}
	in.home.Must("audit", "verify")
}
