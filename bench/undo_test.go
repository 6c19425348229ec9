//go:build linux

package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
)

// project is a committed repository of files that have nothing in common, twenty to a folder.
type project struct {
	*testenv.Home
	b     *testing.B
	root  string
	calls int
}

func newProject(b *testing.B, files, size int) *project {
	testenv.Program(b, "git")
	home := testenv.NewHome(b)
	p := &project{Home: home, b: b, root: filepath.Join(home.Dir, "shop")}
	random, content := rand.NewChaCha8([32]byte{}), make([]byte, size)
	for i := range files {
		_, _ = random.Read(content)
		p.Write("shop/"+fileName(i), string(content))
	}
	p.timed(p.Exec("sh", "-ec", "git init -q; git -c core.compression=0 -c core.bigFileThreshold=1 add .; "+
		"git -c user.name=Kim -c user.email=kim@example.com -c gc.auto=0 commit -qm first"), "")
	// Until its files are a second old, git reads them again at every status.
	time.Sleep(time.Second)
	p.timed(p.Exec("git", "status"), "")
	return p
}

func fileName(i int) string { return fmt.Sprintf("area%d/package%d/file%d.txt", i/1000, i/20%50, i) }

func (p *project) timed(command *exec.Cmd, stdin string) time.Duration {
	command.Dir = p.root
	start := time.Now()
	if result := testenv.Finish(p.b, command, stdin); result.Status != 0 {
		p.b.Fatalf("%+v", result)
	}
	return time.Since(start)
}

// event returns what a host sends before or after a call that runs line.
func (p *project) event(name, line string) string {
	if name == "PreToolUse" {
		p.calls++
	}
	return fmt.Sprintf(`{"hook_event_name":%q,"cwd":%q,"session_id":"chat","tool_name":"Bash","tool_input":{"command":%q},"tool_use_id":"call_%d"}`,
		name, p.root, line, p.calls)
}

func (p *project) hook(event, line string) time.Duration {
	return p.timed(p.Command("hook", "claude"), p.event(event, line))
}

func (p *project) hookPeakMB(event, line string) float64 {
	command := p.Command("hook", "claude")
	command.Dir, command.Stdin = p.root, strings.NewReader(p.event(event, line))
	peak, _ := runForPeakMB(p.b, command, time.Millisecond)
	return peak
}

// prepare takes the snapshot that a prompt starts, and waits for it.
func (p *project) prepare() time.Duration { return p.timed(p.Command("undo", "--prepare", p.root), "") }

// wantUndoable makes sure that the figures are not those of snapshots that failed.
func (p *project) wantUndoable() {
	name := filepath.Join(p.root, fileName(0))
	p.hook("PreToolUse", "./tidy")
	check(p.b, os.Remove(name))
	p.hook("PostToolUse", "./tidy")
	p.timed(p.Command("undo", "--yes"), "")
	_, err := os.Stat(name)
	check(p.b, err)
}

func (p *project) storedMB() (total float64) {
	check(p.b, filepath.Walk(p.State(), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Sys().(*syscall.Stat_t).Nlink == 1 {
			total += float64(info.Size()) / 1e6
		}
		return err
	}))
	return total
}

// BenchmarkSnapshot times whole hook processes, in turn with git status on the same tree.
func BenchmarkSnapshot(b *testing.B) {
	for _, files := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			p := newProject(b, files, 1500)
			first := p.prepare()
			var before, afterEdit, read, status []time.Duration
			for b.Loop() {
				before = append(before, p.hook("PreToolUse", "./tidy"))
				p.hook("PostToolUse", "./tidy")
				read = append(read, p.hook("PreToolUse", "git log"))
				status = append(status, p.timed(p.Exec("git", "status"), ""))
			}
			for i := range 9 {
				p.hook("PreToolUse", "./tidy")
				p.Write("shop/"+fileName(i*1000), "edited")
				afterEdit = append(afterEdit, p.hook("PostToolUse", "./tidy"))
			}
			peak := p.hookPeakMB("PreToolUse", "./tidy")
			p.Write("shop/"+fileName(1), "edited")
			editPeak := p.hookPeakMB("PostToolUse", "./tidy")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentileMs(before, 50), "before-ms")
			b.ReportMetric(percentileMs(status, 50), "git-status-ms")
			b.ReportMetric(percentileMs(before, 50)/percentileMs(status, 50), "ratio")
			b.ReportMetric(peak, "peak-MB")
			b.ReportMetric(percentileMs(afterEdit, 50), "after-edit-ms")
			b.ReportMetric(editPeak, "edit-peak-MB")
			b.ReportMetric(percentileMs(read, 50), "read-ms")
			b.ReportMetric(first.Seconds(), "first-s")
			p.wantUndoable()
		})
	}
}

// BenchmarkFirstSnapshot saves 150 MB of files and as much again of git's objects.
func BenchmarkFirstSnapshot(b *testing.B) {
	p := newProject(b, 10_000, 15_000)
	var times []time.Duration
	for b.Loop() {
		check(b, os.RemoveAll(p.State()))
		times = append(times, p.prepare())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMs(times, 50)/1000, "p50-s")
	b.ReportMetric(p.storedMB(), "stored-MB")
	p.wantUndoable()
}

// BenchmarkSmallEdits measures what a thousand calls add, each inserting a line in one of 1,000 files of 30 KB.
func BenchmarkSmallEdits(b *testing.B) {
	p := newProject(b, 1000, 30_000)
	p.prepare()
	before := p.storedMB()
	for b.Loop() {
		for i := range 1000 {
			name := "shop/" + fileName(i*7%1000)
			content, err := os.ReadFile(filepath.Join(p.Dir, name))
			check(b, err)
			p.hook("PreToolUse", "./tidy")
			p.Write(name, fmt.Sprintf("%sline %d\n%s", content[:i*30], i, content[i*30:]))
			p.hook("PostToolUse", "./tidy")
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((p.storedMB()-before)/float64(b.N), "added-MB")
	p.wantUndoable()
}
