package store

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/countersign/countersign/internal/approval"
)

// A store's format version is the number of these files that it has run, in
// order of name. A file that has been released never changes.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// format is what a database says about itself before we touch it.
type format struct {
	ours    bool
	empty   bool
	version int
}

func migrationNames() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is valid
	return names
}

func latestFormat() int { return len(migrationNames()) }

// migrationsFor returns the SQL that brings a database to the latest version.
// It refuses a database that is not ours to change.
func migrationsFor(found format, name string) (steps []string, err error) {
	files := migrationNames()
	switch {
	case !found.ours && !found.empty || found.version < 0:
		return nil, approval.Refuse(approval.Unavailable,
			"%s belongs to another program and is not a Countersign store; choose another with --db or COUNTERSIGN_DB", name)
	case found.version > len(files):
		return nil, approval.Refuse(approval.Unavailable,
			"%s was written by a newer Countersign (format %d; this one reads up to %d); upgrade Countersign", name, found.version, len(files))
	}
	for _, file := range files[found.version:] {
		step, err := migrationFiles.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("read migration: %w", err)
		}
		steps = append(steps, string(step))
	}
	return steps, nil
}
