package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

func execute(t *testing.T, driver, db, statement string) {
	t.Helper()
	raw, err := sql.Open(driver, db)
	check(t, err)
	defer raw.Close()
	_, err = raw.Exec(statement)
	check(t, err)
}

func wantUnavailable(t *testing.T, err error, cause string) {
	t.Helper()
	if approval.CodeOf(err) != approval.Unavailable || !strings.Contains(err.Error(), cause) {
		t.Fatalf("error = %v, want unavailable naming %q", err, cause)
	}
}

func TestSQLiteRefusesAndLeavesAsItWas(t *testing.T) {
	t.Parallel()
	ours := func(t *testing.T, path string) {
		s := open(t, path)
		_, err := add(t.Context(), s, "t", payload.Empty)
		check(t, err)
		check(t, s.Close())
	}
	for name, c := range map[string]struct {
		prepare func(*testing.T, string)
		cause   string
	}{
		"text":    {func(t *testing.T, path string) { check(t, os.WriteFile(path, []byte("name,amount\nkim,5\n"), 0o600)) }, "not a SQLite database"},
		"foreign": {func(t *testing.T, path string) { execute(t, "sqlite", path, "CREATE TABLE items (x)") }, "another program"},
		"newer": {func(t *testing.T, path string) {
			ours(t, path)
			execute(t, "sqlite", path, "PRAGMA user_version = 99")
		}, "newer"},
		"truncated": {func(t *testing.T, path string) {
			ours(t, path)
			check(t, os.Truncate(path, 6000))
		}, "corrupt"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "odd name?#%20.db")
			plain := filepath.Join(t.TempDir(), "plain.db")
			c.prepare(t, plain)
			check(t, os.Rename(plain, path))
			before, _ := os.ReadFile(path)
			_, err := store.Open(t.Context(), store.Options{DB: path})
			wantUnavailable(t, err, c.cause)
			after, _ := os.ReadFile(path)
			if files, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(before, after) || len(files) != 1 {
				t.Errorf("the refused store was changed; files: %v", files)
			}
		})
	}
}

func TestSQLiteIsPrivate(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "home", "approvals.db")
	_, err := add(t.Context(), open(t, path), "t", payload.Empty)
	check(t, err)
	for _, name := range []string{filepath.Dir(path), path, path + "-wal"} {
		info, err := os.Stat(name)
		check(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestFullSQLiteLosesNothing(t *testing.T) {
	t.Parallel()
	s := open(t, filepath.Join(t.TempDir(), "approvals.db"))
	_, err := add(t.Context(), s, "t", payload.Empty)
	check(t, err)
	large := payload.Build(payload.Member{Key: "text", Value: payload.String(strings.Repeat("x", 1<<20))})

	check(t, store.Execute(t.Context(), s, "PRAGMA max_page_count = 64"))
	_, err = add(t.Context(), s, "t", large)
	wantUnavailable(t, err, "is full")
	if got := len(events(t, s, "t")); got != 1 {
		t.Fatalf("%d events after a refused write, want 1", got)
	}

	check(t, store.Execute(t.Context(), s, "PRAGMA max_page_count = 100000"))
	_, err = add(t.Context(), s, "t", large)
	check(t, err)
}

func TestPostgresRefusesForeignAndNewer(t *testing.T) {
	t.Parallel()
	foreign := testenv.Postgres(t)
	execute(t, "pgx", foreign, "CREATE TABLE invoices (x int)")
	_, err := store.Open(t.Context(), store.Options{DB: foreign})
	wantUnavailable(t, err, "another program")
	execute(t, "pgx", foreign, "CREATE TABLE items (x int)") // fails if we had made ours

	newer := testenv.Postgres(t)
	open(t, newer)
	execute(t, "pgx", newer, "UPDATE countersign_format SET version = 99")
	_, err = store.Open(t.Context(), store.Options{DB: newer})
	wantUnavailable(t, err, "newer")
}

func TestPostgresErrorHidesThePassword(t *testing.T) {
	t.Parallel()
	db := strings.Replace(testenv.Postgres(t), "test@", "stranger:hunter2@", 1)
	_, err := store.Open(t.Context(), store.Options{DB: db})
	wantUnavailable(t, err, "stranger")
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the password is in %q", err)
	}
}

func TestAURLThatIsNotValidHidesThePassword(t *testing.T) {
	t.Parallel()
	// Each is refused before any connection is tried.
	for _, db := range []string{
		"postgres://ana:hunter2%zz@127.0.0.1/d", "postgres://ana:x/hunter2@127.0.0.1/d", "postgres://ana:12/hunter2@127.0.0.1/d",
		"postgres://ana:x@hunter2@127.0.0.1:none/d", "postgres://127.0.0.1/d?password=x&hunter2",
	} {
		_, err := store.Open(t.Context(), store.Options{DB: db})
		if approval.CodeOf(err) != approval.InvalidArgument || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", db, err)
		}
	}
}

func TestADroppedDatabaseIsNamed(t *testing.T) {
	t.Parallel()
	db := testenv.Postgres(t)
	s := open(t, db)
	name, _, _ := strings.Cut(db[strings.LastIndex(db, "/")+1:], "?")
	execute(t, "pgx", testenv.Postgres(t), "DROP DATABASE "+name+" WITH (FORCE)")
	testenv.Eventually(t, "a new connection to be tried", func() bool {
		_, err := add(t.Context(), s, "t", payload.Empty)
		wantUnavailable(t, err, "")
		return strings.Contains(err.Error(), "was dropped")
	})
}

// Checkpoints and erasure rewrite the files, which must not be taken for their loss.
func TestAnotherProcessMayCheckpointAndShrinkTheFiles(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "approvals.db")
	watching, other := open(t, path), open(t, path)
	for range 3 {
		check(t, store.Execute(t.Context(), other, "CREATE TABLE filler AS SELECT zeroblob(300000)"))
		check(t, other.Scrub(t.Context()))
		_, err := add(t.Context(), watching, "t", payload.Empty)
		check(t, err)
		check(t, store.Execute(t.Context(), other, "DROP TABLE filler"))
		check(t, other.Scrub(t.Context()))
		_, err = add(t.Context(), watching, "t", payload.Empty)
		check(t, err)
	}
}

// A connection that is opened in the middle of a copy deletes the log, and may start an empty one.
func TestAnOverwrittenStoreIsMarkedWhateverBecameOfItsLog(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(log string) error{
		"kept":    func(string) error { return nil },
		"deleted": os.Remove,
		"started": func(log string) error { return errors.Join(os.Remove(log), os.WriteFile(log, nil, 0o600)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, other := filepath.Join(t.TempDir(), "approvals.db"), filepath.Join(t.TempDir(), "other.db")
			check(t, open(t, other).Close())
			content, err := os.ReadFile(other)
			check(t, err)
			s := open(t, path)
			check(t, errors.Join(change(path+"-wal"), os.WriteFile(path, content, 0o600)))
			check(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
			_, err = add(t.Context(), s, "t", payload.Empty)
			wantUnavailable(t, err, "overwritten")
			_, err = os.Stat(path + "-wal.orphaned")
			check(t, err)
			if _, err := os.Stat(path + "-shm"); err == nil {
				t.Fatal("the old index is left for a new process to use")
			}
		})
	}
}

func TestAnOlderCopyOfTheSameFileIsNoticed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "approvals.db")
	check(t, open(t, path).Close())
	older, err := os.ReadFile(path)
	check(t, err)
	s := open(t, path)
	_, err = add(t.Context(), s, "t", payload.Build(payload.Member{Key: "text", Value: payload.String(strings.Repeat("x", 1<<18))}))
	check(t, err)
	check(t, s.Scrub(t.Context()))
	events(t, s, "t")
	check(t, os.WriteFile(path, older, 0o600))
	_, err = add(t.Context(), s, "t", payload.Empty)
	wantUnavailable(t, err, "overwritten")
}
