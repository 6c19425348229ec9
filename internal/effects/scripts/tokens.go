package scripts

import "strings"

// language is Python or JavaScript, which differ little in what is looked for.
type language int

const (
	python language = iota
	javaScript
)

// token is a name, a string or one other character of code.
type token struct {
	kind tokenKind
	// text is a string's value, in which each part that is filled in is written {{EXPRESSION}}.
	text string
	// line counts from 1, and indent is the length of the space with which that line starts.
	line, indent int
}

type tokenKind int

const (
	otherToken tokenKind = iota
	nameToken
	stringToken
)

func (t token) is(text string) bool { return t.kind != stringToken && t.text == text }

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// tokens splits code, leaving out its comments. A quote that opens no string, as
// in a regular expression, spoils only the rest of its line.
func (l language) tokens(code string) (tokens []token) {
	line, indent := 1, 0
	for len(code) > 0 {
		t, length := token{line: line, indent: indent}, 1
		switch c := code[0]; {
		case c == '\n':
			indent = len(code) - 1 - len(strings.TrimLeft(code[1:], " \t"))
		case c == ' ' || c == '\t':
		case l == python && c == '#', l == javaScript && (strings.HasPrefix(code, "//") || strings.HasPrefix(code, "#!")):
			length = lengthUpTo(code, "\n")
		case l == javaScript && strings.HasPrefix(code, "/*"):
			length = min(lengthUpTo(code, "*/")+2, len(code))
		case c == '"' || c == '\'' || c == '`' && l == javaScript:
			var prefix string
			if last := len(tokens) - 1; l == python && last >= 0 && tokens[last].kind == nameToken && isStringPrefix(tokens[last].text) {
				prefix, tokens = strings.ToLower(tokens[last].text), tokens[:last]
			}
			t.kind = stringToken
			t.text, length = l.readString(code, prefix)
			tokens = append(tokens, t)
		case isNameByte(c):
			for length < len(code) && isNameByte(code[length]) {
				length++
			}
			t.kind, t.text = nameToken, code[:length]
			tokens = append(tokens, t)
		default:
			t.text = code[:1]
			tokens = append(tokens, t)
		}
		line, code = line+strings.Count(code[:length], "\n"), code[length:]
	}
	return tokens
}

func lengthUpTo(code, end string) int {
	if at := strings.Index(code, end); at >= 0 {
		return at
	}
	return len(code)
}

func isStringPrefix(name string) bool { return len(name) <= 2 && strings.Trim(name, "rbfRBF") == "" }

// readString returns the value of the string with which code starts, and its length there.
func (l language) readString(code, prefix string) (value string, length int) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); l == python && strings.HasPrefix(code, triple) {
		quote = triple
	}
	var text strings.Builder
	for length = len(quote); length < len(code); length++ {
		rest := code[length:]
		switch {
		case strings.HasPrefix(rest, quote):
			return text.String(), length + len(quote)
		case rest[0] == '\n' && len(quote) == 1 && quote != "`":
			return text.String(), length
		case rest[0] == '\\' && len(rest) > 1:
			length++
			text.WriteString(unescape(rest[:2], strings.Contains(prefix, "r")))
		case quote == "`" && strings.HasPrefix(rest, "${"), strings.Contains(prefix, "f") && rest[0] == '{':
			end := lengthUpTo(rest, "}")
			text.WriteString("{{" + strings.TrimLeft(rest[:end], "${") + "}}")
			length += min(end, len(rest)-1)
		default:
			text.WriteByte(rest[0])
		}
	}
	return text.String(), len(code)
}

func unescape(pair string, raw bool) string {
	switch {
	case raw:
		return pair
	case pair[1] == 'n':
		return "\n"
	case pair[1] == 't':
		return "\t"
	case pair[1] == '\n':
		return ""
	}
	return pair[1:]
}
