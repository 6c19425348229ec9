package config

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// StoreMissing reports whether no store exists yet, and so no token does.
func (s Settings) StoreMissing() bool {
	if s.Remote() || strings.Contains(s.DB, "://") {
		return false
	}
	_, err := os.Stat(s.DB)
	return errors.Is(err, fs.ErrNotExist)
}
