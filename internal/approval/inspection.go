package approval

import (
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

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
	// Files has the paths of those that were read.
	Files []string
	// Project is the root folder of the project that the agent works on, and Home the user's home folder, if they are known.
	Project, Home string
	// Follow, which is set on the call's own machine, returns where an absolute path leads through links, and whether it exists.
	Follow func(path string) (target string, exists bool)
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
	// Destroys lists what the action removes or replaces on this machine, as far as it names it.
	Destroys []Destruction
	// Confined is set if Destroys is all that is hazardous about the action, so
	// that a snapshot of those paths would make it harmless.
	Confined bool
	// StandsIn is set for a command that is not run, and does what the call's tool does.
	StandsIn bool
	// Through leads from the call to a command that it does not spell out itself,
	// as in "npm run release", "scripts/release.sh:12".
	Through []string
	// Branches is set for a git push, and returns the branches that it writes to.
	Branches func() []string
}

// AnyBranch stands for a branch that is not known until the push runs.
const AnyBranch = "*"

// PathUse is a path or a pattern as a call spells it, from the action's folder.
type PathUse struct {
	Name   string
	Writes bool
}

// Destruction is the loss of what a path holds.
type Destruction struct {
	// Path is absolute, with forward slashes, and may be a pattern.
	Path string
	How  Manner
}

// Manner is how much of what a path holds is destroyed.
type Manner int

// The manners.
const (
	// Deleted is a file, or a folder with all in it.
	Deleted Manner = iota
	// Overwritten is a file that gets other content.
	Overwritten
	// Reset is the changes to tracked files that are not committed, and Reverted those that are not staged.
	Reset
	Reverted
	// Cleaned is the files that git neither tracks nor ignores, and Purged the ignored ones too.
	Cleaned
	Purged
)

// FamilySecrets is the family of the hazard that holds even a tool which only reads.
const FamilySecrets = "secrets"

// Hazard says why an action is hard to take back.
type Hazard struct {
	// Family names the built-in rule, as in "delete". Reason quotes none of the arguments.
	Family, Reason string
	// Name is the reason's key in other languages. It may be empty.
	Name string
}

// IsTool reports whether the action is the call of a tool, and no command.
func (a *Action) IsTool() bool { return a.Path.Text == "" && a.Unknown == "" && a.Redirects == nil }

// IsAboutLocalFiles tells a tool whose paths are this machine's from an MCP tool whose paths are a service's, or a mere detail.
func (c *Call) IsAboutLocalFiles() bool {
	return c.Upstream == "" || shell.AnyAmong(payload.Words(c.Tool), "file files directory folder patch") &&
		!shell.AnyAmong(payload.Words(c.Upstream), "github gitlab drive gdrive dropbox box s3 slack onedrive sharepoint")
}
