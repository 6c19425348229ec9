package terminal

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const defaultEditor = "notepad"

func enableEscapes(out *os.File) bool {
	var mode uint32
	console := windows.Handle(out.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

func discardInput(in *os.File) error { return windows.FlushConsoleInputBuffer(windows.Handle(in.Fd())) }

// editorCommand lets cmd read the setting, so that it may have arguments and quotes.
func editorCommand(ctx context.Context, editor, path string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + editor + ` "` + path + `""`}
	return command
}
