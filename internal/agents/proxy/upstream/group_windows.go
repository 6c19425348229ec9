package upstream

import (
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processGroup is a child with all of its descendants: one job, which Windows ends
// when its handle closes, even when the gate is killed.
type processGroup struct {
	kill func()
}

func startGroup(command *exec.Cmd) (*processGroup, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &processGroup{kill: sync.OnceFunc(func() { _ = windows.CloseHandle(job) })}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		g.kill()
		return nil, err
	}
	_ = command.Process.WithHandle(func(process uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	if err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
		g.kill()
		return nil, err
	}
	return g, nil
}

// interrupt has no gentler form than kill for a process without a console.
func (g *processGroup) interrupt() { g.kill() }
