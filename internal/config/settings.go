package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/countersign/countersign/internal/shell"
)

// DefaultFolder is Countersign's home within the user's.
const DefaultFolder = ".countersign"

// Settings locates a store or a server. Loading them touches no store.
type Settings struct {
	// Home is an absolute path. The folder may not exist yet.
	Home string
	// DB is a SQLite path or a postgres:// URL.
	DB      string
	KeyFile string
	// URL and Token select a server in place of DB.
	URL   string
	Token string
	// AdminSecret is the base32 TOTP secret of the built-in reviewer.
	AdminSecret string
	Require2FA  bool
}

// In returns the default settings for a home folder, ignoring the environment.
func In(home string) Settings {
	return Settings{Home: home, DB: filepath.Join(home, "approvals.db"), KeyFile: filepath.Join(home, "master.key")}
}

// LoadSettings reads the environment. A db that is not empty wins over COUNTERSIGN_DB
// and COUNTERSIGN_URL.
func LoadSettings(db string) (Settings, error) { return load(db, environment) }

func load(db string, variable func(name string) string) (Settings, error) {
	home, err := absolute(cmp.Or(variable("COUNTERSIGN_HOME"), "~/"+DefaultFolder))
	if err != nil {
		return Settings{}, fmt.Errorf("find Countersign's home: %w; set COUNTERSIGN_HOME", err)
	}
	s := In(home)
	if db == "" {
		s.URL, s.Token = variable("COUNTERSIGN_URL"), variable("COUNTERSIGN_TOKEN")
	}
	if s.DB = cmp.Or(db, variable("COUNTERSIGN_DB"), s.DB); !strings.Contains(s.DB, "://") {
		if isConnectionString(s.DB) {
			// The value may hold a password, so it is not quoted.
			return Settings{}, errors.New("--db or COUNTERSIGN_DB is neither a SQLite path nor a URL; " +
				"for PostgreSQL write postgres://USER:PASSWORD@HOST:PORT/DATABASE")
		}
		if s.DB, err = absolute(s.DB); err != nil {
			return Settings{}, fmt.Errorf("find the store: %w", err)
		}
	}
	if s.KeyFile, err = absolute(cmp.Or(variable("COUNTERSIGN_KEY_FILE"), s.KeyFile)); err != nil {
		return Settings{}, fmt.Errorf("find the key file: %w", err)
	}
	s.AdminSecret = variable("ADMIN_TOTP_SECRET")
	if file := variable("ADMIN_TOTP_SECRET_FILE"); file != "" && s.AdminSecret == "" {
		secret, err := readFile(file, maxSettingsBytes)
		if err != nil {
			return Settings{}, fmt.Errorf("read ADMIN_TOTP_SECRET_FILE: %w", err)
		}
		if s.AdminSecret = strings.TrimSpace(strings.TrimPrefix(string(secret), "\ufeff")); s.AdminSecret == "" {
			return Settings{}, fmt.Errorf("ADMIN_TOTP_SECRET_FILE %s is empty", file)
		}
	}
	required := variable("REQUIRE_2FA")
	if s.Require2FA, err = strconv.ParseBool(strings.ToLower(cmp.Or(required, "false"))); err != nil {
		return Settings{}, fmt.Errorf("REQUIRE_2FA must be true or false, not %q", required)
	}
	return s, nil
}

// ConfigFile returns the path of the optional policy file.
func (s Settings) ConfigFile() string { return filepath.Join(s.Home, "config.yaml") }

// LastGoodFile returns the path of the copy that stands in while config.yaml is missing or blank.
func (s Settings) LastGoodFile() string { return filepath.Join(s.Home, "config.last-good") }

// isConnectionString reports whether what should be a path says how to reach a
// database server: by keywords, as libpq and ODBC take them, or by a URL with a slip in it.
func isConnectionString(db string) bool {
	db = strings.ToLower(strings.Trim(db, `"'`))
	for field := range strings.FieldsFuncSeq(strings.ReplaceAll(db, " =", "="), func(r rune) bool { return r == ';' || unicode.IsSpace(r) }) {
		key, _, assigns := strings.Cut(field, "=")
		if assigns && shell.Among(key, "host hostaddr port dbname user password passfile sslmode service server database pwd") {
			return true
		}
	}
	login, _, hasHost := strings.Cut(db, "@")
	hasPassword := hasHost && strings.Contains(login, ":") && !strings.ContainsAny(login, `/\`)
	scheme, _, hasScheme := strings.Cut(strings.Replace(db, "//", ":", 1), ":")
	return hasPassword || hasScheme && (scheme == "postgres" || scheme == "postgresql")
}

// Remote reports whether a server is used in place of a local store.
func (s Settings) Remote() bool { return s.URL != "" }

// WithoutSecrets returns environ less every variable that Countersign reads,
// for a child process that must not reach the store or decide.
func WithoutSecrets(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		entry = strings.ToUpper(entry)
		return strings.HasPrefix(entry, "COUNTERSIGN_") || strings.HasPrefix(entry, "ADMIN_TOTP_SECRET") || strings.HasPrefix(entry, "REQUIRE_2FA=")
	})
}

// Login returns the name of the operating-system account, without any domain.
func Login() string {
	account, err := user.Current()
	if err != nil {
		return strconv.Itoa(os.Getuid())
	}
	return account.Username[strings.LastIndex(account.Username, `\`)+1:]
}

func environment(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// absolute also expands a leading ~, since hosts pass settings without a shell.
func absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(path)
}
