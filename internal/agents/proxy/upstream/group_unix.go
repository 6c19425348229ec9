//go:build unix

package upstream

import (
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// processGroup is a child with all of its descendants: one process group.
type processGroup struct {
	id int
	// kill ends every member. Later calls do nothing, since the id may be reused.
	kill func()
}

// guardScript kills its process group once its input ends, which the kernel
// sees to even when the gate is killed.
const guardScript = `trap '' TERM INT HUP; read -r _; kill -s KILL 0`

func startGroup(command *exec.Cmd) (*processGroup, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	g := &processGroup{}
	// An image with no shell has no guard; its processes end with the container.
	if guard.Start() == nil {
		g.id = guard.Process.Pid
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := command.Start(); err != nil {
		dismiss(guard, lifeline)
		return nil, err
	}
	if g.id == 0 {
		g.id = command.Process.Pid
	}
	g.kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-g.id, syscall.SIGKILL)
		dismiss(guard, lifeline)
	})
	return g, nil
}

func dismiss(guard *exec.Cmd, lifeline io.Closer) {
	lifeline.Close()
	_ = guard.Wait()
}

func (g *processGroup) interrupt() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }
