package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// startReplicas starts two servers at the same moment.
func startReplicas(home *testenv.Home) [2]*testenv.Server {
	first, second := home.StartServer(), home.StartServer()
	return [2]*testenv.Server{first(), second()}
}

// replicaWaiter returns once a long poll has been sent, and gives its answer later.
func replicaWaiter(t *testing.T, as testenv.HTTP, item approval.Item) <-chan string {
	status := make(chan string, 1)
	go func() {
		status <- testenv.TextAt(as.Do("GET", "/v1/items/"+string(item.ID)+"/wait?timeout_seconds=3600", "").Body, "item", "status")
	}()
	// This one was sent later and has waited, so the first is waiting too.
	queuetest.Expect{TB: t}.Equal("true", testenv.At(as.Do("GET", "/v1/items/"+string(item.ID)+"/wait?timeout_seconds=0.2", "").Body, "timed_out"))
	return status
}

func TestReplicasActAsOneServer(t *testing.T) {
	t.Parallel()
	home, expect := testenv.NewHome(t).With("COUNTERSIGN_DB="+testenv.Postgres(t)), queuetest.Expect{TB: t}
	replicas := startReplicas(home)
	bot, ana := home.AddUser("bot", "agent", "*"), home.AddUser("ana", "reviewer", "*")
	agents := [2]approval.Queue{serverClient(t, replicas[0], bot), serverClient(t, replicas[1], bot)}

	item := expect.OK(agents[0].Enqueue(t.Context(), queuetest.Request(`{}`)))
	woken := replicaWaiter(t, replicas[1].As(bot), item)
	expect.OK(serverClient(t, replicas[0], ana).Approve(t.Context(), queuetest.Yes(item)))
	expect.Equal("approved", <-woken)
	expect.Equal("1", queuetest.Race(16, func(i int) bool {
		_, err := agents[i%2].Claim(t.Context(), item.Ref())
		return err == nil
	}))

	ended := replicaWaiter(t, replicas[1].As(bot), expect.OK(agents[0].Enqueue(t.Context(), queuetest.Request(`{}`))))
	home.Must("user", "remove", "bot")
	expect.Equal("", <-ended)
	expect.Refused(approval.Unauthenticated)(agents[1].Get(t.Context(), item.Ref()))

	otherKey := home.With("COUNTERSIGN_KEY_FILE=" + home.Write("other.key", strings.Repeat("ab", 32)))
	cliEnded(t, otherKey.Run("", "serve", "--listen", "127.0.0.1:0"), 1, "same key file")
}

func TestReplicasRunAnApprovedCallOnce(t *testing.T) {
	t.Parallel()
	billing, expect := newServerBilling(t), queuetest.Expect{TB: t}
	database := testenv.Postgres(t)
	home, bot, ana := billing.behind(testenv.NewHome(t).With("COUNTERSIGN_DB=" + database))
	replicas := startReplicas(home)
	reviewer := serverClient(t, replicas[0], ana)
	const racers = 8
	for round := 1; round <= 5; round++ {
		arguments := fmt.Sprintf(`{"round":%d}`, round)
		ref := serverHeld(t, replicas[round%2].As(bot).Tool("/mcp/billing", "refund", arguments).Text)
		expect.Equal(fmt.Sprint(racers), queuetest.Race(racers+1, func(i int) bool {
			if i == racers {
				_, _ = reviewer.Approve(t.Context(), approval.Verdict{Ref: ref}) // without it nobody wins
				return false
			}
			return serverExecute(replicas[i%2].As(bot), ref).Text == fmt.Sprintf("refund %d of %s", round, arguments)
		}))
		expect.Equal(fmt.Sprint(round), billing.refunds.Load())
	}

	// A replica dies while the upstream works. Nobody runs the call again.
	replicas[1].Stop(os.Interrupt)
	ref := serverHeld(t, replicas[0].As(bot).Tool("/mcp/billing", "refund", `{"slow":true}`).Text)
	expect.OK(reviewer.Approve(t.Context(), approval.Verdict{Ref: ref}))
	testenv.Eventually(t, "the call to start", func() bool { return billing.refunds.Load() == 6 })
	replicas[0].Stop(os.Kill)
	survivor := home.Serve()
	replicaShortenLease(t, database, ref.ID)
	expect.Equal("true", serverExecute(survivor.As(bot), ref).IsError)
	expect.Story(serverClient(t, survivor, ana), approval.Item{ID: ref.ID}, "queued approved claimed unknown")
	expect.Equal("true 6", survivor.As(bot).Tool("/mcp/billing", "refund", `{"slow":true}`).IsError, billing.refunds.Load())
}

// replicaShortenLease leaves a running call half a second of its lease.
// TestGateLeaseEndsOnlyWithItsGate waits for a whole one.
func replicaShortenLease(t *testing.T, database string, id approval.ID) {
	expect := queuetest.Expect{TB: t}
	conn, err := pgx.Connect(t.Context(), database)
	expect.NoError(err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "UPDATE items SET lease_until = $1, due_at = $1 WHERE id = $2 AND outcome = 'running'",
		time.Now().Add(time.Second/2).UnixMicro(), string(id))
	expect.NoError(err)
}

func TestReplicasOutlastTheirDatabase(t *testing.T) {
	t.Parallel()
	database, expect := testenv.StartPostgres(t), queuetest.Expect{TB: t}
	home := testenv.NewHome(t).With("COUNTERSIGN_DB=" + database.NewDatabase(t))
	replicas := startReplicas(home)
	bot, ana := home.AddUser("bot", "agent", "*"), home.AddUser("ana", "reviewer", "*")
	awaited := expect.OK(serverClient(t, replicas[0], bot).Enqueue(t.Context(), queuetest.Request(`{}`)))
	woken := replicaWaiter(t, replicas[1].As(bot), awaited)

	database.Crash(t)
	for _, replica := range replicas {
		expect.Equal("503 200", replica.As("").Do("GET", "/readyz", "").Status, replica.As("").Do("GET", "/healthz", "").Status)
		expect.Equal("unavailable", testenv.TextAt(replica.As(bot).Do("GET", "/v1/pending", "").Body, "code"))
		expect.Equal("401", replica.As("").Do("GET", "/v1/pending", "").Status)
	}
	database.Start(t)

	testenv.Eventually(t, "the verdict to be taken", func() bool {
		_, err := serverClient(t, replicas[0], ana).Approve(t.Context(), queuetest.Yes(awaited))
		return err == nil
	})
	expect.Equal("approved 200", <-woken, replicas[1].As("").Do("GET", "/readyz", "").Status)
}
