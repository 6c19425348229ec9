package testenv

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// PgBouncer starts a pooler in front of a database from [Postgres], and returns the
// URL that goes through it. The settings, lines of its configuration, replace its defaults.
func PgBouncer(t testing.TB, database, settings string) string {
	t.Helper()
	program := "/usr/sbin/pgbouncer" // Debian's, which only root has in its PATH
	if _, err := os.Stat(program); err != nil {
		program = Program(t, "pgbouncer")
	}
	address, err := url.Parse(database)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	dir, err := os.MkdirTemp("", "countersign-pgbouncer")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	file := filepath.Join(dir, "pgbouncer.ini")
	config := fmt.Sprintf("[databases]\n* = host=127.0.0.1 port=%s user=test\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nunix_socket_dir =\nauth_type = any\n%s\n",
		address.Port(), listener.Addr().(*net.TCPAddr).Port, settings)
	must(t, os.WriteFile(file, []byte(config), 0o644))
	must(t, giveAway(dir))
	address.Host = listener.Addr().String()
	must(t, listener.Close())

	command := exec.CommandContext(t.Context(), program, file)
	dropRoot(command)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	Eventually(t, "PgBouncer to listen", func() bool {
		conn, err := net.Dial("tcp", address.Host)
		return err == nil && conn.Close() == nil
	})
	return address.String()
}

// PostgresProgram returns the path of one of PostgreSQL's programs, such as pg_dump.
func PostgresProgram(t testing.TB, name string) string { return filepath.Join(postgresBin(t), name) }
