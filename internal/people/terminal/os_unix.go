//go:build unix

package terminal

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

const defaultEditor = "vi"

func enableEscapes(*os.File) bool { return true }

// editorCommand lets the shell read the setting, as git does, so that it may
// have arguments and quotes. The path is passed apart from it.
func editorCommand(ctx context.Context, editor, path string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", editor+` "$@"`, "editor", path)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	return command
}
