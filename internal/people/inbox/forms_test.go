package inbox

import (
	"context"
	"database/sql"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// twin is the same browser, as another of its requests finds it.
func (g *guest) twin(at *desk) *guest {
	return &guest{desk: at, cookies: maps.Clone(g.cookies), header: g.header}
}

func TestAFormThatRacesItselfActsOnceAndGivesOneResult(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB = newDB(t)
		d, want := deskOn(t, queuetest.On(t, s, "")), queuetest.Expect{TB: t}
		replicas := []*desk{d, {Fixture: d.Fixture, t: t, inbox: New(d.Reopen(), web.Options{URL: deskURL}, nil)}}
		race := func(g *guest, action string, form url.Values) (pages []shown) {
			pages = make([]shown, 6)
			queuetest.Race(len(pages), func(i int) bool {
				pages[i] = g.twin(replicas[i%2]).send(http.MethodPost, action, form)
				return true
			})
			return pages
		}

		g := d.stranger()
		signedIn := race(g, "/login", g.get(d.link("admin")).form("/login"))
		for _, page := range signedIn {
			page.expect(http.StatusOK, "Sign out")
			want.Equal(signedIn[0].cookies["countersign"], page.cookies["countersign"])
		}
		admin := signedIn[0].guest
		added := race(admin, "/people", admin.get("/people").form("/people", "name", "ana", "role", "reviewer", "topics", "a"))
		for _, page := range added {
			want.Equal(added[0].link(), page.link())
		}
		want.Equal("link_issued signed_in user_added link_issued", d.adminStory())
	})
}

func TestAFormThatIsSentAgainLaterDoesNothingAndSaysSo(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	admin := d.signIn("admin")
	form := admin.get("/pause").form("/pause")
	admin.send(http.MethodPost, "/pause", form).expect(http.StatusOK, "Paused: no held call").submit("/pause", "paused", "false")
	d.Advance(time.Minute)
	admin.send(http.MethodPost, "/pause", form).expect(http.StatusConflict, "sent earlier").lacks("Paused: no held call")
}

func TestAFormWhoseBrowserStopsWaitingStillEnds(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item, g := d.ask(`{"a":1}`), d.reviewer("ana")
	action := itemPath(item.ID) + "/approve"
	form := g.get(itemPath(item.ID)).form(action)
	// This browser gives up between the verdict and the storing of its result.
	hasty := g.twin(d)
	var giveUp context.CancelFunc
	hasty.ctx, giveUp = context.WithCancel(t.Context())
	defer giveUp()
	changed, stop := d.Reviewer().Watch("")
	defer stop()
	go func() {
		<-changed
		giveUp()
	}()
	hasty.send(http.MethodPost, action, form)
	g.send(http.MethodPost, action, form).expect(http.StatusOK, "Approved: A request")
	d.holds(item, "queued approved")
}

func TestAResultIsOnlyForItsOwnSignInAndIsUnreadableInTheStore(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.addUser("boss", approval.RoleAdmin, "*")
	admin := d.signIn("admin")
	page := admin.get("/account").submit("/account/link")
	link := page.link()
	admin.get(page.address).expect(http.StatusOK, link)

	elsewhere := d.signIn("admin")
	elsewhere.get(page.address).expect(http.StatusNotFound).lacks("token=")
	elsewhere.get("/link?link=" + url.QueryEscape(`{"url":"https://example.com/token="}`)).expect(http.StatusNotFound)
	next := admin.twin(d)
	next.get(d.link("boss")).submit("/login").get(page.address).expect(http.StatusNotFound).lacks("token=")

	db := must(sql.Open("sqlite", d.Settings.DB))
	defer db.Close()
	var stored string
	d.check(db.QueryRow("SELECT group_concat(id || result) FROM submissions").Scan(&stored))
	_, ticket, _ := strings.Cut(page.address, "=")
	if _, token, _ := strings.Cut(link, "="); strings.Contains(stored, token) || strings.Contains(stored, ticket) {
		t.Errorf("the store holds %s", stored)
	}
}

func TestALinksPageSaysWhenItIsSpentOrOld(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.addUser("ana", approval.RoleReviewer, "*")
	admin := d.signIn("admin")
	used, old := admin.get("/people").submit("/people/link", "name", "ana"), admin.get("/people").submit("/people/link", "name", "ana")
	old.submit("/preferences", "theme", "dark").link()
	d.stranger().get(used.link()).submit("/login")
	admin.get(used.address).expect(http.StatusOK, "has been used").lacks("token=")
	d.Advance(16 * time.Minute)
	admin.get(old.address).expect(http.StatusOK, "only for a few minutes").lacks("token=")
}

func TestAProgramThatPostsOnlyTheOldFieldsStillWorks(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item, g := d.ask(`{"a":1}`), d.reviewer("ana")
	action, csrf := itemPath(item.ID)+"/approve", g.get("/").form("/logout").Get("csrf")
	g.cookies = map[string]string{"countersign": g.cookies["countersign"]}
	if refused := g.send(http.MethodPost, action, url.Values{"csrf": {csrf}, "digest": {"v1:0"}}).expect(http.StatusConflict); refused.address != action {
		t.Errorf("the refusal came from %s", refused.address)
	}
	g.send(http.MethodPost, action, url.Values{"csrf": {csrf}, "digest": {item.Digest}}).expect(http.StatusOK)
	d.holds(item, "queued approved")
}

func TestStrangersCannotFillTheStoreOrKeepAnyoneOut(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	const tries = 200
	began, g := time.Now(), d.stranger()
	for range tries {
		g.send(http.MethodPost, "/login", url.Values{"token": {"wrong"}}).expect(http.StatusUnauthorized)
	}
	db := must(sql.Open("sqlite", d.Settings.DB))
	defer db.Close()
	var rows int
	d.check(db.QueryRow("SELECT count(*) FROM submissions").Scan(&rows))
	if rows > 61+int(time.Since(began).Seconds()) {
		t.Errorf("%d forms left %d rows", tries, rows)
	}
	d.signIn("admin")
}

func TestOnesOwnVerdictFromASecondTabIsNoError(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item, g := d.ask(`{"a":1}`), d.reviewer("ana")
	path := itemPath(item.ID)
	first, second, colleagues := g.get(path), g.get(path), d.reviewer("ben").get(path)
	first.submit(path + "/approve")
	second.submit(path+"/approve").expect(http.StatusOK, "You had already done this (Approved)")
	second.submit(path+"/reject").expect(http.StatusConflict, "already been settled")
	colleagues.submit(path+"/approve").expect(http.StatusConflict, "already been settled")
	d.holds(item, "queued approved")
}
