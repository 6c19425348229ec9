package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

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
	ana.Await("#notice", "did not verify its user")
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

func TestAccountPagesAreAccessible(t *testing.T) {
	t.Parallel()
	in := signInToInbox(t, "rules: [{kind: task, when: args.amount > 100, effect: ask, proof: passkey}, {kind: task, effect: ask, proof: totp}]")
	large, small, origin := in.ask("Pay the supplier", 50, `{"amount":500}`), in.ask("Refund", 40, `{"amount":5}`), originOf(in.Tab)
	visit := func(look inboxLook, name, path string) {
		in.Visit(origin + path)
		look.inspect(t, in.Tab, name)
	}
	if *inboxScreenshots != "" {
		for _, look := range inboxLooks() {
			look.adopt(in.Tab)
			visit(look, "new-list", "/?item="+large)
			visit(look, "new-account", "/account")
		}
		inboxLooks()[0].adopt(in.Tab)
		in.Visit(origin)
	}
	enrolPasskey(in.Tab)
	in.Click("#codes a")
	in.Await(".secret")
	code, err := totp.GenerateCode(browser.Eval[string](in.Tab, `document.querySelector(".secret").innerText`), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	in.Fill("[name=first]", code)
	in.Click(".signin button")
	in.Await("#notice", "Codes are on")
	in.invite("ana")

	for _, look := range inboxLooks() {
		look.adopt(in.Tab)
		if *inboxScreenshots != "" {
			visit(look, "passkey", "/items/"+large)
			visit(look, "code", "/items/"+small)
		}
		visit(look, "account", "/account")
		visit(look, "codes", "/account/codes")
		visit(look, "people", "/people")
		in.Click("[data-name=ana] button")
		in.Await("#guard")
		look.inspect(t, in.Tab, "guard")
		in.Click("#guard button")
		in.Await("#link")
		look.inspect(t, in.Tab, "invitation")
	}
}
