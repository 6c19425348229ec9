package server

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/client"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// site is a running server on a scratch store.
type site struct {
	*queuetest.Fixture
	queuetest.Expect
	server *Server
	// stop returns once the server has stopped.
	stop func()
}

func newSite(t *testing.T, config string) *site {
	f := queuetest.New(t, config)
	return serve(t, f, Options{Queue: f.Queue})
}

func serve(t *testing.T, f *queuetest.Fixture, options Options) *site {
	t.Helper()
	s := &site{Fixture: f, Expect: queuetest.Expect{TB: t}}
	if options.Address == "" {
		options.Address = "127.0.0.1:0"
	}
	var err error
	s.server, err = Listen(t.Context(), options)
	s.NoError(err)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- s.server.Serve(ctx) }()
	s.stop = sync.OnceFunc(func() {
		// A connection that has sent no request yet would delay the stop by five seconds.
		http.DefaultClient.CloseIdleConnections()
		cancel()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(s.stop)
	return s
}

func (s *site) accounts() auth.Accounts { return s.Queue.Users().As(approval.LocalUser("owner", true)) }

func (s *site) user(name string, role approval.Role, topics ...string) testenv.HTTP {
	s.Helper()
	issued, err := s.accounts().AddUser(s.Context(), auth.NewUser{TokenRequest: tokenOf(name), Role: role, Topics: topics})
	s.NoError(err)
	return s.with(issued.Token)
}

func tokenOf(name string) auth.TokenRequest {
	return auth.TokenRequest{UserRef: auth.UserRef{Name: name}}
}

func (s *site) with(token string) testenv.HTTP {
	return testenv.HTTP{T: s.TB, URL: s.server.URL(), Token: token}
}

func (s *site) client(as testenv.HTTP) *client.Client {
	remote, err := client.New(as.URL, as.Token)
	s.NoError(err)
	s.Cleanup(func() { _ = remote.Close() })
	return remote
}

func (s *site) pending() approval.Item {
	return s.OK(s.Agent("local").Enqueue(s.Context(), queuetest.Request(`{"n":1}`)))
}

// problem checks that the response is the RFC 9457 form of a refusal that has the words.
func (s *site) problem(response testenv.Response, status int, code approval.Code, words string) {
	s.Helper()
	if response.Status != status || response.Header.Get("Content-Type") != "application/problem+json" ||
		testenv.At(response.Body, "status") != fmt.Sprint(status) || testenv.TextAt(response.Body, "code") != string(code) ||
		!strings.Contains(testenv.TextAt(response.Body, "detail"), words) {
		s.Fatalf("got %d %.500s, want %d %s with %q", response.Status, response.Body, status, code, words)
	}
}

// admitted returns once a request of the actor has passed the checks of its token.
func (s *site) admitted(actor approval.Actor) {
	for ; s.Context().Err() == nil; time.Sleep(time.Millisecond) {
		s.server.identities.mu.Lock()
		_, seen := s.server.identities.buckets[string(actor)]
		s.server.identities.mu.Unlock()
		if seen {
			return
		}
	}
}

func later[T any](work func() T) <-chan T {
	done := make(chan T, 1)
	go func() { done <- work() }()
	return done
}

func TestRemoteQueueBehavesAsLocal(t *testing.T) {
	t.Parallel()
	queuetest.Run(t, func(t *testing.T) (*queuetest.Fixture, func(approval.Caller) approval.Queue) {
		s := newSite(t, "")
		return s.Fixture, func(caller approval.Caller) approval.Queue {
			if caller.Actor == approval.User(approval.AdminName) {
				issued, err := s.accounts().RotateToken(t.Context(), tokenOf(approval.AdminName))
				s.NoError(err)
				return s.client(s.with(issued.Token))
			}
			return s.client(s.user(caller.Actor.Name(), caller.Role, caller.Topics...))
		}
	})
}

func TestInputAsPeopleSendIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	ana := s.user("ana", approval.RoleReviewer, "*")
	bot := s.user("bot", approval.RoleAgent, "*")
	queued := bot.Do("POST", "/v1/items", "\ufeff{\r\n"+`"topic":"고객/1","kind":"k","title":"t","priority":"70","deadline":null,`+
		`"content":"{\"id\":9007199254740993,\"amount\":10.10}"}`)
	s.Equal(`201 {"id":9007199254740993,"amount":10.10} 70`, queued.Status, testenv.At(queued.Body, "item", "content"), testenv.At(queued.Body, "item", "priority"))
	id := testenv.TextAt(queued.Body, "item", "id")
	item := "/v1/items/" + id

	for _, query := range []string{"", "topic=&limit=", "topic=%EA%B3%A0%EA%B0%9D/1", "status_filter=Pending,approved", "status_filter=expired&status_filter=pending", "unclaimed=False&limit=9999"} {
		s.Equal(query+" 1", query, testenv.At(ana.Do("GET", "/v1/history?"+query, "").Body, "total"))
	}
	s.Equal("true", testenv.At(bot.Do("GET", strings.ToLower(item)+"/wait?timeout_seconds=0.01", "").Body, "timed_out"))
	s.Equal("200", s.with("").Do("GET", "/v1/whoami", "", "Authorization", "bearer  "+bot.Token).Status)

	for _, bad := range []struct{ method, path, body, words string }{
		{"POST", "/v1/items", `{"topic":"a","kind":"k","title":"t","content":{"amount":1,"amount":9999}}`, "amount"},
		{"POST", "/v1/items", "{\"topic\":\"a\",\"kind\":\"k\",\"title\":\"\xff\",\"content\":{}}", "UTF-8"},
		{"POST", "/v1/items", `topic=a&kind=k`, "JSON"},
		{"POST", "/v1/items", `[]`, "object"},
		{"POST", item + "/approve", `{"note":"x"}`, `"note"`},
		{"POST", item + "/approve", `{"id":"ACT-000000"}`, "path"},
		{"POST", item + "/cancel", `{"token":"ACT-000000"}`, "path"},
		{"POST", "/v1/items/%ff/approve", ``, "not a token"},
		{"GET", "/v1/pending?limit=many", "", "limit"},
		{"GET", "/v1/pending?topics=a", "", "topics"},
		{"GET", "/v1/pending?topic=a&topic=b", "", "topic"},
		{"GET", "/v1/pending?topic=%ff", "", "UTF-8"},
		{"GET", "/v1/pending?topic=100%", "", "percent-encode"},
		{"GET", "/v1/history?since=03/04/2027", "", "ambiguous"},
		{"GET", item + "/wait?timeout_seconds=-1", "", "timeout_seconds"},
		{"GET", "/v1/events?topic=a*", "", "topic"},
	} {
		s.problem(ana.Do(bad.method, bad.path, bad.body), 400, approval.InvalidArgument, bad.words)
	}
	s.problem(ana.Do("POST", item+"/approve?topic=another", ""), 404, approval.NotFound, id)
	s.problem(ana.Do("GET", item+"/approve", ""), 405, approval.InvalidArgument, "POST")
	s.problem(ana.Do("GET", "/v1/nothing", ""), 404, approval.NotFound, "openapi")
	s.problem(s.with("").Do("GET", "/v1/pending?access_token="+ana.Token, ""), 401, approval.Unauthenticated, "Bearer")
	s.Story(s.Reviewer(), approval.Item{ID: approval.ID(id)}, "queued")

	s.Equal("cancelled", testenv.TextAt(bot.Do("POST", item+"/cancel", `{"topic":"고객/1","token":"`+id+`"}`).Body, "item", "status"))
}

func TestHostAndOrigin(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	s := serve(t, f, Options{Queue: f.Queue, PublicURL: "HTTPS://Approvals.example.com:443/"})
	bot := s.user("bot", approval.RoleAgent, "*")
	const request = `{"topic":"a","kind":"k","title":"t","content":{}}`
	accepted := [][]string{
		{}, {"Host", "localhost:1"}, {"Host", "[::1]:7468"}, {"Host", "APPROVALS.example.com"}, {"Origin", bot.URL},
		{"Origin", "https://approvals.example.com"}, {"Origin", "null", "Sec-Fetch-Site", "same-origin"},
	}
	for _, headers := range accepted {
		s.Equal(fmt.Sprint(headers, " 201"), headers, bot.Do("POST", "/v1/items", request, headers...).Status)
	}
	for _, headers := range [][]string{
		{"Host", "other.example"}, {"Host", "localhost.other.example"}, {"Host", "127.0.0.1.other.example"},
		{"Host", "other.example", "Origin", "http://other.example"}, {"Host", "other.example", "X-Forwarded-Host", "approvals.example.com"},
		{"Origin", "https://other.example"}, {"Origin", "http://approvals.example.com"}, {"Origin", "http://127.0.0.1:1"},
		{"Origin", "null"}, {"Origin", "null", "Sec-Fetch-Site", "cross-site"},
	} {
		for _, path := range []string{"/v1/items", "/mcp", "/mcp/any"} {
			s.problem(bot.Do("POST", path, request, headers...), 403, approval.Forbidden, "--public-url")
		}
	}
	s.Equal(fmt.Sprint(len(accepted)), testenv.At(bot.Do("GET", "/v1/history", "").Body, "total"))
}

func TestRefusedStarts(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	otherKey := s.Settings
	otherKey.KeyFile = filepath.Join(t.TempDir(), "other.key")
	s.NoError(os.WriteFile(otherKey.KeyFile, []byte(strings.Repeat("ab", 32)), 0o600))
	other, err := queue.Open(t.Context(), queue.Options{Settings: otherKey})
	s.NoError(err)
	defer other.Close()
	for words, options := range map[string]Options{
		"same key file": {Queue: other, Address: "127.0.0.1:0"},
		"--listen":      {Queue: s.Queue, Address: strings.TrimPrefix(s.server.URL(), "http://")},
		"no path":       {Queue: s.Queue, Address: "127.0.0.1:0", PublicURL: "https://example.com/approvals"},
		"a scheme":      {Queue: s.Queue, Address: "127.0.0.1:0", PublicURL: "example.com"},
		"--tls-cert":    {Queue: s.Queue, Address: "127.0.0.1:0", TLSCert: otherKey.KeyFile, TLSKey: otherKey.KeyFile},
	} {
		if _, err := Listen(t.Context(), options); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("error = %v, want one with %q", err, words)
		}
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	// httptest supplies a certificate for loopback and example.com, and a client that trusts it.
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	expect := queuetest.Expect{TB: t}
	expect.NoError(err)
	both := filepath.Join(t.TempDir(), "tls.pem")
	expect.NoError(os.WriteFile(both, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	f := queuetest.New(t, "")
	s := serve(t, f, Options{Queue: f.Queue, TLSCert: both, TLSKey: both})
	bot := s.user("bot", approval.RoleAgent, "*")
	request, err := http.NewRequestWithContext(t.Context(), "GET", bot.URL+"/v1/whoami", nil)
	s.NoError(err)
	request.Host, request.Header["Authorization"] = "example.com", []string{"Bearer " + bot.Token}
	response, err := donor.Client().Do(request)
	s.NoError(err)
	defer response.Body.Close()
	s.Equal("200 HTTP/2.0", response.StatusCode, response.Proto)
	s.Refused(approval.Unavailable, "certificate")(s.client(bot).Enqueue(t.Context(), queuetest.Request(`{}`)))
}

func TestBodyLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	bot := s.user("bot", approval.RoleAgent, "*")
	large := strings.Repeat(" ", api.MaxBodyBytes+1)
	// The first is refused before any of it is sent, the second states no length,
	// and the third is sent whole before the answer is read.
	for _, rest := range []string{
		fmt.Sprintf("Content-Length: %d\r\n\r\n", len(large)),
		fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(large), large),
		fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(large), large),
	} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(bot.URL, "http://"))
		s.NoError(err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "POST /v1/items HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s", bot.Token, rest)
		s.NoError(err)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		s.NoError(err)
		body, _ := io.ReadAll(response.Body)
		s.Equal("413 true", response.StatusCode, strings.Contains(string(body), "16 MiB"))
		s.NoError(response.Body.Close())
	}
}

// exhaust sends requests until one is refused for its rate.
func exhaust(s *site, caller testenv.HTTP) testenv.Response {
	for range 5000 {
		if response := caller.Do("GET", "/v1/whoami", ""); response.Status == http.StatusTooManyRequests {
			return response
		}
	}
	s.Fatal("no request was limited")
	return testenv.Response{}
}

func TestRateLimitsAreSeparate(t *testing.T) {
	t.Parallel()
	s := newSite(t, "limits: {rate: 2}")
	bot := s.user("bot", approval.RoleAgent, "*")
	limited := exhaust(s, bot)
	s.problem(limited, 429, approval.RateLimited, "limits.rate")
	s.Equal("1", limited.Header.Get("Retry-After"))
	s.problem(exhaust(s, s.with("wrong")), 429, approval.RateLimited, "valid token")
	// This one comes from the same address as both, with a token that is new to the server.
	s.Equal("200", s.user("other", approval.RoleAgent, "*").Do("GET", "/v1/whoami", "").Status)

	s.Configure("limits: {rate: 1000}")
	s.Equal("0", queuetest.Race(20, func(int) bool { return bot.Do("GET", "/v1/whoami", "").Status != 200 }))
}

func TestConnectionLimit(t *testing.T) {
	t.Parallel()
	expect := queuetest.Expect{TB: t}
	inner, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(err)
	listener := limit(inner, 1)
	defer listener.Close()
	accept := func() net.Conn { conn, _ := listener.Accept(); return conn }
	dial := func() net.Conn {
		conn, err := net.Dial("tcp", inner.Addr().String())
		expect.NoError(err)
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	dial()
	first := accept()
	next := later(accept)
	_, err = dial().Read(make([]byte, 1))
	expect.Equal("EOF", err)
	expect.NoError(first.Close())
	third := dial()
	expect.Equal(third.LocalAddr().String(), (<-next).RemoteAddr())
}

// openWaits starts a long poll, an MCP wait and a stream, each with a token of its own.
func openWaits(s *site, item approval.Item) (poll <-chan testenv.Response, tool <-chan testenv.ToolResult, events *stream) {
	poller, caller := s.user("poll", approval.RoleAgent, "*"), s.user("tool", approval.RoleAgent, "*")
	poll = later(func() testenv.Response {
		return poller.Do("GET", "/v1/items/"+string(item.ID)+"/wait?timeout_seconds=3600", "")
	})
	s.admitted("agent:poll")
	tool = later(func() testenv.ToolResult {
		return caller.Tool("/mcp", "wait_for_decision", fmt.Sprintf(`{"topic":%q,"id":%q,"timeout_seconds":3600}`, item.Topic, item.ID))
	})
	s.admitted("agent:tool")
	return poll, tool, follow(s, s.user("stream", approval.RoleAgent, "*"), "")
}

func TestEndedTokenEndsOpenRequestsOnAnotherReplica(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "limits: {rate: 1}")
	s := serve(t, f, Options{Queue: f.Reopen()})
	poll, tool, events := openWaits(s, s.pending())
	_, err := s.accounts().RotateToken(t.Context(), tokenOf("poll"))
	s.NoError(err)
	s.problem(<-poll, 401, approval.Unauthenticated, "removed or replaced")
	s.Equal("0", len(tool))
	for _, name := range []string{"tool", "stream"} {
		_, err := s.accounts().RemoveUser(t.Context(), auth.UserRef{Name: name})
		s.NoError(err)
	}
	result := <-tool
	s.Equal("true false", result.IsError, strings.Contains(result.Text, "ACT-"))
	s.Equal("end", events.next())
}

func TestTokenExpiresDuringAWait(t *testing.T) {
	t.Parallel()
	s := newSite(t, "limits: {rate: 1}")
	user := auth.NewUser{TokenRequest: tokenOf("bot"), Role: approval.RoleAgent, Topics: []string{"*"}}
	user.ExpiresInSeconds = new(3600.0)
	issued, err := s.accounts().AddUser(t.Context(), user)
	s.NoError(err)
	bot, item := s.with(issued.Token), s.pending()
	poll := later(func() testenv.Response {
		return bot.Do("GET", "/v1/items/"+string(item.ID)+"/wait?timeout_seconds=3600", "")
	})
	s.admitted("agent:bot")
	s.Advance(time.Hour)
	s.problem(<-poll, 401, approval.Unauthenticated, "expired")
	s.problem(bot.Do("GET", "/v1/whoami", ""), 401, approval.Unauthenticated, "expired")
}

func TestStopEndsWaits(t *testing.T) {
	t.Parallel()
	s := newSite(t, "limits: {rate: 1}")
	poll, tool, events := openWaits(s, s.pending())
	s.stop()
	s.problem(<-poll, 503, approval.Unavailable, "stopping")
	s.Equal("true", strings.HasPrefix((<-tool).Text, "unavailable: the server is stopping"))
	s.Equal("end", events.next())
}

func TestClientWaitsThroughARestart(t *testing.T) {
	t.Parallel()
	s := newSite(t, "limits: {rate: 1}")
	bot, item := s.client(s.user("bot", approval.RoleAgent, "*")), s.pending()
	waited := later(func() string {
		waited, err := bot.Wait(t.Context(), approval.WaitFor(item.Ref(), time.Hour))
		return fmt.Sprintf("%s %v", waited.Item.Status, err)
	})
	s.admitted("agent:bot")
	s.stop()
	s.OK(s.Reviewer().Approve(t.Context(), queuetest.Yes(item)))
	serve(t, s.Fixture, Options{Queue: s.Reopen(), Address: strings.TrimPrefix(s.server.URL(), "http://")})
	s.Equal("approved <nil>", <-waited)
}

func TestTimeOutsSpareLongPolls(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	s := &site{Fixture: f, Expect: queuetest.Expect{TB: t}}
	var err error
	s.server, err = Listen(t.Context(), Options{Queue: f.Queue, Address: "127.0.0.1:0"})
	s.NoError(err)
	s.server.http.ReadTimeout = time.Second
	stopped := later(func() error { return s.server.Serve(t.Context()) })
	t.Cleanup(func() { s.NoError(<-stopped) })
	bot, item := s.user("bot", approval.RoleAgent, "*"), s.pending()
	tool := later(func() testenv.ToolResult {
		return bot.Tool("/mcp", "wait_for_decision", fmt.Sprintf(`{"topic":%q,"id":%q,"timeout_seconds":1.5}`, item.Topic, item.ID))
	})
	s.Equal("true", testenv.At(bot.Do("GET", "/v1/items/"+string(item.ID)+"/wait?timeout_seconds=1.5", "").Body, "timed_out"))
	s.Equal("true", testenv.At((<-tool).Structured, "timed_out"))
}
