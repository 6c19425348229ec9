package server

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestWithoutAnIssuerNothingIsOffered(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	stranger := s.with("a.b.c")
	s.Equal("404 404", stranger.Do("GET", metadataPath, "").Status, stranger.Do("GET", "/login/oidc", "").Status)
	s.Equal(`Bearer realm="countersign"`, stranger.MCP("/mcp", "tools/list", "{}").Header.Get("WWW-Authenticate"))
	s.Equal("false", strings.Contains(string(stranger.Do("GET", "/login", "").Body), "single sign-on"))

	// An issuer that is down says nothing about the token, so the client must not discard it.
	s.Configure(fmt.Sprintf("oidc: {issuer: %q, client_id: c, %s}", s.server.URL()+"/absent", companyGroups))
	s.problem(stranger.MCP("/mcp", "tools/list", "{}"), http.StatusServiceUnavailable, approval.Unavailable, "issuer")
	s.Equal("200", s.user("bot", approval.RoleAgent, "*").MCP("/mcp", "tools/list", "{}").Status)
}

func (c *company) checkAccessTokens() {
	const hour, developer = 3600, `{"groups":["devs"]}`
	base := c.server.PublicURL()
	list := func(token, path string) testenv.Response { return c.with(token).MCP(path, "tools/list", "{}") }
	c.Equal(fmt.Sprintf(`Bearer realm="countersign", resource_metadata="%s%s/mcp/crm", scope="mcp"`, base, metadataPath), list("", "/mcp/crm").Header.Get("WWW-Authenticate"))
	for _, path := range []string{"", "/mcp", "/mcp/crm"} {
		metadata := c.with("").Do("GET", metadataPath+path, "").Body
		c.Equal(fmt.Sprintf("%s%s [%q]", base, path, c.idp.URL), testenv.TextAt(metadata, "resource"), testenv.At(metadata, "authorization_servers"))
	}

	valid := c.idp.AccessToken("dev", base+"/mcp", 2*hour, developer)
	parts, other := strings.Split(valid, "."), strings.Split(c.idp.AccessToken("boss", base+"/mcp", hour, `{"groups":["ops"]}`), ".")
	for _, bad := range []struct{ token, words string }{
		{"opaque", "not a JWT"},
		{parts[0] + "." + other[1] + "." + parts[2], "not signed"},
		{base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".", "not signed"},
		{c.idp.AccessToken("dev", "https://crm.example.com/mcp", hour, developer), "something else"},
		{c.idp.AccessToken("dev", base+"/mcp/crm", hour, developer), "something else"},
		{c.idp.AccessToken("dev", "countersign", hour, developer), "something else"},
		{c.idp.AccessToken("dev", base, hour, `{"groups":["devs"],"cnf":{"jkt":"key"}}`), "bound to a key"},
		{c.idp.AccessToken("dev", base, hour, `{"_claim_names":{"groups":"src1"},"_claim_sources":{"src1":{}}}`), "more groups"},
	} {
		response := list(bad.token, "/mcp")
		c.problem(response, http.StatusUnauthorized, approval.Unauthenticated, bad.words)
		c.Equal("true", strings.HasSuffix(response.Header.Get("WWW-Authenticate"), `error="invalid_token"`))
	}
	groupless := c.idp.AccessToken("dev", base, 2*hour, `{}`)
	c.problem(list(groupless, "/mcp"), http.StatusForbidden, approval.Forbidden, "sign in to the inbox")
	c.problem(list(c.idp.AccessToken("dev", base, hour, `{"groups":["audit"]}`), "/mcp"), http.StatusForbidden, approval.Forbidden, "oidc.groups")
	c.Equal("admin admin [*] []", c.rights(""))

	short := c.idp.AccessToken("dev", "api://gate", 60, developer)
	c.Equal("200 200 200", list(valid, "/mcp").Status, list(short, "/mcp").Status, list(groupless, "/mcp").Status)
	c.Equal("false", c.with(valid).Tool("/mcp", "get_pending", `{"topic":"project/a"}`).IsError)
	c.Advance(2 * time.Minute)
	c.problem(list(short, "/mcp"), http.StatusUnauthorized, approval.Unauthenticated, "has expired")

	// The person's first sign-in names them, and its groups are newer than the token's.
	c.arrive("dev", member("dev", "Finance"))
	agent, person, _ := strings.Cut(c.rights("dev"), "; ")
	c.Equal("true dev@example.com reviewer [client/*] [finance]", strings.HasSuffix(agent, "+mcp agent [client/*] [] dev@example.com"), person)
	c.Equal("true", c.with(valid).Tool("/mcp", "get_pending", `{"topic":"project/a"}`).IsError)
	c.Refused(approval.Forbidden)(c.accounts().RotateToken(c.Context(), tokenOf(strings.Fields(agent)[0])))
	_, err := c.accounts().RemoveUser(c.Context(), auth.UserRef{Name: "dev@example.com"})
	c.NoError(err)
	c.problem(list(valid, "/mcp"), http.StatusUnauthorized, approval.Unauthenticated, "was removed")
	c.Equal("", c.rights("dev"))

	// An owner who signs in only after their agent has asked is still its owner.
	early := c.with(c.idp.AccessToken("eve", base, 2*hour, `{"groups":["Finance"]}`))
	c.Equal("false", early.Tool("/mcp", "queue_for_approval", `{"topic":"client/7","kind":"mail","title":"t","content":{}}`).IsError)
	c.arrive("eve", member("eve", "Finance"))
	asked, err := c.Reviewer().Pending(c.Context(), approval.PendingQuery{Topic: "client/7"})
	c.NoError(err)
	c.Refused(approval.Forbidden, "owns the agent")(c.client(c.tokenFor("eve@example.com")).Approve(c.Context(), queuetest.Yes(asked.Items[0])))

	c.Advance(time.Hour)
	c.problem(early.MCP("/mcp", "tools/list", "{}"), http.StatusUnauthorized, approval.Unauthenticated, "too old")
}

// tryIssuersIdentities takes those who come from the issuer through [accessTable].
func tryIssuersIdentities(t *testing.T, idp *testenv.Issuer) {
	tr := newTrial(t, idp.Config(`groups: {ours: {role: reviewer, topic: "*"}, theirs: {role: admin, topic: [gate/bill, "client/*"]}}`))
	idp.Register(tr.server.PublicURL())
	c := &company{tr.site, idp}
	join := func(name, group string) (person, agent []caller) {
		c.arrive(name, member(name, group))
		person = []caller{{name + "@example.com", approval.RoleReviewer, c.tokenFor(name + "@example.com")}}
		agent = []caller{{name + "@example.com+mcp", approval.RoleAgent, c.with(idp.AccessToken(name, tr.server.PublicURL(), 3600, `{}`))}}
		tr.Equal("200", agent[0].http.MCP("/mcp", "tools/list", "{}").Status)
		return person, agent
	}
	tr.user("our-reviewer", approval.RoleReviewer, "*")
	_, ourAgent := join("ana", "ours")
	_, theirAgent := join("ben", "theirs")
	former, formersAgent := join("cho", "ours")
	idp.SetAccount("cho", member("cho"))
	v := c.newVisitor()
	v.refused(v.signIn("cho"), "no group that has access")
	c.awaitStatus(former[0].http, http.StatusUnauthorized)

	asAgent := func(answers string) string { return strings.Fields(answers)[0] }
	for _, row := range accessTable {
		if row.route != "" {
			tr.try(row, row.route, tr.viaRoute, append(former, ourAgent...), "unauthenticated unauthenticated", false)
		}
		if row.tool == "" {
			continue
		}
		inside := asAgent(row.inside)
		if inside == "proof_required" && row.route != "" {
			inside = "forbidden"
		}
		tr.try(row, row.tool, tr.viaTool, ourAgent, inside, true)
		tr.try(row, row.tool, tr.viaTool, theirAgent, asAgent(row.outside), false)
		tr.try(row, row.tool, tr.viaTool, append(former, formersAgent...), "unauthenticated forbidden", false)
	}
	tr.Equal("0", tr.calls.Load())

	// No rule lets it pass on a verdict, and the upstream never sees its token.
	tr.Configure(tr.config + "rules: [{effect: ask, proof: chat}]")
	agent := ourAgent[0]
	queued, gated := tr.prepare("own queued", agent.name, agent.role), tr.prepare("own gated", agent.name, agent.role)
	tr.Equal("true", strings.Contains(agent.http.Tool("/mcp", "approve", `{`+inTopic+`,"id":"`+queued+`"}`).Text, "carries no verdict"))
	tr.Equal("true 0", agent.http.Tool("/mcp/billing", "execute_approved_action", `{"token":"`+gated+`"}`).IsError, tr.calls.Load())
	tr.Configure(tr.config + "rules: [{effect: allow}]")
	tr.Equal("false 1 0", agent.http.Tool("/mcp/billing", "refund", string(payload.Empty)).IsError, tr.calls.Load(), tr.authorized.Load())
}
