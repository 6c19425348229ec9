// Package phrase reads the verdicts that people type into an agent's chat, such
// as "Approve ACT-A7B3F9". It does no I/O.
package phrase

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Intent is what a phrase asks for. The zero value is no verdict.
type Intent int

// The intents.
const (
	Approve Intent = iota + 1
	Reject
	Cancel
)

// Verdict is a typed verdict.
type Verdict struct {
	Intent Intent
	ID     approval.ID
	// Code is empty unless a one-time code came with the phrase.
	Code approval.OneTimeCode
	// Similar is set on an approval that also takes the item's offer.
	Similar bool
	// Note is what follows the colon of a rejection, as it was typed.
	Note approval.Note
}

// longest bounds a phrase, in bytes once folded, and so how far from a token
// [Approvals] has to look.
const longest = 300

// Parse reads a prompt that is one verdict on one token and nothing else. It
// knows a closed list of words, so a negation, a question, a condition or a
// quotation is never a verdict. Only a rejection may go on, after a colon.
func Parse(prompt string) (Verdict, bool) {
	if verdict, whole := parseWhole(prompt); whole {
		return verdict, true
	}
	for at, r := range prompt[:min(len(prompt), longest)] {
		if r != ':' && r != '：' {
			continue
		}
		if verdict, _ := parseWhole(prompt[:at]); verdict.Intent == Reject {
			note, _ := payload.Shorten(strings.TrimSpace(prompt[at+utf8.RuneLen(r):]), approval.MaxNote-1)
			verdict.Note = approval.Note(strings.ToValidUTF8(strings.ReplaceAll(note, "\x00", ""), ""))
			return verdict, true
		}
	}
	return Verdict{}, false
}

func parseWhole(prompt string) (Verdict, bool) {
	text := squeeze(fold(strings.TrimPrefix(prompt, "\ufeff")))
	if len(text) > longest {
		return Verdict{}, false
	}
	for token := range tokens(text) {
		verdict := Verdict{ID: token.id}
		rest, g := token.before+mark+token.after, grammar()
		if at := g.code.FindStringSubmatchIndex(rest); at != nil {
			verdict.Code = approval.OneTimeCode(approval.OneTimeCode(rest[at[2]:at[3]]).Digits())
			rest = squeeze(rest[:at[0]] + " " + rest[at[1]:])
		}
		if verdict.Similar = g.similar.MatchString(rest); verdict.Similar {
			rest = squeeze(g.similar.ReplaceAllString(rest, " "))
		}
		for intent, whole := range g.whole {
			if whole.MatchString(rest) && (intent == Approve || !verdict.Similar) {
				verdict.Intent = intent
				return verdict, true
			}
		}
	}
	return Verdict{}, false
}

// Typed returns a prompt without the blocks, such as <ide_selection>, that an
// editor adds to it. They quote files, which an agent may have written to look
// like the end of a block, so all from the first block to the last is dropped.
func Typed(prompt string) string {
	before, rest, _ := strings.Cut(prompt, "<ide_")
	last := strings.LastIndex(rest, "</ide_")
	if last < 0 {
		return prompt
	}
	_, after, _ := strings.Cut(rest[last:], ">")
	return before + " " + after
}

// Tokens lists the distinct tokens that text mentions, in order.
func Tokens(text string) []approval.ID {
	return distinct(fold(text), func(token) bool { return true })
}

// Approvals lists the distinct tokens for which some part of text is an
// approval that [Parse] would accept. It sees through quotes and through the
// backslash escapes of JSON, however often they were applied.
func Approvals(text string) []approval.ID {
	if !strings.Contains(text, `\u`) && !strings.Contains(fold(text), tokenPrefix) {
		return nil
	}
	return distinct(squeeze(fold(unescape(text))), func(t token) bool {
		near := t.before[max(len(t.before)-longest, 0):] + mark + t.after[:min(len(t.after), longest)]
		g := grammar()
		near = g.similar.ReplaceAllString(near, " ")
		return g.within.MatchString(near) || g.within.MatchString(g.code.ReplaceAllString(near, " "))
	})
}

func distinct(folded string, wanted func(token) bool) (ids []approval.ID) {
	seen := map[approval.ID]bool{}
	for token := range tokens(folded) {
		if !seen[token.id] && wanted(token) {
			seen[token.id], ids = true, append(ids, token.id)
		}
	}
	return ids
}

const tokenPrefix = "act-"

// token is a token with the folded text on either side of it.
type token struct {
	id            approval.ID
	before, after string
}

func tokens(folded string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for from := 0; ; {
			offset := strings.Index(folded[from:], tokenPrefix)
			if offset < 0 {
				return
			}
			start := from + offset
			from = start + len(tokenPrefix)
			if start > 0 && alphanumeric(rune(folded[start-1])) {
				continue
			}
			after := strings.TrimLeftFunc(folded[from:], alphanumeric)
			id, err := approval.ParseID(folded[start : len(folded)-len(after)])
			if err == nil && !yield(token{id, folded[:start], after}) {
				return
			}
		}
	}
}

func alphanumeric(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// fold removes differences of letter case, width and kind of dash. Japanese
// keyboards give the long-vowel mark for a dash, so it counts as one.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && (r == 'ー' || unicode.Is(unicode.Dash, r)) {
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\+(?:[nrt]|u[[:xdigit:]]{4}(?:\\+u[[:xdigit:]]{4})*)`)
})

func unescape(text string) string {
	return escapes().ReplaceAllStringFunc(text, func(escape string) string {
		var units []uint16
		for _, digits := range strings.Split(escape, "u")[1:] {
			unit, _ := strconv.ParseUint(digits[:4], 16, 16) // the pattern admits only hex digits
			units = append(units, uint16(unit))
		}
		if units == nil {
			return " "
		}
		return string(utf16.Decode(units))
	})
}
