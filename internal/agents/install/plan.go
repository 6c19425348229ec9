package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	udiff "github.com/aymanbagabas/go-udiff"
)

// Change is what is to become of one file.
type Change struct {
	File string
	// What says what Countersign keeps in the file.
	What string
	// Opaque is set where a diff would show a credential or only Countersign's own text.
	Opaque bool

	before, after   string
	existed, exists bool
	// mode is for a new file, whose new folders are as private as it is.
	mode fs.FileMode
}

// Verb says what happens to the file: create, update or delete.
func (c *Change) Verb() string {
	switch {
	case !c.existed:
		return "create"
	case !c.exists:
		return "delete"
	}
	return "update"
}

// Diff returns the change as a unified diff.
func (c *Change) Diff() string { return udiff.Unified(c.File, c.File, c.before, c.after) }

func (c *Change) write(text string) { c.after, c.exists = text, true }

func (c *Change) delete() { c.after, c.exists = "", false }

func (c *Change) idle() bool { return c.exists == c.existed && c.after == c.before }

// Plan is a set of changes that have not been made yet.
type Plan struct {
	Changes []*Change
	// Notes are what the user should know or do afterwards.
	Notes []string
	// Unconfined is set if the host's sandbox could be turned on, and is not.
	Unconfined bool
	// newFolders are created.
	newFolders []string
	// folders are removed at the end if they are empty.
	folders []string
}

// readChange returns a change that so far leaves a file as it is.
func readChange(file string) (*Change, error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &Change{File: file, before: string(data), after: string(data), existed: err == nil, exists: err == nil}, nil
}

// Apply makes the changes. It writes every new text beside its file before it
// replaces the first, so a full disk or a read-only folder changes nothing,
// and no reader sees half a file.
func (p *Plan) Apply() error {
	drafts := map[*Change]draft{}
	defer func() {
		for _, d := range drafts {
			os.Remove(d.file)
		}
	}()
	for _, c := range p.Changes {
		if !c.exists {
			continue
		}
		d, err := c.stage()
		if drafts[c] = d; err != nil {
			return fmt.Errorf("write %s: %w; no file was changed", c.File, err)
		}
	}
	for _, c := range p.Changes {
		if now, err := readChange(c.File); err != nil || now.before != c.before {
			return fmt.Errorf("another program has just changed %s; no file was changed, so run the command again", c.File)
		}
	}
	for _, folder := range p.newFolders {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return fmt.Errorf("%w; no file was changed", err)
		}
	}
	for _, c := range p.Changes {
		var err error
		if d, written := drafts[c]; written {
			err = os.Rename(d.file, d.target)
		} else {
			err = os.Remove(c.File)
		}
		if err != nil {
			return fmt.Errorf("%w; run the command again to finish", err)
		}
	}
	slices.Sort(p.folders)
	for _, folder := range slices.Backward(p.folders) {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			os.Remove(folder)
		}
	}
	return nil
}

// draft is a temporary file that is to replace target.
type draft struct{ file, target string }

// stage follows a symbolic link, so that the link stays one, and keeps the file's permissions.
func (c *Change) stage() (draft, error) {
	target, mode := c.File, c.mode
	if _, err := os.Lstat(c.File); err == nil {
		if target, err = filepath.EvalSymlinks(c.File); err != nil {
			return draft{}, fmt.Errorf("it is a link that leads nowhere: %w", err)
		}
	}
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(target), c.mode|c.mode>>2&0o111); err != nil {
		return draft{}, err
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".countersign-*")
	if err != nil {
		return draft{}, err
	}
	_, err = file.WriteString(c.after)
	return draft{file.Name(), target}, errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}
