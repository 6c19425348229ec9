package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

func (a *app) backupCommand() *cobra.Command {
	command := &cobra.Command{Use: "backup FILE", Short: "Copy a live SQLite store to FILE, and its master key to FILE.key", Args: cobra.ExactArgs(1)}
	command.RunE = func(_ *cobra.Command, args []string) error {
		ctx, path := command.Context(), args[0]
		return a.withStore(ctx, func(q *queue.Queue) error {
			keys, err := q.Users().Keys(ctx)
			if err != nil {
				return err
			}
			var report audit.Report
			err = createFile(path, func(draft *os.File) (err error) {
				progress, finish := terminal.For(a.stderr).Progress("Verifying the copy")
				defer finish()
				if report, err = q.As(a.localUser()).Backup(ctx, draft.Name(), progress); err != nil {
					return err
				}
				return createFile(path+".key", func(draft *os.File) error { return keys.Save(draft) })
			})
			if err == nil {
				out := terminal.For(a.stdout)
				out.Say(terminal.Green, "%s holds %s, and verifies.", path, describeReport(report))
				out.Say(terminal.Plain, "A restore also needs %s.key, the master key, and any config.yaml. Keep the key apart from the copy.", path)
			}
			return err
		})
	}
	return command
}

func (a *app) migrateCommand() *cobra.Command {
	command := &cobra.Command{Use: "migrate --to URL", Short: "Copy a SQLite store into an empty PostgreSQL database", Args: cobra.NoArgs}
	target := command.Flags().String("to", "", "the postgres:// `URL`")
	command.RunE = func(*cobra.Command, []string) error {
		return a.withStore(command.Context(), func(q *queue.Queue) error {
			progress, finish := terminal.For(a.stderr).Progress("Migrating")
			report, err := q.As(a.localUser()).MigrateTo(command.Context(), *target, progress)
			if finish(); err == nil {
				out := terminal.For(a.stdout)
				out.Say(terminal.Green, "PostgreSQL holds %s, and verifies.", describeReport(report))
				out.Say(terminal.Plain, "Now set COUNTERSIGN_DB to that URL for every process, with the same master key. The SQLite store is paused.")
			}
			return err
		})
	}
	return command
}

// createFile makes a private file that appears only once it is whole and synced.
// It replaces none, since that may be the only earlier copy.
func createFile(path string, write func(draft *os.File) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already; choose another name", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
