package effects

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// Commands returns the commands that a shell call's own line spells out, and
// none for another call. It is the quick first step of [Inspect], for sorting
// calls by their words. Nothing may be judged by it.
func Commands(call *approval.Call, args payload.Object) []shell.Command {
	if !call.Shell {
		return nil
	}
	return shellCommands(call, args, nil)
}
