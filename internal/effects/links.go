package effects

import (
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// linkFollower returns an [approval.Inspection.Follow] that remembers its answers.
func (at Place) linkFollower() func(string) (string, bool) {
	type answer struct {
		target string
		exists bool
	}
	var answers sync.Map
	var follow func(name string) answer
	follow = func(name string) answer {
		if known, asked := answers.Load(name); asked {
			return known.(answer)
		}
		found := answer{target: name}
		if folder := path.Dir(name); folder != name && len(name) <= maxPath {
			found.target = path.Join(follow(folder).target, path.Base(name))
		}
		if found.exists = exists(name); found.exists {
			if target, err := filepath.EvalSymlinks(name); err == nil {
				found.target = filepath.ToSlash(target)
			}
		}
		answers.Store(name, found)
		return found
	}
	return func(name string) (string, bool) {
		found := follow(name)
		// Rules know the project and the home folder by their given names, which may be links themselves.
		for _, root := range []string{at.Project, at.Home} {
			if rest, inside := strings.CutPrefix(found.target+"/", follow(root).target+"/"); inside && root != "" {
				return path.Join(root, rest), found.exists
			}
		}
		return found.target, found.exists
	}
}
