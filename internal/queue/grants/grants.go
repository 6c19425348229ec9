// Package grants says which calls a grant covers. It does no I/O.
package grants

import (
	"reflect"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/shell"
)

const commandArgument = "command"

// Check refuses a reach that does not fit the call with which it is given.
func Check(reach approval.Reach, given *approval.Item) error {
	if given.Call == nil {
		return approval.Refuse(approval.InvalidArgument, "%s is a queued item, and a grant covers only gated calls; approve it without one", given.ID)
	}
	for _, name := range reach.Any {
		if given.Call.Shell && name == commandArgument {
			return approval.Refuse(approval.InvalidArgument, "a grant cannot free the whole command; choose the words with which it must start")
		}
		if given.Content.Get(name) == "" {
			return approval.Refuse(approval.InvalidArgument, "%s has no argument %.60q to free; name one of its own", given.ID, name)
		}
	}
	if len(reach.Prefix) > 0 && !slices.ContainsFunc(commandsOf(given), func(c shell.Command) bool { return startsWith(&c, reach.Prefix) }) {
		return approval.Because(approval.GrantPrefix, strings.Join(reach.Prefix, " ")).Refuse(approval.InvalidArgument,
			"no command of %s starts with %.200q; choose the first words of one of its commands", given.ID, reach.Prefix)
	}
	return nil
}

// Covers reports whether a grant of this reach, given with one call, covers a
// later one. Whether the later call's bar allows a grant is not its concern.
func Covers(reach approval.Reach, given, later *approval.Item) bool {
	if given.Call == nil || later.Call == nil || given.Topic != later.Topic ||
		given.RequestedBy != later.RequestedBy || given.Origin.Authenticated != later.Origin.Authenticated || !sameBasis(given, later) {
		return false
	}
	if reach.Similar {
		// An offer names what it is confined to, which an agent's cd does not change.
		moved := *later.Call
		moved.Folder = given.Call.Folder
		return given.Call.SameTool(&moved) && offerKey(given) != "" && offerKey(given) == offerKey(later)
	}
	if !given.Call.SameTool(later.Call) {
		return false
	}
	free := reach.Any
	if len(reach.Prefix) > 0 {
		if !coversLine(reach.Prefix, commandsOf(given), commandsOf(later)) {
			return false
		}
		free = append(slices.Clone(free), commandArgument)
	}
	return fixedArguments(given, free...) == fixedArguments(later, free...)
}

func offerKey(call *approval.Item) string {
	if basis, _ := call.ReadBasis(); basis.Offer != nil && call.Offer != nil {
		return basis.Offer.Key
	}
	return ""
}

func fixedArguments(call *approval.Item, free ...string) string {
	return call.Call.Essential(call.Content).Without(free...).Canonical()
}

// sameBasis reports whether the tool, any script, any cluster or account and the address of any push are
// as they were when the grant was given. Files and commits may move: that is
// what grants are for.
func sameBasis(given, later *approval.Item) bool {
	before, err := given.ReadBasis()
	now, laterErr := later.ReadBasis()
	if approved := remotes(before); len(approved) > 0 &&
		slices.ContainsFunc(remotes(now), func(address string) bool { return !slices.Contains(approved, address) }) {
		return false
	}
	before.Pins = slices.DeleteFunc(before.Pins, func(p approval.Pin) bool {
		return p.Kind != approval.PinScript && p.Kind != approval.PinTarget || !slices.ContainsFunc(now.Pins, func(q approval.Pin) bool { return q.Name == p.Name })
	})
	return err == nil && laterErr == nil && before.Pinned().Drift(now) == ""
}

func remotes(basis approval.Basis) (addresses []string) {
	for _, pin := range basis.Pins {
		if pin.Kind == approval.PinRemote {
			addresses = append(addresses, pin.Detail)
		}
	}
	return addresses
}

// commandsOf inspects a call unless that has been done, and keeps the result with it.
func commandsOf(call *approval.Item) (commands []shell.Command) {
	if !call.Call.Shell {
		return nil
	}
	if call.Inspection == nil {
		call.Inspection = effects.Inspect(call.Call, call.Content, effects.Place{})
	}
	for _, action := range call.Inspection.Actions {
		if action.Through == nil {
			commands = append(commands, action.Command)
		}
	}
	return commands
}

// coversLine requires each command of a later line to be one of the approved
// line's, or to differ from one only in the words after the prefix.
func coversLine(prefix []string, approved, later []shell.Command) bool {
	for _, command := range later {
		if command.Unknown != "" || !slices.ContainsFunc(approved, func(model shell.Command) bool {
			if startsWith(&model, prefix) && startsWith(&command, prefix) {
				model.Args, model.Globals, model.Script, model.Code = command.Args, command.Globals, command.Script, command.Code
			}
			return reflect.DeepEqual(model, command)
		}) {
			return false
		}
	}
	return len(later) > 0
}

// literalWords returns a command's leading words, as far as they are known before it runs.
func literalWords(command *shell.Command) (words []string) {
	for _, word := range append([]shell.Word{command.Path}, command.Args...) {
		if word.Dynamic || command.Unknown != "" || command.Program == "" {
			break
		}
		words = append(words, word.Text)
	}
	return words
}

func startsWith(command *shell.Command, prefix []string) bool {
	words := literalWords(command)
	return len(words) >= len(prefix) && slices.Equal(words[:len(prefix)], prefix)
}
