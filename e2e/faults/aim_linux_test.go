package faults

import (
	"fmt"
	"os/exec"
	"testing"
	"time"
)

// inParts shares many kills among parallel subtests, since each makes its own one at a time.
func inParts(t *testing.T, kills int, test func(t *testing.T, d dice, kills int)) {
	t.Parallel()
	const most = 1000
	for part := 0; part*most < kills; part++ {
		t.Run(fmt.Sprint("part", part+1), func(t *testing.T) {
			t.Parallel()
			test(t, newDice(part), min(most, kills-part*most))
		})
	}
}

// aim is the span within which a command is killed, once it has begun the work
// in question. It follows that work, however fast the machine is.
type aim struct{ span time.Duration }

// kill kills a started command at a random moment, and reports whether it was still at work.
func (a *aim) kill(p *project, command *exec.Cmd) bool {
	timer := time.AfterFunc(time.Duration(p.Float64()*float64(a.span)), func() { _ = command.Process.Kill() })
	defer timer.Stop()
	err := command.Wait()
	// The span settles where one command in five gets to its end.
	if !command.ProcessState.Exited() {
		a.span += a.span / 16
		return true
	}
	if a.span -= a.span * 7 / 32; err != nil {
		p.Fatalf("%v: %v\n%s", command.Args[1:], err, command.Stderr)
	}
	return false
}
