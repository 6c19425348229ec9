package approval

import "github.com/countersign/countersign/internal/shell"

// Inspection is what a call will do. It is worked out once for a call, and
// policy, self-protection, pins and grants all read it.
type Inspection struct {
	// Actions is never empty. A shell line has one for each of its commands. Any
	// other call has one for the tool itself, then one for each command in its arguments.
	Actions []Action
	// Ambiguous is set if two keys of an object in the arguments differ only in letter
	// case. Policy would read one of them, and some programs read the other.
	Ambiguous bool
	// Unread names the files that the call runs and that were not read, or not to their end.
	Unread []string
	// Project is the root folder of the project that the agent works on, if it is known.
	Project string
}

// Action is one thing that a call does.
type Action struct {
	// Command has only its Dir where the action is the call of a tool.
	shell.Command
	// Paths errs toward too many: it has every word that could name a file,
	// after the targets of the command's redirections.
	Paths []PathUse
	// Hazard is set if the built-in rules hold the action.
	Hazard *Hazard
	// Through leads from the call to a command that it does not spell out itself,
	// as in "npm run release", "scripts/release.sh:12".
	Through []string
}

// PathUse is a path or a pattern as a call spells it, from the action's folder.
type PathUse struct {
	Name   string
	Writes bool
}

// Hazard says why an action is hard to take back.
type Hazard struct {
	// Family names the built-in rule, as in "delete". Reason quotes none of the arguments.
	Family, Reason string
}
