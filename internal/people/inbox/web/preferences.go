package web

import (
	"fmt"
	"html/template"
	"net/url"
	"time"

	"github.com/countersign/countersign/internal/people/words"
)

const (
	languageCookie = "countersign_language"
	themeCookie    = "countersign_theme"
	// zoneCookie is set by the script.
	zoneCookie     = "countersign_zone"
	preferenceLife = 365 * 24 * time.Hour
)

func isTheme(name string) bool { return name == "light" || name == "dark" }

func (v *Visit) readPreferences() {
	v.Language = words.Pick(v.Cookie(languageCookie) + "," + v.Request.Header.Get("Accept-Language"))
	if theme := v.Cookie(themeCookie); isTheme(theme) {
		v.Theme = theme
	}
	name, _ := url.QueryUnescape(v.Cookie(zoneCookie))
	zone, err := time.LoadLocation(name)
	if err != nil {
		zone = time.UTC
	}
	v.Now = v.Site.store.Now().In(zone)
}

func setPreferences(v *Visit) (Result, error) {
	if chosen := v.Field("language"); chosen != "" {
		v.SetCookie(languageCookie, string(words.Pick(chosen)), preferenceLife)
	}
	if theme := v.Field("theme"); isTheme(theme) {
		v.SetCookie(themeCookie, theme, preferenceLife)
	} else if theme != "" {
		v.SetCookie(themeCookie, "", 0)
	}
	return Result{To: v.Destination("back", v.Here())}, nil
}

// Relative words a time as seen from now.
func (v *Visit) Relative(at time.Time) string { return v.Language.Relative(at, v.Now) }

// Date gives a time in full, in the visitor's zone.
func (v *Visit) Date(at time.Time) string { return v.Language.Date(at.In(v.Now.Location())) }

// When is [Visit.Relative] as an element that also holds the exact time.
func (v *Visit) When(at time.Time) template.HTML {
	return template.HTML(fmt.Sprintf(`<time datetime="%s" title="%s">%s</time>`,
		at.UTC().Format(time.RFC3339), template.HTMLEscapeString(v.Date(at)), template.HTMLEscapeString(v.Relative(at))))
}
