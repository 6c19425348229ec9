// Package undo remembers what agents did on this machine, and takes it back.
// It puts together a log of every call and snapshots of the project around each
// call that may write. It judges nothing: the gate tells it what is about to run.
package undo

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
)

// Entry is one line of the log.
type Entry = calllog.Entry

// History is the log and the snapshots in one of Countersign's homes. It is
// cheap to make, and safe for any number of goroutines and processes.
type History struct {
	Settings config.Settings
	config.Undo
	// Detach, if set, starts a process that calls [History.Maintain] and outlives this one.
	Detach func(project string)
}

// Dir returns the folder that holds everything.
func (h History) Dir() string { return filepath.Join(h.Settings.Home, "undo") }

func (h History) log() calllog.Log {
	return calllog.Log{Dir: filepath.Join(h.Dir(), "log"), Keep: h.Keep}
}

func (h History) snapshotsDir() string { return filepath.Join(h.Dir(), "snapshots") }

func (h History) dirOf(project string) string {
	return filepath.Join(h.snapshotsDir(), calllog.FolderName(project))
}

// Record logs calls that need no snapshot: at least one, and all in one project.
// It gives each entry its id and time.
func (h History) Record(entries ...*Entry) error {
	for _, e := range entries {
		stamp(e)
	}
	log := h.log()
	if entries[0].Project == "" {
		log.Writer = Replica()
	}
	return log.Append(entries...)
}

// Replica names this machine among those that may serve one gateway.
func Replica() string {
	name, _ := os.Hostname()
	return name
}

func stamp(e *Entry) { e.ID, e.At = calllog.NewID(), time.Now().UTC() }

// Root returns the project that calls in a folder belong to, where repository
// is the root of the repository that holds the folder, or else the folder itself.
// A project stays one after its .git, or the whole of it, has been deleted.
func (h History) Root(repository, folder string) string {
	root := snapshot.Resolve(repository)
	if _, err := os.Lstat(root + "/.git"); err == nil && tooWide(root) == "" {
		return root
	}
	if tooWide(root) != "" {
		root = snapshot.Resolve(folder) // some keep their home folder in git
	}
	for dir := root; dir != path.Dir(dir) && tooWide(dir) == ""; dir = path.Dir(dir) {
		if !modified(h.dirOf(dir)).IsZero() {
			return dir
		}
	}
	return root
}

// tooWide says why a folder cannot be taken for a project, if it cannot.
func tooWide(root string) string {
	home, _ := os.UserHomeDir()
	switch parent := path.Dir(root); {
	case strings.Count(strings.TrimSuffix(root, "/"), "/") == 0, home != "" && snapshot.Within(snapshot.Resolve(home), root),
		parent == "/home", parent == "/Users", root == "/home", root == "/Users", root == "/root":
		return "a home folder, or one above it, is not a project"
	case snapshot.Within(snapshot.Resolve(os.TempDir()), root), root == "/tmp", root == "/private/tmp":
		return "the temporary folder is not a project"
	}
	return ""
}

// Query selects entries.
type Query struct {
	// Project is a project's root, as [History.Root] gives it. Empty means all, and the gateway's calls too.
	Project string
	// Gateway selects the gateway's calls alone.
	Gateway bool
	Since   time.Time
}

// Read visits entries, newest first, until visit returns false.
func (h History) Read(q Query, visit func(*Entry) bool) error {
	folders := []string{calllog.FolderName(q.Project)}
	if q.Project == "" && !q.Gateway {
		folders = h.log().Folders()
	}
	err := h.log().Read(folders, func(e *Entry) bool { return !e.At.Before(q.Since) && visit(e) })
	if err != nil {
		return fmt.Errorf("read the log: %w", err)
	}
	return nil
}

// Find returns the entry with an id, in any project.
func (h History) Find(id string) (*Entry, error) {
	var found *Entry
	err := h.Read(Query{}, func(e *Entry) bool {
		if strings.EqualFold(e.ID, strings.TrimSpace(id)) {
			found = e
		}
		return found == nil
	})
	if found == nil {
		return nil, cmp.Or(err, approval.Refuse(approval.NotFound, "the log has no entry %.40q; `countersign log` lists them", id))
	}
	return found, nil
}

// Projects returns the newest entry of each project, newest first. All of them
// belong to the account that this process runs as.
func (h History) Projects() (newest []*Entry, err error) {
	for _, folder := range h.log().Folders() {
		err = cmp.Or(err, h.log().Read([]string{folder}, func(e *Entry) bool {
			if e.Project != "" {
				newest = append(newest, e)
			}
			return false
		}))
	}
	slices.SortFunc(newest, func(a, b *Entry) int { return b.At.Compare(a.At) })
	return newest, err
}

// Troubled returns each project's newest call that may have written, if it has
// no snapshot of the project. It fails if nothing can be logged.
func (h History) Troubled() (entries []*Entry, err error) {
	if _, err := os.Lstat(h.Dir()); err == nil {
		probe, err := os.CreateTemp(h.Dir(), "probe")
		if err != nil {
			return nil, fmt.Errorf("the log cannot be written: %w", err)
		}
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	for _, folder := range h.log().Folders() {
		err = cmp.Or(err, h.log().Read([]string{folder}, func(e *Entry) bool {
			if e.Unsaved != "" {
				entries = append(entries, e)
			}
			return !e.Writes && e.Project != ""
		}))
	}
	return entries, err
}

// Size returns the bytes that all snapshots take.
func (h History) Size() int64 { return snapshot.Usage(h.snapshotsDir()) }

// Erase removes from the log the arguments of every call that matches.
func (h History) Erase(matches func(*Entry) bool) error {
	if err := h.log().Erase(matches); err != nil {
		return fmt.Errorf("erase from the log: %w", err)
	}
	return nil
}

// EraseOlder is [History.Erase] for the calls older than age, in one topic or, if that is empty, in all.
func (h History) EraseOlder(topic approval.Topic, age time.Duration) error {
	return h.Erase(func(e *Entry) bool { return time.Since(e.At) > age && (topic == "" || e.Topic == topic) })
}

// Relative returns a path from a project's root, or as it is if it lies outside.
func Relative(project, name string) string {
	if !snapshot.Within(name, project) {
		return name
	}
	return cmp.Or(strings.TrimPrefix(name[len(project):], "/"), ".")
}
