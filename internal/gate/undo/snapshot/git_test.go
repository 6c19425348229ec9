package snapshot

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

// scratchGit returns an empty folder and a way to run git in it.
func scratchGit(t *testing.T) (string, func(args ...string) string) {
	t.Parallel()
	dir, program := Resolve(t.TempDir()), testenv.Program(t, "git")
	return dir, func(args ...string) string {
		command := exec.Command(program, args...)
		command.Dir, command.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		output, _ := command.Output()
		return string(output)
	}
}

func write(t *testing.T, name, text string) {
	_ = os.MkdirAll(filepath.Dir(name), 0o700)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheIndexIsReadAsGitReadsIt(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		t.Run(hash, func(t *testing.T) {
			dir, git := scratchGit(t)
			git("init", "--object-format="+hash)
			for _, name := range []string{"a", "ab", "d/" + strings.Repeat("x", 200), "e/f", "later"} {
				write(t, dir+"/"+name, name)
			}
			git("add", "a", "ab", "d", "e")
			for _, change := range []string{"status", "write-tree", "add -N later", "update-index --index-version 4"} {
				git(strings.Fields(change)...)
				entries, ok := readIndex(readSmall(dir+"/.git/index", largestIndex))
				var paths []string
				for _, e := range entries {
					paths = append(paths, e.path)
				}
				if want := strings.Fields(git("ls-files")); !ok || len(want) < 4 || !slices.Equal(paths, want) {
					t.Errorf("after %s: read %q, want %q", change, paths, want)
				}
			}
			git("update-index", "--split-index")
			if _, ok := readIndex(readSmall(dir+"/.git/index", largestIndex)); ok {
				t.Error("a split index was taken for a whole one")
			}
		})
	}
}

func FuzzReadIndex(f *testing.F) {
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x01" + strings.Repeat("\x00", 61) + "\x01\x00a\x00" + strings.Repeat("h", 20)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, _ := readIndex(data); len(entries) > len(data)/62 {
			t.Errorf("%d entries in %d bytes", len(entries), len(data))
		}
	})
}

func TestIgnoreFilesAreReadAsGitReadsThem(t *testing.T) {
	dir, git := scratchGit(t)
	git("init")
	write(t, dir+"/.git/info/exclude", "excluded\n")
	write(t, dir+"/.gitignore", "\ufeff*.iso\r\n# comment\n/top\nfolder/\n!keep.iso\na/**/deep\nall/**\n[!x]y \n")
	write(t, dir+"/a/.gitignore", "!b.iso\n/own\n")
	names := strings.Fields("b.iso keep.iso a/b.iso a/c.iso top a/top folder/x a/folder a/deep a/b/c/deep deep all/x/y a/own own xy zy excluded")
	for _, name := range names {
		write(t, dir+"/"+name, "")
	}
	want := strings.Fields(git(append([]string{"check-ignore"}, names...)...))
	got := slices.DeleteFunc(names, func(name string) bool {
		at := &site{path: dir}
		at.repository = at
		steps := strings.Split(name, "/")
		for _, step := range steps[:len(steps)-1] {
			at = (&scan{}).enter(at, step, 0)
		}
		return !at.ignores(steps[len(steps)-1], File)
	})
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("ignores %q, and git %q", got, want)
	}
}
