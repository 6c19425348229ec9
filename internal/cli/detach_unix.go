//go:build unix

package cli

import "syscall"

// detached keeps a process out of reach of the signals with which a host ends its hook.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
