package faults

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// relay stands between the processes and their PostgreSQL, and cuts a
// connection when it is told to.
type relay struct {
	mu   sync.Mutex
	next cut
	made atomic.Int64
}

// cut is shown the bytes that pass, until it says how many of them are the last.
type cut func(chunk []byte, fromDatabase bool) (keep int, now bool)

// afterBytes cuts once that many bytes have passed in one direction.
func afterBytes(count int, ofDatabase bool) cut {
	return func(chunk []byte, fromDatabase bool) (int, bool) {
		if fromDatabase != ofDatabase {
			return 0, false
		}
		count -= len(chunk)
		return count + len(chunk), count < 0
	}
}

// afterCommit withholds the answer to a commit that stored an event. The
// database sends the tags of a transaction's last statements together.
func afterCommit(chunk []byte, fromDatabase bool) (int, bool) {
	return 0, fromDatabase && bytes.Contains(chunk, []byte("INSERT 0 1\x00")) && bytes.Contains(chunk, []byte("COMMIT\x00"))
}

// startRelay returns the URL by which db is reached through the relay.
func startRelay(t *testing.T, db string) (*relay, string) {
	want, r := queuetest.Expect{TB: t}, &relay{}
	address, err := url.Parse(db)
	want.NoError(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	want.NoError(err)
	t.Cleanup(func() { _ = listener.Close() })
	go func(target string) {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			database, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			go r.pass(client, database, false)
			go r.pass(database, client, true)
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return r, address.String()
}

func (r *relay) pass(from, to net.Conn, fromDatabase bool) {
	defer from.Close()
	defer to.Close()
	for buffer := make([]byte, 64<<10); ; {
		count, err := from.Read(buffer)
		chunk, last := r.trim(buffer[:count], fromDatabase)
		if _, failed := to.Write(chunk); last || err != nil || failed != nil {
			return
		}
	}
}

func (r *relay) trim(chunk []byte, fromDatabase bool) (kept []byte, last bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next != nil {
		if keep, now := r.next(chunk, fromDatabase); now {
			r.next = nil
			r.made.Add(1)
			return chunk[:keep], true
		}
	}
	return chunk, false
}

// make returns once the cut has been made.
func (r *relay) make(t *testing.T, next cut) {
	before := r.made.Load()
	r.mu.Lock()
	r.next = next
	r.mu.Unlock()
	testenv.Eventually(t, "a connection to be cut", func() bool { return r.made.Load() > before })
}

func TestCutConnections(t *testing.T) {
	t.Parallel()
	r, db := startRelay(t, testenv.Postgres(t))
	l, d := startLoad(newSite(t, db), "the PostgreSQL store"), newDice(0)
	var made int
	for ; made < *cuts || l.excused.Load() == 0; made += 3 {
		r.make(t, afterBytes(d.IntN(50_000), true))
		r.make(t, afterBytes(d.IntN(50_000), false))
		r.make(t, afterCommit)
	}
	l.awaitProgress()
	t.Logf("cut %d connections, %d of them between a commit and its answer; %d requests were refused", made, made/3, l.excused.Load())
	l.audit()
}
