package effects

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
	"github.com/countersign/countersign/internal/shell/catalog"
)

// The words of MCP tools' names.
const (
	toolReads   = "get list read search find fetch view show describe count check preview lookup validate estimate"
	toolDeletes = "remove uninstall"
	toolSends   = "send post publish tweet reply forward broadcast share invite deploy merge push submit"
	toolRuns    = "run exec execute shell bash terminal process command cli call ssh"
	toolPays    = "pay payment payout charge refund transfer withdraw purchase buy sell trade"
)

// mostToolWords bounds the words that are taken from a tool's name.
const mostToolWords = 32

// hazardOfName judges an MCP tool by the words of its name. It also reports
// whether the name says that the tool only reads.
func hazardOfName(server string, words []string) (_ *approval.Hazard, reads bool) {
	// Servers often put their own name first, as in slack_get_post.
	if len(words) > 1 && slices.Contains(payload.Words(server), words[0]) && hazardOfWord(words[0]) == "" && !shell.Among(words[0], toolReads) {
		words = words[1:]
	}
	if len(words) > 0 && shell.Among(words[0], toolReads) && !shell.AnyAmong(words, "and or") {
		return nil, true
	}
	for _, word := range words {
		if name := hazardOfWord(word); name != "" {
			return hazardNamed(name), false
		}
	}
	return nil, false
}

func hazardOfWord(word string) string {
	switch {
	case word == "unpublish" || shell.Among(word, toolSends):
		return "tool-sends"
	case isDestroying(word) || shell.Among(word, toolDeletes):
		return "tool-deletes"
	case shell.Among(word, toolPays):
		return "tool-pays"
	}
	return ""
}

// isSQLArgument goes by the words of a tool's name and of an argument's key.
func isSQLArgument(tool, key []string) bool {
	return shell.AnyAmong(key, "sql statement statements") ||
		shell.AnyAmong(key, "query queries cypher") && shell.AnyAmong(tool, "sql query execute exec migration transaction cypher")
}

// mostGuessedWords bounds the words of all the command lines that are tried for one call.
const mostGuessedWords = 50_000

// likeCommand returns the actions of the command line that does what an MCP tool
// does, so that either way gets one ruling. It returns none if it finds no such line.
func (at Place) likeCommand(call *approval.Call, args payload.Object) []approval.Action {
	given, steps := readToolArguments(args)
	subcommands, hasMethod := given.subcommandsKey()
	guess := guessedName{call.Upstream, call.Tool, subcommands, call.Folder, at.Project, at.Home}
	namesSuffice := !hasMethod && len(steps) == 0
	if namesSuffice && harmlessNames.has(guess) {
		return nil
	}
	name := payload.Words(call.Tool)
	program, own := programOf(name[:min(len(name), mostToolWords)], payload.Words(call.Upstream))
	own = commandWords(own)
	var outside toolArguments
	if len(steps) > 0 {
		outside = outsideSteps(args)
	}
	// whole is the call with all its arguments. It stays in the result, for the user's own rules.
	var whole []approval.Action
	var tried int
	for step := range len(steps) + 1 {
		taken := given
		if step > 0 {
			taken = outside.with(steps[step-1])
		}
		// A server may ignore any argument, so each choice of them is judged. The first ignores none.
		for ignored := uint(0); bits.Len(ignored) <= taken.ignorable(); ignored++ {
			isWhole := ignored == 0 && step == 0
			for words := range taken.without(ignored, own).lines(program) {
				actions := at.actions(shell.AnalyzeGuess(words, call.Folder))
				hazardous := slices.ContainsFunc(actions, func(action approval.Action) bool { return action.Hazard != nil })
				switch {
				case hazardous && isWhole:
					return actions
				case hazardous:
					return append(whole, actions...)
				case isWhole && whole == nil && words[0] != unknownService:
					whole = actions
				}
				if tried += len(words); tried > mostGuessedWords {
					break
				}
			}
			if tried += len(taken.parts) + len(taken.named); tried > mostGuessedWords {
				return append(whole, at.tooManyArguments(call)...)
			}
		}
	}
	if program == unknownService && namesSuffice {
		harmlessNames.add(guess)
	}
	return whole
}

func (at Place) tooManyArguments(call *approval.Call) []approval.Action {
	return at.actions([]shell.Command{{Args: []shell.Word{{Text: call.Tool, Dynamic: true}}, Unknown: "it has too many arguments to judge"}})
}

// unknownService stands for the program of a service whose own is not known.
const unknownService = "tool"

// programOf finds a program's name among the words of a tool's name or else of
// its server's, and returns it with the tool's other words.
func programOf(tool, server []string) (program string, others []string) {
	for _, word := range slices.Concat(tool, server) {
		switch word {
		case "github":
			program = "gh"
		case "gitlab":
			program = "glab"
		case "kubernetes", "k8s", "kube", "openshift":
			program = "kubectl"
		case "redis", "valkey":
			program = "redis-cli"
		case "azure":
			program = "az"
		case "gcp":
			program = "gcloud"
		default:
			// A program that is held whatever follows it would hold every tool of the server.
			entry := catalog.Lookup(word)
			if entry.Name != "" && !entry.Harmless() && (!entry.Word || shell.Among(word, "stripe vault")) && !heldBare(entry) {
				program = word
			}
		}
		if program != "" {
			return program, slices.DeleteFunc(slices.Clone(tool), func(other string) bool { return other == word })
		}
	}
	return unknownService, tool
}

func heldBare(entry catalog.Entry) bool {
	for outcome, terms := range entry.Rules() {
		if outcome != catalog.Passes && (terms == "" || terms[0] == '!') {
			return true
		}
	}
	return false
}

// commandWords shortens the words of a tool's name to those that programs use.
func commandWords(name []string) []string {
	text := strings.Join(name, " ")
	for _, names := range [][2]string{{"pull request", "pr"}, {"merge request", "mr"}, {"repository", "repo"}} {
		text = strings.ReplaceAll(text, names[0], names[1])
	}
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool { return shell.Among(word, "write manage generic") })
}
