package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
)

// setting is a key of a server's entry that wrapping took out, since a host may refuse it beside a command.
type setting struct {
	Key   string        `json:"key"`
	Value payload.Value `json:"value"`
}

// isOAuthSetting reports whether a key says how the host itself signs in by OAuth.
func isOAuthSetting(member payload.Member) bool {
	return member.Key == "oauth" || member.Key == "scopes" ||
		member.Key == "auth" && (textOf(member.Value) == "oauth" || member.Value.At("CLIENT_ID") != "")
}

// takeOverSignIn cannot tell whether a server without such settings signs in: hosts keep their tokens elsewhere.
func (in *installer) takeOverSignIn(d *document, e entry, was original) {
	for _, setting := range was.OAuth {
		d.remove(e.at.to(setting.Key))
	}
	if len(was.OAuth) > 0 {
		in.note("The proxy cannot use the host's sign-in to %q. Run `countersign upstream login %s` once.", e.name, e.name)
	} else {
		in.note("If %q signs in by OAuth, run `countersign upstream login %s` once.", e.name, e.name)
	}
}

// WrappedRemotes returns the URLs that setup has wrapped under a name, each with the host's settings for signing in to it.
func WrappedRemotes(s config.Settings, name string) map[string]config.OAuth {
	remotes := map[string]config.OAuth{}
	folder := filepath.Join(s.Home, recordsFolder)
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		var r receipt
		if data, err := os.ReadFile(filepath.Join(folder, file.Name())); err != nil || json.Unmarshal(data, &r) != nil {
			continue // setup reports a damaged one
		}
		for _, was := range r.Wrapped {
			address, err := config.Expand(inOurNotation(was.URL))
			if was.Name == name && err == nil && remotes[address].ClientID == "" {
				remotes[address] = was.oauth()
			}
		}
	}
	return remotes
}

// oauth reads the spellings of all the hosts.
func (o original) oauth() (settings config.OAuth) {
	for _, setting := range o.OAuth {
		value := setting.Value
		first := func(known string, keys ...string) string {
			for _, key := range keys {
				known = cmp.Or(known, inOurNotation(textOf(value.At(key))))
			}
			return known
		}
		settings.ClientID = first(settings.ClientID, "clientId", "client_id", "CLIENT_ID")
		settings.ClientSecret = first(settings.ClientSecret, "clientSecret", "client_secret", "CLIENT_SECRET")
		settings.RedirectURL = first(settings.RedirectURL, "redirectUri")
		if port := cmp.Or(value.At("callbackPort"), value.At("callback_port")); port != "" {
			settings.RedirectURL = "http://localhost:" + string(port) + "/callback"
		}
		scopes := cmp.Or(value.At("scopes"), value.At("scope"))
		if setting.Key == "scopes" {
			scopes = value
		}
		settings.Scopes = slices.Concat(settings.Scopes, textsOf(scopes), strings.Fields(textOf(scopes)))
	}
	return settings
}

func inOurNotation(text string) string { return strings.ReplaceAll(text, "${env:", "${") }
