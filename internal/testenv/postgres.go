package testenv

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Cluster is a throwaway PostgreSQL server on loopback, made from this machine's binaries.
type Cluster struct {
	// Bin is the folder of PostgreSQL's programs.
	Bin string

	dir       string
	port      int
	databases atomic.Int64
}

var shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// Postgres returns the URL of a new, empty database on a cluster that the tests
// of a package share and that does not sync. TestMain must call [Main].
func Postgres(t testing.TB) string {
	t.Helper()
	bin := postgresBin(t)
	if buildDir == "" {
		t.Fatal("TestMain must call testenv.Main")
	}
	shared.once.Do(func() {
		shared.cluster, shared.err = newCluster(bin, "fsync = off")
		AtExit(shared.cluster.remove)
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.cluster.NewDatabase(t)
}

// StartPostgres returns a durable cluster of the test's own, which it may stop and start.
func StartPostgres(t testing.TB) *Cluster {
	t.Helper()
	cluster, err := newCluster(postgresBin(t), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.remove)
	return cluster
}

func postgresBin(t testing.TB) string {
	t.Helper()
	initdb, err := exec.LookPath("initdb")
	if err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
	} else if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb, err = debian[len(debian)-1], nil
	}
	if err != nil {
		Skip(t, "PostgreSQL's server is not installed")
	}
	return filepath.Dir(initdb)
}

func newCluster(bin, setting string) (*Cluster, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Bin: bin, port: listener.Addr().(*net.TCPAddr).Port}
	// The port stays taken while initdb runs.
	defer listener.Close()
	if c.dir, err = os.MkdirTemp("", "countersign-postgres"); err != nil {
		return nil, err
	}
	config := fmt.Sprintf("listen_addresses = '127.0.0.1'\nport = %d\nunix_socket_directories = ''\nmax_connections = 300\n%s\n", c.port, setting)
	err = errors.Join(
		giveAway(c.dir),
		c.run("initdb", "-D", c.data(), "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C"),
		os.WriteFile(filepath.Join(c.data(), "postgresql.auto.conf"), []byte(config), 0o600),
		listener.Close(),
	)
	if err == nil {
		err = c.start()
	}
	if err != nil {
		c.remove()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) data() string { return filepath.Join(c.dir, "data") }

func (c *Cluster) run(program string, args ...string) error {
	command := exec.Command(filepath.Join(c.Bin, program), args...)
	command.Dir = c.dir
	dropRoot(command)
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(c.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log)
	}
	return nil
}

func (c *Cluster) start() error {
	return c.run("pg_ctl", "start", "--wait", "-D", c.data(), "-l", filepath.Join(c.dir, "log"))
}

func (c *Cluster) stop() error {
	return c.run("pg_ctl", "stop", "--wait", "-D", c.data(), "-m", "immediate")
}

func (c *Cluster) remove() {
	if c != nil {
		_ = c.stop() // it may be stopped already
		_ = os.RemoveAll(c.dir)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Start starts a stopped cluster and waits until it answers.
func (c *Cluster) Start(t testing.TB) { must(t, c.start()) }

// Crash ends the cluster at once, so that its next start must recover.
func (c *Cluster) Crash(t testing.TB) { must(t, c.stop()) }

func (c *Cluster) url(database string) string {
	return fmt.Sprintf("postgres://test@127.0.0.1:%d/%s?sslmode=disable", c.port, database)
}

// NewDatabase returns the URL of a new, empty database.
func (c *Cluster) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprintf("test%d", c.databases.Add(1))
	conn, err := pgx.Connect(t.Context(), c.url("postgres"))
	must(t, err)
	defer conn.Close(context.Background())
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	must(t, err)
	return c.url(name)
}

// Engines runs test in parallel on each database engine. Each call of newDB
// returns the path or URL of a store that does not exist yet.
func Engines(t *testing.T, test func(t *testing.T, newDB func(testing.TB) string)) {
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		test(t, func(t testing.TB) string { return filepath.Join(t.TempDir(), "approvals.db") })
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		postgresBin(t)
		test(t, Postgres)
	})
}
