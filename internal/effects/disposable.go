package effects

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// What may be deleted without asking, because a tool makes it again.
const (
	// caches are disposable wherever they are.
	caches = "node_modules|__pycache__|.pytest_cache|.mypy_cache|.ruff_cache|.cache|.parcel-cache|.turbo|.next|.nuxt|.svelte-kit|" +
		".vite|.tox|.nox|.venv|DerivedData|*.egg-info|.DS_Store|*.pyc"
	// outputs are disposable within the project.
	outputs = "build|_build|.build|build-*|cmake-build-*|dist|out|.output|target|bin|obj|coverage|coverage-*|dist-*|htmlcov|.nyc_output|.coverage*|venv|vendor|Pods|" +
		".gradle|.terraform|.dart_tool|.angular|.astro|.expo|.docusaurus|.eggs|.ipynb_checkpoints|_site|storybook-static|test-results|playwright-report|" +
		"tmp|.tmp|temp|cache|logs|package-lock.json|yarn.lock|pnpm-lock.yaml|bun.lock*|*.tsbuildinfo|.eslintcache|" +
		"*.log|*.tmp|*.bak|*.orig|*.rej|*.swp|*~|*.o|*.a|*.so|*.class|*.out|*.prof|*.test|*.pid|*.map|*.whl|*.aux"
	// irreplaceable files are not in version control, or are version control.
	irreplaceable = ".env|.env.local|.env.prod*|*.pem|*.key|*.tfstate|.git"
)

// location is where a path lies.
type location struct {
	// parts are the path's names after those that it shares with the project's folder.
	parts     []string
	inProject bool
	// atHome is set where the project is the home folder, whose bin and tmp are no build output.
	atHome bool
	// scratch is set below a temporary folder, apart from the tree that holds the project.
	scratch bool
}

func (s site) locate(name string) location {
	project := cmp.Or(s.Project, ".")
	full := shell.Resolve(s.Dir, name)
	if full == "" {
		return location{parts: shell.Names(path.Clean(name)), inProject: !strings.HasPrefix(name, "..")}
	}
	own := shell.Names(project)
	home := shell.Resolve("", s.Home)
	if s.Home == "" && len(own) > 1 && shell.Fits("home|Users", own[0]) {
		home = path.Join("/", own[0], own[1])
	}
	if rest, ok := strings.CutPrefix(full, "~/"); ok && home != "" {
		full = path.Join(home, rest)
	}
	parts, shared := shell.Names(full), 0
	for shared < min(len(parts), len(own)) && parts[shared] == own[shared] {
		shared++
	}
	at := location{parts: parts[shared:], inProject: shared == len(own) && (len(own) > 0 || !shell.IsRooted(name)), atHome: project == home}
	if !shell.IsRooted(project) {
		at.inProject = !shell.IsRooted(full)
	}
	if root := temporaryRoot(full); root != "" {
		top, _, _ := strings.Cut(full[len(root):], "/")
		holdsProject := shell.Match(withoutPrivate(root)+top+"/*", withoutPrivate(project)+"/")
		at.scratch = strings.Trim(top, "*?.") != "" && top[0] != '$' && !strings.HasPrefix(root, project+"/") && !holdsProject
	}
	return at
}

// temporaryRoot returns the system's temporary folder with which a path starts, up to its last slash, or "".
func temporaryRoot(full string) string {
	const roots = "/tmp/ /var/tmp/ /dev/shm/ /var/folders/*/*/T/ ?:/Users/*/AppData/Local/Temp/ /?/Users/*/AppData/Local/Temp/ ~/AppData/Local/Temp/"
	plain := withoutPrivate(full)
	if !shell.ContainsAny(plain, "/tmp/", "/shm/", "/T/", "/Temp/") {
		return ""
	}
	for root := range strings.FieldsSeq(roots) {
		depth := strings.Count(root, "/")
		if names := strings.SplitAfterN(plain, "/", depth+1); len(names) > depth {
			if matched, _ := path.Match(root, strings.Join(names[:depth], "")); matched {
				return strings.TrimSuffix(full, names[depth])
			}
		}
	}
	return ""
}

// withoutPrivate gives the two spellings of macOS's /tmp and /var the same one.
func withoutPrivate(full string) string {
	if strings.HasPrefix(full, "/private/") {
		return full[len("/private"):]
	}
	return full
}

func (p location) has(globs string) bool {
	return slices.ContainsFunc(p.parts, func(part string) bool { return shell.Fits(globs, part) })
}

func (p location) disposable() bool {
	if p.atHome && p.inProject && len(p.parts) > 0 && !shell.Fits(caches, p.parts[0]) {
		p.parts = p.parts[1:]
	}
	return p.scratch || p.has(caches) || p.inProject && p.has(outputs)
}

// deletesPrecious lets through disposable things, and single files of the
// project that the command names one by one.
func (s site) deletesPrecious() bool {
	recursive := s.hasAnyFlag("-r|-R|--recursive") || !shell.Among(s.Program, "rm unlink")
	operands := s.Operands()
	return slices.ContainsFunc(operands, func(target shell.Word) bool {
		at := s.locate(target.Text)
		// An empty variable turns $DIR/bin into /bin.
		if recursive && target.Dynamic && shell.Fits("$*|`*", target.Text) {
			at.inProject, at.scratch = false, false
		}
		switch {
		case recursive && strings.Trim(target.Text, "./*") == "" && target.Text != "":
			return true // a cd before it may have failed
		case target.Text == "" || at.disposable():
			return false
		case recursive || !at.inProject || strings.ContainsAny(target.Text, "*?["):
			return true
		case target.Dynamic && len(operands) > 1 && target == operands[0] && !strings.ContainsAny(target.Text, "/."):
			return true // it may hold -r
		}
		return at.has(irreplaceable) && !strings.HasSuffix(target.Text, ".lock") || strings.HasPrefix(target.Text, "$(")
	})
}

func (s site) emptiesPrecious() bool {
	operands := s.Operands()
	sizes := slices.Concat(s.FlagValues("-s"), s.FlagValues("--size"))
	shrinks := slices.ContainsFunc(sizes, func(size string) bool { return shell.Fits("0|0K|0M|-*|<*|/*", size) })
	return shrinks && slices.ContainsFunc(operands, func(target shell.Word) bool {
		return !slices.Contains(sizes, target.Text) && !s.locate(target.Text).disposable()
	})
}

func (s site) mirrorsOverPrecious() bool {
	operands := s.Operands()
	if len(operands) == 0 || s.hasException("-n") {
		return false
	}
	target := operands[len(operands)-1]
	return target.Dynamic || strings.Contains(target.Text, ":") || !s.locate(target.Text).disposable()
}

func (s site) reachesOutside() bool {
	operands := s.Operands()
	return slices.ContainsFunc(operands[min(1, len(operands)):], func(target shell.Word) bool {
		at := s.locate(target.Text)
		return !at.inProject && !at.disposable()
	})
}
