package testenv

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Commit returns the full hash of a revision. It skips the test, even in CI,
// if the checkout lacks that part of the history, which nothing can install.
func Commit(t testing.TB, revision string) string {
	t.Helper()
	hash, err := git("rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		t.Skipf("this needs a git clone whose history has %s: %v", revision, err)
	}
	return string(bytes.TrimSpace(hash))
}

// Checkout returns a scratch folder that holds the files of a [Commit].
func Checkout(t testing.TB, commit string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, extract(commit, dir))
	return dir
}

// BuildCommit returns the binary of a [Commit], built with the dependencies that
// it names. It is kept in the user's cache folder, so a machine builds it once.
func BuildCommit(t testing.TB, commit string) string {
	t.Helper()
	cache, err := cacheDir()
	must(t, err)
	program := filepath.Join(cache, commit, programName("countersign"))
	buildOnce(t, program, func() error {
		if _, err := os.Stat(program); err == nil {
			return nil
		}
		source, err := os.MkdirTemp(cache, "source")
		if err != nil {
			return err
		}
		defer os.RemoveAll(source)
		if err := extract(commit, source); err != nil {
			return err
		}
		built := filepath.Join(source, "built")
		if err := compile(source, "./cmd/countersign", built); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(program), 0o700); err != nil {
			return err
		}
		// Other test processes see the whole program or none.
		return os.Rename(built, program)
	})
	return program
}

func extract(commit, dir string) error {
	archive, err := git("archive", "--format=zip", "-0", commit)
	if err != nil {
		return err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

func git(args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.Command("git", args...)
	command.Dir, command.Stderr = Root(), &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return output, nil
}
