package effects

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

var leavesSandbox = approval.Hazard{Family: "sandbox", Reason: "it leaves the sandbox, so whatever it runs can change any of your files"}

// leaving returns an action for a call's request to leave its host's sandbox.
// That is no command, so a rule that allows the call's commands does not allow it.
func leaving(call *approval.Call, args payload.Object) []approval.Action {
	if !hosts.LeavesSandbox(call, args) {
		return nil
	}
	return []approval.Action{{Command: shell.Command{Dir: shell.Resolve(".", call.Folder)}, Hazard: &leavesSandbox}}
}
