package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// AddTarget puts an entry, written on one line, first under notify in config.yaml. The rest of the file keeps its bytes.
func (s *Source) AddTarget(entry string) error {
	before := s.Current()
	if err := s.Problem(); err != nil {
		return err
	}
	data, err := readFile(s.path, maxPolicyBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := withTarget(string(data), entry)
	if after, err := Parse([]byte(text)); err != nil || len(after.Notify) != len(before.Notify)+1 {
		return fmt.Errorf("cannot add to notify as %s has it; add %s there, and run this again", s.path, entry)
	}
	return replaceLinked(s.path, text)
}

func withTarget(text, entry string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	var document yaml.Node
	_ = yaml.Unmarshal([]byte(text), &document) // the caller checks the result
	var members []*yaml.Node
	if len(document.Content) > 0 {
		members = document.Content[0].Content
	}
	lines := strings.SplitAfter(text, "\n")
	for member := range slices.Chunk(members, 2) {
		key, value := member[0], member[len(member)-1]
		switch at := value.Line - 1; {
		case key.Value != "notify":
			continue
		case isNull(value):
			lines[key.Line-1] += "  - " + entry + newline
		case value.Style&yaml.FlowStyle == 0:
			lines[at] = strings.Repeat(" ", value.Column-1) + "- " + entry + newline + lines[at]
		case len(value.Content) > 0:
			entry += ", "
			fallthrough
		default:
			lines[at] = strings.Replace(lines[at], "[", "["+entry, 1)
		}
		return strings.Join(lines, "")
	}
	return text + "notify:" + newline + "  - " + entry + newline
}

// SetServeVariable writes a variable to serve.env, in place of any earlier value. The value must need no quotes.
func (s Settings) SetServeVariable(name, value string) error {
	data, err := readFile(s.ServeEnvFile(), maxSettingsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(strings.TrimSpace(line), name+"=") {
			kept.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return replaceLinked(s.ServeEnvFile(), kept.String()+name+"="+value+"\n")
}

// replaceLinked is [replaceFile] for a file that may be a link, or have no folder yet.
func replaceLinked(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, _ := filepath.EvalSymlinks(path) // empty if there is no file yet
	return replaceFile(cmp.Or(target, path), []byte(text))
}
