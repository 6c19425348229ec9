package snapshot

import (
	"bytes"
	"crypto/sha256"
	"path"
	"slices"
	"strings"
)

// A git folder is saved and restored as files. This file knows where that is not enough.

func emptyRef() Ref { return Ref{id: sha256.Sum256(nil)} }

func isGitFolder(entries []entry) bool {
	_, hasHead := named(entries, "HEAD")
	_, hasObjects := named(entries, "objects")
	return hasHead && hasObjects
}

// isObject reports whether a path lies where a git folder keeps what never changes.
func isObject(git, name string) bool {
	if git == "" || name == git+"/objects/info/alternates" {
		return false
	}
	return Within(name, git+"/objects") || Within(name, git+"/lfs/objects")
}

func holdsLooseObjects(git, folder string) bool {
	return git != "" && path.Dir(folder) == git+"/objects" && len(path.Base(folder)) == 2
}

// isBookkeeping reports whether a file of git's only tells of the past. The stash's log is the list of stashes.
func isBookkeeping(git, name string) bool {
	if git == "" {
		return false
	}
	inner := name[len(git):]
	if rest, found := strings.CutPrefix(inner, "/worktrees/"); found {
		inner = rest[strings.IndexByte(rest+"/", '/'):]
	}
	switch inner {
	case "/COMMIT_EDITMSG", "/ORIG_HEAD", "/FETCH_HEAD", "/AUTO_MERGE", "/gc.log", "/gc.pid", "/info/refs":
		return true
	}
	return strings.HasPrefix(inner, "/logs/") && inner != "/logs/refs/stash" || strings.HasPrefix(inner, "/objects/info/") && isObject(git, name)
}

// sameIndex reports whether two index files stage the same things.
func (s *Store) sameIndex(a, b Node) bool {
	if a.Kind != File || b.Kind != File {
		return false
	}
	first, firstOK := readIndex(s.contentOrNothing(a))
	second, secondOK := readIndex(s.contentOrNothing(b))
	return firstOK && secondOK && slices.Equal(first, second)
}

func (s *Store) contentOrNothing(node Node) []byte {
	if node.Kind != File {
		return nil
	}
	content, _ := s.Content(node)
	return content
}

// textBelow returns a small file's text without its line feed, or "" if there is no such file.
func (s *Store) textBelow(folder Node, name string) string {
	node, _ := s.below(folder, name)
	return strings.TrimSpace(string(s.contentOrNothing(node)))
}

// otherWorktrees lists the paths in a shared git folder that belong to work in
// another worktree: its HEAD, its index, and the branch that it has checked out.
func (s *Store) otherWorktrees(git Change) (paths []string) {
	linkedTrees, _ := s.below(git.Before, "worktrees")
	entries, _ := s.children(linkedTrees)
	var homes []string
	if !Within(git.Path, s.Root) {
		homes = append(homes, "")
	}
	for _, e := range entries {
		if !Within(s.textBelow(e.Node, "gitdir"), s.Root) {
			homes = append(homes, "worktrees/"+e.name+"/")
		}
	}
	for _, home := range homes {
		head := s.textBelow(git.After, home+"HEAD")
		if head == "" {
			continue // it was removed, which is a change
		}
		paths = append(paths, git.Path+"/"+home+"HEAD", git.Path+"/"+home+"index", git.Path+"/"+home+"logs/HEAD")
		if branch, found := strings.CutPrefix(head, "ref: "); found && s.refValue(git.After, branch) != "" {
			paths = append(paths, git.Path+"/"+branch, git.Path+"/logs/"+branch)
		}
	}
	return paths
}

// refName returns a path's name as a ref, if it is a place for one.
func (c Change) refName() (string, bool) {
	inner := strings.TrimPrefix(c.Path, c.Git+"/")
	return inner, c.Git != "" && strings.HasPrefix(inner, "refs/") && c.Before.Kind != Folder && c.After.Kind != Folder
}

// refValue returns where a ref points: its own file says, or else packed-refs.
func (s *Store) refValue(git Node, ref string) string {
	if loose := s.textBelow(git, ref); loose != "" {
		return loose
	}
	packed, _ := s.below(git, "packed-refs")
	value, _ := cutPacked(s.packedRefs(packed), ref)
	return value
}

// packedRefs remembers the file, which is asked about once for each ref.
func (s *Store) packedRefs(node Node) []byte {
	if _, known := s.packed[node.ref]; !known {
		s.packed[node.ref] = s.contentOrNothing(node)
	}
	return s.packed[node.ref]
}

// cutPacked returns a ref's value in a packed-refs file, and the parts of the file around that ref.
func cutPacked(packed []byte, ref string) (value string, rest [2][]byte) {
	before, after, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
	if !found {
		return "", [2][]byte{packed}
	}
	start := bytes.LastIndexByte(before, '\n') + 1
	if bytes.HasPrefix(after, []byte("^")) { // the commit that a tag points to
		_, after, _ = bytes.Cut(after, []byte("\n"))
	}
	return string(before[start:]), [2][]byte{before[:start], after}
}

// Tip is a remote's branch that a push moved or deleted.
type Tip struct {
	// Git is the git folder that pushed.
	Git    string `json:"git"`
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	// Old is the commit that the branch had, as last fetched. New is empty for a deletion.
	Old string `json:"old"`
	New string `json:"new,omitzero"`
}

// Tips finds in the changes of a push what it did to remotes, which git notes in its own copies of their branches.
func (s *Store) Tips(after Ref, changes []Change) (tips []Tip) {
	const most = 100
	for _, c := range changes {
		// A branch that was never packed has a file of its own, and any other has a log.
		ref, isRef := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(c.Path, c.Git+"/"), "logs/"), "refs/remotes/")
		tip := Tip{Git: c.Git}
		tip.Remote, tip.Branch, _ = strings.Cut(ref, "/")
		if c.Git == "" || !isRef || tip.Branch == "" || c.Before.Kind == Folder || c.After.Kind == Folder || len(tips) == most {
			continue
		}
		git, _ := s.At(after, c.Git)
		tip.New = s.refValue(git, "refs/remotes/"+ref)
		// A line of a log is the old value, the new one, and who changed it and how.
		history := s.textBelow(git, "logs/refs/remotes/"+ref)
		switch was := strings.Fields(lastLine(string(s.contentOrNothing(c.Before)))); {
		case tip.New != "" && strings.HasSuffix(history, "update by push"):
			tip.Old = strings.Fields(lastLine(history))[0]
		case (tip.New == "" || history == "") && len(was) > 0 && was[0] != "ref:":
			tip.Old = was[min(1, len(was)-1)]
		}
		if strings.Trim(tip.Old, "0") != "" && git.Kind == Folder && !slices.Contains(tips, tip) {
			tips = append(tips, tip)
		}
	}
	return tips
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
