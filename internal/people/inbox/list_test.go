package inbox

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func TestTheListRanksCountsAndGrows(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	for n := range 51 {
		d.enqueue(approval.Request{Title: fmt.Sprintf("Item %d.", n), Priority: new(float64(n)), Content: `{"a":1}`})
	}
	d.enqueue(approval.Request{
		Topic: "client/7", Title: "Urgent", Deadline: d.Now().Add(-3 * time.Hour).Format(time.RFC3339),
		Content: `{"payee":"Acme","amount":10.10,"currency":"EUR"}`,
	})
	g := d.reviewer("ana")
	page := g.get("/").expect(http.StatusOK, "All topics 52 client/42 51client/7 1", "10.10 EUR, Payee: Acme client/7 Due 3 hours ago", "Show more").lacks("Item 1.")
	if text := page.text(); strings.Index(text, "Urgent") > strings.Index(text, "Item 50.") || strings.Index(text, "Item 50.") > strings.Index(text, "Item 2.") {
		t.Errorf("the order is wrong: %s", text)
	}
	g.get("/?topic=client/42&limit=100").expect(http.StatusOK, "51 waiting", "Item 0.").lacks("Urgent", "Show more")
}

func TestHistoryFilters(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	// The first two are made at 23:30 in Seoul, and the third an hour later, on the same day in UTC.
	evening := d.Now().UTC().Truncate(24 * time.Hour).Add(38*time.Hour + 30*time.Minute)
	d.Advance(evening.Sub(d.Now()))
	approved := d.enqueue(approval.Request{Title: "Alpha 100%", Content: `{}`})
	d.enqueue(approval.Request{Title: "Beta", Kind: "email", Content: `{"payee":"MÜLLER"}`})
	d.Advance(time.Hour)
	d.enqueue(approval.Request{Title: "Gamma", Topic: "client/7", Content: `{}`})
	_, err := d.Reviewer().Approve(t.Context(), queuetest.Yes(approved))
	d.check(err)

	g, day := d.reviewer("ana"), evening.Format(time.DateOnly)
	g.cookies["countersign_zone"] = "Asia%2FSeoul"
	titles := regexp.MustCompile(`<bdi>(Alpha|Beta|Gamma)`)
	for query, want := range map[string]string{
		"": "GammaBetaAlpha", "topic=client/7": "Gamma", "status=pending": "GammaBeta", "status=unclaimed": "Alpha", "kind=+email": "Beta",
		"search=%25": "Alpha", "search=bETA": "Beta", "since=" + day + "&until=" + day: "BetaAlpha", "offset=2": "Alpha",
		"search=müller": "Beta", "search=" + string(approved.ID): "Alpha", "status=failed": "",
	} {
		got := strings.Join(titles.FindAllString(g.get("/history?"+query).expect(http.StatusOK).source, -1), "")
		if got = strings.ReplaceAll(got, "<bdi>", ""); got != want {
			t.Errorf("%q lists %s, want %s", query, got, want)
		}
	}
	g.get("/history").expect(http.StatusOK, "23:30 KST")
	g.get("/history?since=03/04/2027").expect(http.StatusBadRequest, "Write the year first", "Search title")
}

func TestAPageWaitsOnlyForItsOwnTopics(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	g := d.reviewer("ana")
	version := func() string {
		return regexp.MustCompile(`data-version="(\d+)"`).FindStringSubmatch(g.get("/").source)[1]
	}
	before := version()
	d.enqueue(approval.Request{Topic: "payroll", Content: `{}`})
	if version() != before {
		t.Fatal("another topic's event shows in the version")
	}

	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, "/live?after="+before, nil)
	request.AddCookie(&http.Cookie{Name: "countersign", Value: g.cookies["countersign"]})
	after := make(chan int64)
	go func() {
		d.inbox.ServeHTTP(httptest.NewRecorder(), request)
		now, _ := d.Reviewer().Version(ctx)
		after <- now
	}()
	g.get("/history")
	d.ask(`{}`)
	if got := <-after; got != 2 {
		t.Errorf("the wait ended at version %d, and not with the new item", got)
	}
}
