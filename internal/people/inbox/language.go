package inbox

import (
	"fmt"
	"html/template"
	"io/fs"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// language is the tag of a language that the inbox speaks.
type language string

const english language = "en"

func languages() []language { return []language{english, "ko", "ja"} }

// Name returns what the language's speakers call it.
func (l language) Name() string { return l.text("language.name") }

// catalog holds the strings of every file in text/, by key and language.
var catalog = sync.OnceValue(func() map[string]map[language]string {
	texts := map[string]map[language]string{}
	for _, name := range must(fs.Glob(files, "text/*.yaml")) {
		if err := yaml.Unmarshal(must(files.ReadFile(name)), &texts); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
	}
	return texts
})

// text returns a string with {0}, {1} and so on replaced by args. A string
// written "one|many" takes its first form when the first argument is 1.
func (l language) text(key string, args ...any) string {
	text, known := catalog()[key][l]
	if !known {
		return key
	}
	if one, many, counted := strings.Cut(text, "|"); counted {
		if text = many; args[0] == 1 {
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

// named returns the string for one value of a set that other packages may
// extend, or the value itself if the set has no string for it.
func (l language) named(set string, value any) string {
	if text, known := catalog()[fmt.Sprint(set, ".", value)][l]; known {
		return text
	}
	return strings.ReplaceAll(payload.Visible(fmt.Sprint(value)), "_", " ")
}

// who names an actor so that an agent cannot pass for a person.
func (l language) who(actor approval.Actor) string {
	if actor == approval.System {
		return "Countersign"
	}
	kind, name, _ := strings.Cut(string(actor), ":")
	return l.text("actor."+kind, payload.Visible(name))
}

// relative words a time such as "in 3 days" or "5 minutes ago".
func (l language) relative(at, now time.Time) string {
	const day = 24 * time.Hour
	span, direction := at.Sub(now), "time.in"
	if span < 0 {
		span, direction = now.Sub(at), "time.ago"
	}
	unit, key := day, "time.days"
	switch {
	case span < time.Minute:
		return l.text(direction + "_moments")
	case span < time.Hour:
		unit, key = time.Minute, "time.minutes"
	case span < 2*day:
		unit, key = time.Hour, "time.hours"
	}
	return l.text(direction, l.text(key, int(span.Round(unit)/unit)))
}

// Relative words a time as seen from now.
func (v *visit) Relative(at time.Time) string { return v.Language.relative(at, v.now) }

// Date gives a time in full, in the visitor's zone.
func (v *visit) Date(at time.Time) string {
	return at.In(v.now.Location()).Format(v.Language.text("time.layout"))
}

// When is [visit.Relative] as an element that also holds the exact time.
func (v *visit) When(at time.Time) template.HTML {
	return template.HTML(fmt.Sprintf(`<time datetime="%s" title="%s">%s</time>`,
		at.UTC().Format(time.RFC3339), template.HTMLEscapeString(v.Date(at)), template.HTMLEscapeString(v.Relative(at))))
}
