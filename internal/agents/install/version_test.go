package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func TestDoctorWarnsOfOldVersions(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, program, manifest, want string }{
		{"codex", "lib/codex/bin/codex.js", "0.153.3", "warning Codex CLI 0.153.3 misreports"},
		{"codex", "lib/codex/bin/codex.js", "0.160.0-alpha.1", "warning Codex CLI 0.160.0-alpha.1 is older"},
		{"codex", "lib/codex/bin/codex.js", "0.1000.0", "ok Codex CLI 0.1000.0"},
		{"claude", "share/claude/versions/2.1.99", "", "warning Claude Code 2.1.99 runs a call"},
		{"gemini", "Cellar/gemini-cli/0.71.0/bin/gemini", "", "warning Gemini CLI 0.71.0 is older"},
		{"copilot", "node/0.10.0/bin/copilot", "", "ok the version of"},
	} {
		f, host := newFixture(t, nil), hosts.Named(c.host)
		f.write("lib/codex/package.json", fmt.Sprintf(`{"name":%q,"version":%q}`, host.Package, c.manifest))
		f.must(os.Symlink(f.program(f.path(c.program)), f.path("link")))
		if got := judgeVersion(host, f.path("link")); !strings.HasPrefix(fmt.Sprint(got.Verdict, " ", got.Message), c.want) {
			t.Errorf("%s: got %+v, want %s", c.program, got, c.want)
		}
	}
}

func TestTestedVersionsAreThoseThatTheTestsInstall(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "e2e", "testdata", "node", "package.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, host := range hosts.All() {
		name := strings.TrimSuffix(host.Package, "-ai")
		pinned := func(name string) bool {
			return strings.Contains(string(text), fmt.Sprintf("%q: %s", name, payload.String(host.Tested)))
		}
		if host.Tested != "" && !pinned(name) && !pinned(name+"-linux-x64") {
			t.Errorf("the tests do not install %s %s", host.Package, host.Tested)
		}
	}
}
