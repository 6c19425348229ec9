package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// builds maps a program's path to the func() error that builds it once.
var builds sync.Map

// Build compiles a main package, once for each test process, and returns the program's path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	if buildDir == "" {
		t.Fatal("TestMain must call testenv.Main")
	}
	program := filepath.Join(buildDir, programName(filepath.Base(pkg)))
	buildOnce(t, program, func() error { return compile(Root(), pkg, program) })
	return program
}

// BuildAnew is [Build] into a file of the test's own.
func BuildAnew(t testing.TB, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), programName(filepath.Base(pkg)))
	must(t, compile(Root(), pkg, program))
	return program
}

func buildOnce(t testing.TB, program string, build func() error) {
	t.Helper()
	once, _ := builds.LoadOrStore(program, sync.OnceValue(build))
	must(t, once.(func() error)())
}

// compile leaves out the symbols, as a release does. That halves the time to link.
func compile(source, pkg, program string) error {
	command := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, pkg)
	command.Dir, command.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return nil
}

func programName(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// cacheDir returns the folder of what one run of the tests keeps for the next.
// It can be deleted at any time between runs.
func cacheDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "countersign-test")
	return dir, os.MkdirAll(dir, 0o700)
}
