//go:build unix

package undo_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/testenv"
)

// In an operation, P and Q stand for paths and N for a small number. One that fails has simply done less.
var operations = []string{
	"echo N > P", "echo N >> P", `printf 'N\r\n\0' > P`, ": > P", "seq N0000 > P", "rm P", "rm -rf P", "mkdir -p P", "mv P Q", "cp -R P Q",
	"ln -s Q P", "rm -rf P; ln -s Q P", "rm -rf P; mkdir P; echo N > P/a", "rm -rf P; echo N > P", "chmod 7N0 P", "echo P >> .gitignore",
	"git add -A", "git add -A; git commit -qm N", "git rm -rqf P", "git checkout -qB bN", "git checkout -q main", "git branch -D bN", "git tag -a -m N tN",
	"git tag -d tN", "git stash -qu", "git stash pop", "git stash clear", "git reset -q --hard HEAD~", "git commit -q --amend -m N", "git clean -qfdx",
	"git pack-refs --all", "git reflog expire --expire=now --all; git gc -q --prune=now", "git update-index --index-version 4",
	"git init -q P", "rm -rf .git", "rm -rf .git; git init -qb main", `rm -rf "$0"; mkdir "$0"`,
}

func operation() *rapid.Generator[string] {
	paths := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "d", "d/a", "d/e/f", "d.x", ".env", "'한 글'"})
	return rapid.Custom(func(t *rapid.T) string {
		number := rapid.SampledFrom([]string{"1", "2", "5"}).Draw(t, "N")
		return strings.NewReplacer("P", paths.Draw(t, "P"), "Q", paths.Draw(t, "Q"), "N", number).Replace(rapid.SampledFrom(operations).Draw(t, "operation"))
	})
}

func TestAnySeriesOfCallsUndoneInReverseGivesBackTheSameTree(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	start := bedIn(t, t.TempDir())
	start.check(os.Mkdir(start.root, 0o755))
	start.sh("mkdir -p d/e; echo a > d/a; echo s > .env; echo .env > .gitignore; " + repository + "echo two >> a.txt; git commit -qam two; git branch b1; echo b > b")
	first := start.picture()
	rapid.Check(t, func(r *rapid.T) {
		b := bedIn(r, t.TempDir())
		start.sh("cp -pR . '" + b.root + "'")
		var entries []*undo.Entry
		pictures := []map[string]string{first}
		for _, scripts := range rapid.SliceOfN(rapid.SliceOfN(operation(), 1, 3), 2, 6).Draw(r, "calls") {
			if entries != nil {
				pictures = append(pictures, b.picture())
			}
			call := b.begin("chat", false)
			for _, script := range scripts {
				_, _ = b.try(script)
			}
			if rapid.Bool().Draw(r, "the host reports the end") {
				b.end(call)
			}
			entries = append(entries, call.Entry)
		}
		if rapid.Bool().Draw(r, "all at once") {
			last := b.picture()
			preview, err := b.tryUndo(undo.Request{Entry: entries[0].ID, AndLater: true})
			b.check(err)
			b.looksLike(pictures[0])
			if slices.ContainsFunc(preview.Steps, func(s snapshot.Step) bool { return !s.Minor() }) {
				b.undo("")
				b.looksLike(last)
			}
			return
		}
		for i, e := range slices.Backward(entries) {
			b.undo(e.ID)
			b.looksLike(pictures[i])
		}
	})
}
