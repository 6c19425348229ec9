package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/testenv"
)

// samples is how many times each request is timed in one round.
const samples = 300

// onEachEngine gives run a way to make homes with empty stores.
func onEachEngine(b *testing.B, run func(b *testing.B, newStore func() *stocked)) {
	for _, engine := range []string{"SQLite", "PostgreSQL"} {
		b.Run(engine, func(b *testing.B) {
			cluster := sync.OnceValue(func() *testenv.Cluster { return testenv.StartPostgres(b) })
			run(b, func() *stocked {
				if engine == "SQLite" {
					return newStocked(b, "")
				}
				return newStocked(b, cluster().NewDatabase(b))
			})
		})
	}
}

// newStocked uses SQLite unless it is given a database.
func newStocked(b *testing.B, db string) *stocked {
	s := &stocked{b: b, home: testenv.NewHome(b)}
	s.settings = config.In(s.home.State())
	if db != "" {
		s.settings.DB, s.home = db, s.home.With("COUNTERSIGN_DB="+db)
	}
	liftLimits(b, s.home)
	s.token = s.home.AddUser("ana", "reviewer", "*")
	return s
}

// stocked is a store that is filled in this process and measured through the binary's server.
type stocked struct {
	b        *testing.B
	home     *testenv.Home
	settings config.Settings
	token    string
	refs     []approval.Ref
	server   *testenv.Server
	// conn connects at its first use, since the server drops a connection that starts silent.
	conn func() connection
}

func payment(topic approval.Topic, n int) approval.Request {
	return approval.Request{Topic: topic, Kind: "payment", Title: fmt.Sprint("Invoice ", n), Priority: new(float64(n % 101)), Content: payload.Object(
		fmt.Sprintf(`{"to":"billing%d@supplier%d.example","iban":"DE%020d","amount":%d,"currency":"EUR"}`, n, n%5000, n, 100+n%900))}
}

// fill adds items evenly to the topics bench/0, bench/1 and so on, and starts the server.
func (s *stocked) fill(items, topics int, approve func(n int) bool) *stocked {
	ctx := context.Background()
	q, err := queue.Open(ctx, queue.Options{Settings: s.settings})
	check(s.b, err)
	agent, reviewer := q.As(approval.LocalAgent("bot", approval.AllTopics())), q.As(approval.LocalUser("owner", true))
	s.refs = make([]approval.Ref, items)
	s.each(func(n int) error {
		answer, err := agent.Enqueue(ctx, payment(approval.Topic(fmt.Sprint("bench/", n%topics)), n))
		s.refs[n] = answer.Item.Ref()
		return err
	})
	s.each(func(n int) (err error) {
		if approve != nil && approve(n) {
			_, err = reviewer.Approve(ctx, approval.Verdict{Ref: s.refs[n]})
		}
		return err
	})
	check(s.b, q.Close())
	s.server = s.home.Serve()
	s.conn = sync.OnceValue(func() connection { return dial(s.b, s.server.URL) })
	return s
}

// each works on every item, many at a time.
func (s *stocked) each(work func(n int) error) {
	var next atomic.Int64
	var working sync.WaitGroup
	for range 128 {
		working.Go(func() {
			for n := int(next.Add(1)) - 1; n < len(s.refs) && !s.b.Failed(); n = int(next.Add(1)) - 1 {
				if err := work(n); err != nil {
					s.b.Error(err)
				}
			}
		})
	}
	working.Wait()
}

func (s *stocked) time(line, body string) time.Duration {
	status := http.StatusOK
	if line == "POST /v1/items" {
		status = http.StatusCreated
	}
	return timed(s.b, s.conn().repeater(request(line, s.token, body), status))
}

// inboxPage signs in, and returns a function that fetches a page which must hold the given text.
func (s *stocked) inboxPage(path, text string) func() error {
	link, err := url.Parse(strings.TrimSpace(s.home.Must("login", "ana")))
	check(s.b, err)
	browser := s.server.As("")
	signedIn := browser.Do("POST", "/login", link.RawQuery, "Content-Type", "application/x-www-form-urlencoded")
	cookie, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
	return func() error {
		if page := browser.Do("GET", path, "", "Cookie", cookie); !strings.Contains(string(page.Body), text) {
			return fmt.Errorf("%s has status %d and lacks %q", path, page.Status, text)
		}
		return nil
	}
}

func timed(b *testing.B, work func() error) time.Duration {
	start := time.Now()
	check(b, work())
	return time.Since(start)
}

// BenchmarkMillionItems reports the median time of each request with a million
// pending items in ten topics, and its ratio to that with 10,000.
func BenchmarkMillionItems(b *testing.B) {
	onEachEngine(b, func(b *testing.B, newStore func() *stocked) {
		large := newStore().fill(1_000_000, 10, nil)
		small := newStore().fill(10_000, 10, nil)
		random := rand.New(rand.NewPCG(1, 2))
		requests := map[string]func(*stocked) time.Duration{
			"pending": func(s *stocked) time.Duration { return s.time("GET /v1/pending?topic=bench/0", "") },
			"enqueue": func(s *stocked) time.Duration {
				return s.time("POST /v1/items", approval.MustEncode(payment("bench/0", 1)))
			},
			"decision": func(s *stocked) time.Duration {
				ref := s.refs[random.IntN(len(s.refs))]
				return s.time(fmt.Sprintf("GET /v1/items/%s?topic=%s", ref.ID, ref.Topic), "")
			},
		}
		took := map[string]*[2][]time.Duration{"pending": {}, "enqueue": {}, "decision": {}}
		for b.Loop() {
			for name, send := range requests {
				for range samples {
					took[name][0], took[name][1] = append(took[name][0], send(small)), append(took[name][1], send(large))
				}
			}
		}
		b.ReportMetric(0, "ns/op")
		for name, times := range took {
			b.ReportMetric(percentileMs(times[1], 50), name+"-ms")
			b.ReportMetric(percentileMs(times[1], 50)/percentileMs(times[0], 50), name+"-ratio")
		}
	})
}

// BenchmarkLargeTopic times first pages, and the showing of an item that raises
// flags, in a topic of 100,000 items of which half are approved and half pending.
func BenchmarkLargeTopic(b *testing.B) {
	onEachEngine(b, func(b *testing.B, newStore func() *stocked) {
		s := newStore().fill(100_000, 1, func(n int) bool { return n%2 == 0 })
		odd := payment("bench/0", 2)
		odd.Content = odd.Content.Patch(`{"cc":"x@new-supplier.example","iban":"GB1","amount":99999}`)
		api := s.server.As(s.token)
		flagged := "/v1/items/" + testenv.TextAt(api.Do("POST", "/v1/items", approval.MustEncode(odd)).Body, "item", "id")
		if flags := payload.Value(testenv.At(api.Do("GET", flagged, "").Body, "item", "flags")).Elements(); len(flags) != 3 {
			b.Fatalf("flags = %s, want three", flags)
		}
		pages := map[string]func() error{"inbox": s.inboxPage("/", "Invoice"), "inbox-history": s.inboxPage("/history", "Invoice")}
		took := map[string][]time.Duration{}
		for b.Loop() {
			for range samples / 10 {
				for name, fetch := range pages {
					took[name] = append(took[name], timed(b, fetch))
				}
				took["history"] = append(took["history"], s.time("GET /v1/history?topic=bench/0", ""))
				took["flagged-item"] = append(took["flagged-item"], s.time("GET "+flagged, ""))
			}
		}
		b.ReportMetric(0, "ns/op")
		for name, times := range took {
			b.ReportMetric(percentileMs(times, 50), name+"-ms")
		}
	})
}
