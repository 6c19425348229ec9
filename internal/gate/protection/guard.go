package protection

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/shell"
)

// guard is a [Protected] made ready to compare paths. A path is compared as
// a list of names in lower case, since some file systems ignore case.
type guard struct {
	folder, userHome, home, program, dbURL string
	// state covers everything below each path. fixed covers only writes, so a call that only reads never looks it up.
	state [][]string
	fixed func() [][]string
	// usual lists the hosts' settings files by their last two names.
	usual []string
	links map[string]string
}

func (p Protected) guard(call *approval.Call) *guard {
	g := &guard{folder: shell.Resolve(".", call.Folder), home: shell.Resolve("", p.Home), links: map[string]string{}}
	if call.Via == approval.ViaHook {
		g.usual = hosts.UsualFiles()
	}
	g.userHome = shell.Resolve("", p.UserHome)
	g.program, _ = os.Executable()
	state := []string{p.KeyFile}
	if strings.Contains(p.DB, "://") {
		g.dbURL = p.DB
	} else if p.DB != "" {
		state = append(state, p.DB, p.DB+"-wal", p.DB+"-shm", p.DB+"-journal")
	}
	// A home that holds the project cannot be closed as a whole.
	if g.home != "" && strings.HasPrefix(g.folder+"/", g.home+"/") && path.Base(g.home) != ".countersign" {
		state = append(state, g.home+"/config.yaml")
	} else {
		state = append(state, g.home)
	}
	for _, file := range state {
		g.state = append(g.state, g.spellings("", file)...)
	}
	g.fixed = sync.OnceValue(func() (fixed [][]string) {
		for _, file := range slices.Concat(p.HostFiles, []string{g.program}) {
			fixed = append(fixed, g.spellings(g.folder, file)...)
		}
		return fixed
	})
	return g
}

// spellings returns a path as it is written and, if that differs, with links followed.
func (g *guard) spellings(dir, name string) [][]string {
	full := shell.Resolve(dir, name)
	if name == "" || full == "" {
		return nil
	}
	if full[0] == '~' {
		account, rest, _ := strings.Cut(full[1:], "/")
		full = path.Join(g.userHome, rest)
		if account != "" && account != path.Base(g.userHome) {
			full = path.Join(path.Dir(g.userHome), account, rest)
		}
	}
	spellings := [][]string{shell.Names(strings.ToLower(full))}
	if followed := g.follow(full); followed != full {
		spellings = append(spellings, shell.Names(strings.ToLower(followed)))
	}
	return spellings
}

// follow resolves the links in as much of a path as exists.
func (g *guard) follow(file string) string {
	parent := path.Dir(file)
	if followed, ok := g.links[file]; ok || parent == file {
		return cmp.Or(followed, file)
	}
	followed := path.Join(g.follow(parent), path.Base(file))
	if target, err := os.Readlink(followed); err == nil {
		if final, err := filepath.EvalSymlinks(followed); err == nil {
			target = final
		}
		followed = shell.Resolve(path.Dir(followed), target)
	}
	g.links[file] = followed
	return followed
}

// file returns the objection to reading or writing a path, which may be a pattern.
func (g *guard) file(dir, name string, writes bool) string {
	const maxPath = 4096
	if name == "" || len(name) > maxPath {
		return ""
	}
	if name == g.dbURL || namesSetting(name) {
		return objectState
	}
	if address, ok := strings.CutPrefix(name, "file:"); ok {
		address, _, _ = strings.Cut(address, "?")
		name, _ = url.PathUnescape(strings.TrimPrefix(address, "//localhost"))
	}
	for _, variable := range []string{"$HOME", "${HOME}", "$env:USERPROFILE", "%USERPROFILE%"} {
		if rest, ok := strings.CutPrefix(name, variable); ok {
			name = "~" + rest
		}
	}
	// Where the folder is not known, the default name has to serve.
	if (dir == "" || strings.ContainsAny(name, "$`")) && slices.Contains(shell.Names(strings.ToLower(name)), ".countersign") {
		return objectState
	}
	for _, parts := range g.spellings(cmp.Or(dir, g.folder), name) {
		switch {
		case slices.ContainsFunc(g.state, func(state []string) bool { return reaches(parts, state) }):
			return objectState
		case writes && g.isFixed(parts):
			return objectHook
		}
	}
	return ""
}

// namesSetting finds a use of the variables that locate the state or hold its secret.
func namesSetting(word string) bool {
	for _, name := range []string{"COUNTERSIGN_HOME", "COUNTERSIGN_DB", "COUNTERSIGN_KEY_FILE", "ADMIN_TOTP_SECRET"} {
		if strings.Contains(word, name) && shell.ContainsAny(word, "$"+name, "${"+name, "$env:"+name, "%"+name) {
			return true
		}
	}
	return false
}

// reaches reports whether a pattern names target or something below it. A
// search such as ~/**/*.db does so only if it asks for the target by name.
func reaches(pattern, target []string) bool {
	for i, name := range target {
		switch {
		case i == len(pattern):
			return false
		case pattern[i] == "**":
			return slices.ContainsFunc(pattern[i+1:], func(part string) bool {
				return len(strings.Trim(part, "*?")) > len(".yaml") && nameFits(part, target[len(target)-1])
			})
		case !nameFits(pattern[i], name):
			return false
		}
	}
	return true
}

// nameFits matches one name as a shell does, where a wildcard skips a leading dot.
func nameFits(pattern, name string) bool {
	if pattern == name {
		return true
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matched && (name[0] != '.' || pattern[0] == '.')
}

// isFixed reports whether a pattern names a file that keeps the hook in place,
// or a host's folder.
func (g *guard) isFixed(pattern []string) bool {
	if len(pattern) == 0 {
		return false
	}
	last := pattern[len(pattern)-1]
	if g.usual != nil && len(pattern) > 1 && pattern[len(pattern)-2] == "**" && shell.Among(last, "settings.json hooks.json settings.local.json") {
		return true
	}
	if slices.Equal(pattern, []string{"usr", "bin", "countersign"}) { // the stand-in for $(which countersign)
		return true
	}
	direct := slices.DeleteFunc(slices.Clone(pattern), func(part string) bool { return part == "**" })
	for _, file := range g.usual {
		folder, name, _ := strings.Cut(file, "/")
		if folder[0] == '.' && nameFits(last, folder) || len(direct) > 1 && nameFits(last, name) && isFolder(direct[len(direct)-2], folder) {
			return true
		}
	}
	return slices.ContainsFunc(g.fixed(), func(file []string) bool { return slices.EqualFunc(pattern, file, nameFits) })
}

// isFolder lets a wildcard stand only for a hidden folder, which it must then ask for.
func isFolder(pattern, folder string) bool {
	return pattern == folder || folder[0] == '.' && nameFits(pattern, folder)
}
