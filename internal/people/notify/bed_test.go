package notify

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	// The key of the Standard Webhooks libraries' test vector.
	secret  = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	webhook = "type: webhook, secret: " + secret
	inbox   = "https://approvals.example.com"
)

type request struct {
	header http.Header
	body   string
}

func (r request) at(path ...string) string { return testenv.TextAt(payload.Object(r.body), path...) }

// bed is a store with one target, which a test serves turn by turn on a clock that it moves.
type bed struct {
	*queuetest.Fixture
	queuetest.Expect
	url string

	mu       sync.Mutex
	requests []request
	// answer replies in place of 200.
	answer func(w http.ResponseWriter, body string)
}

func onEngines(t *testing.T, target string, test func(*bed)) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		at := config.In(t.TempDir())
		at.DB = newDB(t)
		test(newBed(t, at, target))
	})
}

func onSQLite(t *testing.T, target string) *bed {
	t.Parallel()
	return newBed(t, config.In(t.TempDir()), target)
}

func newBed(t *testing.T, at config.Settings, target string) *bed {
	b := &bed{Fixture: queuetest.On(t, at, ""), Expect: queuetest.Expect{TB: t}}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.mu.Lock()
		b.requests = append(b.requests, request{header: r.Header, body: string(body)})
		answer := b.answer
		b.mu.Unlock()
		if answer != nil {
			answer(w, string(body))
		}
	}))
	t.Cleanup(receiver.Close)
	b.url = receiver.URL + "/HUSH"
	if target != "" {
		b.aim(target)
	}
	return b
}

// aim saves config.yaml, at the bed's time, with one target at the receiver.
func (b *bed) aim(target string) {
	b.Configure("notify: [{url: '" + b.url + "', " + target + "}]")
	b.NoError(os.Chtimes(b.Settings.ConfigFile(), b.Now(), b.Now()))
}

func (b *bed) answerWith(answer func(w http.ResponseWriter, body string)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answer = answer
}

func (b *bed) ask(title string, changes ...func(*approval.Request)) approval.Item {
	b.Helper()
	r := queuetest.Request(`{"token":"CONTENT"}`)
	r.Title = title
	for _, change := range changes {
		change(&r)
	}
	return b.OK(b.Agent("bot").Enqueue(b.Context(), r))
}

func courierOn(q *queue.Queue) courier {
	return courier{store: q.Store(), target: q.Policy().Current().Notify[0], inbox: inbox}
}

// serve does all that a server would do now.
func (b *bed) serve(q *queue.Queue) error {
	c := courierOn(q)
	err := enlist(b.Context(), q, []string{c.target.Key})
	if err == nil {
		err = c.collect(b.Context())
	}
	for nap := time.Duration(0); nap == 0 && err == nil; {
		nap, err = c.deliver(b.Context())
	}
	return err
}

// after lets time pass, serves, and returns the requests that have arrived since the last call.
func (b *bed) after(span time.Duration) []request {
	b.Helper()
	b.Advance(span)
	b.NoError(b.Queue.Sweep(b.Context(), approval.AllTopics()))
	b.NoError(b.serve(b.Queue))
	b.mu.Lock()
	defer b.mu.Unlock()
	arrived := b.requests
	b.requests = nil
	for _, r := range arrived {
		if strings.Contains(r.body, "CONTENT") {
			b.Errorf("a notification has content: %s", r.body)
		}
	}
	return arrived
}

// story lists a webhook's requests as TYPE:TITLE.
func story(requests []request) (told []string) {
	for _, r := range requests {
		told = append(told, strings.TrimPrefix(r.at("type"), "item.")+":"+r.at("data", "title"))
	}
	return told
}

func (b *bed) one(requests []request, words ...string) request {
	b.Helper()
	if len(requests) != 1 {
		b.Fatalf("got %d requests, want one: %v", len(requests), requests)
	}
	for _, word := range words {
		if text := requests[0].header.Get("X-Title") + "\n" + requests[0].body; !strings.Contains(text, word) {
			b.Fatalf("%q is not in:\n%s", word, text)
		}
	}
	return requests[0]
}

func (b *bed) health() Health {
	b.Helper()
	all, err := Check(b.Context(), b.Queue)
	b.NoError(err)
	if strings.Contains(all[0].Problem, "HUSH") || strings.Contains(all[0].Problem, "127.0.0.1") {
		b.Errorf("the problem quotes the URL: %s", all[0].Problem)
	}
	return all[0]
}

func status(code int, headers ...string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, _ string) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		http.Error(w, "HUSH", code)
	}
}

func refusing(word string, code int) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, body string) {
		if strings.Contains(body, word) {
			w.WriteHeader(code)
		}
	}
}
