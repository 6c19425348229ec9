package config

import (
	"fmt"
	"slices"
	"strings"
)

// location is a variable that says where state lives, with its value.
type location struct{ name, value string }

func (s Settings) locations() []location {
	return []location{
		{"COUNTERSIGN_HOME", s.Home}, {"COUNTERSIGN_DB", s.DB}, {"COUNTERSIGN_KEY_FILE", s.KeyFile},
		{"COUNTERSIGN_URL", s.URL}, {"COUNTERSIGN_TOKEN", s.Token},
	}
}

// EnvFile returns the text from which [LoadEnvFile] finds the same store or
// server. It may hold a token or a password, but never a TOTP secret.
func (s Settings) EnvFile() string {
	var text strings.Builder
	for _, l := range s.locations() {
		if l.value != "" {
			fmt.Fprintf(&text, "%s=%s\n", l.name, l.value)
		}
	}
	return text.String()
}

// LoadEnvFile is [LoadSettings] with the variables that locate state taken from a file of
// NAME=VALUE lines alone, for a process whose environment a host controls.
func LoadEnvFile(file, db string) (Settings, error) {
	data, err := readFile(file, maxSettingsBytes)
	if err == nil && isBlank(data) {
		// The defaults would be another store, and another policy.
		err = fmt.Errorf("%s is empty", file)
	}
	if err != nil {
		return Settings{}, fmt.Errorf("read --env-file: %w; run `countersign setup` again to write it", err)
	}
	locations := Settings{}.locations()
	find := func(name string) int {
		return slices.IndexFunc(locations, func(l location) bool { return l.name == name })
	}
	for n, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		name, value, assigns := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		if i := find(name); i >= 0 && assigns {
			locations[i].value = strings.TrimSpace(value)
		} else if strings.TrimSpace(line) != "" && !strings.HasPrefix(name, "#") {
			return Settings{}, fmt.Errorf("%s: line %d must set COUNTERSIGN_HOME, _DB, _KEY_FILE, _URL or _TOKEN, as NAME=VALUE", file, n+1)
		}
	}
	return load(db, func(name string) string {
		if i := find(name); i >= 0 {
			return locations[i].value
		}
		return environment(name)
	})
}
