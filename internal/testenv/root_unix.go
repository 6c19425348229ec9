//go:build unix

package testenv

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody is the account for programs that refuse to run as root.
const nobody = 65534

func dropRoot(command *exec.Cmd) {
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}

func giveAway(path string) error {
	if os.Geteuid() == 0 {
		return os.Chown(path, nobody, nobody)
	}
	return nil
}
