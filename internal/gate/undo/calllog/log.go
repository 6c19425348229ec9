// Package calllog keeps a line for every call that a gate sees. Writing one is
// a single append, with no lock and no sync, so the log is a record and not evidence.
//
// Each project has a folder of files, one or more for each day. A line is an
// [Entry] in JSON, or a later line with only its id and its [End].
package calllog

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Limits in bytes. The oldest files go first.
const (
	fullFile    = 2 << 20
	fullProject = 32 << 20
	fullLog     = 256 << 20
)

const extension = ".jsonl"

// Log is the log of all projects. It is safe for any number of goroutines and processes.
type Log struct {
	Dir string
	// Keep is how long an entry lasts.
	Keep time.Duration
	// Writer, if set, gives this machine files of its own, for a folder that machines share.
	Writer string
}

// FolderName returns the name of a project's folder, which is the gateway's if project is empty.
func FolderName(project string) string {
	if project == "" {
		return "gateway"
	}
	sum := sha256.Sum256([]byte(project))
	return fmt.Sprintf("%.24s-%x", plain(path.Base(project)), sum[:8])
}

func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

// Has reports whether anything was logged in a project.
func (l Log) Has(project string) bool {
	_, err := os.Stat(filepath.Join(l.Dir, FolderName(project)))
	return err == nil
}

// Append adds entries in one write: at least one, and all of one project.
func (l Log) Append(entries ...*Entry) error { return appendTo(l, entries[0].Project, entries, false) }

// AppendSynced adds an entry that survives a power cut.
func (l Log) AppendSynced(e *Entry) error { return appendTo(l, e.Project, []*Entry{e}, true) }

// End gives an entry its end, in place of any that it had.
func (l Log) End(project, id string, end *End) error {
	return appendTo(l, project, []struct {
		ID  string `json:"id"`
		End *End   `json:"end"`
	}{{id, end}}, false)
}

func encode(value any) ([]byte, error) { return json.Marshal(value, jsontext.AllowInvalidUTF8(true)) }

func appendTo[T any](l Log, project string, records []T, sync bool) error {
	var lines []byte
	for _, record := range records {
		line, err := encode(record)
		if err != nil {
			return err
		}
		// The line feed comes first, so that a line which a full disk cut short spoils no other.
		lines = append(append(lines, '\n'), line...)
	}
	// A file's name sorts by writer and then by age: a full one has a time after its day.
	now := time.Now().UTC()
	stem := filepath.Join(l.Dir, FolderName(project), plain(l.Writer)+"@"+now.Format("20060102"))
	file, err := openToAppend(stem + extension)
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	if err == nil && sync {
		err = file.Sync()
	}
	info, statErr := file.Stat()
	if err = errors.Join(err, statErr, file.Close()); err != nil {
		return err
	}
	if info.Size() >= fullFile {
		_ = os.Rename(file.Name(), fmt.Sprintf("%s-%d-%s%s", stem, now.UnixNano(), NewID(), extension)) // another writer may have been first
	}
	if info.Size() >= fullFile || info.Size() == int64(len(lines)) {
		l.Prune()
	}
	return nil
}

func openToAppend(name string) (*os.File, error) {
	// O_NONBLOCK means nothing to a file, and spares Go from setting it and taking it off again.
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(name, flags, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(name, flags, 0o600)
}

// Folders lists the names of the projects' folders.
func (l Log) Folders() (names []string) {
	folders, _ := os.ReadDir(l.Dir)
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}

// files lists the files in some folders, in order of writer and then of age.
func (l Log) files(folders []string) (names []string) {
	for _, folder := range folders {
		files, _ := os.ReadDir(filepath.Join(l.Dir, folder))
		for _, file := range files {
			if strings.HasSuffix(file.Name(), extension) {
				names = append(names, filepath.Join(l.Dir, folder, file.Name()))
			}
		}
	}
	return names
}

// Prune removes the files that are too old or too many. Appending does it whenever it starts a file.
func (l Log) Prune() {
	type file struct {
		name string
		fs.FileInfo
	}
	var files []file
	for _, name := range l.files(l.Folders()) {
		if info, err := os.Stat(name); err == nil {
			files = append(files, file{name, info})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(b.ModTime().Compare(a.ModTime()), strings.Compare(b.name, a.name)) })
	var total int64
	sizes := map[string]int64{}
	for _, f := range files {
		folder := filepath.Dir(f.name)
		sizes[folder] += f.Size()
		if sizes[folder] <= fullProject {
			total += f.Size()
		}
		// What cannot be removed now is tried again next time.
		if time.Since(f.ModTime()) > l.Keep || sizes[folder] > fullProject || total > fullLog {
			_ = os.Remove(f.name)
			_ = os.Remove(folder) // if it is now empty
		}
	}
}

// Erase removes the arguments from every entry that matches. It writes over
// their lines where they lie, so nothing that is appended meanwhile is lost.
func (l Log) Erase(matches func(*Entry) bool) error {
	var failures []error
	for _, name := range l.files(l.Folders()) {
		if err := eraseIn(name, matches); !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func eraseIn(name string, matches func(*Entry) bool) error {
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := readAll(file)
	var offset int64
	erased := false
	for line := range bytes.SplitSeq(data, []byte{'\n'}) {
		var e Entry
		if err == nil && approval.Read(line, &e) == nil && e.Args != "" && e.Args != payload.Empty && matches(&e) {
			_, err = file.WriteAt(withoutArgs(&e, len(line)), offset)
			erased = true
		}
		offset += int64(len(line)) + 1
	}
	if err == nil && erased {
		err = file.Sync()
	}
	return err
}

// withoutArgs returns an erased entry's line, padded to the length that it had.
func withoutArgs(e *Entry, length int) []byte {
	e.Args, e.Partial, e.Erased, e.Beyond = "", false, true, nil
	line, _ := encode(e)
	if len(line) > length {
		line = nil
	}
	return append(line, bytes.Repeat([]byte{' '}, length-len(line))...)
}
