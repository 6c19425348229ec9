package effects

import (
	"path"
	"slices"
	"strings"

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
	case "mass-redis":
		return site.hasMassRedis
	case "sends-data":
		return site.sendsData
	case "destructive-request":
		return site.makesDestructiveRequest
	case "destructive-procedure":
		return site.callsDestructiveProcedure
	case "streams-out":
		return site.streamsOut
	case "streams-destruction":
		return site.streamsDestruction
	case "copies-to-remote":
		return site.copiesToRemote
	case "transfer-changes":
		return site.transferChanges
	case "moves-away":
		return site.movesAway
	case "beyond-scratch":
		return site.reachesBeyondScratch
	case "exposes":
		return site.exposes
	case "vital-service":
		return site.namesVitalService
	case "vital-package":
		return site.namesVitalPackage
	case "kills-all":
		return site.killsAll
	case "every-container":
		return site.removesEveryContainer
	}
	return nil
}

func (s site) forcedBySetting() bool {
	return slices.ContainsFunc(s.Args[:s.Globals], func(arg shell.Word) bool {
		return shell.Fits("*remote.*.mirror*|*remote.*.push=+*", strings.ToLower(arg.Text))
	})
}

// restoresFolders tells git checkout . from a change of branch, and from
// restoring a file by name.
func (s site) restoresFolders() bool {
	if s.HasFlag("--pathspec-from-file") {
		return true
	}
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

// removesEveryContainer finds docker rm $(docker ps -aq), which takes other projects' containers too.
func (s site) removesEveryContainer() bool {
	return shell.AnyAmong(texts(s.Operands()), "rm remove") && slices.ContainsFunc(s.Args, func(arg shell.Word) bool {
		return arg.Dynamic && shell.Fits("* ps -*|* container ls -*", arg.Text) && !shell.ContainsAny(arg.Text, "--filter", " -f", "grep", "compose")
	})
}

func texts(words []shell.Word) []string {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = word.Text
	}
	return list
}
