package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sys/unix"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// disk is a small file system of the test's own.
type disk struct {
	t   *testing.T
	dir string
}

// mountDisk skips the test even in CI if it may not mount: TestFileSizeLimit needs no privilege.
func mountDisk(t *testing.T, owner uint32) disk {
	dir, err := os.MkdirTemp("", "countersign-disk") // unlike t.TempDir, another account can reach it
	queuetest.Expect{TB: t}.NoError(err)
	t.Cleanup(func() { _ = os.Remove(dir) })
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprintf("size=128m,mode=0700,uid=%d", owner)); err != nil {
		t.Skipf("this account cannot mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	return disk{t, dir}
}

// fill takes all the room that is left, until free is called.
func (d disk) fill() (free func()) {
	want := queuetest.Expect{TB: d.t}
	file, err := os.CreateTemp(d.dir, "filler")
	want.NoError(err)
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	want.Equal("true", errors.Is(err, syscall.ENOSPC))
	return func() { want.NoError(errors.Join(file.Close(), os.Remove(file.Name()))) }
}

// outlast keeps the disk full until many requests have been refused for that reason.
func (l *load) outlast(fill func() (free func())) {
	free := fill()
	testenv.Eventually(l.t, "refusals that name the full disk", func() bool { return l.excused.Load() >= 30 })
	free()
	l.awaitProgress()
	l.audit()
}

func TestFullDiskUnderSQLite(t *testing.T) {
	t.Parallel()
	d := mountDisk(t, uint32(os.Geteuid()))
	startLoad(newSite(t, filepath.Join(d.dir, "approvals.db")), "is full").outlast(d.fill)
}

// TestFullDiskUnderPostgres fills the disk of the tables. The log is on another.
func TestFullDiskUnderPostgres(t *testing.T) {
	t.Parallel()
	want, db := queuetest.Expect{TB: t}, testenv.Postgres(t)
	conn, err := pgx.Connect(t.Context(), db)
	want.NoError(err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	run := func(sql string) {
		_, err := conn.Exec(context.Background(), sql)
		want.NoError(err)
	}
	var data string
	var folder unix.Stat_t
	want.NoError(conn.QueryRow(t.Context(), "SHOW data_directory").Scan(&data))
	want.NoError(unix.Stat(data, &folder))
	d, name := mountDisk(t, folder.Uid), conn.Config().Database
	run(fmt.Sprintf("CREATE TABLESPACE %s LOCATION '%s'", name, d.dir))
	run(fmt.Sprintf("ALTER DATABASE %s SET default_tablespace = %[1]s", name))
	t.Cleanup(func() { run("DROP SCHEMA public CASCADE") })
	startLoad(newSite(t, db), "is full").outlast(d.fill)
}

// TestFileSizeLimit lets the running processes write to no file at all.
func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	want, l := queuetest.Expect{TB: t}, startLoad(newSite(t, filepath.Join(t.TempDir(), "approvals.db")), "is full")
	var usual unix.Rlimit
	want.NoError(unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
	limit := func(size uint64) {
		for _, p := range l.processes() {
			if p.door.pid != 0 {
				want.NoError(unix.Prlimit(p.door.pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: usual.Max}, nil))
			}
		}
	}
	l.outlast(func() func() {
		limit(0)
		return func() { limit(usual.Cur) }
	})
}

// TestStartOnAFullDisk covers a store that is not made yet, and one that is closed.
func TestStartOnAFullDisk(t *testing.T) {
	t.Parallel()
	want, d := queuetest.Expect{TB: t}, mountDisk(t, uint32(os.Geteuid()))
	db := filepath.Join(d.dir, "approvals.db")
	wantFull := func(text string) {
		t.Helper()
		if !strings.Contains(text, "is full") {
			t.Fatalf("want the cause in %q", text)
		}
	}
	free := d.fill()
	wantFull(testenv.NewHome(t).Run("", "pending", "--db", db).Stderr)
	free()

	s := newSite(t, db)
	proxy := func() *testenv.RPC { return s.MCP("proxy", "--name", "bank", "--", s.counter, s.Dir) }
	holder := proxy()
	token := heldCall.FindStringSubmatch(holder.Tool("pay", `{"amount":1}`).Text)[1]
	holder.Close()
	s.AtTerminal("approve", token, "--yes").Must()

	free = d.fill()
	gate := proxy()
	wantFull(gate.Tool("execute_approved_action", fmt.Sprintf(`{"token":%q}`, token)).Text)
	wantFull(s.Run("", "ask", "--topic", "t", "--kind", "k", "--title", "t", "--content", "{}").Stderr)
	want.Equal("[]", s.calls())
	free()
	want.Equal(`done {"amount":1}`, gate.Tool("execute_approved_action", fmt.Sprintf(`{"token":%q}`, token)).Text)
	want.Equal(`[{"amount":1}]`, s.calls())
}
