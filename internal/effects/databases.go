package effects

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/shell"
)

// hasMassSQL judges the arguments and the input of a database's client.
func (s site) hasMassSQL() bool {
	return !s.opensScratchDatabase() && s.hasText(isMassSQL)
}

// hasText tries a test on the input and on each argument, also without an option before it.
func (s site) hasText(test func(string) bool) bool {
	return test(s.Input) || slices.ContainsFunc(s.Args, func(arg shell.Word) bool {
		_, value, _ := strings.Cut(arg.Text, "=")
		return test(arg.Text) || arg.IsFlag() && (test(value) || test(arg.Text[2:]))
	})
}

func (s site) opensScratchDatabase() bool {
	operands := s.Operands()
	if !shell.Among(s.Program, "sqlite3 duckdb") || len(operands) == 0 || operands[0] != s.Args[0] {
		return false
	}
	opensAnother := shell.ContainsAny(strings.ToLower(s.String()+s.Input), "attach", ".open")
	return !opensAnother && (operands[0].Text == ":memory:" || !operands[0].Dynamic && s.locate(operands[0].Text).scratch)
}

// sqlPatterns match what in SQL is only data, and a condition that picks one row.
var sqlPatterns = sync.OnceValues(func() (data, oneRow *regexp.Regexp) {
	return regexp.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/`),
		regexp.MustCompile(`\bwhere\s+"?(id|uuid|email|key)"?\s*=\s*(\d+|\?|\$\w+)\s*(returning\b.*)?$`)
})

// isMassSQL reports whether SQL drops or empties something, or changes rows that it does not pick by key.
func isMassSQL(text string) bool { return hasStatement(text, isMassStatement) }

// mentionsMassSQL is [isMassSQL] for text that may be no SQL at all, such as "drop the old flag".
func mentionsMassSQL(text string) bool {
	return strings.Contains(text, " ") && hasStatement(text, func(words []string) bool {
		const objects = "table database schema keyspace collection view index user role bucket measurement warehouse catalog"
		isSQL := shell.Among(words[0], "drop truncate alter") && shell.Among(words[1], objects) ||
			words[0] == "delete" && words[1] == "from" || words[0] == "update" && len(words) > 3 && words[2] == "set"
		return isSQL && len(words) > 2 && isMassStatement(words)
	})
}

// hasStatement tries a test on the words, at least two, of each statement that is not confined to one row.
func hasStatement(text string, test func(words []string) bool) bool {
	text = strings.ToLower(text)
	if !shell.ContainsAny(text, "drop", "truncate", "delete", "update", "replace", "overwrite", "reset", "purge") {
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
		// A client's own commands, such as \c shop, end with their line.
		for statement = strings.TrimSpace(statement); shell.Fits(`\*|.*`, statement); statement = strings.TrimSpace(statement) {
			_, statement, _ = strings.Cut(statement, "\n")
		}
		words := shell.PlainWords(statement)
		if len(words) > 1 && test(words) && (shell.Among(words[0], "drop truncate alter") || !oneRow.MatchString(statement)) {
			return true
		}
	}
	return false
}

func isMassStatement(words []string) bool {
	switch words[0] {
	case "drop", "truncate", "delete", "update", "purge":
		return true
	case "alter":
		return hasChange(words, "drop truncate") || len(words) > 3 && shell.Among(words[3], "delete update")
	case "explain":
		return shell.AnyAmong(words, "analyze analyse") && hasChange(words, "delete update drop truncate")
	case "with", "do", "begin", "if", "use", "merge", "match":
		return hasChange(words, "delete update drop truncate")
	case "create":
		return len(words) > 3 && words[2] == "replace" && shell.Among(words[3], "table database schema")
	case "insert":
		return words[1] == "overwrite"
	case "reset":
		return shell.Among(words[1], "master slave replica binary")
	}
	return false
}

// hasChange looks for one of verbs, apart from FOR UPDATE, ON DELETE and DROP NOT NULL, which lose nothing.
func hasChange(words []string, verbs string) bool {
	for i := 1; i < len(words); i++ {
		loosens := words[i] == "drop" && i+1 < len(words) && shell.Among(words[i+1], "not default")
		if shell.Among(words[i], verbs) && !shell.Among(words[i-1], "for on") && !loosens {
			return true
		}
	}
	return false
}

func (s site) hasMassMongo() bool {
	return shell.ContainsAny(s.String()+s.Input, "dropDatabase", ".drop(", "dropCollection", "dropUser", "dropAllUsers", "dropIndexes",
		"deleteMany", "updateMany", ".remove(", "shutdownServer")
}

func (s site) hasMassRedis() bool {
	words := shell.PlainWords(strings.ToLower(s.String() + " " + s.Input))
	for i := 1; i < len(words); i++ {
		next := strings.Join(words[i+1:min(i+2, len(words))], "")
		switch word := words[i]; {
		case shell.Among(words[i-1], "get set keys type ttl exists help info docs --pattern"):
		case shell.Among(word, "flushall flushdb shutdown swapdb replicaof slaveof failover ft.dropindex deluser"),
			shell.Fits("cluster reset|cluster forget|debug segfault|debug sleep|function flush", word+" "+next),
			word == "config" && next == "set" && shell.AnyAmong(words, "dir dbfilename requirepass appendonly save"),
			// Keys come from a search, or a script deletes them.
			shell.Among(word, "del unlink") && (next == "*" || next == "$" || slices.Contains(words, "eval")):
			return true
		}
	}
	return false
}
