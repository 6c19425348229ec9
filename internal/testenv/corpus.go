package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Corpus returns the shell lines in one of the files with which the built-in rules are tested.
func Corpus(t testing.TB, name string) (lines []string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(), "internal", "effects", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
		}
	}
	return lines
}
