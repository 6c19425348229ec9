//go:build unix

package undo_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/testenv"
)

// settle waits until the cache trusts every file, and writes it.
func (b *bed) settle(t *testing.T) {
	since := time.Now()
	testenv.Eventually(t, "the file system's clock to move on", func() bool { return time.Since(since) > 30*time.Millisecond })
	b.check(b.Maintain(t.Context(), b.root))
}

func TestAWipedProjectComesBackExactly(t *testing.T) {
	b := newBed(t, `echo '* text=auto' > .gitattributes; echo .env > .gitignore; `+repository+`
		echo stashed >> a.txt; git stash -q; echo staged > b.txt; git add b.txt; git branch build
		echo KEY=1 > .env; chmod 600 .env; printf 'a\r\nb' > crlf.txt; mkdir -p empty deep/er; chmod 2750 deep; ln -s /etc/hosts out; ln -s nowhere dangling
		echo x > "$(printf 'line\nbreak')"; git init -q commitless; echo c > commitless/c
		git init -q nested; cd nested; echo n > n; git add n; git commit -qm n; cd ..
		git -c protocol.file.allow=always submodule add -q "$PWD/nested" module`)
	b.noise("packed", 2<<20)
	b.sh("git add packed; git gc -q")
	before := b.picture()
	b.settle(t)
	if links, _ := filepath.Glob(b.Dir() + "/snapshots/*/links/*"); len(links) != 1 {
		t.Errorf("git's pack should be linked, and the links are %q", links)
	}
	b.looksLike(before)
	b.call(`rm -rf "$0"`)
	if got := b.Root(b.root+"/deep", b.root+"/deep"); got != b.root {
		t.Errorf("a folder of the deleted project belongs to %s", got)
	}
	if preview := b.undo(""); !preview.Complete() {
		t.Errorf("left %v", preview.Left)
	}
	b.looksLike(before)
	b.expect("git stash show -p | tail -1", "+stashed")
	b.undo("")
	b.looksLike(nil)
}

func TestUndoTouchesOnlyWhatTheCallChanged(t *testing.T) {
	b := newBed(t, repository+"echo b > b.txt")
	first := b.call("echo agent >> a.txt; mkdir made; echo m > made/m; git status -s")
	b.changed(first, "a.txt", "made/m")
	b.sh("echo user >> b.txt; git add b.txt; echo mine > made/mine")
	b.changed(b.call("git status -s; touch a.txt; git status -s"))
	if preview := b.undo(""); preview.Entries[0].ID != first.ID || preview.Later == nil {
		t.Errorf("undid %+v, and the user's own changes are %+v", preview.Entries[0], preview.Later)
	}
	b.expect("cat a.txt b.txt made/*; git status -s", "one\nb\nuser\nmine\nA  b.txt\n?? made/")
}

func TestASandboxsPlaceholdersAreNoCallsWork(t *testing.T) {
	b := newBed(t, repository+"echo {} > opencode.json; touch .gitmodules; mkdir .vscode .git/info; echo mine > .git/info/exclude")
	b.check(os.WriteFile(b.root+"/../listed", []byte(hosts.ExcludingPlaceholders("mine\n", []string{".mcp.json"})), 0o600))
	b.changed(b.call("touch .mcp.json .zshrc other; mkdir .claude; chmod +t .mcp.json .claude other; chmod 444 .zshrc; cat ../listed > .git/info/exclude"), "other")
	b.changed(b.call("rm -rf .claude .mcp.json .zshrc; echo mine > .git/info/exclude"))

	deletion := b.call("rm -r opencode.json .gitmodules .vscode")
	b.changed(deletion, ".gitmodules", ".vscode", "opencode.json")
	b.sh("touch opencode.json; chmod +t opencode.json")
	b.undo(deletion.ID)
	b.expect("cat opencode.json .gitmodules; ls -d .vscode", "{}\n.vscode")

	b.changed(b.call("sed '1a *' ../listed > .git/info/exclude"), ".git/info/exclude")
}

func TestUndoBringsNoPlaceholderBack(t *testing.T) {
	b := newBed(t, repository+"mkdir .git/info fixture; touch .mcp.json fixture/.bashrc; chmod +t .mcp.json; chmod 444 fixture/.bashrc")
	b.check(os.WriteFile(b.root+"/.git/info/exclude", []byte(hosts.ExcludingPlaceholders("mine\n", []string{".mcp.json"})), 0o600))
	call := b.call("mkdir copy; cp -p .mcp.json copy; echo {} > .mcp.json; echo more >> .git/info/exclude; rm -rf fixture")
	b.sh("printf 'mine\\nmore\\n' > .git/info/exclude") // the turn ends
	b.undo(call.ID)
	b.expect("ls -A . fixture; cat .git/info/exclude", ".:\n.git\na.txt\nfixture\n\nfixture:\n.bashrc\nmine")
}

func TestUndoRefusesToOverwriteLaterWork(t *testing.T) {
	for name, c := range map[string]struct{ call, later string }{
		"an edit":                     {"echo agent > a.txt; echo new > new.txt", "echo user >> a.txt"},
		"a deletion":                  {"echo agent > a.txt", "rm a.txt"},
		"a new file in its place":     {"rm a.txt", "echo user > a.txt"},
		"files in a folder":           {"rm a.txt; mkdir a.txt", "echo user > a.txt/mine"},
		"staged work":                 {"echo b > b; git add b", "echo c > c; git add c"},
		"a commit":                    {"git commit -q --allow-empty -m agent", "git commit -q --allow-empty -m user"},
		"a commit that gc has packed": {"git branch new", "git checkout -q new; git commit -q --allow-empty -m user; git checkout -q main; git gc -q"},
		"a branch in a repository":    {"git clone -q . copy", "git -C copy branch mine"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, repository)
			before := b.picture()
			e := b.call(c.call)
			b.sh(c.later)
			later := b.picture()
			b.refused(undo.Request{}, "has changed since")
			_, err := b.tryUndo(undo.Request{Entry: e.ID, Force: true})
			b.check(err)
			b.sh("rm -f c")
			b.looksLike(before)
			b.sh("case '" + name + "' in staged*) echo c > c; esac")
			b.undo("")
			b.looksLike(later)
		})
	}
}

func TestUndoRefusesWhatWasNotShown(t *testing.T) {
	b := newBed(t, "echo one > a.txt")
	b.call("echo two > a.txt")
	request := undo.Request{Project: b.root, Force: true}
	preview, err := b.Preview(t.Context(), request)
	b.check(err)
	b.sh("echo three > a.txt")
	if _, err := b.Revert(t.Context(), request, preview.Digest); err == nil {
		t.Error("an edit made after the preview was overwritten")
	}
	b.expect("cat a.txt", "three")
}

func TestUndoOfSomePathsAndOfManyCalls(t *testing.T) {
	b := newBed(t, "mkdir d; echo 0 | tee a d/b d/c")
	before := b.picture()
	first := b.call("echo 1 > a; rm -r d")
	b.call("echo 2 > a; echo 2 > e")
	b.refused(undo.Request{Entry: first.ID}, "has changed since")
	b.refused(undo.Request{Entry: first.ID, Paths: []string{b.root + "/e"}}, "changed nothing at those paths")
	_, err := b.tryUndo(undo.Request{Paths: []string{b.root + "/d/b"}})
	b.check(err)
	b.expect("cat a; ls d", "2\nb")
	_, err = b.tryUndo(undo.Request{Entry: first.ID, AndLater: true})
	b.check(err)
	b.looksLike(before)
}

func TestCommitsComeBackAfterGitPrunedThem(t *testing.T) {
	b := newBed(t, repository+"git checkout -qb work; echo w > w; git add w; git commit -qm work; git checkout -q main")
	before := b.picture()
	b.call("git branch -D work")
	b.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
	b.undo("")
	b.looksLike(before)
	b.expect("git show work:w", "w")
}

func TestObjectsThatWereDeletedOrWrittenOverComeBack(t *testing.T) {
	b := newBed(t, repository)
	before := b.picture()
	b.settle(t)
	b.changed(b.call("rm -rf .git/objects/??"), ".git/objects")
	b.undo("")
	b.looksLike(before)
	b.settle(t)
	b.call(`chmod -R u+w .; find . -type f -exec sh -c 'for f; do echo junk > "$f"; done' sh {} +`)
	b.undo("")
	b.looksLike(before)
}

func TestWorktrees(t *testing.T) {
	b := newBed(t, repository+"git worktree add -q ../linked; git worktree add -q ../other")
	b.root = b.dir + "/linked"
	e := b.call("echo l > l; git add l; git commit -qm l; cd ../other; echo o > o; git add o; git commit -qm o; cd ../shop; git commit -q --allow-empty -m m")
	b.changed(e, "l", b.dir+"/shop/.git/refs/heads/linked", b.dir+"/shop/.git/worktrees/linked/index")
	b.undo("")
	b.expect("git status -s; for branch in linked other main; do git log -1 --format=%s $branch; done", "one\no\nm")
	before := b.picture()
	b.call("cd ../shop; git worktree remove ../linked; git branch -D linked")
	b.undo("")
	b.looksLike(before)
}

func TestWhatIsSkippedIsReportedAndNeverRemoved(t *testing.T) {
	b := newBed(t, `printf 'dist/\n*.iso\ndata/\n' > .gitignore; mkdir -p node_modules/x dist build data env private
		echo x | tee node_modules/x/x dist/made dist/tracked build/script data/small env/pyvenv.cfg private/key
		truncate -s 9M ignored.iso; truncate -s 11G untracked.img; mkfifo pipe; git init -q; git add -f dist/tracked`)
	b.Exclude = []string{"private/"}
	e := b.call("rm -r node_modules dist build data env private ignored.iso untracked.img pipe")
	b.changed(e, "build/script", "data/small", "dist/tracked", "ignored.iso", "untracked.img")
	preview := b.undo("")
	var left []string
	for _, gap := range preview.Left {
		left = append(left, fmt.Sprintf("%s: %s", undo.Relative(b.root, gap.Path), gap.Why))
	}
	const derived = ": dependencies or build output"
	want := []string{
		"dist/made" + derived, "env/pyvenv.cfg" + derived, "ignored.iso: too large", "node_modules" + derived,
		"pipe: a socket, pipe or device", "private: excluded", "untracked.img: too large",
	}
	if !slices.Equal(left, want) || preview.Complete() {
		t.Errorf("left %q, complete %t", left, preview.Complete())
	}

	b.call("mkdir -p app/node_modules; echo x | tee app/a app/node_modules/x; truncate -s 11G app/huge; rm data/small; mkdir data/small; mkfifo data/small/pipe")
	_, err := b.tryUndo(undo.Request{Force: true})
	b.check(err)
	b.expect("find app data/small | sort", "app\napp/huge\napp/node_modules\napp/node_modules/x\ndata/small\ndata/small/pipe")
}

func TestFilesOutsideThatACallNames(t *testing.T) {
	b := newBed(t, "mkdir ../away; echo 0 | tee ../away/named ../away/linked ../away/other; ln -s ../away/linked link")
	e := b.call("echo 1 | tee ../away/named link ../away/other ../away/new", "../away/named", "link", "../away/new", "../state/master.key")
	b.changed(e, b.dir+"/away/linked", b.dir+"/away/named", b.dir+"/away/new")
	b.undo("")
	b.expect("ls ../away; cat ../away/*", "linked\nnamed\nother\n0\n0\n1")
}

func TestRestoreFollowsNoLink(t *testing.T) {
	b := newBed(t, "mkdir src ../away ../elsewhere; echo 0 | tee src/a ../away/b")
	b.call("rm src/a ../away/b", "../away/b")
	b.sh("rmdir src ../away; ln -s ../elsewhere src; ln -s elsewhere ../away")
	b.refused(undo.Request{}, "has changed since")
	preview, err := b.tryUndo(undo.Request{Force: true})
	b.check(err)
	b.expect("ls ../elsewhere; test ! -L src; cat src/a", "0")
	if preview.Complete() {
		t.Error("a file that was not restored is not reported")
	}
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	b := newBed(t, "mkdir d; echo one > d/a; touch -r d/a ../time")
	b.settle(t)
	b.changed(b.call("echo two > d/a; touch -r ../time d/a"), "d/a")
	b.settle(t)
	b.changed(b.call("touch -r d ../time; echo b > d/b; touch -r ../time d"), "d/b")
}

func TestCallsThatOverlap(t *testing.T) {
	b := newBed(t, "")
	long, edit, short := b.begin("one", false), b.begin("two", true, "new/edited"), b.begin("two", false, "named")
	b.sh("mkdir new; echo e > new/edited; echo n > named; echo s > short")
	b.changed(b.end(edit), "new/edited")
	b.changed(b.end(short), "named", "short")
	b.sh("echo l > long")
	e := b.end(long)
	b.changed(e, "long")
	if !e.End.Overlapped {
		t.Error("the overlap is not recorded")
	}
	b.undo(e.ID)
	b.expect("ls . new", ".:\nnamed\nnew\nshort\n\nnew:\nedited")

	first, second := b.begin("one", false, "a"), b.begin("one", false, "b")
	b.sh("echo a > a; echo b > b")
	b.changed(b.end(first), "a")
	b.changed(b.end(second), "b")
}

func TestManyCallsAtOnce(t *testing.T) {
	b := newBed(t, "")
	entries := make([]undo.Call, 12)
	var all sync.WaitGroup
	for i := range entries {
		all.Go(func() {
			entries[i] = b.begin(fmt.Sprint("chat", i), i%3 == 0, fmt.Sprint(i))
			// A call looks to be over once its chat starts another or its work is seen, and
			// what it writes after that may be listed by others too. So each has a chat, and writes once.
			_ = os.WriteFile(fmt.Sprint(b.dir, "/", i), []byte("x"), 0o644)
			_ = os.Rename(fmt.Sprint(b.dir, "/", i), fmt.Sprint(b.root, "/", i))
			b.End(t.Context(), entries[i].Key)
		})
	}
	all.Wait()
	for i, call := range entries {
		b.changed(b.entry(call), fmt.Sprint(i))
	}
}

func TestACallWhoseEndIsNotReported(t *testing.T) {
	b := newBed(t, "")
	first := b.begin("chat", false)
	b.sh("echo a > a")
	second := b.begin("chat", false)
	b.sh("echo b > b")
	b.changed(b.entry(first), "a")
	if preview := b.undo(""); preview.Entries[0].ID != second.Entry.ID || !preview.Entries[0].End.Unreported {
		t.Errorf("undid %+v", preview.Entries[0])
	}
	b.expect("ls", "a")
}

func TestWhatABackgroundProcessDidCanBeUndoneByName(t *testing.T) {
	b := newBed(t, "echo a > a")
	b.call("echo b > b")
	b.sh("rm a")
	preview, err := b.Preview(t.Context(), undo.Request{Project: b.root})
	b.check(err)
	b.undo(preview.Later.ID)
	b.expect("ls", "a\nb")
}

func TestAFailedSnapshotIsToldAndNoOlderOneStandsIn(t *testing.T) {
	b := newBed(t, "echo 0 > a")
	b.MaxSize = 1 << 20
	b.call("echo 1 > a")
	for i := range 8 {
		b.noise(fmt.Sprint("more/", i), 200<<10)
	}
	required := undo.Call{Entry: &undo.Entry{Project: b.root}, Only: func(undo.Cover) bool { return true }}
	if b.Begin(t.Context(), required) {
		t.Error("a call that needs its snapshot may run without one")
	}
	if e := b.call("echo 2 > b"); !strings.Contains(e.Unsaved, "undo.max_size") {
		t.Errorf("unsaved: %q", e.Unsaved)
	}
	b.refused(undo.Request{}, "has no snapshot")

	b.sh("echo more > .gitignore")
	b.check(b.Maintain(t.Context(), b.root))
	b.MaxSize++
	b.changed(b.call("echo 3 > a; rm -r more"), "a", "more")
}

func TestACallDoesNotWaitOutASnapshotThatHangs(t *testing.T) {
	b := newBed(t, "echo 0 > a")
	_, err := b.Check(t.Context(), b.root, nil, func(undo.Cover) bool {
		// The store stays locked until this returns, however long the calls wait.
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		ordinary := undo.Call{Entry: &undo.Entry{Project: b.root}}
		if !b.Begin(ctx, ordinary) || ordinary.Entry.Unsaved == "" {
			t.Errorf("an ordinary call is stopped, or counts as saved: %+v", ordinary.Entry)
		}
		if b.Begin(ctx, undo.Call{Entry: &undo.Entry{Project: b.root}, Only: func(undo.Cover) bool { return true }}) {
			t.Error("a call that needs its snapshot may run without one")
		}
		return true
	})
	b.check(err)
}

func TestSnapshotsStayWithinTheirSize(t *testing.T) {
	b := newBed(t, "")
	b.MaxSize = 2 << 20
	other := *b
	other.root = b.dir + "/other"
	for i := range 4 {
		other.noise(fmt.Sprint(i), 400<<10)
	}
	other.call("echo x > x")
	var entries []*undo.Entry
	for i := range 12 {
		call := b.begin("chat", false)
		b.sh("rm -f *")
		b.noise(fmt.Sprint("own", i), 300<<10)
		entries = append(entries, b.end(call))
		if used := snapshot.Usage(b.Dir() + "/snapshots"); used > b.MaxSize+16<<10 {
			t.Fatalf("%d bytes after call %d", used, i)
		}
	}
	b.refused(undo.Request{Entry: entries[1].ID, Force: true}, "expired")
	b.undo("")
	b.expect("ls", "own10")
}

func TestSecretsArePrivateAndExpire(t *testing.T) {
	b := newBed(t, "echo KEY=swordfish > .env")
	abandoned := *b
	abandoned.root = b.dir + "/abandoned"
	b.sh("cp -R . ../abandoned")
	abandoned.call("rm .env")
	b.call("rm .env")
	b.expect("find ../state -perm /077; grep -rl swordfish ../state | wc -l | tr -d ' '", "2")
	b.Keep = time.Nanosecond
	b.check(b.Maintain(t.Context(), b.root))
	b.expect("grep -rl swordfish ../state || true", "")
}

func TestAHomeFolderIsNoProjectAndTheStoreNeverSavesItself(t *testing.T) {
	b := bedIn(t, t.TempDir())
	t.Setenv("HOME", b.dir)
	t.Setenv("GIT_DIR", b.dir+"/elsewhere")
	b.root = b.dir
	b.sh("mkdir -p .git shop/src; echo 0 | tee a b")
	if got := b.Root(b.dir, b.dir+"/shop"); got != b.dir+"/shop" {
		t.Errorf("a folder below a home that is in git belongs to %s", got)
	}
	e := b.call("echo 1 | tee a b", "a")
	if b.changed(e, "a"); !strings.Contains(e.Unsaved, "home folder") {
		t.Errorf("unsaved: %q", e.Unsaved)
	}

	b.root, b.Settings.Home = b.dir+"/shop", b.dir+"/shop/state"
	b.changed(b.call("echo 1 > a"), "a")
	b.expect("ls ..", "a\nb\nshop\nstate")
}

func TestDamageIsNeverTakenForCover(t *testing.T) {
	b := newBed(t, "echo precious > a; echo other > b")
	b.settle(t)
	covered := func() bool {
		ok, err := b.Check(t.Context(), b.root, nil, func(cover undo.Cover) bool { return cover(b.root+"/a") == nil })
		return ok && err == nil
	}
	damage := `for pack in ../state/undo/snapshots/*/*.pack; do LC_ALL=C sed 's/precious/damaged!/' $pack > ../pack; cat ../pack > $pack; done`
	if !covered() {
		t.Fatal("a saved file is not covered")
	}
	if b.sh(damage); covered() {
		t.Error("a damaged copy counts as cover")
	}
	if b.sh("rm ../state/undo/snapshots/*/*.pack"); !covered() {
		t.Error("a lost pack is not made again")
	}
	b.call("rm a b")
	b.sh(damage)
	if preview := b.undo(""); preview.Complete() {
		t.Error("a partial restore counts as complete")
	}
	b.expect("ls", "b")
}

func TestASmallEditOfALargeFileTakesLittleRoom(t *testing.T) {
	b := newBed(t, "seq 300000 > numbers")
	b.call("echo a > a")
	before := snapshot.Usage(b.Dir())
	b.call("sed s/^150000$/changed/ numbers > edited; mv edited numbers")
	if grown := snapshot.Usage(b.Dir()) - before; grown > 20<<10 {
		t.Errorf("it took %d bytes", grown)
	}
}

func TestFoldersThatCannotBeWrittenOrRead(t *testing.T) {
	b := newBed(t, "mkdir -p locked/inner closed; echo 0 | tee locked/a locked/inner/b closed/c; chmod 555 locked/inner locked")
	t.Cleanup(func() { b.sh("chmod -R u+rwx .") })
	before := b.picture()
	b.call("chmod u+w locked locked/inner; echo 1 > locked/a; echo 1 > locked/new; rm -r locked/inner; chmod u-w locked")
	b.undo("")
	b.looksLike(before)
	e := b.call("chmod 0 closed")
	if os.Getuid() != 0 {
		if b.undo("").Complete() {
			t.Error("a folder that cannot be read counts as restored")
		}
		b.sh("chmod 700 closed")
	}
	b.undo(e.ID)
	b.looksLike(before)
}
