package inbox

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestALinkSignsInOnceOnAnyReplica(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB = newDB(t)
		d := deskOn(t, queuetest.On(t, s, ""))
		replica := &desk{Fixture: d.Fixture, t: t, inbox: New(d.Reopen(), web.Options{}, nil)}
		form := d.stranger().get(d.link("admin")).expect(http.StatusOK, "Sign in as admin").form("/login")

		guests := []*guest{d.stranger(), replica.stranger(), d.stranger(), replica.stranger()}
		if wins := queuetest.Race(len(guests), func(i int) bool { return guests[i].send(http.MethodPost, "/login", form).status == http.StatusOK }); wins != 1 {
			t.Fatalf("the link signed %d browsers in", wins)
		}
		g := d.signIn("admin")
		g.desk = replica
		g.get("/").expect(http.StatusOK, "Nothing is waiting")
	})
}

func TestAScannerThatFetchesEveryLinkChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item, link, signedIn := d.ask(`{"a":1}`), d.link("admin"), d.signIn("admin")
	path := itemPath(item.ID)
	for _, scanner := range []*guest{d.stranger(), signedIn} {
		query := "?" + signedIn.get(path).form(path+"/approve").Encode()
		for _, address := range []string{link, path, path + "/approve" + query, path + "/reject" + query, "/logout" + query, "/review?verdict=approve&item=" + string(item.ID)} {
			scanner.get(address)
			scanner.send(http.MethodHead, address, nil)
		}
	}
	d.holds(item, "queued")
	d.stranger().get(link).submit("/login").expect(http.StatusOK, "1 waiting")
}

func TestSignInsEnd(t *testing.T) {
	t.Parallel()
	ends := map[string]func(*desk, *guest){
		"signing out": func(_ *desk, g *guest) { g.get("/").submit("/logout").expect(http.StatusOK, "You have signed out") },
		"time":        func(d *desk, _ *guest) { d.Advance(auth.SignInLife) },
		"removal, though the name returns": func(d *desk, _ *guest) {
			_, err := d.accounts().RemoveUser(t.Context(), auth.UserRef{Name: "ana"})
			d.check(err)
			d.addUser("ana", approval.RoleReviewer, "*")
		},
		"a new token": func(d *desk, _ *guest) {
			_, err := d.accounts().RotateToken(t.Context(), auth.TokenRequest{UserRef: auth.UserRef{Name: "ana"}})
			d.check(err)
		},
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "")
			item, g := d.ask(`{"secret":"confidential"}`), d.reviewer("ana")
			page, cookie := g.get(itemPath(item.ID)), g.cookies["countersign"]
			end(d, g)
			g.cookies["countersign"] = cookie
			page.submit(itemPath(item.ID)+"/approve").expect(http.StatusUnauthorized, "no longer signed in")
			g.get(itemPath(item.ID)).expect(http.StatusOK, "countersign login").lacks("confidential")
			d.holds(item, "queued")
		})
	}
}

func TestLinksExpireAndAreNotCookies(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.addUser("ana", approval.RoleReviewer, "*")
	own, invitation := d.link("admin"), d.link("ana")
	g := d.stranger()
	_, g.cookies["countersign"], _ = strings.Cut(own, "=")
	g.get("/").lacks("Sign out")

	page := g.get(own)
	d.Advance(auth.LinkLife)
	page.submit("/login").expect(http.StatusUnauthorized, "has been used or has expired")
	g.get(invitation).submit("/login").expect(http.StatusOK, "Sign out")

	signIns, err := d.Queue.Users().SignIns(t.Context(), approval.LocalUser("owner", true), "ana")
	d.check(err)
	// What the store holds must not work in place of the cookie.
	g.cookies["countersign"] = signIns[0].ID
	g.get("/").lacks("Sign out")
}

func TestWhoMayIssueALink(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.addUser("ana", approval.RoleReviewer, "client/1")
	d.addUser("bot", approval.RoleAgent, "client/1")
	as := func(name string, role approval.Role, topic string) approval.Caller {
		return approval.Identified(name, role, approval.Scope{topic})
	}
	for _, c := range []struct {
		by   approval.Caller
		name string
		want approval.Code
	}{
		{as("ana", approval.RoleReviewer, "client/1"), "", ""},
		{as("lead", approval.RoleAdmin, "client/*"), " ＡＮＡ", ""},
		{as("ana", approval.RoleReviewer, "*"), "admin", approval.Forbidden},
		{as("bot", approval.RoleAgent, "*"), "", approval.Forbidden},
		{as("ana", approval.RoleAgent, "*"), "ana", approval.Forbidden},
		{as("lead", approval.RoleAdmin, "client/*"), "admin", approval.NotFound},
		{as("lead", approval.RoleAdmin, "*"), "bot", approval.Forbidden},
	} {
		link, err := d.Queue.Users().As(c.by).IssueLink(t.Context(), auth.LinkRequest{Name: c.name})
		if approval.CodeOf(err) != c.want || (link.URL == "") != (c.want != "") {
			t.Errorf("%s for %q: got %+v, %v", c.by.Actor, c.name, link, err)
		}
	}
}

func TestForgedFormsAreRefused(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item, g, other := d.ask(`{"a":1}`), d.reviewer("ana"), d.reviewer("ben")
	action := itemPath(item.ID) + "/approve"
	page := g.get(itemPath(item.ID))
	page.submit(action, "csrf", "").expect(http.StatusForbidden)
	page.submit(action, "csrf", other.get("/").form("/logout").Get("csrf")).expect(http.StatusForbidden)
	for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:3000"} {
		g.header = http.Header{name: {value}}
		page.submit(action).expect(http.StatusForbidden)
		g.get(d.link("ben")).submit("/login").expect(http.StatusForbidden)
	}
	d.holds(item, "queued")
	g.header = http.Header{"Sec-Fetch-Site": {"same-origin"}}
	page.submit(action).expect(http.StatusOK)
	d.holds(item, "queued approved")
}

func TestSigningInLeadsOnlyToTheInbox(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	for next, want := range map[string]string{"/history?kind=a": "/history?kind=a", "//example.com": "/", `/\example.com`: "/", "https://example.com": "/", "/\t/example.com": "/"} {
		if got := d.stranger().get(d.link("admin")).submit("/login", "next", next).address; got != want {
			t.Errorf("next=%q led to %q", next, got)
		}
	}
}

func TestCookieAndPolicyHeaders(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	page := d.stranger().get(d.link("admin"))
	if policy := page.response.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	request := httptest.NewRequest(http.MethodPost, "/login", strings.NewReader(page.form("/login").Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer := httptest.NewRecorder()
	New(d.Queue, web.Options{URL: "https://approvals.example.com"}, nil).ServeHTTP(answer, request)
	if cookie := answer.Header().Get("Set-Cookie"); !strings.HasPrefix(cookie, "__Host-") || !strings.HasSuffix(cookie, "; Path=/; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax") {
		t.Errorf("the cookie is %q", cookie)
	}
}

// mailbox receives each mail as its address and its body.
type mailbox chan string

func (mailbox) Ready() bool { return true }

func (m mailbox) Send(_ context.Context, to, _, body string) error {
	m <- to + " " + body
	return nil
}

func TestALinkByEmail(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.addUser("ana", approval.RoleReviewer, "*")
	d.addUser("bot", approval.RoleAgent, "*")
	item, g := d.ask(`{"a":1}`), d.stranger()
	g.get("/").lacks("/login/email").send(http.MethodPost, "/login/email", url.Values{"email": {"ana@example.com"}}).expect(http.StatusNotFound)

	mailed := make(mailbox, 10)
	d.inbox = New(d.Queue, web.Options{}, mailed)
	page := g.get(itemPath(item.ID))
	known := page.submit("/login/email", "email", " ＡNA@example.com").expect(http.StatusOK, "If that address is registered")
	var mail string
	select {
	case mail = <-mailed:
	case <-time.After(time.Minute):
		t.Fatal("no mail came")
	}
	_, link, _ := strings.Cut(mail, "http://localhost:7468")
	link, _, _ = strings.Cut(link, "\n")
	if !strings.HasPrefix(mail, "ana@example.com ") || d.stranger().get(link).submit("/login").address != itemPath(item.ID) {
		t.Errorf("the mail was %q", mail)
	}
	if page.submit("/login/email", "email", "nobody@example.com").text() != known.text() {
		t.Error("the answer tells a known address from an unknown one")
	}

	// Unused invitations are no mail, and hold none up.
	for range auth.MostMailedLinks {
		d.link("ana")
	}
	issued := 0
	for _, email := range []string{"bot@example.com", "nobody@example.com", "", "ana@example.com", "ana@example.com", "ana@example.com", "ana@example.com", "ana@example.com", "ana@example.com"} {
		links, err := d.Queue.Users().IssueLinksTo(t.Context(), email)
		d.check(err)
		issued += len(links)
	}
	if issued != auth.MostMailedLinks {
		t.Errorf("%d links were issued", issued)
	}
	for try := 0; page.status != http.StatusTooManyRequests; try++ {
		if page = page.submit("/login/email", "email", "nobody@example.com"); try > 50 {
			t.Fatal("requests for links have no limit")
		}
	}
}

// brokenMailer fails to send each mail, and passes on its body.
type brokenMailer struct{ mailbox }

func (m brokenMailer) Send(ctx context.Context, to, subject, body string) error {
	return cmp.Or(m.mailbox.Send(ctx, to, subject, body), errors.New("the mail server is down"))
}

func TestALinkThatCouldNotBeMailedIsDropped(t *testing.T) {
	t.Parallel()
	d, mail := newDesk(t, ""), brokenMailer{make(mailbox, 1)}
	d.addUser("ana", approval.RoleReviewer, "*")
	d.inbox = New(d.Queue, web.Options{}, mail)
	for range auth.MostMailedLinks + 1 {
		d.stranger().get("/login").submit("/login/email", "email", "ana@example.com")
		testenv.Eventually(t, "an attempt to mail", func() bool { return len(mail.mailbox) == 1 })
		link := regexp.MustCompile(`/login\S+`).FindString(<-mail.mailbox)
		testenv.Eventually(t, "the link to end", func() bool { return d.stranger().get(link).status == http.StatusUnauthorized })
	}
}
