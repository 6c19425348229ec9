package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/shell"
)

var variableReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Za-z_]\w*\}`) })

// WithoutVariables returns environ less every variable that the file refers to,
// since those hold the secrets of upstreams and notification targets. The few
// that any program needs stay.
func (c *Config) WithoutVariables(environ []string) []string {
	references := variableReference().FindAllString(string(c.text), -1)
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !shell.Among(strings.ToUpper(name), "HOME PATH USER LANG TZ TMPDIR TEMP USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT") &&
			slices.ContainsFunc(references, func(reference string) bool { return strings.EqualFold(reference, "${"+name+"}") })
	})
}

// Expand replaces each ${NAME} with that environment variable, and fails on one
// that is unset or empty. Call it when an upstream or a target is used: hooks
// read the same file without those variables.
func Expand(text string) (string, error) { return expand(text, os.Getenv) }

func expand(text string, variable func(name string) string) (expanded string, err error) {
	expanded = variableReference().ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		value := variable(name)
		if value == "" && err == nil {
			err = fmt.Errorf("config.yaml uses ${%s}, which is not set; set it in this process's environment", name)
		}
		return value
	})
	if err != nil {
		return "", err
	}
	return expanded, nil
}
