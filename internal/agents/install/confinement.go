package install

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
)

// registries are the hosts that a confined shell may reach at first. No git
// host is among them, since any program could then push with the user's credentials.
var registries = []string{
	"registry.npmjs.org", "registry.yarnpkg.com", "pypi.org", "files.pythonhosted.org", "proxy.golang.org", "sum.golang.org",
	"index.crates.io", "static.crates.io", "rubygems.org", "index.rubygems.org", "repo.maven.apache.org", "repo1.maven.org",
}

// buildCaches are the folders that build tools write to. Each is inside a
// folder that a variable can move, and that is otherwise in the user's home.
var buildCaches = []struct{ program, variable, standard, inside string }{
	{"sh", "XDG_CACHE_HOME", ".cache", ""},
	{"go", "GOCACHE", "", ""},
	{"go", "GOMODCACHE", "", ""},
	{"go", "GOPATH", "go", "pkg"},
	{"npm", "npm_config_cache", ".npm", ""},
	{"pnpm", "XDG_DATA_HOME", ".local/share", "pnpm/store"},
	{"yarn", "", ".yarn", "berry"},
	{"bun", "BUN_INSTALL", ".bun", "install/cache"},
	{"cargo", "CARGO_HOME", ".cargo", "registry"},
	{"cargo", "CARGO_HOME", ".cargo", "git"},
	{"mvn", "", ".m2", "repository"},
}

// caches lists the build caches that exist, or whose tool is installed.
func (m Machine) caches() (folders []string) {
	for _, cache := range buildCaches {
		base, _, _ := strings.Cut(m.Getenv(cache.variable), string(os.PathListSeparator))
		if !filepath.IsAbs(base) {
			if base = filepath.Join(m.Home, cache.standard); cache.standard == "" {
				continue
			}
		}
		folder := filepath.Join(base, cache.inside)
		if _, missing := exec.LookPath(cache.program); (missing == nil || exists(folder)) && !isWithin(m.Home, folder) {
			folders = append(folders, folder)
		}
	}
	if m.OS == "darwin" {
		folders = append(folders, filepath.Join(m.Home, "Library", "Caches"))
	}
	return folders
}

// confinement says what a sandbox is to allow on this machine.
func (m Machine) confinement(s config.Settings, domains []string) hosts.Confinement {
	hidden, writable := []string{s.Home}, m.caches()
	others := []string{s.KeyFile}
	if !s.Remote() && !strings.Contains(s.DB, "://") {
		others = append(others, s.DB, s.DB+"-wal", s.DB+"-shm")
	}
	hidden = append(hidden, slices.DeleteFunc(others, func(file string) bool { return file == "" || isWithin(file, s.Home) })...)

	// The hosts' settings are outside every writable folder, but the program and some hosts' own code need not be.
	program, _ := filepath.EvalSymlinks(m.Binary)
	readOnly := []string{cmp.Or(program, m.Binary)}
	for _, host := range hosts.All() {
		for _, folder := range writable {
			if code := filepath.Join(folder, host.Name); exists(code) {
				readOnly = append(readOnly, code)
			}
		}
	}
	return hosts.Confinement{
		Hidden: m.fromHome(hidden), ReadOnly: m.fromHome(readOnly), Writable: m.fromHome(writable), Domains: slices.Concat(registries, domains),
	}
}

// fromHome writes paths with ~ where it can, and leaves out repeats.
func (m Machine) fromHome(paths []string) (short []string) {
	for _, name := range paths {
		if rest, err := filepath.Rel(m.Home, name); err == nil && filepath.IsLocal(rest) {
			name = "~/" + filepath.ToSlash(rest)
		}
		if !slices.Contains(short, name) {
			short = append(short, name)
		}
	}
	return short
}

func isWithin(name, folder string) bool {
	rest, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(rest)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
