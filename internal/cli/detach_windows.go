package cli

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps a process from ending with its hook's console.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
