package effects

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Survey is what a reviewer is told about a held call.
type Survey struct {
	Effects []approval.Impact
	// Losses and Found are as in [approval.Basis].
	Losses []string
	Found  []approval.Found
	// Aims has one text for each thing that the call is held for. It is the same however the call is worded.
	Aims []string

	// targets pins the cluster, the account and the like that the call would act on.
	targets []approval.Pin
	git     *git
}

// surveyor collects a [Survey].
type surveyor struct {
	Survey
	Place
	*disk
}

// Survey looks closer at a call than [Inspect] can afford to for every call.
// The actions for which it is held are given by their indexes.
func (at Place) Survey(ctx context.Context, subject approval.Subject, held []int) Survey {
	at.Project = subject.Inspection.Project
	asked := newGit(ctx)
	s := &surveyor{Survey: Survey{git: asked}, Place: at, disk: &disk{git: asked}}
	actions := subject.Inspection.Actions
	// A rule for a whole tool holds every action, of which the hazardous ones matter most.
	held = slices.Clone(held)
	slices.SortStableFunc(held, func(a, b int) int { return cmp.Compare(harmlessness(&actions[a]), harmlessness(&actions[b])) })
	for _, i := range held[:min(len(held), approval.MaxFound)] {
		s.action(subject.Call, &actions[i])
	}
	if unread := subject.Inspection.Unread; unread != nil {
		s.say(approval.ImpactUnread, "{names}", values{"names": some(unread)})
	}
	if s.Effects == nil {
		s.say(approval.ImpactCall, "call {tool}", values{"tool": subject.Call.Label()})
	}
	s.Found = foundIn(actions)
	s.Losses = slices.Compact(slices.Sorted(slices.Values(s.Losses)))
	if len(s.Losses) > approval.MaxLosses {
		s.Losses = []string{payload.Digest("countersign/losses/v1", s.Losses...)}
	}
	return s.Survey
}

func harmlessness(action *approval.Action) int {
	if action.Hazard != nil {
		return 0
	}
	return 1
}

func (s *surveyor) action(call *approval.Call, action *approval.Action) {
	told := s.OnDisk && s.destruction(action)
	if name, _ := subcommand(&action.Command); s.OnDisk && name != "" {
		told = s.history(action, name) || told
	}
	what, subject := "run {command}", values{"command": action.String()}
	kind := approval.ImpactRun
	if action.Path.Text == "" && action.Unknown == "" {
		what, subject, kind = "call {tool}", values{"tool": call.Label()}, approval.ImpactCall
	}
	switch {
	case told:
	case action.Hazard != nil:
		subject["reason"], subject["hazard"] = action.Hazard.Reason, action.Hazard.Name
		s.say(kind, what+"; {reason}", subject)
	case !action.StandsIn && !action.Wraps && (kind == approval.ImpactRun || !call.Shell):
		s.say(kind, what, subject)
	}
	s.target(action)
	if action.Through != nil {
		s.say(approval.ImpactThrough, "{path}", values{"path": strings.Join(action.Through, " > ")})
	}
	s.Aims = append(s.Aims, s.aimsOf(action)...)
}

type values = map[string]string

// say adds an effect, unless it has been said or enough has. Each {name} in the text stands for a value.
func (s *surveyor) say(kind approval.ImpactType, text string, given values) {
	const longest = 160
	var pairs []string
	for name, value := range given {
		value, _ = payload.Shorten(payload.Mask(strings.ToValidUTF8(value, "\ufffd")), longest)
		given[name] = payload.Visible(value)
		pairs = append(pairs, "{"+name+"}", given[name])
	}
	impact := approval.Impact{Type: kind, Text: strings.NewReplacer(pairs...).Replace(text), Values: given}
	said := slices.ContainsFunc(s.Effects, func(earlier approval.Impact) bool { return earlier.Text == impact.Text })
	if !said && len(s.Effects) < approval.MaxImpacts {
		s.Effects = append(s.Effects, impact)
	}
}

// lose records something that exists nowhere else, by whatever tells it from other things and other states of itself.
func (s *surveyor) lose(identity ...string) {
	const enough = 16
	digest := payload.Digest("countersign/loss/v1", identity...)
	s.Losses = append(s.Losses, digest[len(digest)-enough:])
}

// destruction tells of the files that an action would take, and reports whether that says all of it.
func (s *surveyor) destruction(action *approval.Action) (told bool) {
	var deleted, discarded doomed
	var deletedIn []string
	var discards bool
	for _, destruction := range action.Destroys {
		found := s.look(destruction)
		for _, file := range found.sole {
			s.lose(file.path, fmt.Sprint(file.info.Size(), file.info.ModTime().UnixNano()))
		}
		switch destruction.How {
		case approval.Overwritten:
			if found.files > 0 {
				s.sayOverwritten(destruction.Path, found)
				told = told || action.Path.Text == "" || action.Hazard == &overwritesSoleCopy
			}
		case approval.Reset, approval.Reverted:
			discarded.add(found)
			discards = true
		default:
			deleted.add(found)
			deletedIn = append(deletedIn, s.shown(destruction.Path))
		}
	}
	if deletedIn != nil {
		s.sayDeleted(deletedIn, deleted)
	}
	if discards {
		s.sayDiscarded(discarded)
	}
	return told || action.Confined
}

func (d *doomed) add(other doomed) {
	d.files, d.bytes, d.more = d.files+other.files, d.bytes+other.bytes, d.more || other.more
	d.sole = append(d.sole, other.sole...)
}

func (s *surveyor) sayDeleted(in []string, found doomed) {
	given := values{"files": strconv.Itoa(found.files), "bytes": strconv.FormatInt(found.bytes, 10), "in": some(in), "sole": strconv.Itoa(len(found.sole))}
	count := payload.Count(found.files, "file")
	if found.more {
		count, given["at_least"] = "at least "+count, "true"
	}
	text := fmt.Sprintf("delete %s in {in} (%s)", count, payload.Size(found.bytes))
	switch given["names"] = s.someFiles(found.sole, in); {
	case found.files == 0:
		text = "delete {in}, where there is no file now"
	case len(found.sole) == 1:
		text += "; 1 exists nowhere else: {names}"
	case len(found.sole) > 1:
		text += "; {sole} exist nowhere else: {names}"
	case !found.more:
		text += "; none is an only copy"
	}
	s.say(approval.ImpactDelete, text, given)
}

func (s *surveyor) sayOverwritten(file string, found doomed) {
	text := fmt.Sprintf("overwrite {in} (%s)", payload.Size(found.bytes))
	if found.sole != nil {
		text += ", whose content exists nowhere else"
	}
	s.say(approval.ImpactOverwrite, text, values{"in": s.shown(file), "bytes": strconv.FormatInt(found.bytes, 10), "sole": strconv.Itoa(len(found.sole))})
}

func (s *surveyor) sayDiscarded(found doomed) {
	text := "discard the uncommitted changes in " + payload.Count(len(found.sole), "file") + ": {names}"
	if found.sole == nil {
		text = "discard uncommitted changes, of which there are none now"
	}
	s.say(approval.ImpactDiscard, text, values{"files": strconv.Itoa(len(found.sole)), "names": s.someFiles(found.sole, nil)})
}

// shown returns a path from the project's root or the home folder, with a slash after a folder.
func (at Place) shown(file string) string {
	if info, err := os.Lstat(file); err == nil && info.IsDir() {
		file = strings.TrimSuffix(file, "/") + "/"
	}
	if rest, ok := strings.CutPrefix(file, at.Project+"/"); ok {
		return cmp.Or(rest, "./")
	}
	if rest := at.fromHome("", file); rest != "" && strings.HasSuffix(file, "/") {
		return "~/" + rest + "/"
	} else if rest != "" {
		return "~/" + rest
	}
	return file
}

// someFiles names the files that were changed last. If all are in one folder, it leaves that out.
func (s *surveyor) someFiles(files []soleCopy, in []string) string {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b soleCopy) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	var names []string
	for _, file := range files[:min(len(files), mostNamed+1)] {
		name := s.shown(file.path)
		if len(in) == 1 && strings.HasSuffix(in[0], "/") {
			name = strings.TrimPrefix(name, in[0])
		}
		names = append(names, name)
	}
	return some(names)
}

const mostNamed = 3

func some(names []string) string {
	if len(names) > mostNamed {
		return strings.Join(names[:mostNamed], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
