package effects

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects/scripts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// A line is held when it cannot be read. A script is not: it is held only for
// what is recognised in it, and the rest passes and is marked unread.

// routineWords name the tasks and scripts that tidy up after themselves as a matter of course.
const routineWords = "all build prebuild postbuild rebuild mrproper clobber compile bundle dist generate gen codegen docs doc " +
	"test tests pretest posttest check lint coverage bench dev start install preinstall postinstall prepare prepack configure bootstrap autogen gradlew mvnw"

// behind follows the lines of one call into the files that they run.
type behind struct {
	Place
	files *scripts.Disk
	*shell.Trail
	disk *disk
	// made lists the folders that the call makes itself.
	made []string
}

func (at Place) follow(d *disk) *behind {
	files := &scripts.Disk{Home: at.Home}
	return &behind{Place: at, files: files, Trail: shell.NewTrail(files), disk: d}
}

// addTo puts what was found into an inspection.
func (b *behind) addTo(inspection *approval.Inspection) {
	unread := slices.Concat(b.Unread, b.files.Skipped)
	for i := range b.Found {
		found := &b.Found[i]
		action := approval.Action{Command: found.Command, Paths: pathsOf(&found.Command), Through: b.through(&found.Step)}
		var whole bool
		if action.Hazard, whole = b.recognise(found); !whole && found.File != "" {
			unread = append(unread, found.File)
		}
		inspection.Actions = append(inspection.Actions, action)
	}
	for _, file := range unread {
		if name := b.shown(file); !slices.Contains(inspection.Unread, name) {
			inspection.Unread = append(inspection.Unread, name)
		}
	}
	inspection.Files = b.files.Opened
}

// through names the command of the line, and then the places that lead from it to a step.
func (b *behind) through(step *shell.Step) (places []string) {
	const longestCommand = 60
	for s := step; s != nil; s = s.Outer {
		// The line's own command says which task it starts.
		if s.File != "" && (s == step || s.Outer != nil) {
			places = append(places, strings.TrimSuffix(fmt.Sprintf("%s:%d", b.shown(s.File), s.Line), ":0"))
		}
		if s.Outer == nil {
			command, _ := payload.Shorten(s.Caller.String(), longestCommand)
			places = append(places, command)
		}
	}
	slices.Reverse(places)
	return slices.Compact(places)
}

// recognise returns a command's hazard, unless that rests only on what is not known, in which case it is not whole.
func (b *behind) recognise(found *shell.Found) (_ *approval.Hazard, whole bool) {
	c := found.Command
	if c.Program == "mkdir" {
		for _, folder := range c.Operands() {
			if full := b.absolute(c.Dir, folder); full != "" && !exists(full) {
				b.made = append(b.made, full)
			}
		}
	}
	hazard := b.hazardOf(&c)
	switch {
	case hazard == nil:
		return nil, true
	case hazard.Name == "hidden", hazard.Name == "code":
		return nil, false
	case hazard.Name == "uncommitted" && isRoutine(&found.Step) && b.cleansProject(&c):
		return nil, true
	case hazard.Name != "files" || c.Remote:
		return hazard, true
	}
	// A task's variable is filled in before the shell sees it, even in single quotes.
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i].Dynamic = arg.Dynamic || !arg.IsKnown()
	}
	whole = !slices.ContainsFunc(c.Args, func(arg shell.Word) bool { return arg.Dynamic })
	routine := isRoutine(&found.Step)
	c.Args = slices.DeleteFunc(c.Args, func(arg shell.Word) bool {
		full := b.absolute(c.Dir, arg)
		return !arg.IsFlag() && (arg.Dynamic && !strings.HasPrefix(arg.Text, "./*") || b.looksMade(full) || b.isOwnOutput(full, routine))
	})
	return b.hazardOf(&c), whole
}

// cleansProject reports whether a command is a git clean within the project. What it would lose then decides.
func (b *behind) cleansProject(c *shell.Command) bool {
	action := approval.Action{Command: *c}
	b.noteDestruction(&action)
	name, _ := subcommand(c)
	return name == "clean" && action.Confined && !slices.ContainsFunc(action.Destroys, func(d approval.Destruction) bool { return !shell.Within(d.Path, b.Project) })
}

// looksMade reports whether a path of the project is named as a build's products are,
// or is a pattern for a family of files. What deleting it would lose then decides.
func (b *behind) looksMade(full string) bool {
	const products = "gen|codegen|*-gen|*_gen|gen-*|*generated*|mocks|esm|cjs|umd|libesm|libcjs|lib-*|*-build|*-dist|*.pb.*|*_pb2*|*.gen.*|*_gen.*|*.min.*|*.d.ts"
	inner, inProject := strings.CutPrefix(full, b.Project+"/")
	name := path.Base(inner)
	stem, _, isFamily := strings.Cut(name, "*")
	return inProject && !shell.Fits(irreplaceable+"|.env*|.git/*", inner) &&
		(isFamily && len(stem) > 2 && strings.Contains(stem, ".") || slices.ContainsFunc(shell.Names(inner), func(part string) bool { return shell.Fits(products, part) }))
}

func isRoutine(step *shell.Step) bool {
	for ; step != nil; step = step.Outer {
		name := step.Task
		if name == "" {
			name = strings.TrimSuffix(path.Base(step.File), path.Ext(step.File))
		}
		if words := payload.Words(name); len(words) > 0 && (shell.Among(words[0], routineWords) || shell.Fits("*clean|clean*", words[0])) {
			return true
		}
	}
	return false
}

// isOwnOutput reports whether a script may delete a path unasked: it made the
// path or, in a routine task, nothing is there that git does not ignore.
func (b *behind) isOwnOutput(full string, routine bool) bool {
	if slices.ContainsFunc(b.made, func(folder string) bool { return shell.Within(full, folder) }) {
		return true
	}
	if !routine || full == "" {
		return routine
	}
	var found doomed
	return !slices.ContainsFunc(b.disk.matches(full, &found), func(match string) bool {
		changes, _ := b.disk.changesAround(match)
		c, _ := changeOf(changes, match+"/")
		if own, listed := changes[match]; listed {
			c = own
		}
		return !c.ignored() || !shell.Within(match, b.Project) || shell.Fits(irreplaceable, path.Base(match))
	}) && !found.more
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
