package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// tripwire tells when a hook's snapshot has begun, by a folder that nothing else in a hook opens.
type tripwire struct{ events int }

func newTripwire(t *testing.T) tripwire {
	events, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	queuetest.Expect{TB: t}.NoError(err)
	t.Cleanup(func() { _ = unix.Close(events) })
	return tripwire{events}
}

func (w tripwire) lay(p *project) {
	folder := filepath.Join(p.root, "a-tripwire")
	p.NoError(os.Mkdir(folder, 0o755))
	_, err := unix.InotifyAddWatch(w.events, folder, unix.IN_OPEN)
	p.NoError(err)
}

// tripped reports whether the folder has been opened since it was last asked.
func (w tripwire) tripped() (opened bool) {
	for buffer := make([]byte, 4096); ; opened = true {
		if count, _ := unix.Read(w.events, buffer); count <= 0 {
			return opened
		}
	}
}

// killHook reports whether the hook died after its snapshot had begun.
func (w tripwire) killHook(p *project, a *aim, command *exec.Cmd) bool {
	w.tripped()
	command.Stderr = new(strings.Builder)
	p.NoError(command.Start())
	testenv.Eventually(p, "a snapshot to begin", func() bool {
		const milliseconds = 1000
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(w.events), Events: unix.POLLIN}}, milliseconds)
		return w.tripped()
	})
	return a.kill(p, command)
}

// TestKillsAmongSnapshots kills the hook before and after calls, which must still be undone exactly.
func TestKillsAmongSnapshots(t *testing.T) { inParts(t, *hooks, killSnapshots) }

func killSnapshots(t *testing.T, d dice, kills int) {
	var p *project
	early, late, wire := &aim{5 * time.Millisecond}, &aim{20 * time.Millisecond}, newTripwire(t)
	var round, before, after int
	for ; !t.Failed() && (before+after < kills || before == 0 || after == 0); round++ {
		if round%roundsInAProject == 0 {
			p = newProject(t, d)
			wire.lay(p)
		}
		// The call of a killed hook is not made. The user works on, and the agent tries again.
		for range 6 {
			p.change(2)
			if wire.killHook(p, early, p.newShellCall()(beforeTool)) {
				before++
			}
		}
		whole, call := p.tree(), p.newShellCall()
		p.must(call(beforeTool))
		p.change(8)
		if wire.killHook(p, late, call(afterTool)) {
			after++
		}
		p.must(p.command("undo", "--yes"))
		p.wantTree(whole)
	}
	t.Logf("%d kills interrupted a snapshot, %d before a call and %d after one, and %d more did not; %d calls were undone exactly",
		before+after, before, after, 7*round-before-after, round)
}
