package config

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/policy"
)

// Undo says what is kept so that calls can be taken back.
type Undo struct {
	// Enabled turns on snapshots. The log is kept regardless.
	Enabled bool
	// Pass lets a call run that a built-in rule would hold, if a snapshot covers all that it does.
	Pass bool
	// Keep bounds the age of the log and the snapshots.
	Keep time.Duration
	// MaxSize bounds the snapshots of all projects together, in bytes.
	MaxSize int64
	// Exclude lists what is never saved, written as in .gitignore or as absolute paths.
	Exclude []string
}

// DefaultUndo returns the settings that apply without an undo section.
func DefaultUndo() Undo { return Undo{Enabled: true, Keep: 7 * 24 * time.Hour, MaxSize: 2 << 30} }

func (u *Undo) read(node *yaml.Node) error {
	return keys{
		"enabled":  scalar(&u.Enabled, boolean),
		"pass":     scalar(&u.Pass, boolean),
		"keep":     scalar(&u.Keep, positiveDuration),
		"max_size": scalar(&u.MaxSize, size),
		"exclude": func(node *yaml.Node) error {
			if node.Kind == yaml.SequenceNode && len(node.Content) == 0 {
				return nil
			}
			return list(&u.Exclude, exclusion)(node)
		},
	}.read(node)
}

func exclusion(value string) (string, error) {
	value = strings.TrimSpace(value)
	if _, err := path.Match(value, ""); err != nil {
		return "", fmt.Errorf("has %q, which is not a pattern such as data/ or *.iso", value)
	}
	if rest, found := strings.CutPrefix(value, "./"); found {
		return "/" + rest, nil
	}
	return value, nil
}

// size reads a number of bytes such as 500MB or 1.5 GiB.
func size(value string) (int64, error) {
	const least, most = 1 << 10, 1 << 50
	units := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
	}
	written := policy.Fold(value)
	digits := strings.TrimRightFunc(written, unicode.IsLetter)
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if number *= units[written[len(digits):]]; err != nil || !(number >= least && number <= most) {
		return 0, fmt.Errorf("must be a size such as 500MB or 2GiB, of at least 1KiB, not %q", value)
	}
	return int64(number), nil
}

// observes reads gate.mode.
func observes(value string) (bool, error) {
	mode := policy.Fold(value)
	if mode != "enforce" && mode != "observe" {
		return false, fmt.Errorf("must be enforce or observe, not %q", value)
	}
	return mode == "observe", nil
}
