package snapshot

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
)

// temporaryName is what a file is called until it is whole. Snapshots leave it
// out, and a restore that is run again writes over the one that it left.
const temporaryName = ".countersign-undo.tmp"

// restorer carries out a plan.
type restorer struct {
	*Store
	ctx context.Context
	now Ref
	// roots confines every write to the folder that it is meant for, whatever links appear meanwhile.
	roots map[string]*os.Root
	// opened holds the modes of the folders that had to be made writable.
	opened map[string]Node
	buffer *bufio.Writer
}

// Restore takes every step of a plan, conflicts included, and stops at the
// first path that is no longer as the plan found it. Each file is replaced
// whole or not at all. If it stops or is killed, a new plan finishes the work.
//
// Sync the store first, since it has the only copy of what the steps overwrite.
func (s *Store) Restore(ctx context.Context, plan Plan) (err error) {
	r := restorer{Store: s, ctx: ctx, now: plan.now, roots: map[string]*os.Root{}, opened: map[string]Node{}, buffer: bufio.NewWriterSize(nil, 256<<10)}
	defer func() {
		for name, node := range r.opened {
			if chmodErr := r.do(Step{Change: Change{Path: name, After: node}}, r.setMode); !errors.Is(chmodErr, fs.ErrNotExist) {
				err = errors.Join(err, chmodErr)
			}
		}
		for _, root := range r.roots {
			_ = root.Close() // it is only a handle
		}
	}()
	deepestFirst := slices.Clone(plan.Steps)
	slices.Reverse(deepestFirst)
	isFile := func(s Step) bool { return s.After.Kind == File || s.After.Kind == Link }
	for _, phase := range []struct {
		steps   []Step
		applies func(Step) bool
		act     action
	}{
		{deepestFirst, Step.removes, r.remove},
		{plan.Steps, func(s Step) bool { return s.After.Kind == Folder && s.Before.Kind != Folder }, r.makeFolder},
		// No ref comes back before the objects that it needs.
		{plan.Steps, func(s Step) bool { return isFile(s) && s.IsObject() }, r.replace},
		{plan.Steps, func(s Step) bool { return isFile(s) && !s.IsObject() }, r.replace},
		{deepestFirst, func(s Step) bool { return s.After.Kind == Folder }, r.setMode},
	} {
		for _, step := range phase.steps {
			if !phase.applies(step) {
				continue
			}
			if err := errors.Join(context.Cause(ctx), r.openUp(path.Dir(step.Path))); err != nil {
				return err
			}
			if err := r.do(step, phase.act); err != nil {
				return err
			}
		}
	}
	return nil
}

// removes reports whether what is there must go first, since nothing can be renamed over it.
func (s Step) removes() bool {
	return s.Before.Kind != Absent && (s.After.Kind == Absent || (s.Before.Kind == Folder) != (s.After.Kind == Folder))
}

// action takes a step at a name in a root.
type action func(root *os.Root, name string, step Step) error

func (r *restorer) do(step Step, act action) error {
	folder := r.topOf(r.now, step.Path)
	if folder == step.Path {
		folder = path.Dir(folder)
	}
	var err error
	if r.roots[folder] == nil {
		err = r.openRoot(folder)
	}
	if err == nil {
		err = act(r.roots[folder], path.Join(".", step.Path[len(folder):]), step)
	}
	if err != nil {
		return fmt.Errorf("restore %q: %w", step.Path, err)
	}
	return nil
}

var errChanged = errors.New("it changed just now, and was left as it is")

func (r *restorer) openRoot(folder string) error {
	if Resolve(folder) != folder {
		return errChanged
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err == nil {
		r.roots[folder] = root
	}
	return err
}

// openUp lets the owner write in a folder of the project for the time being.
func (r *restorer) openUp(folder string) error {
	const writable = 0o300
	node, err := r.At(r.now, folder)
	if _, done := r.opened[folder]; done || node.Kind != Folder || node.Mode&writable == writable {
		return err
	}
	if found, err := anywhere.status(folder); err != nil || found.kind != Folder {
		return nil //nolint:nilerr // it has been removed
	}
	r.opened[folder] = node
	node.Mode |= writable
	return r.do(Step{Change: Change{Path: folder, After: node}}, func(root *os.Root, name string, _ Step) error { return root.Chmod(name, node.fileMode()) })
}

// expect fails unless a file or link still holds what was saved of it.
func (r *restorer) expect(root *os.Root, name string, saved Node) error {
	info, err := root.Lstat(name)
	var now Node
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().Type() == fs.ModeSymlink && saved.Kind == Link:
		target, err := root.Readlink(name)
		if content, _ := r.Content(saved); err != nil || target == string(content) {
			return err
		}
	case info.Mode().IsRegular() && saved.Kind == File && info.Size() == saved.Size:
		file, err := root.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		if saved.ref.depth == linked {
			now, err = linkedNode(r.ctx, file, saved.Mode)
		} else {
			now, err = r.objects.saveFile(r.ctx, file, saved.Size, saved.Mode)
		}
		if err != nil || now == saved {
			return err
		}
	}
	return errChanged
}

func (r *restorer) remove(root *os.Root, name string, step Step) error {
	if step.Before.Kind == Folder {
		_ = root.Remove(path.Join(name, temporaryName)) // there is seldom one
		delete(r.opened, step.Path)
	} else if err := r.expect(root, name, step.Before); err != nil {
		return err
	}
	if err := root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// makeFolder gives a folder its mode at once, apart from what would stop its files being written.
func (r *restorer) makeFolder(root *os.Root, name string, step Step) error {
	if err := root.Mkdir(name, 0o700); err != nil {
		return err
	}
	return root.Chmod(name, step.After.fileMode()|0o700)
}

func (r *restorer) setMode(root *os.Root, name string, step Step) error {
	delete(r.opened, step.Path)
	return root.Chmod(name, step.After.fileMode())
}

func (r *restorer) replace(root *os.Root, name string, step Step) error {
	temporary := path.Join(path.Dir(name), temporaryName)
	err := r.create(root, temporary, step.After)
	if errors.Is(err, fs.ErrExist) && root.Remove(temporary) == nil {
		err = r.create(root, temporary, step.After)
	}
	if err == nil {
		err = r.expect(root, name, step.Before)
	}
	if err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary) // it may not have been made
	}
	return err
}

func (r *restorer) create(root *os.Root, name string, node Node) error {
	if node.Kind == Link {
		target, err := r.Content(node)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	r.buffer.Reset(file)
	err = r.objects.copyTo(r.buffer, node.ref)
	return errors.Join(err, r.buffer.Flush(), file.Chmod(node.fileMode()), file.Close())
}
