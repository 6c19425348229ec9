package inbox

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	languageCookie = "countersign_language"
	themeCookie    = "countersign_theme"
	// zoneCookie is set by the script.
	zoneCookie     = "countersign_zone"
	preferenceLife = 365 * 24 * time.Hour
)

func isTheme(name string) bool { return name == "light" || name == "dark" }

func (v *visit) readPreferences() {
	v.Language = pickLanguage(v.cookie(languageCookie) + "," + v.r.Header.Get("Accept-Language"))
	if theme := v.cookie(themeCookie); isTheme(theme) {
		v.Theme = theme
	}
	name, _ := url.QueryUnescape(v.cookie(zoneCookie))
	zone, err := time.LoadLocation(name)
	if err != nil {
		zone = time.UTC
	}
	v.now = v.in.options.Queue.Store().Now().In(zone)
}

// pickLanguage returns the first language that the inbox speaks in a list like
// Accept-Language's, which browsers send in order of preference.
func pickLanguage(list string) language {
	for tag := range strings.SplitSeq(strings.ToLower(list), ",") {
		tag, _, _ = strings.Cut(strings.TrimSpace(tag), ";")
		if base, _, _ := strings.Cut(tag, "-"); slices.Contains(languages(), language(base)) {
			return language(base)
		}
	}
	return english
}

func (in *Inbox) setPreferences(v *visit) error {
	if chosen := v.field("language"); chosen != "" {
		v.setCookie(languageCookie, string(pickLanguage(chosen)), preferenceLife)
	}
	if theme := v.field("theme"); isTheme(theme) {
		v.setCookie(themeCookie, theme, preferenceLife)
	} else if theme != "" {
		v.setCookie(themeCookie, "", 0)
	}
	return v.redirect(v.destination("back", "/"), nil)
}
