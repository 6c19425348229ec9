package effects

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// The hazards that depend on what is on the disk or on whose file it is.
var (
	deletesSoleCopy    = approval.Hazard{Name: "sole-copy", Family: "delete", Reason: "it deletes a file that exists nowhere else"}
	overwritesSoleCopy = approval.Hazard{Name: "overwrite", Family: "delete", Reason: "it overwrites a file that exists nowhere else"}
	discardsChanges    = approval.Hazard{Name: "uncommitted", Family: "discard work", Reason: "it discards changes that are not committed"}
	changesStartUp     = approval.Hazard{Name: "start-up", Family: "start-up", Reason: "it changes a file that every later shell or login reads"}
)

// weigh notes what each action destroys, and finds the hazards that its words alone do not show.
func (at Place) weigh(d *disk, actions []approval.Action) {
	downloaded := map[string]bool{}
	for i := range actions {
		action := &actions[i]
		for _, file := range downloadsOf(action) {
			downloaded[file] = true
		}
		at.noteDestruction(action)
		if name, _ := subcommand(&action.Command); name == "push" {
			action.Branches = at.branchesOf(d.git, actions, i)
		}
		switch {
		case action.Hazard != nil && at.inScratchRepository(action):
			action.Hazard = nil
		case action.Hazard != nil:
		case at.changesStartUpFile(action):
			action.Hazard, action.Confined = &changesStartUp, false
		case at.disclosesCredentials(action):
			action.Hazard, action.Confined = hazardNamed("credentials"), false
		case at.replacesCredentials(action):
			action.Hazard, action.Confined = hazardNamed("access"), false
		case at.changesSystemFile(action):
			action.Hazard, action.Confined = hazardNamed("machine"), false
		case len(downloaded) > 0 && runsOneOf(&action.Command, downloaded):
			action.Hazard, action.Confined = hazardNamed("downloaded"), false
		case at.OnDisk:
			action.Hazard = at.soleCopyHazard(d, action)
		}
	}
}

// inScratchRepository reports whether git only discards work in a temporary repository of its own.
func (at Place) inScratchRepository(action *approval.Action) bool {
	c := &action.Command
	name, _ := subcommand(c)
	if !shell.Among(name, "reset clean checkout switch restore branch stash rm") || c.Dir == "" || gitDirOption(c) != nil || c.HasFlag("--work-tree") {
		return false
	}
	if !(site{Command: c, Place: at}).locate(".").scratch || !at.OnDisk {
		return false
	}
	// A worktree, whose .git is a file, shares its branches and stashes with a real repository.
	folder, err := filepath.EvalSymlinks(c.Dir)
	if err != nil {
		return true // the line makes it
	}
	root := ProjectOf(folder)
	info, err := os.Lstat(filepath.Join(root, ".git"))
	return (err != nil || info.IsDir()) && (site{Command: c, Place: at}).locate(root).scratch
}

// soleCopyHazard holds an action that would pass, if it destroys the only copy of something.
func (at Place) soleCopyHazard(d *disk, action *approval.Action) *approval.Hazard {
	for _, destruction := range action.Destroys {
		where := site{Command: &action.Command, Place: at}.locate(destruction.Path)
		isEdit := destruction.How == approval.Overwritten && where.inProject && !where.atHome && !isLarge(destruction.Path)
		if isEdit || where.disposable() || at.Saved != nil && at.Saved(destruction.Path) {
			continue
		}
		if !slices.ContainsFunc(d.look(destruction).sole, func(file soleCopy) bool {
			// An ignored program is build output, and so is what a script ignores and removes.
			// A script that purges all that is ignored knows nothing of the files that it takes.
			knowsIt := action.Through != nil && destruction.How != approval.Purged && !shell.Fits(irreplaceable, path.Base(file.path))
			return !file.ignored || file.info.Mode()&0o100 == 0 && !knowsIt
		}) {
			continue
		}
		switch destruction.How {
		case approval.Deleted:
			return &deletesSoleCopy
		case approval.Overwritten:
			return &overwritesSoleCopy
		}
		return &discardsChanges
	}
	return nil
}

// isLarge reports whether a file is too large for its replacement to be an ordinary edit. A snapshot may lack it.
func isLarge(file string) bool {
	const largestEdited = 8 << 20
	info, err := os.Stat(file)
	return err == nil && info.Size() > largestEdited
}
