package effects

import "sync"

// guessedName is the line that a tool of an unknown service amounts to, with all else that
// its hazard depends on. The line has only the tool's name and its subcommands, so calls repeat it.
type guessedName struct{ line, folder, project, home string }

// harmlessNames spares a proxy from judging a tool's name again at every call.
var harmlessNames nameSet

type nameSet struct {
	mu    sync.Mutex
	names map[guessedName]bool
}

func (s *nameSet) has(name guessedName) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.names[name]
}

// add keeps few names, and only short ones, since agents choose them.
func (s *nameSet) add(name guessedName) {
	const most, longest = 512, 1024
	if len(name.line)+len(name.folder)+len(name.project) > longest {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names == nil || len(s.names) == most {
		s.names = map[guessedName]bool{}
	}
	s.names[name] = true
}
