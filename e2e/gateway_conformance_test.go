package e2e

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// gatewayDifferences are the checks that docs/proxy-and-gateway.md lists as coming out
// differently through the gateway, by revision.
var gatewayDifferences = map[string][]string{"2025-11-25": {"server-sse-polling/server-sse-retry-field"}}

func TestGatewayConformance(t *testing.T) {
	t.Parallel()
	for revision, stateless := range map[string]bool{"2025-11-25": false, "2026-07-28": true} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			testenv.NodeDir(t)
			home := testenv.NewHome(t)
			home.Configure(fmt.Sprintf("upstreams: {fixture: {url: %q}}\nrules: [{server: fixture, effect: allow}]\nlimits: {rate: 10000}",
				gatewayFixture(t, home, stateless)))
			token := home.AddUser("suite", "agent", "gate/fixture")
			// The suite cannot send a token, so a reverse proxy adds one.
			front := httptest.NewUnstartedServer(nil)
			server, _ := url.Parse(home.Serve("--public-url", "http://"+front.Listener.Addr().String()).URL)
			front.Config.Handler = &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(server)
				r.Out.Host = r.In.Host
				r.Out.Header.Set("Authorization", "Bearer "+token)
				// The front's server closes the request's body once the answer begins. If the
				// proxy is still reading it then, it cuts off the answer's stream.
				if r.Out.Body != nil {
					body, _ := io.ReadAll(r.Out.Body)
					r.Out.Body = io.NopCloser(bytes.NewReader(body))
				}
			}}
			front.Start()
			defer front.Close()

			direct := gatewayChecks(t, home, revision, gatewayFixture(t, home, stateless))
			gated := gatewayChecks(t, home, revision, front.URL+"/mcp/fixture")
			both := maps.Clone(direct)
			maps.Copy(both, gated)
			for _, check := range slices.Sorted(maps.Keys(both)) {
				if differs := direct[check] != gated[check]; differs != slices.Contains(gatewayDifferences[revision], check) {
					t.Errorf("%s: directly %q, through the gateway %q", check, direct[check], gated[check])
				}
			}
			t.Logf("%d checks compared", len(both))
		})
	}
}

// gatewayFixture starts the SDK's conformance server and returns its URL.
func gatewayFixture(t *testing.T, home *testenv.Home, stateless bool) string {
	program := testenv.Build(t, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	fixture := home.Exec(program, "-http", address, fmt.Sprintf("-stateless=%t", stateless))
	if err := fixture.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = fixture.Wait() })
	testenv.Eventually(t, "the fixture to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return "http://" + address + "/mcp"
}

// gatewayChecks runs the official suite and returns the statuses of each check
// that passes, warns or fails, by scenario and id.
func gatewayChecks(t *testing.T, home *testenv.Home, revision, address string) map[string]string {
	suite, out := filepath.Join(testenv.NodeDir(t), "node_modules", ".bin", "conformance"), t.TempDir()
	result := testenv.Finish(t, home.Exec(suite, "server", "--url", address, "--requirements", revision, "-o", out), "")
	if result.Status != 0 {
		t.Errorf("%s does not conform:\n%s%s", address, result.Stdout[max(len(result.Stdout)-4000, 0):], result.Stderr)
	}
	statuses := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(out, "*", "checks.json"))
	for _, file := range files {
		scenario := regexp.MustCompile(`^server-|-\d{4}-\d\d-\d\dT.*`).ReplaceAllString(filepath.Base(filepath.Dir(file)), "")
		data, _ := os.ReadFile(file)
		for _, check := range payload.Value(data).Elements() {
			if status := testenv.TextAt(payload.Object(check), "status"); status != "INFO" {
				statuses[scenario+"/"+testenv.TextAt(payload.Object(check), "id")] += status + " "
			}
		}
	}
	if len(statuses) < 40 {
		t.Fatalf("the suite ran only %d checks", len(statuses))
	}
	return statuses
}
