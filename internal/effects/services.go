package effects

import (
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

// mostToolWords bounds the words that are taken from a tool's name, and from its arguments.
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

// serviceCall is the call of an MCP tool, taken apart as a command line would have it.
type serviceCall struct {
	// subcommands come from arguments such as "action". acting omits those that only read or ask for help.
	subcommands, acting []string
	// rest is the other arguments as flags and operands. named omits free lists such as "args".
	rest, named     []string
	method, address string
	body            string
}

// likeCommand returns the actions of the command line that does what an MCP tool
// does, so that either way gets one ruling. It returns none if it finds no such line.
func (at Place) likeCommand(call *approval.Call, args payload.Object) []approval.Action {
	var c serviceCall
	c.read(args)
	guess := guessedName{call.Upstream, call.Tool, strings.Join(c.subcommands, " "), strings.Join(c.acting, " "), call.Folder, at.Project, at.Home}
	if c.method == "" && harmlessNames.has(guess) {
		return nil
	}
	name := payload.Words(call.Tool)
	program, own := programOf(name[:min(len(name), mostToolWords)], payload.Words(call.Upstream))
	var first []approval.Action
	for i, reading := range c.readings(commandWords(own)) {
		for _, words := range reading.lines(program) {
			actions := at.actions(shell.AnalyzeGuess(words, call.Folder))
			if slices.ContainsFunc(actions, func(action approval.Action) bool { return action.Hazard != nil }) {
				return actions
			}
			if i == 0 && first == nil && words[0] != unknownService {
				first = actions
			}
		}
	}
	if program == unknownService && c.method == "" {
		harmlessNames.add(guess)
	}
	return first
}

// readings returns the whole call after the words of its tool's name, and then the call without
// the arguments that could make it look harmless, since a server may ignore any of those.
func (c *serviceCall) readings(name []string) []serviceCall {
	whole := *c
	whole.subcommands = slices.Concat(name, c.subcommands)
	readings := []serviceCall{whole}
	acting := slices.Concat(name, c.acting)
	if c.method != "" || len(c.acting) < len(c.subcommands) {
		readings = append(readings, serviceCall{subcommands: acting, rest: c.rest})
	}
	if len(c.named) < len(c.rest) {
		readings = append(readings, serviceCall{subcommands: acting, rest: c.named})
	}
	if len(c.acting) > 0 {
		readings = append(readings, serviceCall{subcommands: name, rest: c.named})
	}
	return readings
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

func (c *serviceCall) read(args payload.Object) {
	for field := range args.Leaves {
		if len(field.Value) > maxPath || len(c.rest)+len(c.subcommands) > 2*mostToolWords {
			continue
		}
		key := strings.Join(payload.Words(field.Key), "-")
		text, isText := field.Value.Text()
		isOwn := !strings.Contains(field.Path, ".") || shell.Fits("options.*|params.*|flags.*", field.Path)
		switch {
		case !isOwn:
		case field.Value == "true" && !shell.Fits("dry*|help|version|what-if|noop|no-op|simulate|preview|check", key):
			c.addNamed("--" + key) // a server may ignore an argument that it does not know, so none makes a call harmless
		case !isText:
		case shell.Among(key, "method http-method") && shell.Among(strings.ToUpper(text), "GET POST PUT PATCH DELETE"):
			c.method = text
		case shell.Among(key, "url uri endpoint path") && c.address == "":
			c.address = text
		case shell.Among(key, "body data"):
			c.body = text
		case shell.Among(key, "mode") && shell.Among(text, "hard merge"):
			c.addNamed("--" + text)
		case shell.Among(key, "action operation op method mode verb command subcommand sub-command") && shell.IsPlainName(text):
			c.addSubcommand(commandWords(payload.Words(text)))
		case shell.Among(key, "args arguments argv flags"), shell.Among(key, "command") && strings.Contains(text, " "):
			c.rest = append(c.rest, strings.Fields(text)...)
		case shell.Among(key, "remote branch refspec") && !strings.HasPrefix(text, "-"):
			c.addNamed(text)
		}
	}
}

func (c *serviceCall) addNamed(word string) {
	c.rest, c.named = append(c.rest, word), append(c.named, word)
}

func (c *serviceCall) addSubcommand(words []string) {
	c.subcommands = append(c.subcommands, words...)
	if !saysOnlyToRead(words) && !shell.AnyAmong(words, "help version") {
		c.acting = append(c.acting, words...)
	}
}

func saysOnlyToRead(words []string) bool {
	return shell.AnyAmong(words, toolReads+" status logs diff") && !shell.AnyAmong(words, "and or") && !slices.ContainsFunc(words, isDestroying)
}

// lines returns the command lines that the call may amount to. A tool's name
// may put its verb before its noun or after it, so each rotation is one.
func (c *serviceCall) lines(program string) (lines [][]string) {
	if c.method != "" && c.address != "" {
		return [][]string{{"curl", "-X", c.method, "--data-raw", c.body, "--url", c.address}}
	}
	words := c.subcommands
	if c.method != "" {
		words = append(words, strings.ToLower(c.method))
	}
	if saysOnlyToRead(words) {
		return nil
	}
	if program == unknownService {
		return [][]string{slices.Concat([]string{program}, words)}
	}
	for i := range words {
		lines = append(lines, slices.Concat([]string{program}, words[i:], words[:i], c.rest))
		if program == "aws" {
			lines = append(lines, slices.Concat([]string{program, words[0], strings.Join(words[i:], "-")}, c.rest))
		}
	}
	if len(c.rest) > 0 && c.rest[0] != program {
		lines = append(lines, slices.Concat([]string{program}, c.rest))
	}
	return lines
}
