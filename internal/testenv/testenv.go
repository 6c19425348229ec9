// Package testenv runs the built binary and other real programs for tests and
// benchmarks.
package testenv

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Root returns the folder of the checkout.
func Root() string { return root }

// root is found before any test can change the working folder. It does not come
// from this file's path, which a build with -trimpath does not keep.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Skip skips a test for want of something. In CI that is a failure.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("cannot skip in CI: %s", reason)
	}
	t.Skip(reason)
}

// Program returns the path of an installed program, or skips the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Skip(t, name+" is not installed")
	}
	return path
}

// NodeDir returns the folder whose node_modules holds the real clients, servers
// and hosts, or skips the test. Scripts in it can import those packages.
func NodeDir(t testing.TB) string {
	t.Helper()
	Program(t, "node")
	dir := filepath.Join(Root(), "e2e", "testdata", "node")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		Skip(t, "Node packages are missing: run npm ci --ignore-scripts in e2e/testdata/node")
	}
	return dir
}

var (
	buildDir string
	atExit   struct {
		sync.Mutex
		steps []func()
	}
)

// Main is the TestMain of a package that calls [Build], [NewHome] or [Postgres].
func Main(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "countersign-build"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	// These tests often wait for another process, and one for each core would
	// leave cores idle. The flag -parallel still overrides this.
	if err := flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	m.Run()
	for _, step := range atExit.steps {
		step()
	}
}

// AtExit has [Main] run step after the last test. It ends what the tests of a package share.
func AtExit(step func()) {
	atExit.Lock()
	defer atExit.Unlock()
	atExit.steps = append(atExit.steps, step)
}

// Home is a scratch home folder in which the built binary runs, with none of
// this machine's environment but PATH.
type Home struct {
	Binary string
	// Dir is HOME and the working folder. Countersign's home is .countersign in it.
	Dir string
	Env []string

	t            testing.TB
	unprivileged bool
}

// NewHome returns an empty home.
func NewHome(t testing.TB) *Home {
	t.Helper()
	dir := t.TempDir()
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "USERPROFILE=" + dir}
	return &Home{Binary: Build(t, "./cmd/countersign"), Dir: dir, Env: env, t: t}
}

// NewUnprivilegedHome returns an empty home in which file permissions bind
// programs even when the tests run as root.
func NewUnprivilegedHome(t testing.TB) *Home {
	t.Helper()
	home := NewHome(t)
	binary := filepath.Join(home.Dir, filepath.Base(home.Binary))
	must(t, errors.Join(os.Link(home.Binary, binary), os.Chmod(filepath.Dir(home.Dir), 0o711), giveAway(home.Dir)))
	home.Binary, home.unprivileged = binary, true
	return home
}

// With returns the same home with more variables, each written NAME=VALUE.
func (h *Home) With(variables ...string) *Home {
	with := *h
	with.Env = append(append([]string{}, h.Env...), variables...)
	return &with
}

// State returns Countersign's home.
func (h *Home) State() string { return filepath.Join(h.Dir, ".countersign") }

// Write creates a file, and its folders, relative to the home and returns its path.
func (h *Home) Write(name, text string) string {
	h.t.Helper()
	path := filepath.Join(h.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		h.t.Fatal(err)
	}
	return path
}

// Configure writes config.yaml.
func (h *Home) Configure(yaml string) { h.Write(".countersign/config.yaml", yaml) }

// Command prepares the binary. It is killed when the test ends.
func (h *Home) Command(args ...string) *exec.Cmd { return h.Exec(h.Binary, args...) }

// Exec prepares any program to run in the home. It is killed when the test ends.
func (h *Home) Exec(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(h.t.Context(), program, args...)
	command.Dir, command.Env = h.Dir, h.Env
	if h.unprivileged {
		dropRoot(command)
	}
	return command
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Run runs the binary, with no terminal, on the given standard input.
func (h *Home) Run(stdin string, args ...string) Result {
	h.t.Helper()
	return Finish(h.t, h.Command(args...), stdin)
}

// Must runs the binary and returns its output. It fails the test unless the status is 0.
func (h *Home) Must(args ...string) string {
	h.t.Helper()
	result := h.Run("", args...)
	if result.Status != 0 {
		h.t.Fatalf("countersign %s: status %d\n%s%s", strings.Join(args, " "), result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Finish runs a prepared command to its end.
func Finish(t testing.TB, command *exec.Cmd, stdin string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatalf("start %s: %v", command.Path, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: command.ProcessState.ExitCode()}
}
