package shell

import (
	"slices"
	"strings"
)

// Match reports whether text fits glob, in which * stands for any run of
// characters, slashes included, and nothing else is special.
func Match(glob, text string) bool {
	literal, glob, starred := strings.Cut(glob, "*")
	text, ok := strings.CutPrefix(text, literal)
	if !ok || !starred {
		return ok && text == ""
	}
	for {
		if literal, glob, starred = strings.Cut(glob, "*"); !starred {
			return strings.HasSuffix(text, literal)
		}
		if _, text, ok = strings.Cut(text, literal); !ok {
			return false
		}
	}
}

// Fits matches text against alternatives such as delete-*|purge.
func Fits(alternatives, text string) bool {
	for glob := range strings.SplitSeq(alternatives, "|") {
		if Match(glob, text) {
			return true
		}
	}
	return false
}

// Among reports whether word is in a list that is separated by spaces.
func Among(word, list string) bool {
	// Most words are not in the list, which a search finds out much sooner than splitting does.
	if !strings.Contains(list, word) {
		return false
	}
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

// AnyAmong reports whether one of words is in a list that is separated by spaces.
func AnyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return Among(word, list) })
}

// ContainsAny reports whether text contains one of parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// PlainWords splits code in any language at its quotes and punctuation.
func PlainWords(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`,;()[]{}|&<>=", r) })
}

// Names splits a path that has forward slashes.
func Names(file string) []string {
	return slices.DeleteFunc(strings.Split(file, "/"), func(name string) bool { return name == "" || name == "." })
}

// Quote returns text as one word of a POSIX shell, in single quotes.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Within reports whether name is folder or lies below it. Both are clean paths with forward slashes.
func Within(name, folder string) bool {
	rest, found := strings.CutPrefix(name, strings.TrimSuffix(folder, "/"))
	return found && (rest == "" || rest[0] == '/')
}
