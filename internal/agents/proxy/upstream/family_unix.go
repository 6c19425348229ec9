//go:build unix

package upstream

import (
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// family is a child with all of its descendants: one process group.
type family struct {
	group int
	// kill ends every member. Later calls do nothing, since the id may be reused.
	kill func()
}

// guardScript kills its process group once its input ends, which the kernel
// sees to even when the gate is killed.
const guardScript = `trap '' TERM INT HUP; read -r _; kill -s KILL 0`

func startFamily(command *exec.Cmd) (*family, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	f := &family{}
	// An image with no shell has no guard; its processes end with the container.
	if guard.Start() == nil {
		f.group = guard.Process.Pid
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: f.group}
	if err := command.Start(); err != nil {
		dismiss(guard, lifeline)
		return nil, err
	}
	if f.group == 0 {
		f.group = command.Process.Pid
	}
	f.kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-f.group, syscall.SIGKILL)
		dismiss(guard, lifeline)
	})
	return f, nil
}

func dismiss(guard *exec.Cmd, lifeline io.Closer) {
	lifeline.Close()
	_ = guard.Wait()
}

func (f *family) interrupt() { _ = syscall.Kill(-f.group, syscall.SIGTERM) }
