package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// TestEngines is the one suite that every engine passes.
func TestEngines(t *testing.T) {
	suite := map[string]func(*testing.T, string){
		"an item keeps every field and byte":             testRoundTrip,
		"rows that go in together keep their own values": testRowsTogether,
		"a failed write leaves nothing":                  testRollback,
		"a refusal commits what came before it":          testAttempt,
		"racing writers build one unbroken chain":        testChain,
		"time never runs behind the last event":          testClock,
		"a scope sees only its topics":                   testScope,
		"another process's commit wakes a watcher":       testWatch,
	}
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		for name, test := range suite {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, newDB(t))
			})
		}
	})
}

func TestAnIDIsNeverReused(t *testing.T) {
	store.RepeatIDs(t)
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) { testChain(t, newDB(t)) })
}

func open(t *testing.T, db string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), store.Options{DB: db})
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(tx *store.Tx, content payload.Object) (approval.Item, error) {
	item := approval.Propose(approval.Proposal{Salt: approval.NewSalt(), Title: "제목 <b>", Content: content, Metadata: payload.Empty})
	terms := approval.Terms{
		Kind: "charge", Ranking: approval.DefaultRanking(), RunWithinSeconds: 60, Origin: approval.Origin{Authenticated: true},
		Call:     &approval.Call{Via: approval.ViaProxy, Upstream: "billing", Tool: "refund"},
		Deadline: tx.Now().Add(48 * time.Hour), ExpiresAt: tx.Now().Add(time.Hour),
	}
	bar := approval.Bar{Proof: approval.ProofChat, Approvals: 1, Reviewers: []string{"ana"}}
	err := tx.Create(&item, approval.Event{Type: approval.EventQueued, Actor: "agent:a"}.With(approval.Facts{Terms: &terms, Bar: &bar}), "")
	return item, err
}

func add(ctx context.Context, s *store.Store, topic approval.Topic, content payload.Object) (item approval.Item, err error) {
	err = s.AttemptTogether(ctx, topic, func(tx *store.Tx) error {
		item, err = create(tx, content)
		return err
	})
	return item, err
}

func read[T any](t *testing.T, s *store.Store, query func(store.Reader) (T, error)) (result T) {
	t.Helper()
	check(t, s.Read(t.Context(), func(r store.Reader) (err error) {
		result, err = query(r)
		return err
	}))
	return result
}

func events(t *testing.T, s *store.Store, topic approval.Topic) []approval.Event {
	return read(t, s, func(r store.Reader) ([]approval.Event, error) { return r.Events(topic, 0, 10_000) })
}

func testRoundTrip(t *testing.T, db string) {
	s := open(t, db)
	item, err := add(t.Context(), s, "t", `{"z":9007199254740993,"a":10.10,"nul":"\u0000","e":"\u00e9"}`)
	check(t, err)
	check(t, s.Write(t.Context(), "t", func(tx *store.Tx) error {
		item.Key, item.DeliveredAt = "key", tx.Now()
		return tx.Record(&item, approval.Event{Type: approval.EventModified, Actor: "user:ana", Proof: approval.ProofReviewer, Note: "ok", Patch: `{"a":1.50}`})
	}))
	got := read(t, open(t, db), func(r store.Reader) (approval.Item, error) { return r.Item(approval.AllTopics(), item.Ref()) })
	describe := func(i approval.Item) string {
		return approval.MustEncode([]any{i, i.Proposal(), i.Tracking, i.Ranking, i.Origin, i.Seq, i.RunWithin.String()})
	}
	if describe(got) != describe(item) {
		t.Errorf("read back\n%s\nwant\n%s", describe(got), describe(item))
	}
	if want := payload.Object(`{"z":9007199254740993,"a":1.50,"nul":"\u0000","e":"\u00e9"}`); got.Content != want {
		t.Errorf("content = %s, want %s", got.Content, want)
	}
	own := read(t, s, func(r store.Reader) ([]approval.Event, error) { return r.EventsOf(&got) })
	if len(own) != 2 || own[1].Patch != `{"a":1.50}` || own[1].DigestText() != own[1].TextDigest {
		t.Errorf("events = %+v", own)
	}
}

func testRowsTogether(t *testing.T, db string) {
	s, titles := open(t, db), []string{"NULL", `{"a",b}\`, "'); --", " ", "한\n글"}
	_, err := add(t.Context(), s, "t", payload.Empty)
	check(t, err)
	items := make([]approval.Item, len(titles))
	check(t, s.AttemptTogether(t.Context(), "t", func(tx *store.Tx) (err error) {
		for i, title := range titles {
			items[i] = approval.Propose(approval.Proposal{Title: title, Content: payload.Empty, Metadata: payload.Empty})
			terms := approval.Terms{Kind: "charge"}
			if i%2 == 1 {
				terms.ExpiresAt = tx.Now().Add(time.Duration(i) * time.Hour)
			}
			err = errors.Join(err, tx.Create(&items[i], approval.Event{Type: approval.EventQueued}.With(approval.Facts{Terms: &terms}), ""))
		}
		// A later statement finds the rows.
		return errors.Join(err, tx.Record(&items[0], approval.Event{Type: approval.EventCancelled}))
	}))
	for _, item := range items {
		got := read(t, s, func(r store.Reader) (approval.Item, error) { return r.Item(approval.AllTopics(), item.Ref()) })
		if got, want := approval.MustEncode(got), approval.MustEncode(item); got != want {
			t.Errorf("read back\n%s\nwant\n%s", got, want)
		}
	}
}

func testRollback(t *testing.T, db string) {
	s := open(t, db)
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			write := []func(context.Context, approval.Topic, func(*store.Tx) error) error{s.Write, s.AttemptTogether}[i/2%2]
			err := write(t.Context(), "t", func(tx *store.Tx) error {
				if _, err := create(tx, payload.Empty); err != nil || i%2 == 0 {
					return err
				}
				return errors.New("changed my mind")
			})
			if (err == nil) != (i%2 == 0) {
				t.Errorf("write %d: %v", i, err)
			}
		})
	}
	writers.Wait()
	pending := read(t, s, func(r store.Reader) ([]approval.Item, error) {
		listing, err := r.Pending(approval.AllTopics(), 100)
		check(t, err)
		return r.Next(&listing)
	})
	if len(pending) != 20 || len(events(t, s, "t")) != 20 {
		t.Errorf("%d items and %d events, want 20 of each", len(pending), len(events(t, s, "t")))
	}
}

func testAttempt(t *testing.T, db string) {
	s := open(t, db)
	for code, want := range map[approval.Code]int{approval.Conflict: 1, approval.Unavailable: 0} {
		topic := approval.Topic(code)
		err := s.Attempt(t.Context(), topic, func(tx *store.Tx) error {
			_, err := create(tx, payload.Empty)
			return errors.Join(err, approval.Refuse(code, "no"))
		})
		if got := len(events(t, s, topic)); approval.CodeOf(err) != code || got != want {
			t.Errorf("%s: error %v and %d events, want %d", code, err, got, want)
		}
	}
}

func testChain(t *testing.T, db string) {
	const processes, each = 6, 15
	var writers sync.WaitGroup
	for range processes {
		writers.Go(func() {
			s, err := store.Open(t.Context(), store.Options{DB: db})
			for i := 0; i < each && err == nil; i++ {
				_, err = add(t.Context(), s, "t", payload.Empty)
			}
			if err != nil {
				t.Error(err)
			}
			if s != nil {
				_ = s.Close()
			}
		})
	}
	writers.Wait()
	s := open(t, db)
	var last approval.Event
	for _, event := range events(t, s, "t") {
		if event.Seq != last.Seq+1 || event.Hash != event.HashAfter(last.Hash) || event.At.Before(last.At) {
			t.Fatalf("event %+v does not follow %+v", event, last)
		}
		last = event
	}
	heads := read(t, s, func(r store.Reader) ([]store.Head, error) { return r.Heads(approval.AllTopics()) })
	if want := (store.Head{Topic: "t", Seq: processes * each, Hash: last.Hash, At: last.At, Pending: processes * each}); len(heads) != 1 || approval.MustEncode(heads[0]) != approval.MustEncode(want) {
		t.Errorf("heads = %+v, want %+v", heads, want)
	}
}

func testClock(t *testing.T, db string) {
	var back atomic.Int64
	s, err := store.Open(t.Context(), store.Options{DB: db, Now: func() time.Time { return time.Now().Add(-time.Duration(back.Load())) }})
	check(t, err)
	defer s.Close()
	first, err := add(t.Context(), s, "t", payload.Empty)
	check(t, err)
	back.Store(int64(time.Hour))
	second, err := add(t.Context(), s, "t", payload.Empty)
	check(t, err)
	if !second.CreatedAt.Equal(first.CreatedAt) {
		t.Errorf("after the clock went back: %v, want %v", second.CreatedAt, first.CreatedAt)
	}
}

func testScope(t *testing.T, db string) {
	s := open(t, db)
	topics := []approval.Topic{"a/1", "a/1/x", "A/1", "a_1", "a%", "a?", "a[1]", `a\1`, "b/1", "고객/1", "a'--"}
	refs := map[approval.Topic]approval.Ref{}
	for _, topic := range topics {
		item, err := add(t.Context(), s, topic, payload.Empty)
		check(t, err)
		refs[topic] = approval.Ref{ID: item.ID}
	}
	for _, scope := range []approval.Scope{{}, {"*"}, {"a/*"}, {"a/1"}, {"a_*"}, {"a%*"}, {"a?*"}, {"a[*"}, {`a\*`}, {"*/1", "a?"}, {"고*"}, {"a'*"}} {
		var want, got []approval.Topic
		for _, topic := range topics {
			if scope.Holds(topic) {
				want = append(want, topic)
			}
			err := s.Read(t.Context(), func(r store.Reader) error {
				_, err := r.Item(scope, refs[topic])
				return err
			})
			if (err == nil) != scope.Holds(topic) || err != nil && approval.CodeOf(err) != approval.NotFound {
				t.Errorf("scope %q, item of %q: %v", scope, topic, err)
			}
		}
		items := read(t, s, func(r store.Reader) ([]approval.Item, error) {
			listing, err := r.History(scope, &approval.HistoryQuery{Limit: 100}, approval.Period{})
			check(t, err)
			return r.Next(&listing)
		})
		for _, item := range items {
			got = append(got, item.Topic)
		}
		slices.Sort(got)
		slices.Sort(want)
		due := read(t, s, func(r store.Reader) ([]approval.Topic, error) { return r.DueTopics(scope, time.Now().Add(2*time.Hour)) })
		if fmt.Sprint(got) != fmt.Sprint(want) || len(due) != len(want) {
			t.Errorf("scope %q lists %q (due %q), want %q", scope, got, due, want)
		}
	}
}

func testWatch(t *testing.T, db string) {
	watcher, writer := open(t, db), open(t, db)
	for round := range 3 {
		item, err := add(t.Context(), writer, "t", payload.Empty)
		check(t, err)
		signal, stop := watcher.Watch(item.Ref())
		status := func() approval.Status {
			return read(t, watcher, func(r store.Reader) (approval.Item, error) { return r.Item(approval.AllTopics(), item.Ref()) }).Status
		}
		if round == 0 {
			<-signal // the follower has started
		}
		check(t, writer.Write(t.Context(), "t", func(tx *store.Tx) error {
			return tx.Record(&item, approval.Event{Type: approval.EventRejected, Actor: "user:ana"})
		}))
		select {
		case <-signal:
		case <-time.After(time.Minute):
			t.Fatal("the watcher was not woken")
		}
		if status() != approval.Rejected {
			t.Error("the change is not visible after the signal")
		}
		stop()
	}
}
