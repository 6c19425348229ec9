package bench

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"modernc.org/sqlite"

	"github.com/countersign/countersign/internal/testenv"
)

const (
	clients = 32
	// turn is how long the server, and then its baseline, is under load in each round.
	turn = 3 * time.Second
)

var kilobyte = strings.Repeat("Pack my box with five dozen liquor jugs. ", 25)[:1000]

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// liftLimits dates the file back, since one that was just saved is read on every request.
func liftLimits(b *testing.B, home *testenv.Home) {
	config := home.Write(".countersign/config.yaml", "limits: {pending: 100000000, rate: 100000000}")
	check(b, os.Chtimes(config, time.Time{}, time.Now().Add(-time.Hour)))
}

// BenchmarkEnqueueSQLite compares 1 KB enqueues over HTTP into one topic with
// bare single-row commits through the same driver, synced the same way.
func BenchmarkEnqueueSQLite(b *testing.B) {
	home := testenv.NewHome(b)
	_, _ = sqlite.Fdatasync(true)
	db, err := sql.Open("sqlite", filepath.Join(home.Dir, "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(ON)")
	check(b, err)
	defer db.Close()
	_, err = db.Exec("CREATE TABLE bare (id INTEGER PRIMARY KEY, body TEXT)")
	check(b, err)
	insert, err := db.Prepare("INSERT INTO bare (body) VALUES (?)")
	check(b, err)
	compareEnqueues(b, home, 1, func() float64 {
		return rate(b, 1, func(int) error {
			_, err := insert.Exec(kilobyte)
			return err
		})
	})
}

// BenchmarkEnqueuePostgres compares the same, each client in its own topic, with
// pgbench's single-row inserts on the same cluster.
func BenchmarkEnqueuePostgres(b *testing.B) {
	cluster := testenv.StartPostgres(b)
	home, bare := testenv.NewHome(b).With("COUNTERSIGN_DB="+cluster.NewDatabase(b)), cluster.NewDatabase(b)
	pgbench := func(script string, args ...string) (rate float64) {
		args = append(args, "--no-vacuum", "--file", home.Write("script.sql", script), bare)
		result := testenv.Finish(b, home.Exec(filepath.Join(cluster.Bin, "pgbench"), args...), "")
		_, figure, _ := strings.Cut(result.Stdout, "tps = ")
		if _, err := fmt.Sscan(figure, &rate); err != nil {
			b.Fatal(result)
		}
		return rate
	}
	pgbench("CREATE TABLE bare (id BIGSERIAL PRIMARY KEY, body TEXT)", "--transactions=1")
	compareEnqueues(b, home, clients, func() float64 {
		return pgbench("INSERT INTO bare (body) VALUES ('"+kilobyte+"')", fmt.Sprint("--client=", clients), "--jobs=2", fmt.Sprint("--time=", turn.Seconds()))
	})
}

func compareEnqueues(b *testing.B, home *testenv.Home, topics int, baseline func() float64) {
	liftLimits(b, home)
	token := home.AddUser("bot", "agent", "*")
	server := home.Serve()
	var enqueue [clients]func() error
	for i := range enqueue {
		body := fmt.Sprintf(`{"topic":"bench/%d","kind":"email_send","title":"Hello","content":{"to":"kim@example.com","body":%q}}`, i%topics, kilobyte)
		enqueue[i] = dial(b, server.URL).repeater(request("POST /v1/items", token, body), http.StatusCreated)
	}
	var ours, bare float64
	for b.Loop() {
		ours += rate(b, clients, func(client int) error { return enqueue[client]() })
		bare += baseline()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "enqueues/s")
	b.ReportMetric(bare/float64(b.N), "baseline/s")
	b.ReportMetric(ours/bare, "ratio")
	b.ReportMetric(float64(processorTime(b, server.Process.Pid).Microseconds())/(ours*turn.Seconds()), "server-cpu-µs/op")
}

// rate returns how often a second the workers together do their work, over one turn.
func rate(b *testing.B, workers int, work func(worker int) error) float64 {
	var done atomic.Int64
	var working sync.WaitGroup
	start := time.Now()
	for worker := range workers {
		working.Go(func() {
			for ; time.Since(start) < turn; done.Add(1) {
				if err := work(worker); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	working.Wait()
	return float64(done.Load()) / time.Since(start).Seconds()
}

// connection sends prepared requests, since the load shares the server's processors.
type connection struct {
	net.Conn
	answers *bufio.Reader
}

func dial(b *testing.B, url string) connection {
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	check(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	return connection{conn, bufio.NewReader(conn)}
}

func request(line, token, body string) []byte {
	return fmt.Appendf(nil, "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", line, token, len(body), body)
}

// repeater returns a function that sends the request and reads the whole answer.
func (c connection) repeater(request []byte, status int) func() error {
	return func() error {
		if _, err := c.Write(request); err != nil {
			return err
		}
		return c.receive(status)
	}
}

func (c connection) receive(status int) error {
	answer, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != status {
		body, _ := io.ReadAll(answer.Body)
		return fmt.Errorf("%s: %s", answer.Status, body)
	}
	_, err = io.Copy(io.Discard, answer.Body)
	return err
}
