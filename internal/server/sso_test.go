package server

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/issuer"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

const companyGroups = `groups: {
  Finance: {role: reviewer, topic: "client/*"}, audit: {role: auditor, topic: "*"},
  ops: {role: admin, topic: "*"}, devs: {role: agent, topic: "project/*"}}`

// company is a server whose people come from a real issuer.
type company struct {
	*site
	idp *testenv.Issuer
}

func newCompany(t *testing.T, idp *testenv.Issuer, members string) *company {
	c := &company{newSite(t, `rules: [{kind: wire, effect: ask, approvals: 2, reviewers: "group:treasury"}, {kind: mail, effect: ask, not_owner: true}]`+idp.Config(members)), idp}
	idp.Register(c.server.PublicURL())
	return c
}

// visitor is a browser that follows no redirect.
type visitor struct {
	*company
	http http.Client
}

func (c *company) newVisitor() *visitor {
	jar, err := cookiejar.New(nil)
	c.NoError(err)
	return &visitor{c, http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

// get returns where an address leads, or else the status and the page.
func (v *visitor) get(address string) string {
	v.Helper()
	if strings.HasPrefix(address, "/") {
		address = v.server.PublicURL() + address
	}
	request, err := http.NewRequestWithContext(v.Context(), http.MethodGet, address, nil)
	v.NoError(err)
	response, err := v.http.Do(request)
	v.NoError(err)
	defer response.Body.Close()
	if to := response.Header.Get("Location"); to != "" {
		return to
	}
	page, err := io.ReadAll(response.Body)
	v.NoError(err)
	return fmt.Sprint(response.StatusCode, " ", string(page))
}

func (v *visitor) signIn(subject string) string {
	v.Helper()
	return v.get(v.idp.Authorize(v.get("/login/oidc"), subject))
}

func (v *visitor) signedIn() bool { return strings.HasPrefix(v.get("/account"), "200 ") }

func (v *visitor) refused(page, words string) {
	v.Helper()
	if !strings.Contains(page, words) || v.signedIn() {
		v.Fatalf("want a refusal with %q, and no sign-in: %s", words, page)
	}
}

// arrive signs in someone with these claims, in a new browser.
func (c *company) arrive(subject, claims string) *visitor {
	c.Helper()
	c.idp.SetAccount(subject, claims)
	v := c.newVisitor()
	c.Equal("/ true", v.signIn(subject), v.signedIn())
	return v
}

func member(name string, groups ...string) string {
	return fmt.Sprintf(`{"email":"%s@example.com","email_verified":true,"groups":%s}`, name, approval.MustEncode(groups))
}

// rights describes the users whose names start so.
func (s *site) rights(prefix string) string {
	list, err := s.accounts().Users(s.Context())
	s.NoError(err)
	var found []string
	for _, user := range list.Users {
		if strings.HasPrefix(user.Name, prefix) {
			found = append(found, strings.TrimSpace(fmt.Sprintln(user.Name, user.Role, user.Topics, user.Groups, user.Owner)))
		}
	}
	return strings.Join(found, "; ")
}

func (s *site) tokenFor(name string) testenv.HTTP {
	issued, err := s.accounts().RotateToken(s.Context(), tokenOf(name))
	s.NoError(err)
	return s.with(issued.Token)
}

func (s *site) awaitStatus(as testenv.HTTP, status int) {
	s.Helper()
	testenv.Eventually(s.TB, fmt.Sprint("the status ", status), func() bool { return as.Do("GET", "/v1/whoami", "").Status == status })
}

// The parts share one issuer, which takes a second to start.
func TestSingleSignOn(t *testing.T) {
	t.Parallel()
	idp := testenv.StartIssuer(t)
	t.Run("an answer counts only for its own attempt", func(t *testing.T) { newCompany(t, idp, companyGroups).tamper() })
	t.Run("people are known by subject", func(t *testing.T) { newCompany(t, idp, companyGroups).identify() })
	t.Run("a lost group is noticed unasked", func(t *testing.T) { newCompany(t, idp, companyGroups).loseGroups() })
	t.Run("without a refresh token access lapses", func(t *testing.T) {
		newCompany(t, idp, companyGroups+", scopes: [email, groups], recheck: 10m").lapse()
	})
	t.Run("access tokens", func(t *testing.T) {
		newCompany(t, idp, companyGroups+", mcp: {audience: api://gate, scopes: mcp}").checkAccessTokens()
	})
	t.Run("every route and tool", func(t *testing.T) { tryIssuersIdentities(t, idp) })
}

func (c *company) tamper() {
	c.idp.SetAccount("ana", member("ana", "Finance"))
	with := func(address, name, value string) string {
		parsed, err := url.Parse(address)
		c.NoError(err)
		query := parsed.Query()
		query.Set(name, value)
		parsed.RawQuery = query.Encode()
		return parsed.String()
	}
	v, other := c.newVisitor(), c.newVisitor()
	v.refused(v.signIn("nobody"), "cancelled or refused")
	v.refused(v.get(c.idp.Authorize(with(v.get("/login/oidc"), "nonce", "another"), "ana")), "did not work")
	v.refused(v.get(c.idp.Authorize(with(v.get("/login/oidc"), "code_challenge", strings.Repeat("A", 43)), "ana")), "did not work")
	v.refused(v.get(with(c.idp.Authorize(v.get("/login/oidc"), "ana"), "iss", "https://id.example.com")), "did not work")

	back := c.idp.Authorize(v.get("/login/oidc?next=/history"), "ana")
	other.refused(other.get(back), "another browser")
	other.get("/login/oidc")
	other.refused(other.get(back), "another browser")
	c.Equal("", c.rights("ana"))
	c.Equal("/history / true", v.get(back), v.get(back), v.signedIn())
	c.Equal("/", other.get(c.idp.Authorize(other.get("/login/oidc?next=//example.com"), "ana")))
}

func (c *company) identify() {
	for subject, groups := range map[string][]string{"out": {"chess"}, "lookalike": {"finance", "OPS"}} {
		c.idp.SetAccount(subject, member(subject, groups...))
		v := c.newVisitor()
		v.refused(v.signIn(subject), "no group that has access")
		c.Equal("", c.rights(subject))
	}
	c.arrive("ana", member("ana", "Finance", "audit", "Treasury", "chess"))
	c.arrive("ana", member("ana.kim", "Finance", "audit", "Treasury"))
	c.Equal("ana@example.com reviewer [client/*] [audit finance treasury]", c.rights("ana"))
	c.Refused(approval.Forbidden, "single sign-on")(c.accounts().UpdateUser(c.Context(), auth.UserUpdate{UserRef: auth.UserRef{Name: "ana@example.com"}, Role: approval.RoleAdmin}))

	local := func(name string) testenv.HTTP {
		issued, err := c.accounts().AddUser(c.Context(), auth.NewUser{TokenRequest: tokenOf(name), Role: approval.RoleReviewer, Topics: []string{"client/*"}, Email: name + "@example.com"})
		c.NoError(err)
		return c.with(issued.Token)
	}
	ben, cho := local("ben"), local("cho")
	c.arrive("claimant", `{"preferred_username":"ben","email":"ben@example.com","email_verified":false,"groups":["audit"]}`)
	c.Equal("true", strings.HasPrefix(c.rights("ben"), "ben reviewer [client/*] []; ben-"))
	c.arrive("ben", member("ben", "Finance"))
	c.arrive("successor", member("ben", "audit"))
	c.Equal("true ben@example.com auditor [*] [audit]", strings.HasPrefix(c.rights("ben"), "ben reviewer [client/*] [finance];"), c.rights("ben@"))
	c.awaitStatus(ben, http.StatusOK)

	// Whoever holds cho's token does not rise with her.
	c.arrive("cho", member("cho", "ops"))
	c.Equal("cho admin [*] [ops]", c.rights("cho"))
	c.awaitStatus(cho, http.StatusUnauthorized)
	issued, err := c.accounts().AddUser(c.Context(), auth.NewUser{TokenRequest: tokenOf("dan"), Role: approval.RoleAuditor, Topics: []string{"*"}, Email: "dan@example.com"})
	c.NoError(err)
	c.arrive("dan", member("dan", "ops"))
	c.awaitStatus(c.with(issued.Token), http.StatusUnauthorized)
}

// recheck lets time pass, and has three replicas look at once for people who are due.
func (c *company) recheck(done func() bool) {
	c.Helper()
	c.Advance(16 * time.Minute)
	queuetest.Race(3, func(int) bool {
		err := issuer.New(c.Queue.Policy(), c.Queue.Users(), c.Now).Recheck(c.Context())
		if err != nil {
			c.Error(approval.AsRefusal(err).Cause)
		}
		return true
	})
	testenv.Eventually(c.TB, "the issuer's answer", done)
}

func (c *company) loseGroups() {
	c.arrive("ana", member("ana", "Finance", "treasury"))
	token := c.tokenFor("ana@example.com")
	ana, ben := c.arrive("ana", member("ana", "Finance", "treasury")), c.arrive("ben", member("ben", "Finance"))
	request := queuetest.Request(payload.Empty)
	request.Kind = "wire"
	wire := c.OK(c.Agent("bot").Enqueue(c.Context(), request))
	c.OK(c.client(token).Approve(c.Context(), queuetest.Yes(wire)))

	c.idp.SetAccount("ana", member("ana", "Finance"))
	c.idp.SetAccount("ben", "null")
	c.recheck(func() bool {
		return c.rights("ana")+c.rights("ben") == "ana@example.com reviewer [client/*] [finance]ben@example.com none [client/*] []"
	})
	c.Story(c.Reviewer(), wire, "queued voted vote_withdrawn")
	c.Equal("true false", ana.signedIn(), ben.signedIn())

	// Her refresh token has been replaced. Had two replicas sent the first, the issuer would have revoked this one.
	c.idp.SetAccount("ana", member("ana", "audit"))
	c.recheck(func() bool { return c.rights("ana") == "ana@example.com auditor [*] [audit]" })
	c.idp.SetAccount("ana", member("ana"))
	c.recheck(func() bool { return !ana.signedIn() })
	c.awaitStatus(token, http.StatusUnauthorized)
	c.Refused(approval.Unauthenticated)(c.accounts().IssueLink(c.Context(), auth.LinkRequest{Name: "ana@example.com"}))
	_, err := c.Reviewer().Verify(c.Context(), nil, nil)
	c.NoError(err)
}

func (c *company) lapse() {
	const name = "ana@example.com"
	c.arrive("ana", member("ana", "Finance"))
	token, secret := c.tokenFor(name), auth.NewSecret()
	ana := c.arrive("ana", member("ana", "Finance"))
	code := func() approval.OneTimeCode {
		code, err := totp.GenerateCode(secret, c.Now())
		c.NoError(err)
		return approval.OneTimeCode(code)
	}
	c.NoError(c.Queue.Users().EnrolTOTP(c.Context(), approval.LocalUser("owner", true), auth.Enrolment{Name: name, Secret: secret, First: code()}))
	refund := func(order int) approval.Item {
		return c.OK(c.Agent("bot").Hold(c.Context(), queuetest.Refund(payload.Object(fmt.Sprintf(`{"order":%d}`, order)))))
	}
	_, err := c.client(token).Grant(c.Context(), approval.GrantRequest{Verdict: queuetest.Yes(refund(1)), Reach: approval.Reach{Any: []string{"order"}}})
	c.NoError(err)

	c.Advance(10 * time.Minute)
	verdict := queuetest.Yes(c.pending())
	verdict.Reviewer, verdict.Code = name, code()
	c.Refused(approval.Unauthenticated, "single sign-on")(c.Agent("bot").Approve(c.Context(), verdict))
	c.Equal("false pending", ana.signedIn(), refund(2).Status)
	c.awaitStatus(token, http.StatusUnauthorized)

	c.Equal("/account", ana.get(c.idp.Authorize(ana.get("/login/oidc?next=/account"), "ana")))
	c.awaitStatus(token, http.StatusOK)
	c.Equal("approved approved", refund(3).Status, c.OK(c.Agent("bot").Approve(c.Context(), verdict)).Status)
}
