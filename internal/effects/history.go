package effects

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// mostRefs bounds how many branches of one command are looked at.
const mostRefs = 10

// history tells of the commits and stashes that a git command would send or
// remove, and reports whether that says all of it.
func (s *surveyor) history(action *approval.Action, subcommand string) (told bool) {
	c := &action.Command
	r, known := s.of(c)
	if !known || !shell.Among(subcommand, "push reset branch stash") || r.ask("rev-parse", "--absolute-git-dir") == "" {
		return false
	}
	operands := c.Operands()[1:]
	switch {
	case subcommand == "push":
		// After a switch in the same line, what the repository says now is about another branch.
		p := s.pushOf(c)
		return !slices.ContainsFunc(p.branches(), func(branch string) bool { return !slices.Contains(action.Branches(), branch) }) && s.pushed(p)
	case subcommand == "reset" && c.HasFlag("--hard") && len(operands) == 1:
		branch := cmp.Or(r.ask("symbolic-ref", "--quiet", "--short", "HEAD"), "HEAD")
		s.removed(r, branch, "HEAD", operands[0].Text)
	case subcommand == "branch" && (c.HasFlag("-D") || c.HasFlag("-d") || c.HasFlag("--delete")):
		for _, name := range operands[:min(len(operands), mostRefs)] {
			s.removed(r, name.Text, "refs/heads/"+name.Text, "HEAD")
		}
	case subcommand == "stash" && len(operands) > 0 && shell.Among(operands[0].Text, "drop clear"):
		return s.droppedStashes(r, operands)
	}
	return false
}

// commit is one line of a log.
type commit struct{ id, subject string }

// log lists the commits that tip has and base lacks, newest first. An empty base lacks all.
func (r repository) log(tip, base string, more ...string) (commits []commit) {
	const most = "--max-count=1000"
	// The names come from the held line, so git gets them only as the commits that they resolve to.
	ids := r.commits([]string{tip + "^{commit}", cmp.Or(base, tip) + "^{commit}"}, "")
	if ids[0] == "" || ids[1] == "" {
		return nil
	}
	args := []string{"log", most, "--format=%H %s", ids[0]}
	if base != "" {
		args = append(args, "^"+ids[1])
	}
	for _, line := range r.lines(append(args, more...)...) {
		id, subject, _ := strings.Cut(line, " ")
		commits = append(commits, commit{id, subject})
	}
	return commits
}

func (s *surveyor) sayCommits(kind approval.ImpactType, text string, commits []commit, given values) {
	var subjects []string
	for _, c := range commits[:min(len(commits), mostNamed+1)] {
		subject, _ := payload.Shorten(c.subject, 40)
		subjects = append(subjects, `"`+subject+`"`)
	}
	given["commits"], given["names"] = strconv.Itoa(len(commits)), some(subjects)
	s.say(kind, fmt.Sprintf(text, payload.Count(len(commits), "commit"))+": {names}", given)
}

// removed tells of the commits that a local branch would lose.
func (s *surveyor) removed(r repository, branch, tip, base string) {
	leaving := r.log(tip, base)
	if leaving == nil {
		return
	}
	sole := r.log(tip, base, "--not", "--exclude="+branch, "--branches", "--remotes", "--tags")
	for _, c := range sole {
		s.lose(c.id)
	}
	s.sayCommits(approval.ImpactRemoveCommits, "remove %s from {branch}, {sole} on no other branch or remote", leaving, values{"branch": branch, "sole": strconv.Itoa(len(sole))})
}

// pushed tells what a push would do to the remote's branches, as they were last fetched.
func (s *surveyor) pushed(p *push) (told bool) {
	updates := p.updates()
	told = len(updates) <= mostRefs && updates != nil && !p.everything
	for _, u := range updates[:min(len(updates), mostRefs)] {
		branch := p.remoteName() + "/" + u.branch
		fetched := "refs/remotes/" + branch
		var removed, sent []commit
		switch {
		case u.source == "":
			removed = p.log(fetched, "", "--not", "--exclude="+branch, "--exclude=*/HEAD", "--remotes")
		case p.commits([]string{fetched}, "")[0] == "":
			sent = p.log(u.source, "", "--not", "--remotes="+p.remoteName())
		case u.forced:
			removed = p.log(fetched, u.source)
			fallthrough
		default:
			sent = p.log(u.source, fetched)
		}
		for _, c := range removed {
			s.lose(c.id)
		}
		if removed != nil {
			s.sayCommits(approval.ImpactRemoveCommits, "remove %s from {branch}, as last fetched", removed, values{"branch": branch, "fetched": "true"})
		}
		if sent != nil && u.source != "" {
			s.sayCommits(approval.ImpactPush, "send %s to {branch}", sent, values{"branch": branch})
		}
		// What was never fetched may be lost too, which the reason of the hazard says.
		told = told && (removed != nil || sent != nil && !u.forced && u.source != "")
	}
	return told
}

func (s *surveyor) droppedStashes(r repository, operands []shell.Word) (told bool) {
	stashes := r.lines("log", "--walk-reflogs", "--format=%H %gs", "refs/stash", "--")
	if operands[0].Text == "drop" {
		n := 0
		if len(operands) > 1 {
			var err error
			if n, err = strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(operands[1].Text, "stash@{"), "}")); err != nil {
				return false
			}
		}
		stashes = stashes[min(max(n, 0), len(stashes)):min(max(n+1, 0), len(stashes))]
	}
	var names []string
	for _, stash := range stashes {
		id, name, _ := strings.Cut(stash, " ")
		s.lose(id)
		names = append(names, `"`+name+`"`)
	}
	if names != nil {
		s.say(approval.ImpactDropStashes, "drop {stashes} of the stashes: {names}", values{"stashes": strconv.Itoa(len(names)), "names": some(names)})
	}
	return names != nil
}
