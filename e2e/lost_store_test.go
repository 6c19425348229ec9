//go:build unix

package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// liveStore is a store that serve, mcp and proxy have open. It holds a held
// call and an item, whose token and id it keeps, and has a backup from before both.
type liveStore struct {
	*gateBed
	queuetest.Expect
	db, backup string
	server     *testenv.Server
	bot        testenv.HTTP
	mcp        *testenv.RPC
	proxy      *gateAgent
	token, id  string
}

const anyItem = `{"topic":"t","kind":"k","title":"x","content":{}}`

func startLiveStore(t *testing.T, postgres string) *liveStore {
	s := &liveStore{gateBed: newGateBed(t), Expect: queuetest.Expect{TB: t}, db: postgres}
	s.backup = filepath.Join(s.Dir, "saved")
	if postgres == "" {
		s.db = filepath.Join(s.State(), "approvals.db")
	}
	s.Home = s.With("COUNTERSIGN_DB=" + s.db)
	s.server = s.Serve()
	s.bot = s.server.As(s.AddUser("bot", "agent", "*"))
	if postgres == "" {
		s.Must("backup", s.backup)
	} else {
		s.NoError(s.Exec(testenv.PostgresProgram(t, "pg_dump"), "--clean", "--file", s.backup, s.db).Run())
	}
	s.mcp, s.proxy = s.MCP("mcp"), s.agent()
	s.Equal("false", s.mcp.Tool("queue_for_approval", anyItem).IsError)
	s.token = s.proxy.hold(`{"amount":5}`)
	s.id = testenv.TextAt(s.bot.Do("POST", "/v1/items", anyItem).Body, "item", "id")
	return s
}

// wantRefusals requires that no process acknowledges a write, and that no call runs.
// The refusal must name the cause, or one of several that are separated by |.
func (s *liveStore) wantRefusals(cause string) {
	s.Helper()
	queued := s.bot.Do("POST", "/v1/items", anyItem)
	s.Equal("503 unavailable", queued.Status, testenv.TextAt(queued.Body, "code"))
	refusal := s.bot.Do("POST", "/v1/items", anyItem).Body.Canonical()
	if !slices.ContainsFunc(strings.Split(cause, "|"), func(one string) bool { return strings.Contains(refusal, one) }) {
		s.Fatalf("want %q in: %s", cause, refusal)
	}
	s.Equal("503", s.bot.Do("GET", "/readyz", "").Status)
	gateWant(s.t, s.mcp.Tool("queue_for_approval", anyItem).Text, "unavailable")
	gateWant(s.t, s.proxy.call("pay", `{"amount":6}`).Text, "unavailable")
	s.wantCalls()
}

func (s *liveStore) stop() {
	s.Helper()
	s.Equal("0 0 0", s.server.Stop(os.Interrupt), s.mcp.Close().Status, s.proxy.Close().Status)
}

func (s *liveStore) copyBackupTo(path string) error {
	data, err := os.ReadFile(s.backup)
	return errors.Join(err, os.WriteFile(path, data, 0o600))
}

// deleteHome tries again if a running process adds a file while the folder is being emptied.
func (s *liveStore) deleteHome() error {
	testenv.Eventually(s.t, "the home to be deleted", func() bool { return os.RemoveAll(s.State()) == nil })
	return nil
}

func (s *liveStore) execute(statement string) error {
	db, err := sql.Open("pgx", s.db)
	if !strings.Contains(s.db, "://") {
		db, err = sql.Open("sqlite", s.db+"?_pragma=busy_timeout(20000)")
	}
	s.NoError(err)
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

func TestSQLiteFilesLostUnderRunningProcesses(t *testing.T) {
	t.Parallel()
	holdsAll := func(s *liveStore) { s.Must("show", s.id); s.Must("show", s.token); s.Must("audit", "verify") }
	isTheBackup := func(s *liveStore) { gateWant(s.t, s.Must("audit", "verify"), "0 items") }
	for name, c := range map[string]struct {
		lose func(s *liveStore) error
		// cause is what a running process says, and fault what doctor then says, if it can tell.
		cause, fault string
		// afterwards looks once every process has stopped.
		afterwards func(s *liveStore)
	}{
		"moved": {
			func(s *liveStore) error { return os.Rename(s.db, s.db+".old") }, "approvals.db was deleted or moved", "was deleted or replaced",
			func(s *liveStore) {
				gateWant(s.t, s.Must("doctor"), "new and empty", "made anew")
				s.Must("show", s.id, "--db", s.db+".old")
			},
		},
		"replaced":    {func(s *liveStore) error { return os.Rename(s.backup, s.db) }, "approvals.db was replaced", "", isTheBackup},
		"overwritten": {func(s *liveStore) error { return s.copyBackupTo(s.db) }, "overwritten", "was overwritten", isTheBackup},
		"emptied": {func(s *liveStore) error { return os.Truncate(s.db, 0) }, "emptied", "is empty", func(s *liveStore) {
			cliEnded(s.t, s.Run("", "audit", "verify"), 1, "is empty", "backup", "start over")
			s.NoError(os.Remove(s.db))
			s.Must("pending")
		}},
		// A connection that is being opened at that moment starts another log, which replaces the old one.
		"log and index deleted": {
			func(s *liveStore) error { return errors.Join(os.Remove(s.db+"-wal"), os.Remove(s.db+"-shm")) }, "-wal was deleted|-wal was replaced", "has been removed", holdsAll,
		},
		"log emptied":   {func(s *liveStore) error { return os.Truncate(s.db+"-wal", 0) }, "-wal was emptied", "", nil},
		"index deleted": {func(s *liveStore) error { return os.Remove(s.db + "-shm") }, "-shm was deleted", "", holdsAll},
		"index emptied": {func(s *liveStore) error { return os.Truncate(s.db+"-shm", 0) }, "-shm was emptied", "", holdsAll},
		"home deleted":  {(*liveStore).deleteHome, "was deleted", "", func(s *liveStore) { s.Must("pending") }},
		"migrated":      {func(s *liveStore) error { return s.execute("PRAGMA user_version = 99") }, "migrated by a newer", "newer", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startLiveStore(t, "")
			s.NoError(c.lose(s))
			s.wantRefusals(c.cause)
			if c.fault != "" {
				wantFault(t, s.Home, c.fault)
			}
			if s.stop(); c.afterwards != nil {
				c.afterwards(s)
			}
		})
	}
}

func TestPostgresLostUnderRunningProcesses(t *testing.T) {
	t.Parallel()
	for cause, lose := range map[string]func(s *liveStore) error{
		"replaced or restored": func(s *liveStore) error {
			return s.Exec(testenv.PostgresProgram(s.t, "psql"), "--single-transaction", "--set=ON_ERROR_STOP=1", "--file", s.backup, s.db).Run()
		},
		"lost its tables":     func(s *liveStore) error { return s.execute("DROP SCHEMA public CASCADE") },
		"migrated by a newer": func(s *liveStore) error { return s.execute("UPDATE countersign_format SET version = 99") },
		// A replica that was behind has the same tables, without the latest rows.
		"has lost a change": func(s *liveStore) error { return s.execute("DELETE FROM events WHERE topic <> '*admin'") },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := startLiveStore(t, testenv.Postgres(t))
			// PostgreSQL may end it to break a deadlock with one of the server's reads.
			testenv.Eventually(t, "the store to be lost", func() bool { return lose(s) == nil })
			s.wantRefusals(cause)
		})
	}
}

func TestReplicasBehindPgBouncer(t *testing.T) {
	t.Parallel()
	home, expect := testenv.NewHome(t), queuetest.Expect{TB: t}
	database := testenv.Postgres(t)
	pooled := home.With("COUNTERSIGN_DB=" + testenv.PgBouncer(t, database, ""))
	replicas, bot := startReplicas(pooled), pooled.AddUser("bot", "agent", "*")
	// Each request has a new topic, and so a transaction and a connection of its own.
	const clients = 100
	expect.Equal(fmt.Sprint(clients), queuetest.Race(clients, func(i int) bool {
		item := strings.Replace(anyItem, `"t"`, fmt.Sprintf(`"t%d"`, i), 1)
		return replicas[i%2].As(bot).Do("POST", "/v1/items", item).Status == http.StatusCreated
	}))
	gateWant(t, pooled.Must("audit", "verify"), "100 items")

	full := testenv.PgBouncer(t, database, "default_pool_size = 1") + "&connect_timeout=1"
	holder, err := sql.Open("pgx", full)
	expect.NoError(err)
	defer holder.Close()
	expect.NoError(holder.Ping())
	cliEnded(t, home.Run("", "pending", "--db", full), 1, "no free connection", "PgBouncer")

	// The second command meets the first one's prepared statements.
	wrongMode := testenv.PgBouncer(t, database, "pool_mode = transaction\ndefault_pool_size = 1")
	home.Run("", "pending", "--db", wrongMode)
	if result := home.Run("", "pending", "--db", wrongMode); result.Status != 0 { // PgBouncer 1.24 and later keep them apart
		cliEnded(t, result, 1, "transaction mode", "pool_mode = session")
	}
}
