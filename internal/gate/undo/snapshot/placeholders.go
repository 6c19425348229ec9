package snapshot

import (
	"strings"

	"github.com/countersign/countersign/internal/hosts"
)

// sameButForPlaceholders reports whether two states of a path differ only by a sandbox's placeholder, or by git's list of them.
func (s *Store) sameButForPlaceholders(name string, a, b Node) bool {
	if !strings.HasSuffix(name, "/"+hosts.ExcludeFile) {
		return isVacant(name, a) && isVacant(name, b)
	}
	if a.Kind != File && a.Kind != Absent || b.Kind != File {
		return false
	}
	listedFirst, first := hosts.CutPlaceholders(string(s.contentOrNothing(a)))
	listedSecond, second := hosts.CutPlaceholders(string(s.contentOrNothing(b)))
	return len(listedFirst)+len(listedSecond) > 0 && first == second
}

// withoutPlaceholders returns the state to restore, which has nothing that the hook put there for a turn.
func (p *planner) withoutPlaceholders(name string, n Node) Node {
	if n.fileMode()&hosts.PlaceholderMark != 0 && isVacant(name, n) {
		return Node{}
	}
	if strings.HasSuffix(name, "/"+hosts.ExcludeFile) {
		if listed, rest := hosts.CutPlaceholders(string(p.contentOrNothing(n))); len(listed) > 0 {
			return p.text([]byte(rest), n.Mode)
		}
	}
	return n
}

func isVacant(name string, n Node) bool {
	empty := n.Kind == File && n.Size == 0 || n.Kind == Folder && isEmpty(n)
	return n.Kind == Absent || empty && hosts.IsPlaceholder(name, n.fileMode())
}
