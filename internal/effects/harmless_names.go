package effects

import "sync"

// guessedName is all that the hazard of a tool of an unknown service depends on, unless it is
// given an HTTP method. Of the arguments only the subcommands count, so calls repeat it.
type guessedName struct{ upstream, tool, subcommands, folder, project, home string }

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
	if len(name.upstream)+len(name.tool)+len(name.subcommands)+len(name.folder)+len(name.project) > longest {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names == nil || len(s.names) == most {
		s.names = map[guessedName]bool{}
	}
	s.names[name] = true
}
