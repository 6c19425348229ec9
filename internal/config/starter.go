package config

import (
	_ "embed" // for the starter
	"fmt"
	"os"
)

//go:embed starter.yaml
var starter []byte

// WriteStarter writes a commented config.yaml that changes nothing yet. It never replaces rules, even lost ones.
func WriteStarter(s Settings) error {
	for _, file := range []string{s.ConfigFile(), s.LastGoodFile()} {
		if text, err := readPolicy(file); err != nil {
			return err
		} else if text != nil {
			return fmt.Errorf("%s exists already, so nothing was written; edit it, or move it away to start over", file)
		}
	}
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return err
	}
	return replaceFile(s.ConfigFile(), starter)
}
