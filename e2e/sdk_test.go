package e2e

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

// The scripts in sdk/ make refunds, and name each order for what is to become of it.
const sdkRules = `
limits: {rate: 100000}
rules:
  - {when: "has(args.order) && args.order == 'pass'", effect: allow}
  - {when: "has(args.order) && args.order == 'deny'", effect: deny}
  - {when: "has(args.order) && args.order == 'expire'", effect: ask, expires: 1s}`

// sdkHome returns a home whose environment names a new server, an agent's token, a reviewer's, and a server that has gone.
func sdkHome(t *testing.T) *testenv.Home {
	t.Helper()
	site := testenv.NewHome(t)
	site.Configure(sdkRules)
	agent, reviewer := site.AddUser("shop", "agent", "app"), site.AddUser("ana", "admin", "*")
	// It keeps its port, so that no other test's server can take it.
	dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(dead.Close)
	return testenv.NewHome(t).With("COUNTERSIGN_URL="+site.Serve().URL, "COUNTERSIGN_TOKEN="+agent, "REVIEWER_TOKEN="+reviewer, "DEAD_URL="+dead.URL)
}

// runIn runs a program in a folder, and fails the test unless it ends with the status. That is -1 after a signal.
func runIn(t *testing.T, home *testenv.Home, folder string, status int, program string, args ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 4*testenv.Patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = folder, home.Env, time.Second
	if result := testenv.Finish(t, command, ""); result.Status != status || ctx.Err() != nil {
		t.Fatalf("%s %s: status %d, %v\n%s%s", program, args, result.Status, ctx.Err(), result.Stdout, result.Stderr)
	}
}

func mustDo(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copySource copies parts of a package's source, and so nothing that was built or installed there.
func copySource(t *testing.T, language, into string, names ...string) {
	t.Helper()
	mustDo(t, os.MkdirAll(into, 0o700))
	for _, name := range names {
		from := filepath.Join(testenv.Root(), "sdk", language, name)
		if text, err := os.ReadFile(from); err == nil {
			mustDo(t, os.WriteFile(filepath.Join(into, name), text, 0o600))
		} else {
			mustDo(t, os.CopyFS(filepath.Join(into, name), os.DirFS(from)))
		}
	}
}

// examplesIn returns a page's examples in one language.
func examplesIn(t *testing.T, page, language string) (examples []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", page))
	mustDo(t, err)
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		if examples = append(examples, block[1]); strings.Count(block[1], "\n") >= 15 {
			t.Errorf("an example in %s has fifteen lines or more:\n%s", page, block[1])
		}
	}
	return examples
}

func TestJavaScriptSDK(t *testing.T) {
	t.Parallel()
	shared := filepath.Join(testenv.NodeDir(t), "node_modules")
	home, npm := testenv.NewHome(t), testenv.Program(t, "npm")
	// The compiler and the frameworks are found above the source and the adapters' tests, and not above empty.
	outer, empty := t.TempDir(), t.TempDir()
	mustDo(t, os.Symlink(shared, filepath.Join(outer, "node_modules")))
	source, app := filepath.Join(outer, "source"), filepath.Join(outer, "app")
	copySource(t, "js", source, "package.json", "tsconfig.json", "LICENSE", "src")
	home = home.With("npm_config_offline=true", "npm_config_update_notifier=false")
	runIn(t, home, source, 0, npm, "pack")
	mustDo(t, os.WriteFile(filepath.Join(empty, "package.json"), []byte(`{"type":"module"}`), 0o600))
	runIn(t, home, empty, 0, npm, "install", "--no-audit", filepath.Join(source, "countersign-0.1.0.tgz"))
	if installed, _ := filepath.Glob(filepath.Join(empty, "node_modules", "[^.]*")); len(installed) != 1 {
		t.Fatalf("installing the package brought %v", installed)
	}
	mustDo(t, os.CopyFS(empty, os.DirFS(filepath.Join(testenv.Root(), "sdk", "js", "test"))))
	var examples []string
	for _, example := range examplesIn(t, "sdk.md", "ts") {
		found := regexp.MustCompile(`"countersign/(.*)"|import { (guard) }|verify(Webhook)`).FindStringSubmatch(example)
		examples = append(examples, "example_"+strings.ToLower(strings.Join(found[1:], ""))+".ts")
		mustDo(t, os.WriteFile(filepath.Join(empty, examples[len(examples)-1]), []byte(example), 0o600))
	}
	mustDo(t, os.CopyFS(app, os.DirFS(empty)))

	t.Run("types", func(t *testing.T) {
		t.Parallel()
		flags := strings.Fields("--noEmit --strict --allowJs --skipLibCheck --module nodenext --target es2022 --lib es2023 --types node")
		runIn(t, home, app, 0, filepath.Join(shared, ".bin", "tsc"), append(flags, examples...)...)
	})
	t.Run("guard", func(t *testing.T) {
		t.Parallel()
		runIn(t, sdkHome(t).With(signedWebhook(t)...), empty, 0, "node", "guard.js")
	})
	for _, script := range []string{"adapter.js openai-agents", "adapter.js ai", "adapter.js langchain", "claude-agent-sdk.js"} {
		t.Run(strings.TrimPrefix(script, "adapter.js "), func(t *testing.T) {
			t.Parallel()
			home := sdkHome(t).With("ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
				"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "ENABLE_TOOL_SEARCH=false")
			runIn(t, home, app, -1, "node", strings.Fields(script+" start")...)
			runIn(t, home, app, 0, "node", strings.Fields(script+" resume")...)
		})
	}
}

// signedWebhook returns variables that hold a request as the binary sent it, and its secret.
func signedWebhook(t *testing.T) []string {
	t.Helper()
	const secret = "whsec_MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5MDE="
	received := make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		headers := map[string]string{}
		for name := range r.Header {
			headers[name] = r.Header.Get(name)
		}
		received <- approval.MustEncode(map[string]any{"body": string(body), "headers": headers})
	}))
	defer receiver.Close()
	sender := testenv.NewHome(t).With("WEBHOOK_SECRET=" + secret)
	sender.Configure(`notify: [{type: webhook, url: "` + receiver.URL + `", secret: "${WEBHOOK_SECRET}"}]`)
	sender.Must("notify", "test")
	return []string{"WEBHOOK=" + <-received, "WEBHOOK_SECRET=" + secret}
}

// packagingPython returns a Python that can build the package without a download: the one that .ci/run installs, or else the machine's.
func packagingPython(t *testing.T) string {
	t.Helper()
	const probe = `import sys, importlib.metadata as m; m.version("pip"); sys.exit(int(m.version("setuptools").split(".")[0]) < 77)`
	cache, _ := os.UserCacheDir()
	for _, python := range []string{filepath.Join(cache, "countersign-ci", "python", "bin", "python3"), "python3"} {
		if exec.CommandContext(t.Context(), python, "-c", probe).Run() == nil {
			return python
		}
	}
	testenv.Skip(t, "python3 with pip and setuptools 77 or later is not installed")
	return ""
}

func TestPythonSDK(t *testing.T) {
	t.Parallel()
	python, home := packagingPython(t), sdkHome(t)
	source, empty := t.TempDir(), t.TempDir()
	copySource(t, "python", source, "pyproject.toml", "LICENSE", "countersign")
	runIn(t, home, source, 0, python, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-cache-dir", "--target", empty, ".")
	_, err := os.Stat(filepath.Join(empty, "countersign", "py.typed"))
	mustDo(t, err)
	mustDo(t, os.CopyFS(empty, os.DirFS(filepath.Join(testenv.Root(), "sdk", "python", "tests"))))
	examples := examplesIn(t, "sdk.md", "python")
	if len(examples) != 1 {
		t.Fatalf("the manual has %d examples in Python, and the tests run one", len(examples))
	}
	mustDo(t, os.WriteFile(filepath.Join(empty, "example_python.py"), []byte(examples[0]), 0o600))
	// With -S only the standard library and this folder can be imported.
	runIn(t, home, empty, 0, python, "-S", "-m", "unittest", "test_guard")
}

func TestGoExamplesInTheManualAreThoseThatRun(t *testing.T) {
	t.Parallel()
	run, err := os.ReadFile(filepath.Join(testenv.Root(), "example_test.go"))
	mustDo(t, err)
	for _, example := range examplesIn(t, "sdk.md", "go") {
		if !strings.Contains(strings.ReplaceAll(string(run), "\n\t", "\n"), example) {
			t.Errorf("example_test.go lacks:\n%s", example)
		}
	}
}
