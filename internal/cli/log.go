package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/shell"
)

// history opens the log and the snapshots under the limits in config.yaml.
func (a *app) history() (undo.History, error) {
	s, err := a.settings()
	if err != nil {
		return undo.History{}, err
	}
	rules, err := readPolicy(s, "")
	if err != nil {
		return undo.History{}, err
	}
	return undo.History{Settings: s, Undo: rules.Undo}, nil
}

// workingFolder also knows a folder that has been deleted, by the name that the shell has for it.
func workingFolder() (string, error) {
	folder, err := os.Getwd()
	if err != nil && filepath.IsAbs(os.Getenv("PWD")) {
		return os.Getenv("PWD"), nil
	} else if err != nil {
		return "", fmt.Errorf("find the working folder: %w; `countersign log --all` works anywhere, and so does naming an entry", err)
	}
	return folder, nil
}

// thisProject returns the project that the working folder belongs to.
func thisProject(h undo.History) (string, error) {
	folder, err := workingFolder()
	if err != nil {
		return "", err
	}
	return h.Root(effects.ProjectOf(folder), folder), nil
}

// detach leaves a project's snapshot to a process of its own. If that cannot start, the next call takes the snapshot.
func (a *app) detach(project string) {
	program, err := os.Executable()
	if err != nil {
		return
	}
	command := exec.Command(program, "undo", "--prepare", project, "--db", a.db, "--env-file", a.envFile) //nolint:noctx // it outlives this process
	command.SysProcAttr = detached()
	if command.Start() == nil {
		_ = command.Process.Release()
	}
}

func (a *app) logCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "log", Short: "List what agents did in this project, newest first", Args: cobra.NoArgs,
		Long:    "List every call that a gate saw in this project, with the files that it changed. Runs of reads are folded, except in JSON.",
		Example: "  countersign log --since 2h",
	}
	all := command.Flags().Bool("all", false, "every project on this machine, and the gateway")
	since := command.Flags().String("since", "", "only calls since this `time`, date or length of time ago")
	asJSON := addJSONFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		h, err := a.history()
		if err != nil {
			return err
		}
		var query undo.Query
		if query.Since, err = parseSince(*since); err != nil {
			return err
		}
		if query.Project, err = thisProject(h); err != nil && !*all {
			return err
		}
		if err := h.CatchUp(command.Context(), query.Project); err != nil {
			terminal.For(a.stderr).Say(terminal.Yellow, "The newest changes may be missing: %v.", err)
		}
		if *all {
			query.Project = ""
		}
		if *asJSON {
			return a.printLogJSON(command.Context(), h, query)
		}
		story := story{out: terminal.For(a.stdout), now: time.Now(), everyProject: *all}
		err = h.Read(query, story.add)
		story.end(query.Project)
		return err
	}
	return command
}

func parseSince(text string) (time.Time, error) {
	var ago spanFlag
	// A bare number may be a year or a date as well as seconds.
	if strings.Trim(text, "0123456789 ") != "" && ago.Set(text) == nil {
		return time.Now().Add(-ago.value), nil
	}
	since, err := approval.ParseTime("--since", text, false)
	if err != nil {
		return since, errors.Join(err, errors.New("it also takes a length of time, such as 2h"))
	}
	return since, nil
}

// printLogJSON writes an [undo.Listing] entry by entry, since the whole may be large.
func (a *app) printLogJSON(ctx context.Context, h undo.History, query undo.Query) error {
	var failure error
	separator := ""
	fmt.Fprint(a.stdout, `{"entries":[`)
	err := h.Read(query, func(e *undo.Entry) bool {
		if e.Between {
			return true
		}
		var line strings.Builder
		out := terminal.For(a.stdout)
		out.Writer = &line
		data, err := approval.Encode(undo.List(e, h.Changed(ctx, e)))
		if failure = cmp.Or(err, out.JSON(data)); failure == nil {
			fmt.Fprint(a.stdout, separator, strings.TrimSpace(line.String()))
			separator = ","
		}
		return failure == nil
	})
	if err = cmp.Or(err, failure); err == nil {
		fmt.Fprintln(a.stdout, "]}")
	}
	return err
}

// story prints entries for people.
type story struct {
	out          terminal.Output
	now          time.Time
	everyProject bool

	told    bool
	project string
	// reads is the run of calls that only read, of which first is the newest.
	reads []string
	first *undo.Entry
}

const (
	storyLength = 100
	// storyPaths is how many of a call's paths, or of a run's calls, are named.
	storyPaths = 5
	// storyIndent lines a remark up with its call.
	storyIndent = "                    "
)

func (s *story) add(e *undo.Entry) bool {
	if s.everyProject && (!s.told || e.Project != s.project) {
		s.fold()
		s.out.Say(terminal.Bold, "%s", cmp.Or(e.Project, "The gateway and applications"))
	}
	s.told, s.project = true, e.Project
	if e.OnlyRead() {
		s.first, s.reads = cmp.Or(s.first, e), append(s.reads, describeCall(e, 40))
		return true
	}
	s.fold()
	s.tell(e)
	return true
}

func (s *story) fold() {
	switch count := len(s.reads); {
	case count == 1:
		s.tell(s.first)
	case count > 1:
		named := strings.Join(s.reads[:min(count, 3)], "; ")
		if count > 3 {
			named += "; …"
		}
		s.line(terminal.Faint, "", s.first, fmt.Sprintf("%d reads: %s", count, named))
	}
	s.first, s.reads = nil, nil
}

func (s *story) line(style terminal.Style, id string, e *undo.Entry, text string) {
	s.out.Say(style, "%-8s  %-8s  %s", id, terminal.Relative(e.At, s.now), text)
}

func (s *story) tell(e *undo.Entry) {
	remark := func(style terminal.Style, format string, args ...any) { s.out.Say(style, storyIndent+format, args...) }
	style := terminal.Plain
	if e.Between || e.OnlyRead() {
		style = terminal.Faint
	}
	s.line(style, e.ID, e, describeCall(e, storyLength))
	var rule string
	if e.Rule != "" {
		rule = " (" + e.Rule + ")"
	}
	switch {
	case e.Observed:
		remark(terminal.Yellow, "ran, and would have been %s%s", e.Decision, rule)
	case !e.Ran() && !e.Between, e.Item != "":
		remark(terminal.Yellow, "%s%s", strings.TrimSpace(fmt.Sprint(e.Decision, " ", e.Item)), rule)
	case e.Interrupted():
		remark(terminal.Yellow, "did not finish")
	}
	if count := e.Changes(); count > 0 {
		remark(terminal.Cyan, "changed %s", firstOf(e.End.Changed, count))
	}
	if e.Unsaved != "" && e.Before.IsZero() {
		remark(terminal.Red, "cannot be undone: there is no snapshot, since %s", e.Unsaved)
	} else if e.Unsaved != "" {
		remark(terminal.Red, "only files that it names have a snapshot, since %s", e.Unsaved)
	}
	for _, sentence := range lasting(e) {
		remark(terminal.Yellow, "%s", sentence)
	}
}

func (s *story) end(project string) {
	s.fold()
	switch {
	case s.told:
	case project == "":
		s.out.Say(terminal.Plain, "No calls.")
	default:
		s.out.Say(terminal.Plain, "No calls in %s. `countersign log --all` lists those of every project.", project)
	}
}

// firstOf names the first few of count paths.
func firstOf(paths []string, count int) string {
	named := strings.Join(paths[:min(len(paths), storyPaths)], ", ")
	if more := count - min(len(paths), storyPaths); more > 0 {
		return fmt.Sprintf("%s and %d more", named, more)
	}
	return named
}

func describeCall(e *undo.Entry, length int) string {
	summary := e.Summary(length)
	switch {
	case e.Between:
		return "(between calls: you, or a process in the background)"
	case e.Undo != nil:
		return summary
	case e.Call.Shell:
		return "$ " + summary
	}
	return strings.TrimSpace(e.Tool() + " " + strings.TrimPrefix(summary, "file_path: "))
}

// lasting says what an entry did that no undo takes back, and how a forced push can be put right.
func lasting(e *undo.Entry) (sentences []string) {
	for _, what := range e.Beyond {
		sentences = append(sentences, "cannot take back what this did beyond the project's files: "+what)
	}
	if e.End == nil {
		return sentences
	}
	for _, tip := range e.End.Tips {
		ref := "refs/heads/" + tip.Branch
		words := []string{"git", "push", "--force-with-lease=" + ref + ":" + tip.New, tip.Remote, tip.Old + ":" + ref}
		if tip.Git != e.Project+"/.git" {
			words = slices.Insert(words, 1, "--git-dir="+tip.Git)
		}
		for i, word := range words {
			words[i] = shellWord(word)
		}
		sentences = append(sentences, fmt.Sprintf("to put %s/%s back as it was last fetched: %s", tip.Remote, tip.Branch, strings.Join(words, " ")))
	}
	return sentences
}

// shellWord quotes a word if a shell would give any of it a meaning.
func shellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=") == "" {
		return word
	}
	return shell.Quote(word)
}
