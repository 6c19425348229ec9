package effects

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// maxFileBytes bounds how long one pin takes to read.
const maxFileBytes = 256 << 20

// Pins returns what an inspected call depends on outside its arguments: files,
// scripts, targets, and what a git push would send. A gate takes them when it holds the
// call and again just before it releases it. The named arguments hold paths, or lists of
// them, relative to the call's folder. It fails if a pin cannot be read, and
// the call must then not be held or released.
func (s Survey) Pins(subject approval.Subject, named []string) ([]approval.Pin, error) {
	t := &taking{git: s.git, pins: slices.Clone(s.targets)}
	for _, name := range named {
		t.argument(subject.Call.Folder, name, subject.Args.Get(name))
	}
	for _, file := range subject.Inspection.Files {
		t.file(approval.PinScript, "", file)
	}
	if subject.Call.Shell {
		for _, action := range subject.Inspection.Actions {
			if action.Through == nil {
				t.script(&action.Command)
			}
			t.push(&action.Command)
		}
	}
	if t.err != nil {
		return nil, approval.Refuse(approval.Conflict, "what this call depends on cannot be read, so it does not run: %v", t.err)
	}
	return t.pins, nil
}

// taking collects pins until the first failure.
type taking struct {
	pins []approval.Pin
	git  *git
	err  error
}

func (t *taking) add(pin approval.Pin) {
	if len(t.pins) == approval.MaxPins {
		t.err = fmt.Errorf("there are more than %d pins", approval.MaxPins)
	} else if !slices.Contains(t.pins, pin) {
		t.pins = append(t.pins, pin)
	}
}

func (t *taking) argument(folder, name string, value payload.Value) {
	path, isText := value.Text()
	switch {
	case isText:
		t.file(approval.PinFile, folder, path)
	case value.IsList():
		for _, element := range value.Elements() {
			t.argument(folder, name, element)
		}
	case value != "" && value != "null":
		t.err = fmt.Errorf("the argument %q is not a path", name)
	}
}

// script pins the file that an interpreter is given, and a program that is run
// by its path. A name that is not known until the line runs cannot be pinned.
func (t *taking) script(command *shell.Command) {
	for _, word := range []shell.Word{command.Script, command.Path} {
		byPath := word == command.Script || strings.ContainsAny(word.Text, `/\`)
		if path := shell.Resolve(command.Dir, word.Text); byPath && word.Text != "" && !word.Dynamic && path != "" && !strings.HasPrefix(path, "/dev/") {
			t.file(approval.PinScript, "", path)
		}
	}
}

func (t *taking) file(kind approval.PinKind, folder, name string) {
	if t.err != nil {
		return
	}
	pin := approval.Pin{Kind: kind}
	if pin.Name, t.err = locate(folder, name); t.err == nil {
		pin.State, t.err = stateOf(pin.Name)
	}
	if t.err == nil {
		t.add(pin)
	}
}

func locate(folder, name string) (string, error) {
	if name == "~" || strings.HasPrefix(name, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, name[1:]), err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(folder, name)
	}
	return filepath.Abs(name)
}

// stateOf digests where a path leads and what is there: a file's bytes or the
// names in a folder. A link to nothing counts by where it points.
func stateOf(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if link, err := os.Readlink(path); err == nil {
			return payload.Digest("countersign/link/v1", link), nil
		}
		return approval.PinAbsent, nil
	} else if err != nil {
		return "", err
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	switch {
	case info.IsDir():
		err = hashNames(hash, target)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a file or a folder", path)
	case info.Size() > maxFileBytes:
		err = fmt.Errorf("%s is larger than the %d MiB that can be pinned", path, maxFileBytes>>20)
	default:
		err = hashBytes(hash, target)
	}
	return payload.Digest("countersign/file/v1", target, info.Mode().Type().String(), hex.EncodeToString(hash.Sum(nil))), err
}

func hashNames(hash io.Writer, folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		fmt.Fprint(hash, entry.Name(), "\x00")
	}
	return err
}

func hashBytes(hash io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(hash, file)
	return err
}
