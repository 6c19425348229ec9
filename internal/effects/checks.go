package effects

import (
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/shell"
)

// site is a command with the place in which the agent works.
type site struct {
	*shell.Command
	Place
}

// check returns the test that hazards.rules calls @name.
func check(name string) func(site) bool {
	switch name {
	case "precious":
		return site.deletesPrecious
	case "empties-precious":
		return site.emptiesPrecious
	case "mirrors-over-precious":
		return site.mirrorsOverPrecious
	case "outside":
		return site.reachesOutside
	case "writes-device":
		return site.writesDevice
	case "dangerous-code":
		return site.hasDangerousCode
	case "forced-by-setting":
		return site.forcedBySetting
	case "whole-folders":
		return site.restoresFolders
	case "mass-sql":
		return site.hasMassSQL
	case "mass-mongo":
		return site.hasMassMongo
	case "django":
		return site.isDjango
	case "writes-api":
		return site.writesAPI
	case "remote-url":
		return site.hasRemoteURL
	}
	return nil
}

func (s site) writesDevice() bool {
	isDisk := func(file string) bool {
		return shell.Fits("/dev/sd*|/dev/hd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/rdisk*|/dev/mapper/*|/dev/md*", file)
	}
	for _, arg := range s.Args {
		if file, ok := strings.CutPrefix(arg.Text, "of="); ok && s.Program == "dd" && (isDisk(file) || arg.Dynamic) || s.Program == "tee" && isDisk(file) {
			return true
		}
	}
	return slices.ContainsFunc(s.Redirects, func(r shell.Redirect) bool { return r.Writes && isDisk(r.Target.Text) })
}

// hasDangerousCode catches the plain ways in which a one-liner stands in for a
// held command. It does not understand the language.
func (s site) hasDangerousCode() bool {
	if shell.ContainsAny(s.Code, "rmtree(", "rmtree ", "rmSync(", "rmdirSync(", "fs.rm(", "FileUtils.rm_r", "remove_tree") {
		return true
	}
	if !s.StartsPrograms() {
		return false
	}
	if shell.ContainsAny(strings.Join(shell.PlainWords(s.Code), " "), "rm -r", "rm -fr", "push --force", "push -f", "reset --hard") {
		return true
	}
	return slices.ContainsFunc(executedText().FindAllStringSubmatch(s.Code, -1), func(match []string) bool {
		text := match[1] + match[2]
		return isMassSQL(text) || slices.ContainsFunc(shell.Analyze(text, s.Dir), func(c shell.Command) bool {
			return c.Unknown == "" && s.hazardOf(&c) != nil
		})
	})
}

// executedText captures the string that code hands to a shell or a database.
var executedText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:system|exec\w*|[pP]open|subprocess\.\w+)\(\s*(?:"([^"]*)"|'([^']*)')`)
})

func (s site) forcedBySetting() bool {
	return slices.ContainsFunc(s.Args[:s.Globals], func(arg shell.Word) bool {
		return shell.Fits("*remote.*.mirror*|*remote.*.push=+*", strings.ToLower(arg.Text))
	})
}

// restoresFolders tells git checkout . from a change of branch, and from
// restoring a file by name.
func (s site) restoresFolders() bool {
	operands := s.Operands()
	paths := 0
	if operands[0].Text == "restore" {
		paths = len(operands) - 1 - len(s.FlagValues("-s"))
	}
	if dashes := slices.Index(s.Args, shell.Word{Text: "--"}); dashes >= 0 {
		paths = len(s.Args) - dashes - 1
	}
	for i, operand := range operands[1:] {
		name := path.Base(operand.Text)
		isPath := i+1 >= len(operands)-paths
		isFile := strings.Contains(name, ".") || shell.Fits("*file|LICENSE|README", name)
		if name == "." || name == ".." || shell.Fits("*/|:*", operand.Text) || strings.Contains(name, "*") || isPath && (!isFile || operand.Dynamic) {
			return true
		}
	}
	return false
}

func (s site) isDjango() bool {
	return !strings.HasPrefix(s.Program, "py") || path.Base(s.Script.Text) == "manage.py"
}

func (s site) hasMassSQL() bool {
	return isMassSQL(s.Input) || slices.ContainsFunc(s.Args, func(arg shell.Word) bool {
		text := arg.Text
		if strings.HasPrefix(text, "--") && strings.Contains(text, "=") && isMassSQL(text[strings.Index(text, "=")+1:]) {
			return true
		}
		return isMassSQL(text) || arg.IsFlag() && isMassSQL(text[2:])
	})
}

// sqlPatterns match what in SQL is only data, and a condition that picks one row.
var sqlPatterns = sync.OnceValues(func() (data, oneRow *regexp.Regexp) {
	return regexp.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/`), regexp.MustCompile(`\bwhere\s+"?(id|uuid|email|key)"?\s*=\s*(\d+|\?|\$\w+)\s*(returning\b.*)?$`)
})

func isMassSQL(text string) bool {
	if text = strings.ToLower(text); !shell.ContainsAny(text, "drop", "truncate", "delete", "update") {
		return false
	}
	data, oneRow := sqlPatterns()
	text = data.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '\'' {
			return "?"
		}
		return " "
	})
	for statement := range strings.SplitSeq(text, ";") {
		words := shell.PlainWords(statement)
		if len(words) < 2 {
			continue
		}
		changesRows := shell.Among(words[0], "delete update") || shell.Among(words[0], "with do explain begin") && shell.AnyAmong(words, "delete update drop truncate")
		if shell.Among(words[0], "drop truncate") || words[0] == "alter" && shell.AnyAmong(words, "drop") || changesRows && !oneRow.MatchString(statement) {
			return true
		}
	}
	return false
}

func (s site) hasMassMongo() bool {
	return shell.ContainsAny(s.String()+s.Input, "dropDatabase", ".drop(", "deleteMany", "updateMany", ".remove(")
}

// writesAPI follows gh api, which posts as soon as it is given a field.
func (s site) writesAPI() bool {
	if slices.Contains(s.Args, shell.Word{Text: "graphql"}) {
		return strings.Contains(s.String()+s.Input, "mutation")
	}
	methods := slices.Concat(s.FlagValues("-X"), s.FlagValues("--method"))
	if len(methods) > 0 {
		return !strings.EqualFold(methods[len(methods)-1], "GET")
	}
	return s.hasAnyFlag("-f|-F|--field|--raw-field|--input")
}

// hasRemoteURL reports whether a request may leave this machine: it does unless
// it names a local address and no other.
func (s site) hasRemoteURL() bool {
	var local bool
	for i, arg := range s.Args {
		if arg.IsFlag() && !strings.HasPrefix(arg.Text, "--url=") || i > 0 && shell.Fits("-d|-H|-F|-e|--data*|--json|--header|--form", s.Args[i-1].Text) {
			continue
		}
		address := strings.TrimPrefix(arg.Text, "--url=")
		scheme, rest, isURL := strings.Cut(address, "://")
		if isURL = isURL && !strings.ContainsAny(scheme, `/="{ `); isURL {
			address = rest
		}
		isLocal := isLocalAddress(address)
		if isURL && !isLocal {
			return true
		}
		local = local || isLocal
	}
	return !local
}

func isLocalAddress(address string) bool {
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	host := address[strings.LastIndexByte(address, '@')+1:]
	if port := strings.LastIndexByte(host, ':'); port >= 0 && !strings.HasSuffix(host, "]") {
		if host = host[:port]; host == "" {
			return true
		}
	}
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return shell.Fits("localhost|*.localhost|host.docker.internal", strings.ToLower(host))
}
