package effects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// deepestVerb is the most operands that are searched for a verb.
const deepestVerb = 6

// Nouns, in the singular.
const (
	// remadeThings come back by themselves, however they are deleted.
	remadeThings = "cache tmp temp plugin extension alias context venv virtualenv toolchain completion hook mock"
	// installedThings are put back with one command after they are removed or reset.
	installedThings = "package pkg dependency dep module addon theme tool config configuration setting preference option container image " +
		"label tag filter mcp skill link path source mirror build stat counter unused"
	storedThings = "all data db database table index indices indexes collection queue topic stream bucket volume storage snapshot backup " +
		"record object document message history namespace cluster instance server remote existing repo repository project account user"
	secretThings = "key apikey secret token credential password"
)

// byWords names the hazard of a command for which no rule is written.
func (s site) byWords() string {
	if s.Wraps || s.Code != "" || s.Program == "" {
		return ""
	}
	if verb, noun, _ := strings.Cut(s.Path.Text, "-"); noun != "" && shell.Among(verb, "Remove Unregister") {
		return "verb" // a PowerShell cmdlet
	}
	if s.TakesText() {
		return ""
	}
	args := s.OwnArgs()
	if at := slices.Index(args, s.Script); at >= 0 && s.Script.Text != "" {
		args = args[at+1:]
	}
	name, mention := hazardOfVerbs(args)
	switch {
	case mention, slices.ContainsFunc(args, func(arg shell.Word) bool {
		return shell.Among(arg.Text, "--dry --dry_run --noop --no-op --simulate --preview")
	}):
		return ""
	case s.isOwnProgram():
		// Agents try out the program that they are writing, delete command and all.
		if !slices.ContainsFunc(args, raisesStakes) {
			return ""
		}
		return cmp.Or(name, hazardOfFlags(args))
	case s.hasSQLArgument():
		return "rows"
	case s.makesDestructiveRequest():
		return "request"
	case name == "" && s.sendsData():
		return "send"
	}
	return cmp.Or(name, hazardOfFlags(args))
}

// isOwnProgram reports whether the command runs a script, or a program that is built in the project.
func (s site) isOwnProgram() bool {
	if s.Script.Text != "" {
		return true
	}
	if !strings.Contains(s.Path.Text, "/") || shell.Fits("*/.bin/*|*venv/bin/*|*vendor/bin/*", s.Path.Text) {
		return false
	}
	at := s.locate(s.Path.Text)
	return at.inProject || at.scratch
}

func raisesStakes(arg shell.Word) bool {
	return arg.Text == "--all" || shell.AnyAmong(payload.Words(arg.Text), "prod production live")
}

// hasSQLArgument looks at the arguments that are not a message or a search.
func (s site) hasSQLArgument() bool {
	for i, arg := range s.Args {
		option, value := "", arg.Text
		if arg.IsFlag() {
			option, value, _ = strings.Cut(arg.Text, "=")
		} else if i > 0 {
			option = s.Args[i-1].Text
		}
		if !isTextOption(option) && mentionsMassSQL(value) {
			return true
		}
	}
	return mentionsMassSQL(s.Input)
}

// isTextOption reports whether an option's value is usually a name, a message or a search.
func isTextOption(option string) bool {
	return strings.HasPrefix(option, "-") && shell.Fits("-k|-t|-m|-g|-n|-o|--*name|--*title|--*message|--*description|--body|--text|--prompt|--comment|--reason|"+
		"--grep|--*filter|--search|--*pattern|--match|--only|--skip|--include|--exclude|--label|--tag|--tags|--event*|--type|--on-*|--*-policy", option)
}

// hazardOfVerbs reads the leading operands as nouns and a verb, in either
// order. It reports a mention if a verb such as help or test comes first.
func hazardOfVerbs(args []shell.Word) (name string, mention bool) {
	operands := subcommandsOf(args)
	for i, operand := range operands {
		var before, after []string
		if i > 0 {
			before = payload.Words(operands[i-1])
		}
		if i+1 < len(operands) {
			after = payload.Words(operands[i+1])
		}
		// A task such as db:drop or user:delete-all is read as several operands.
		for segment := range strings.SplitSeq(operand, ":") {
			parts := payload.Words(segment)
			if len(parts) == 0 {
				continue
			}
			isNoun := isAlsoNoun(parts[0]) && len(after) == 1 && i+2 < len(operands)
			if isMentioning(parts[0]) && !isNoun {
				return "", true
			}
			if !isObjectOf(before, parts) {
				if name := hazardOfPhrase(parts, before, after, i == 0 && len(operands) > 1); name != "" {
					return name, false
				}
			}
			before = parts
		}
	}
	return "", false
}

// subcommandsOf returns the leading operands that may be subcommands, with "" for each one that cannot.
func subcommandsOf(args []shell.Word) (operands []string) {
	for i, arg := range args {
		if arg.Text == "--" || len(operands) == deepestVerb {
			break
		}
		var option string
		word := arg.Text
		if arg.IsFlag() {
			option, word, _ = strings.Cut(word, "=")
		} else if i > 0 && args[i-1].IsFlag() && !strings.Contains(args[i-1].Text, "=") {
			option = args[i-1].Text
		}
		switch {
		case word == "":
		case shell.Among(option, "--action --operation --op --command --mode"), option == "":
			if !shell.IsPlainName(word) {
				word = ""
			}
			operands = append(operands, word)
		case arg.IsFlag() || !shell.IsPlainName(word):
		// After a flag, a word is its value unless the flag takes none or an operand follows.
		case shell.Fits("-y|-f|-v|-q|--yes|--force|--verbose|--quiet|--debug|--json|--no-*", option),
			!isTextOption(option) && i+1 < len(args) && !args[i+1].IsFlag() && isDestroying(strings.ToLower(word)):
			operands = append(operands, word)
		}
	}
	return operands
}

// isMentioning reports whether a verb only reads, writes down or makes what follows it.
func isMentioning(verb string) bool {
	switch verb {
	case "help", "man", "explain", "describe", "show", "get", "view", "ls", "cat", "echo", "print", "say", "ask", "why", "which", "grep", "find",
		"test", "tests", "spec", "bench", "lint", "check", "validate", "diff", "plan", "preview", "completion",
		"generate", "gen", "g", "new", "create", "make", "scaffold", "init", "add", "install", "commit", "checkout", "open", "edit":
		return true
	}
	return false
}

// isAlsoNoun reports whether a mentioning verb may name what is deleted, as in "view delete 7".
func isAlsoNoun(verb string) bool { return shell.Among(verb, "view plan preview check commit") }

// isObjectOf reports whether a word is what the one before it searches for or starts, as in "logs delete-user".
func isObjectOf(before, parts []string) bool {
	if len(before) != 1 {
		return false
	}
	return shell.Among(before[0], "search query list") || len(parts) > 1 && shell.Among(before[0], "log logs tail invoke start serve build dev status info docs switch use")
}

// hazardOfPhrase judges one subcommand, such as delete, delete-topic or
// volume-delete, by its parts and the words around it.
func hazardOfPhrase(parts, before, after []string, verbMayEnd bool) string {
	if shell.AnyAmong(parts, "test tests spec and protection policy") && !isDestroying(parts[0]) || shell.AnyAmong(parts, "test spec") {
		return ""
	}
	verb, objects := parts[0], parts[1:]
	switch last := len(parts) - 1; {
	case last > 0 && shell.Among(verb, "force batch bulk hard mass admin"):
		verb, objects = parts[1], parts[2:]
	case last > 0 && verbMayEnd && isDestroying(parts[last]):
		verb, objects = parts[last], parts[:last]
	}
	// The word after a verb is as often a name as a kind, so it only ever adds to what is held, unless it is a cache.
	kinds := slices.Concat(before, objects)
	around := slices.Concat(kinds, after)
	switch {
	case hasNoun(kinds, remadeThings) && !hasNoun(objects, secretThings) || len(kinds) == 0 && len(after) == 1 && hasNoun(after, "cache plugin extension"):
		return ""
	case isDestroying(verb):
		return "verb"
	}
	when := func(holds bool, name string) string {
		if holds {
			return name
		}
		return ""
	}
	switch verb {
	case "remove", "rm", "reset", "prune", "flush", "forget", "evict":
		return when(!hasNoun(kinds, installedThings) && (len(kinds) > 0 || len(after) != 1 || !hasNoun(after, installedThings)), "verb")
	case "clear", "empty", "restore":
		return when(hasNoun(around, storedThings) && (verb != "restore" || !hasNoun(around, "all project")), "verb")
	case "rotate", "regenerate", "roll", "unset":
		return when(hasNoun(around, secretThings), "access")
	case "disable", "deactivate", "suspend", "ban":
		return when(hasNoun(around, "user account member "+secretThings), "access")
	case "deploy", "redeploy", "undeploy", "publish", "rollback":
		return when(len(objects) == 0 && !hasNoun(before, "db migrate migration vendor") && (len(after) == 0 || !isReading(after[0])), "deploy")
	case "send":
		return when(hasNoun(around, "mail email sms message campaign"), "post")
	case "refund", "payout":
		return when(len(after) == 0 || !isReading(after[0]), "pay")
	case "cancel", "void":
		return when(hasNoun(around, "subscription invoice payment transaction order"), "pay")
	}
	return ""
}

// isDestroying reports whether a verb means that something is gone for good, whatever its object.
func isDestroying(verb string) bool {
	switch verb {
	case "delete", "del", "destroy", "purge", "drop", "wipe", "erase", "truncate", "terminate", "nuke", "obliterate", "expunge", "shred",
		"revoke", "unpublish", "yank", "deregister", "decommission", "deprovision", "teardown", "deleteall", "dropall", "flushall", "flushdb", "rmr":
		return true
	}
	return false
}

func isReading(verb string) bool {
	return shell.Among(verb, "list ls get show view describe status log logs history info retrieve find search help")
}

// hasNoun reports whether one of words, in the singular or the plural, is among nouns.
func hasNoun(words []string, nouns string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		stem, plural := strings.CutSuffix(word, "ies")
		// Services call what they store "configs", and tools call their own settings "config".
		return word != "configs" && (shell.Among(word, nouns) || shell.Among(strings.TrimSuffix(word, "s"), nouns) ||
			shell.Among(strings.TrimSuffix(word, "es"), nouns) || plural && shell.Among(stem+"y", nouns))
	})
}

// hazardOfFlags finds --purge and --remove-all-storage, but not --drop-console or --remove-orphans.
func hazardOfFlags(args []shell.Word) string {
	for _, arg := range args {
		if arg.Text == "--" {
			break
		}
		option, value, _ := strings.Cut(arg.Text, "=")
		parts := payload.Words(option)
		if !arg.IsFlag() || len(parts) == 0 || shell.Among(value, "false no 0 console debugger") {
			continue
		}
		if len(parts) > 1 && parts[0] == "force" {
			parts = parts[1:]
		}
		destroys := isDestroying(parts[0]) && parts[0] != "truncate"
		onStored := len(parts) > 1 && !slices.ContainsFunc(parts[1:], func(part string) bool { return !hasNoun([]string{part}, storedThings) })
		if destroys && len(parts) == 1 || onStored && (destroys || shell.Among(parts[0], "remove reset clear flush truncate")) {
			return "verb"
		}
	}
	return ""
}
