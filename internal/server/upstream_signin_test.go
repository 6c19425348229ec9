package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/agents/proxy/signin"
	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// bank is an upstream that takes only the tokens that a real oidc-provider gave for it.
type bank struct {
	queuetest.Expect
	url, issuer string
	payments    atomic.Int32
	lastToken   atomic.Value
	// together, if set, holds refusals back until it has counted down.
	together atomic.Pointer[sync.WaitGroup]
}

func newBank(t *testing.T) *bank {
	b := &bank{Expect: queuetest.Expect{TB: t}}
	provider := exec.CommandContext(t.Context(), "node", filepath.Join(testenv.NodeDir(t), "upstream-provider.mjs"))
	output, err := provider.StdoutPipe()
	b.NoError(err)
	b.NoError(provider.Start())
	t.Cleanup(func() { _ = provider.Wait() })
	for lines, said := bufio.NewScanner(output), false; !said; b.issuer, said = strings.CutPrefix(lines.Text(), "issuer ") {
		if !lines.Scan() {
			t.Fatal("oidc-provider did not start")
		}
	}
	tools := mcp.NewServer(&mcp.Implementation{Name: "bank"}, nil)
	for name, readOnly := range map[string]bool{"balance": true, "pay": false} {
		tool := &mcp.Tool{Name: name, InputSchema: payload.Object(`{"type":"object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
		tools.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if !readOnly {
				b.payments.Add(1)
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "done"}}}, nil
		})
	}
	server := httptest.NewServer(b.guard(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true})))
	t.Cleanup(server.Close)
	b.url = server.URL + "/mcp"
	return b
}

func (b *bank) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case r.URL.Path == "/.well-known/oauth-protected-resource/mcp":
			fmt.Fprintf(w, `{"resource":%q,"authorization_servers":[%q],"scopes_supported":["pay"]}`, b.url, b.issuer)
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case b.provider("/check?token="+token) == b.url+" pay":
			b.lastToken.Store(token)
			next.ServeHTTP(w, r)
		default:
			if together := b.together.Load(); together != nil {
				together.Done()
				together.Wait()
				b.together.Store(nil)
			}
			w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
}

func (b *bank) provider(path string) string {
	response, err := http.Get(b.issuer + path)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	said, _ := io.ReadAll(response.Body)
	return string(said)
}

func (b *bank) keeper(s *site) *signin.Keeper {
	keeper, err := signin.New(signin.Options{
		Name: "bank", Endpoint: upstream.Endpoint{URL: b.url}, OAuth: config.OAuth{Enabled: true}, Vault: s.Queue.Users().UpstreamVault(),
	})
	b.NoError(err)
	return keeper
}

func (b *bank) login(s *site) {
	cookies, _ := cookiejar.New(nil)
	_, err := b.keeper(s).Login(b.Context(), signin.Person{Caller: approval.LocalUser("owner", true), Visit: func(page string) {
		response, err := (&http.Client{Jar: cookies}).Get(page)
		b.NoError(err)
		response.Body.Close()
		b.Equal("200", response.StatusCode)
	}})
	b.NoError(err)
}

func (s *site) says(result testenv.ToolResult, words ...string) {
	s.Helper()
	for _, word := range words {
		if !strings.Contains(result.Text, word) {
			s.Fatalf("%q lacks %q", result.Text, word)
		}
	}
}

func heldID(result testenv.ToolResult) approval.ID {
	_, rest, _ := strings.Cut(result.Text, "Token: ")
	id, _, _ := strings.Cut(rest, "\n")
	return approval.ID(id)
}

func TestReplicasShareOneSignIn(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		b, at := newBank(t), config.In(t.TempDir())
		at.DB = newDB(t)
		f := queuetest.On(t, at, fmt.Sprintf("upstreams: {bank: {url: %q, oauth: true}}", b.url))
		s := serve(t, f, Options{Queue: f.Queue})
		bot := s.user("bot", approval.RoleAgent, "gate/bank")
		replicas := []testenv.HTTP{bot, serve(t, f, Options{Queue: f.Reopen()}).with(bot.Token)}
		balance := func(replica int) testenv.ToolResult { return replicas[replica].Tool("/mcp/bank", "balance", "{}") }
		const signedIn, remedy = `upstream_signed_in{topic="gate/bank",upstream="bank"}`, "an admin must run `countersign upstream login bank`"

		s.says(balance(0), "needs a sign-in", remedy)
		s.Equal("0", scrape(s, bot)[signedIn])
		b.login(s)
		s.Equal("done done 1", balance(0).Text, balance(1).Text, scrape(s, bot)[signedIn])
		s.NoError(s.Queue.Store().Read(t.Context(), func(r store.Reader) error {
			stored, err := r.UpstreamSignIns("bank")
			token := b.lastToken.Load().(string)
			s.Equal("1 false false", len(stored), strings.Contains(stored[0].Sealed, token), strings.Contains(stored[0].Sealed, fmt.Sprintf("%x", token)))
			return err
		}))

		// Both replicas are refused at the same moment. A second use of a refresh token would revoke the grant.
		for round := 1; round <= 5; round++ {
			b.provider("/expire")
			var together sync.WaitGroup
			together.Add(len(replicas))
			b.together.Store(&together)
			s.Equal("2", queuetest.Race(len(replicas), func(i int) bool { return balance(i).Text == "done" }))
			s.Equal(fmt.Sprintf("%d refreshes, 0 client grants, 0 errors", round), b.provider("/counts"))
		}

		// An outage of the authorization server does not end the sign-in.
		b.provider("/expire")
		b.provider("/down")
		s.says(balance(0), "could not be renewed", "503")
		b.provider("/up")
		s.says(balance(1), "503")
		s.Advance(10 * time.Second)
		s.Equal("done", balance(1).Text)

		held := approval.Item{ID: heldID(bot.Tool("/mcp/bank", "pay", `{"amount":5}`))}
		execute := func() testenv.ToolResult {
			return bot.Tool("/mcp/bank", "execute_approved_action", fmt.Sprintf(`{"token":%q}`, held.ID))
		}
		b.provider("/revoke")
		s.OK(s.Reviewer().Approve(t.Context(), queuetest.Yes(held)))
		s.says(execute(), "has expired", remedy, string(held.ID)+" is still approved")
		s.Story(s.Reviewer(), held, "queued approved")
		s.Equal("0 0", b.payments.Load(), scrape(s, bot)[signedIn])
		b.login(s)
		s.says(execute(), "done")
		s.Equal("1", b.payments.Load())

		was, err := b.keeper(s).Logout(t.Context(), approval.LocalUser("owner", true))
		s.NoError(err)
		s.Equal("true", was)
		testenv.Eventually(t, "the gateway to stop using the token", func() bool { return strings.Contains(balance(0).Text, remedy) })
		var deeds []string
		s.NoError(s.Queue.Store().Read(t.Context(), func(r store.Reader) error {
			events, err := r.Events(approval.AdminTopic, 0, approval.MaxLimit)
			for _, event := range events {
				if testenv.TextAt(event.Facts, "change", "name") == "upstream:bank" {
					deeds = append(deeds, testenv.TextAt(event.Facts, "change", "value"))
				}
			}
			return err
		}))
		s.Equal("true", slices.Equal(deeds, []string{"signed in", "signed in", "signed out"}))
		_, err = s.Reviewer().Verify(t.Context(), nil, nil)
		s.NoError(err)
	})
}

func TestClientCredentialsNeedNobody(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	const entry = "%s: {url: %q, oauth: {grant: client_credentials, client_id: robot, %s}}, "
	s := newSite(t, "upstreams: {"+fmt.Sprintf(entry, "bank", b.url, "client_secret: robot-secret")+fmt.Sprintf(entry, "mistyped", b.url, "client_secret: wrong")+
		fmt.Sprintf(entry, "pinned", b.url, "client_secret: robot-secret, issuer: "+b.issuer+"/other")+fmt.Sprintf("unsigned: {url: %q}}", b.url))
	bot := s.user("bot", approval.RoleAgent, "gate/*")
	balance := func(name string) testenv.ToolResult { return bot.Tool("/mcp/"+name, "balance", "{}") }
	s.Equal("done done", balance("bank").Text, balance("bank").Text)
	b.provider("/expire")
	s.Equal("done", balance("bank").Text)
	s.says(balance("pinned"), "names the authorization server")
	s.says(balance("unsigned"), "HTTP 401")
	s.Equal("0 refreshes, 2 client grants, 0 errors", b.provider("/counts"))
	s.says(balance("mistyped"), "invalid_client", "config.yaml")
	s.says(balance("mistyped"), "invalid_client")
	s.Equal("0 refreshes, 2 client grants, 1 errors", b.provider("/counts"))

	samples := scrape(s, bot)
	of := func(metric, name, labels string) float64 {
		value, found := samples[fmt.Sprintf(`%s{topic="gate/%s",upstream=%[2]q%s}`, metric, name, labels)]
		s.Equal(metric+" true", metric, found)
		return value
	}
	s.Equal("3 0", of("passed_calls_total", "bank", `,outcome="succeeded"`), of("passed_calls_total", "bank", `,outcome="failed"`))
	s.Equal("1 0 1", of("upstream_up", "bank", ""), of("upstream_failures_total", "bank", ""), of("upstream_signed_in", "bank", ""))
	s.Equal("0 2 0", of("upstream_up", "mistyped", ""), of("upstream_failures_total", "mistyped", ""), of("upstream_signed_in", "mistyped", ""))
	s.Equal("false", strings.Contains(string(s.user("other", approval.RoleAuditor, "client/*").Do("GET", "/metrics", "").Body), "bank"))
}
