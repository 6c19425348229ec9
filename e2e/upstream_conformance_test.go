package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// The suite's client auth scenarios, less the extensions that docs/proxy-and-gateway.md lists as not supported.
const (
	// signsIn end with a tool's result.
	signsIn = "metadata-default metadata-var1 metadata-var2 metadata-var3 basic-cimd pre-registration client-credentials-basic " +
		"scope-from-www-authenticate scope-from-scopes-supported scope-omitted-when-undefined scope-step-up " +
		"token-endpoint-auth-basic token-endpoint-auth-post token-endpoint-auth-none offline-access-scope offline-access-not-supported " +
		"2025-03-26-oauth-metadata-backcompat 2025-03-26-oauth-endpoint-fallback authorization-server-migration iss-supported iss-not-advertised"
	// givesUp must end without one.
	givesUp = "scope-retry-limit resource-mismatch iss-supported-missing iss-wrong-issuer iss-unexpected iss-normalized metadata-issuer-mismatch"
)

func TestUpstreamSignInConformance(t *testing.T) {
	t.Parallel()
	node, home, out := testenv.NodeDir(t), testenv.NewHome(t), t.TempDir()
	scenarios := strings.Fields(signsIn + " " + givesUp)
	home = home.With("BINARY="+home.Binary, "SCENARIOS=auth/"+strings.Join(scenarios, " auth/"))
	testenv.Finish(t, home.Exec(filepath.Join(node, "node_modules", ".bin", "conformance"), "client", "--suite", "all",
		"--command", testenv.Build(t, "./e2e/testdata/authclient"), "--timeout", "120000", "-o", out), "")
	for _, scenario := range scenarios {
		folders, _ := filepath.Glob(filepath.Join(out, "auth", scenario+"-[0-9][0-9][0-9][0-9]-*"))
		if len(folders) != 1 {
			t.Errorf("%s ran %d times", scenario, len(folders))
			continue
		}
		checks, _ := os.ReadFile(filepath.Join(folders[0], "checks.json"))
		said, _ := os.ReadFile(filepath.Join(folders[0], "stderr.txt"))
		passed := 0
		for _, check := range payload.Value(checks).Elements() {
			switch testenv.TextAt(payload.Object(check), "status") {
			case "SUCCESS":
				passed++
			case "FAILURE", "WARNING":
				t.Errorf("%s: %.600s", scenario, check)
			}
		}
		if gaveUp := strings.Contains(string(said), "Error:"); passed == 0 || gaveUp != slices.Contains(strings.Fields(givesUp), scenario) {
			t.Errorf("%s passed %d checks, and the client said:\n%s", scenario, passed, said)
		}
	}
}
