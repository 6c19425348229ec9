package review

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/schema"
)

// input is one leaf in the editor.
type input struct {
	Name, Label, Value string
	// Control is text, wrapped (one long line), lines, number, flag, choice or fixed.
	Control string
	// Choices is what a choice offers. Value is then the JSON of one of them.
	Choices []choice
	// Null is set where the agent gave no value, so that what is typed chooses the type.
	Null bool
	// Invisible warns of characters that a form control cannot show.
	Invisible bool
	// Removable offers a box that removes the leaf, and Removed ticks it.
	Removable, Removed bool
	// Problem is the key of a string that says what is wrong with the value.
	Problem string
	// Detail is the schema's own objection, in English.
	Detail string

	path  schema.Path
	field schema.Field
}

func newInput(n int, at leaf, field schema.Field) input {
	in := input{Name: "field" + strconv.Itoa(n), Label: at.label, Null: at.value == "null", path: at.path, field: field}
	text, isText := at.value.Text()
	in.Value = asBrowserHolds(text)
	switch {
	case isText && (strings.Contains(in.Value, "\n") || endsWithWord(at.key, "body", "message", "html", "script")):
		in.Control = "lines"
	case utf8.RuneCountInString(text) > longestInline && endsWithWord(at.key, "text", "content", "description", "note", "comment", "command", "sql"):
		in.Control = "lines"
	case utf8.RuneCountInString(text) > longestInline:
		in.Control = "wrapped"
	case isText, in.Null:
		in.Control = "text"
	case at.value == "true", at.value == "false":
		in.Control, in.Value = "flag", string(at.value)
	case at.value == "{}", at.value == "[]":
		in.Control = "fixed"
	default:
		in.Control, in.Value = "number", string(at.value)
	}
	in.follow(at.value)
	in.Invisible = strings.ContainsFunc(in.Value, payload.Hidden)
	return in
}

// endsWithWord reports whether the last word of a key, such as unitPrice, is one of these.
func endsWithWord(key string, words ...string) bool {
	parts := payload.Words(key)
	return len(parts) > 0 && slices.Contains(words, parts[len(parts)-1])
}

func isAmount(key string) bool {
	return endsWithWord(key, "amount", "total", "subtotal", "price", "fee", "cost", "balance", "quantity")
}

// asBrowserHolds returns what a form control makes of text that nobody touches.
func asBrowserHolds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\ufffd").Replace(text)
}

var plainNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?(0|[1-9]\d{0,99})(\.\d+)?$`) })

// readNumber accepts digits of any width. It refuses a comma, because 1,200
// means different amounts to different people, and an exponent, which hides the size.
func readNumber(typed string) (number string, ok bool) {
	number = strings.TrimSpace(norm.NFKC.String(typed))
	return number, plainNumber().MatchString(number)
}

// read takes what the fields hold for this input, and returns the leaf's new
// value: "" if it is removed, and the old one if there is a problem.
func (in *input) read(fields url.Values, at leaf) payload.Value {
	shown := in.Value
	if fields.Has(in.Name) {
		in.Value = asBrowserHolds(fields.Get(in.Name))
	}
	if in.Removed = fields.Has("drop_" + in.Name); in.Removed {
		return ""
	}
	if in.Value == shown || in.Control == "fixed" {
		return at.value
	}
	var value payload.Value
	if value, in.Problem = in.parse(at); in.Problem != "" {
		return at.value
	}
	return value
}

// parse returns the value that was typed, in the type of the leaf that it replaces.
func (in *input) parse(at leaf) (value payload.Value, problem string) {
	typed := in.Value
	was, _ := at.value.Text()
	number, isNumber := readNumber(typed)
	_, wasNumber := readNumber(was)
	hasDigit := func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
	if value, problem, decided := in.parseAsDeclared(); decided {
		return value, problem
	}
	if quoted, isQuoted := payload.Value(typed).Text(); in.Null && isQuoted {
		return payload.String(quoted), ""
	}
	switch {
	case in.Control == "flag":
		return payload.Value(strconv.FormatBool(typed == "true")), ""
	case isNumber && (in.Control == "number" || in.Null):
		return payload.Value(number), ""
	case isNumber && wasNumber && isAmount(at.key):
		return payload.String(number), ""
	case in.Control == "number", isAmount(at.key) && (in.Null || wasNumber || hasDigit(was) && !hasDigit(typed)):
		return "", "edit.not_a_number"
	case in.Control != "lines":
		if typed = strings.TrimRight(typed, "\n"); strings.Contains(typed, "\n") {
			return "", "edit.one_line"
		}
	case endsLinesWithCRLF(was):
		typed = strings.ReplaceAll(typed, "\n", "\r\n")
	}
	return payload.String(typed), ""
}

// readJSON parses the JSON editor's text. After a refusal it returns the content from before.
func readJSON(text string, before payload.Object) (payload.Object, error) {
	edited, err := payload.Parse(text)
	if errors.Is(err, payload.ErrTooLarge) {
		return before, web.Refuse(approval.TooLarge, "reason.content_too_large")
	}
	if err != nil {
		return before, web.Refuse(approval.InvalidArgument, "edit.bad_json", faultyLine(text))
	}
	patch, _ := before.Changes(edited)
	for field := range patch.Leaves {
		if _, err := strconv.ParseFloat(string(field.Value), 64); errors.Is(err, strconv.ErrRange) {
			return before, web.Refuse(approval.InvalidArgument, "edit.huge_number", payload.Visible(field.Path))
		}
	}
	return edited, nil
}

// faultyLine returns the line on which text stops being JSON, or 1 if it is JSON of the wrong kind.
func faultyLine(text string) int {
	value := jsontext.Value(strings.TrimPrefix(text, "\ufeff"))
	syntax, ok := errors.AsType[*jsontext.SyntacticError](new(value.Clone()).Compact(jsontext.AllowDuplicateNames(false)))
	if !ok {
		return 1
	}
	return 1 + strings.Count(string(value[:min(int(syntax.ByteOffset), len(value))]), "\n")
}
