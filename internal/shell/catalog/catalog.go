// Package catalog looks a program up in hazards.rules, which explains its own
// notation. A hook judges one call in a fresh process and would spend longer
// building a table than using it, so the file is sorted and searched as text.
package catalog

import (
	_ "embed" // for hazards.rules
	"iter"
	"strings"
)

//go:embed hazards.rules
var file string

// entries is the file from the line break before its first entry.
var entries = file[strings.Index(file, "\n\n")+1:]

// Passes is the outcome of a rule that lets a command through.
const Passes = "passes"

// Entry is what is known about one program. The zero value is an unknown one.
type Entry struct {
	// Name is that of the program whose rules apply, such as docker for podman.
	Name string
	// Word is set if the name is also an ordinary word.
	Word  bool
	rules string
}

// Lookup returns the entry for a program's name, which is in lower case.
func Lookup(program string) Entry {
	if entry := find(program); entry.Name != "" {
		return entry
	}
	stem, extension, _ := strings.Cut(program, ".")
	if stem = strings.TrimRight(stem, "0123456789"); stem != program {
		// A script that is named after a word, as format.sh is, has nothing to do with that program.
		if entry := find(stem); entry.Name != "" && (!entry.Word || strings.Trim(extension, "0123456789.") == "") {
			return entry
		}
	}
	return Entry{}
}

func find(program string) Entry {
	head, rules := search(program)
	if head == "" {
		return Entry{}
	}
	entry := Entry{Name: program, rules: rules}
	rest, word := strings.CutPrefix(head[len(program):], " word")
	if other, like := strings.CutPrefix(rest, " like "); like {
		entry.Name = other
		_, entry.rules = search(other)
	} else if rest != "" {
		entry.rules = rest
	}
	entry.Word = word
	return entry
}

// search returns the line that starts a program's entry, and the rules below it.
func search(program string) (head, rules string) {
	// The span starts at the line break before an entry, and ends with a line break.
	span := entries
	for len(span) > 1 {
		start := strings.LastIndexByte(span[:len(span)/2], '\n')
		for span[start+1] == '\t' {
			start = strings.LastIndexByte(span[:start], '\n')
		}
		head, rest, _ := strings.Cut(span[start+1:], "\n")
		rules := rest[:rulesLength(rest)]
		switch name, _, _ := strings.Cut(head, " "); {
		case name == program:
			return head, rules
		case name > program:
			span = span[:start+1]
		default:
			span = span[start+1+len(head)+len(rules):]
		}
	}
	return "", ""
}

// rulesLength measures the indented lines at the start of text.
func rulesLength(text string) (length int) {
	for length < len(text) && text[length] == '\t' {
		length += strings.IndexByte(text[length:], '\n') + 1
	}
	return length
}

// Rules yields the outcome and the terms of each rule, in order.
func (e Entry) Rules() iter.Seq2[string, string] {
	return func(yield func(outcome, terms string) bool) {
		for line := range strings.Lines(e.rules) {
			outcome, terms, _ := strings.Cut(strings.TrimSpace(line), " ")
			if !yield(outcome, terms) {
				return
			}
		}
	}
}

// Complete reports whether the rules leave nothing to guess: whatever they do not hold, passes.
func (e Entry) Complete() bool { return e.Harmless() || strings.HasSuffix(e.rules, "\t"+Passes+"\n") }

// Harmless reports whether no use of the program is held for its own words.
func (e Entry) Harmless() bool { return e.rules == " "+Passes }

// Names yields the name of every program, in the file's order.
func Names(yield func(string) bool) {
	for line := range strings.Lines(entries[1:]) {
		name, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if line[0] != '\t' && !yield(name) {
			return
		}
	}
}
