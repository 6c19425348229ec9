package inbox

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/store"
)

func (d *desk) authenticator() *passkeytest.Authenticator {
	a := passkeytest.New(d.t)
	a.Origin = deskURL
	return a
}

var promptPattern = regexp.MustCompile(`name="(\w+)" data-prompt="([^"]+)"`)

// signed returns a form as the script sends it, with the authenticator's response.
func (p shown) signed(a *passkeytest.Authenticator, action string, typed ...string) url.Values {
	p.t.Helper()
	form, field := p.form(action, typed...), promptPattern.FindStringSubmatch(p.source)
	if field == nil {
		p.t.Fatalf("%s asks for no passkey:\n%s", p.address, p.text())
	}
	var prompt passkey.Prompt
	p.check(approval.Read([]byte(p.send(http.MethodPost, field[2], form).expect(http.StatusOK).source), &prompt))
	respond := a.Get
	if field[1] == "made" {
		respond = a.Create
	}
	form.Set(field[1], approval.MustEncode(respond(prompt)))
	return form
}

func (p shown) sign(a *passkeytest.Authenticator, action string, typed ...string) shown {
	p.t.Helper()
	return p.send(http.MethodPost, action, p.signed(a, action, typed...))
}

func (g *guest) firstPasskey() *passkeytest.Authenticator {
	g.t.Helper()
	a := g.authenticator()
	g.get("/account").sign(a, "/account/passkeys").expect(http.StatusOK, "The passkey is added")
	return a
}

func (d *desk) factors(name string, passkeys int, codes bool) {
	d.t.Helper()
	got := must(d.Queue.Users().Factors(d.t.Context(), approval.LocalUser("owner", true), name))
	if len(got.Passkeys) != passkeys || got.TOTP != codes {
		d.t.Fatalf("%s has %+v, want %d passkeys and codes %v", name, got, passkeys, codes)
	}
}

// nextCode moves the clock on to a code that has not been spent.
func (d *desk) nextCode(secret string) string {
	d.Advance(time.Minute)
	return must(totp.GenerateCode(secret, d.Now()))
}

func (p shown) link() string {
	p.t.Helper()
	return regexp.MustCompile(`/login\?token=\w+`).FindString(p.expect(http.StatusOK, "Sign-in link for").source)
}

func TestAFirstFactorTakesARecentSignIn(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	g := d.reviewer("ana")
	g.get("/").expect(http.StatusOK, "Add a passkey")
	account, codes := g.get("/account"), g.get("/account/codes")
	d.Advance(auth.RecentSignIn)
	secret := codes.form("/account/codes").Get("secret")
	account.sign(d.authenticator(), "/account/passkeys").expect(http.StatusForbidden, "sign-in from the last hour")
	codes.submit("/account/codes", "first", d.nextCode(secret)).expect(http.StatusForbidden, "sign-in from the last hour")
	account.submit("/account/link").expect(http.StatusForbidden).lacks("token=")
	d.factors("ana", 0, false)

	d.signIn("ana").firstPasskey()
	d.factors("ana", 1, false)
}

func TestACookieOrALinkChangesNoFactorOfSomeoneWhoHasOne(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	own, others := d.reviewer("ana").firstPasskey(), d.reviewer("ben").firstPasskey()
	g, second := d.signIn("ana"), d.authenticator()
	account, codes := g.get("/account"), g.get("/account/codes")
	secret := codes.form("/account/codes").Get("secret")

	adding := account.sign(second, "/account/passkeys").expect(http.StatusOK, "Confirm that it is you")
	adding.submit("/account/passkeys").expect(http.StatusForbidden, "Confirm this with your passkey")
	adding.submit("/account/passkeys", "passkey", "{").expect(http.StatusForbidden)
	for _, wrong := range []*passkeytest.Authenticator{second, others} {
		adding.sign(wrong, "/account/passkeys").expect(http.StatusForbidden, "passkey was not accepted")
	}
	codes.submit("/account/codes", "first", d.nextCode(secret)).expect(http.StatusForbidden, secret)
	account.submit("/account/passkeys/remove", "confirmed", "1").expect(http.StatusForbidden)
	account.submit("/account/link", "confirmed", "1").expect(http.StatusForbidden).lacks("token=")
	d.factors("ana", 1, false)

	proven := adding.signed(own, "/account/passkeys")
	g.send(http.MethodPost, "/account/passkeys", proven).expect(http.StatusOK, "The passkey is added")
	g.send(http.MethodPost, "/account/link", proven).expect(http.StatusForbidden, "passkey was not accepted")
	codes.sign(second, "/account/codes", "first", "000000").expect(http.StatusForbidden, "does not come from the key")
	codes.sign(second, "/account/codes", "first", d.nextCode(secret)).expect(http.StatusOK, "Codes are on")
	d.factors("ana", 2, true)

	account.submit("/account/passkeys/remove").submit("/account/passkeys/remove", "code", d.nextCode(secret)).expect(http.StatusOK, "is removed")
	removing := g.get("/account").submit("/account/codes/remove")
	removing.sign(own, "/account/codes/remove").expect(http.StatusForbidden, "passkey was not accepted")
	d.factors("ana", 1, true)
	removing.sign(second, "/account/codes/remove").expect(http.StatusOK, "Codes are off")
	d.factors("ana", 1, false)
}

func TestAPasskeySignsInOnceOnAnyReplica(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	laptop := d.reviewer("ana")
	key, replica := laptop.firstPasskey(), deskOn(t, d.Fixture)
	replica.inbox = New(d.Reopen(), web.Options{URL: deskURL}, nil)
	page := d.stranger().get("/login?next=/history")
	refused := func(form url.Values) {
		t.Helper()
		g := d.stranger()
		g.send(http.MethodPost, "/login/passkey", form).expect(http.StatusUnauthorized, "was not accepted")
		g.get("/").lacks("Sign out")
	}
	refused(page.form("/login/passkey"))
	refused(page.signed(d.authenticator(), "/login/passkey"))
	refused(laptop.get("/account").submit("/account/link").signed(key, "/account/link"))
	late := page.signed(key, "/login/passkey")
	d.Advance(11 * time.Minute)
	refused(late)

	form, phone := page.signed(key, "/login/passkey"), replica.stranger()
	if at := phone.send(http.MethodPost, "/login/passkey", form).expect(http.StatusOK, "Sign out").address; at != "/history" {
		t.Errorf("the sign-in led to %s", at)
	}
	refused(form)

	laptop.get("/account").submit("/account/revoke").expect(http.StatusOK, "is signed out")
	phone.get("/").lacks("Sign out")
}

func TestAnAdministratorManagesPeopleWithTheirOwnFactor(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	admin := d.signIn("admin")
	key, people := admin.firstPasskey(), admin.get("/people")
	people.submit("/people", "name", "a b", "role", "reviewer", "topics", "client/1").expect(http.StatusBadRequest, "client/1")
	adding := people.submit("/people", "name", " Ana", "role", "reviewer", "topics", "client/*\r\n\r\nproject/a b\r\n")
	adding.submit("/people").expect(http.StatusForbidden).get("/people").lacks("project/a b")
	ana := d.stranger()
	ana.get(adding.sign(key, "/people").link()).submit("/login").get("/account").expect(http.StatusOK, "ana · Reviewer · client/* project/a b")
	adding.sign(key, "/people").expect(http.StatusConflict, "is taken")
	if users := must(d.accounts().Users(t.Context())).Users; len(users) != 2 || users[1].HasToken {
		t.Errorf("the users are %+v", users)
	}

	lost := ana.firstPasskey()
	ana.get("/people").expect(http.StatusForbidden)
	for _, action := range []string{"/people/link", "/people/reset", "/people/remove"} {
		admin.send(http.MethodPost, action, people.form("/people/link", "name", "ana", "confirmed", "1")).expect(http.StatusForbidden).lacks("token=")
		proven := ana.get("/account").submit("/account/link").signed(lost, "/account/link", "name", "admin")
		ana.send(http.MethodPost, action, proven).expect(http.StatusForbidden, "does not allow this").lacks("token=")
	}
	d.factors("admin", 1, false)
	d.factors("ana", 1, false)

	change := func(action string) shown {
		return admin.send(http.MethodPost, action, people.form("/people/link", "name", "ana")).sign(key, action)
	}
	fresh := change("/people/reset").link()
	d.factors("ana", 0, false)
	ana.get("/").lacks("Sign out").sign(lost, "/login/passkey").expect(http.StatusUnauthorized)
	ana.get(fresh).submit("/login").firstPasskey()
	change("/people/remove").expect(http.StatusOK, "Removed ana")
	ana.get("/").lacks("Sign out")

	var story string
	var events []approval.Event
	d.check(d.Queue.Store().Read(t.Context(), func(r store.Reader) (err error) {
		events, err = r.Events(approval.AdminTopic, 0, 100)
		return err
	}))
	for _, event := range events {
		if facts := must(event.ReadFacts()); facts.Change.Name == "ana" {
			story += " " + string(event.Type)
		}
	}
	if story != " user_added link_issued signed_in passkey_added user_reset passkey_removed link_issued signed_in passkey_added user_removed" {
		t.Errorf("the record reads%s", story)
	}
}

func TestTheBuiltInReviewersCodesChangeOnlyWithOne(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	g := d.signIn("admin")
	key, codes := g.firstPasskey(), g.get("/account/codes")
	secret := codes.form("/account/codes").Get("secret")
	codes.sign(key, "/account/codes", "first", d.nextCode(secret)).expect(http.StatusOK, "Codes are on")
	codes.sign(key, "/account/codes", "first", d.nextCode(secret)).expect(http.StatusForbidden, "the app that you already use")
	g.send(http.MethodPost, "/account/codes/remove", codes.signed(key, "/account/codes", "confirmed", "1")).expect(http.StatusForbidden, "keeps its role")

	d.addUser("boss", approval.RoleAdmin, "*")
	boss := d.signIn("boss")
	boss.send(http.MethodPost, "/people/reset", boss.get("/people").form("/people/link", "name", "admin")).submit("/people/reset").link()
	d.factors("admin", 0, true)
}

func TestAnItemThatNeedsAPasskey(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "rules: [{kind: task, when: args.amount > 100, effect: ask, proof: passkey}]")
	large, small, other, g := d.ask(`{"amount":500}`), d.ask(`{"amount":5}`), d.ask(`{"amount":600}`), d.reviewer("ana")
	path := itemPath(large.ID)
	g.get(path).expect(http.StatusOK, "you have none for this site").lacks(`data-key="a"`)
	key := g.firstPasskey()

	// A row or a joint verdict leads to the item, and a signature for one item covers no other.
	g.get("/").lacks("verdict=approve&amp;item=" + string(large.ID))
	g.get(reviewOf("approve", large, small)).expect(http.StatusOK, "Open it to approve it").lacks(large.Digest)
	form := g.get(path).expect(http.StatusOK, "Approve with passkey").signed(key, path+"/approve", "verdict", "approve")
	form["item"] = []string{string(other.ID) + " " + other.Digest, string(large.ID) + " " + large.Digest}
	g.send(http.MethodPost, "/review", form).expect(http.StatusConflict, "passkey was not accepted")
	d.holds(large, "queued approved")
	g.get(reviewOf("reject", other)).submit("/review")
	d.holds(other, "queued refused rejected")

	// An edit that raises the bar asks for the passkey once it has been refused.
	path = itemPath(small.ID)
	raised := g.get(path+"/edit").submit(path+"/edit", "field0", "900", "step", "review").submit(path + "/modify").expect(http.StatusForbidden)
	raised.sign(key, path+"/modify").expect(http.StatusOK, "Approved with changes")
	if got := d.holds(small, "queued refused modified"); got.Proof != approval.ProofPasskey || got.Content != `{"amount":900}` {
		t.Errorf("got %+v", got)
	}
}
