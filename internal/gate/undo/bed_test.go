//go:build unix

package undo_test

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVariable); dir != "" {
		beVictim(dir, os.Args[1])
	}
	// A killed process loses nothing that was not synced, so these tests gain nothing by waiting for a disk.
	var memory syscall.Statfs_t
	if syscall.Statfs("/dev/shm", &memory) == nil && memory.Bavail > 1<<20 {
		_ = os.Setenv("TMPDIR", "/dev/shm")
	}
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "25")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// failer is what a bed needs of a test, or of one case of a property.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// bed is a scratch project with a history of its own.
type bed struct {
	undo.History
	t         failer
	dir, root string
}

func bedIn(t failer, dir string) *bed {
	dir = snapshot.Resolve(dir)
	return &bed{undo.History{Settings: config.In(dir + "/state"), Undo: config.DefaultUndo()}, t, dir, dir + "/shop"}
}

// newBed makes a project and runs a script in it.
func newBed(t *testing.T, script string) *bed {
	t.Parallel()
	testenv.Program(t, "git")
	b := bedIn(t, t.TempDir())
	b.check(os.Mkdir(b.root, 0o755))
	b.sh(script)
	return b
}

const repository = "git init -qb main; echo one > a.txt; git add .; git commit -qm one; "

func (b *bed) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}

func (b *bed) try(script string) (string, error) {
	command := exec.Command("sh", "-ec", `cd "$0" 2>/dev/null || cd "$HOME"; `+script, b.root)
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir, "GIT_CEILING_DIRECTORIES=" + b.dir, "GIT_CONFIG_NOSYSTEM=1",
		// Sample hooks, and the process that each commit starts to see whether to tidy up, only cost time.
		"GIT_TEMPLATE_DIR=", "GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false", "GIT_CONFIG_KEY_1=core.fsync", "GIT_CONFIG_VALUE_1=none",
		"GIT_AUTHOR_NAME=Kim", "GIT_AUTHOR_EMAIL=kim@example.org", "GIT_COMMITTER_NAME=Kim", "GIT_COMMITTER_EMAIL=kim@example.org",
	}
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (b *bed) sh(script string) string {
	b.t.Helper()
	output, err := b.try(script)
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

// expect checks what a script prints.
func (b *bed) expect(script, want string) {
	b.t.Helper()
	if got := b.sh(script); got != want {
		b.t.Fatalf("%s printed %q, want %q", script, got, want)
	}
}

// noise writes a file that has nothing in common with any other.
func (b *bed) noise(name string, size int) {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(sha256.Sum256([]byte(name))).Read(data)
	b.check(os.MkdirAll(filepath.Dir(b.root+"/"+name), 0o755))
	b.check(os.WriteFile(b.root+"/"+name, data, 0o644))
}

// begin starts a call in a chat. The paths that it names are from the project's root.
func (b *bed) begin(chat string, exact bool, named ...string) undo.Call {
	call := undo.Call{Entry: &undo.Entry{Project: b.root, Session: chat, Decision: calllog.Passed}, Key: calllog.NewID(), Exact: exact}
	for _, name := range named {
		call.Named = append(call.Named, filepath.Join(b.root, name))
	}
	b.Begin(b.t.Context(), call)
	return call
}

func (b *bed) end(call undo.Call) *undo.Entry {
	b.End(b.t.Context(), call.Key)
	return b.entry(call)
}

func (b *bed) entry(call undo.Call) *undo.Entry {
	b.t.Helper()
	e, err := b.Find(call.Entry.ID)
	b.check(err)
	return e
}

// call runs a script as an agent's call.
func (b *bed) call(script string, named ...string) *undo.Entry {
	b.t.Helper()
	call := b.begin("chat", false, named...)
	b.sh(script)
	return b.end(call)
}

func (b *bed) changed(e *undo.Entry, want ...string) {
	b.t.Helper()
	if got := b.Changed(b.t.Context(), e); !slices.Equal(got, want) {
		b.t.Fatalf("the call changed %q, want %q (unsaved: %q)", got, want, e.Unsaved)
	}
}

func (b *bed) tryUndo(request undo.Request) (*undo.Preview, error) {
	request.Project = b.root
	preview, err := b.Preview(b.t.Context(), request)
	if err == nil {
		_, err = b.Revert(b.t.Context(), request, preview.Digest)
	}
	return preview, err
}

// undo takes back an entry, or the newest if id is empty.
func (b *bed) undo(id string) *undo.Preview {
	b.t.Helper()
	preview, err := b.tryUndo(undo.Request{Entry: id})
	b.check(err)
	return preview
}

// refused checks that an undo fails for this cause and changes nothing.
func (b *bed) refused(request undo.Request, cause string) {
	b.t.Helper()
	before := b.picture()
	if _, err := b.tryUndo(request); err == nil || !strings.Contains(err.Error(), cause) {
		b.t.Fatalf("the undo gave %v, want a refusal with %q", err, cause)
	}
	b.looksLike(before)
}

// describeRepository starts no process for stashes, a commit graph or an index of packs where there are none.
const describeRepository = `
	lacks() { test -d .git && test ! -e ".git/$1"; }
	git symbolic-ref -q HEAD; refs=$(git show-ref --head); echo "$refs"; git ls-files -s
	case $refs in *refs/stash*) git stash list; esac
	if lacks objects/info/commit-graph; then set -- -c core.commitGraph=false; fi
	if lacks objects/pack/multi-pack-index; then set -- "$@" -c core.multiPackIndex=false; fi
	git "$@" fsck --no-dangling --no-reflogs --connectivity-only`

// picture describes the project without the code under test: every file's
// bytes and mode, and what git itself says of each repository.
func (b *bed) picture() map[string]string {
	picture := map[string]string{}
	err := filepath.WalkDir(b.root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		short := name[len(b.root):]
		if entry.Name() == ".git" {
			picture[short], _ = b.try(`set +e; cd ".` + filepath.Dir(short) + `"; ` + describeRepository)
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		target, _ := os.Readlink(name)
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(name)
		}
		picture[short] = fmt.Sprintf("%v %s %x", info.Mode(), target, sha256.Sum256(content))
		return err
	})
	if !os.IsNotExist(err) {
		b.check(err)
	}
	return picture
}

func (b *bed) looksLike(want map[string]string) {
	b.t.Helper()
	got := b.picture()
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		if got[name] != want[name] {
			b.t.Fatalf("%q is %q, want %q", name, got[name], want[name])
		}
	}
}
