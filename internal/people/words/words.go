// Package words holds what Countersign says to people, in each language that it
// speaks. The strings are in text/, and are read at their first use.
package words

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Language is the tag of one of [Languages].
type Language string

// English is spoken where no other language is asked for.
const English Language = "en"

// Languages lists those that have every string.
func Languages() []Language { return []Language{English, "ko", "ja"} }

// Pick returns the first language that Countersign speaks in a list like
// Accept-Language's, which browsers send in order of preference.
func Pick(list string) Language {
	for tag := range strings.SplitSeq(strings.ToLower(list), ",") {
		tag, _, _ = strings.Cut(strings.TrimSpace(tag), ";")
		if base, _, _ := strings.Cut(tag, "-"); slices.Contains(Languages(), Language(base)) {
			return Language(base)
		}
	}
	return English
}

// Name returns what the language's speakers call it.
func (l Language) Name() string { return l.Text("language.name") }

//go:embed text
var files embed.FS

// catalog holds the strings by key and language. The tests have read its files.
var catalog = sync.OnceValue(func() map[string]map[Language]string {
	texts := map[string]map[Language]string{}
	names, _ := fs.Glob(files, "text/*.yaml")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		if err := yaml.Unmarshal(data, &texts); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
	}
	return texts
})

// Has reports whether there is a string with this key.
func Has(key string) bool { return catalog()[key] != nil }

// Text returns a string with {0}, {1} and so on replaced by args. A string
// written "one|many" takes its first form when the first argument is 1.
func (l Language) Text(key string, args ...any) string {
	text, known := catalog()[key][l]
	if !known {
		return key
	}
	if one, many, counted := strings.Cut(text, "|"); counted {
		text = many
		if args[0] == 1 {
			text = one
		}
	}
	if len(args) == 0 {
		return text
	}
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", fmt.Sprint(arg))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Named returns the string for one value of a set that other packages may
// extend, or the value itself if the set has no string for it.
func (l Language) Named(set string, value any) string {
	if key := fmt.Sprint(set, ".", value); Has(key) {
		return l.Text(key)
	}
	return strings.ReplaceAll(payload.Visible(fmt.Sprint(value)), "_", " ")
}

// Who names an actor so that an agent cannot pass for a person.
func (l Language) Who(actor approval.Actor) string {
	if actor == approval.System {
		return "Countersign"
	}
	kind, name, _ := strings.Cut(string(actor), ":")
	return l.Text("actor."+kind, payload.Visible(name))
}

// Refusal words a refusal for a person, with its times in a zone. One that has
// no reason gets the general sentence for its code.
func (l Language) Refusal(refusal *approval.Refusal, zone *time.Location) string {
	if refusal.Reason == "" {
		return l.Text("refusal." + string(refusal.Code))
	}
	values := make([]any, len(refusal.Values))
	for i, value := range refusal.Values {
		switch value := value.(type) {
		case time.Time:
			values[i] = l.Date(value.In(zone))
		case approval.Proof:
			values[i] = l.Named("proof", value)
		case approval.Role:
			values[i] = l.Named("role", value)
		default:
			text, _ := payload.Shorten(fmt.Sprint(value), longestValue)
			values[i] = payload.Visible(payload.Mask(text))
		}
	}
	return l.Text("reason."+string(refusal.Reason), values...)
}

// longestValue bounds what a refusal quotes, in characters.
const longestValue = 200

// Date gives a time in full, in its own zone.
func (l Language) Date(at time.Time) string { return at.Format(l.Text("time.layout")) }

// Relative words a time such as "in 3 days" or "5 minutes ago".
func (l Language) Relative(at, now time.Time) string {
	const day = 24 * time.Hour
	span, direction := at.Sub(now), "time.in"
	if span < 0 {
		span, direction = now.Sub(at), "time.ago"
	}
	unit, key := day, "time.days"
	switch {
	case span < time.Minute:
		return l.Text(direction + "_moments")
	case span < time.Hour:
		unit, key = time.Minute, "time.minutes"
	case span < 2*day:
		unit, key = time.Hour, "time.hours"
	}
	return l.Text(direction, l.Text(key, int(span.Round(unit)/unit)))
}
