package inbox

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func (d *desk) refund(order, amount int) approval.Item {
	d.t.Helper()
	held, err := d.Agent("bot").Hold(d.t.Context(), queuetest.Refund(payload.Object(fmt.Sprintf(`{"order":%d,"amount":%d}`, order, amount))))
	d.check(err)
	return held.Item
}

func TestThirtyCallsAreOneGroupAndOneNarrowGrant(t *testing.T) {
	t.Parallel()
	d, want := newDesk(t, ""), queuetest.Expect{TB: t}
	var calls []approval.Item
	for order := range 30 {
		calls = append(calls, d.refund(order, 5))
	}
	other, g := d.refund(99, 5000), d.reviewer("ana")
	list := g.get("/").expect(http.StatusOK, "Review 30 similar calls together", "with any order")
	links := regexp.MustCompile(`class="callout pending" href="([^"]+)"`).FindAllStringSubmatch(list.source, -1)
	want.Equal("1", len(links))
	review := g.get(html.UnescapeString(links[0][1])).expect(http.StatusOK, "Approve these 30 items?").lacks(string(other.ID))
	want.Equal("true false", strings.Contains(review.source, `value="order" data-draft-name="any" checked`), strings.Contains(review.source, `value="amount" data-draft-name="any" checked`))

	review.submit("/review", "grant", "1", "for", "3600", "uses", "0", "any", "order").expect(http.StatusBadRequest)
	d.holds(calls[29], "queued")
	review.submit("/review", "grant", "1", "for", "3600", "uses", "2", "any", "order").expect(http.StatusOK, "You approved 30 items")
	d.holds(calls[0], "queued approved granted")
	d.holds(calls[29], "queued approved")
	d.holds(other, "queued")

	covered := d.refund(30, 5)
	want.Equal("approved pending", covered.Status, d.refund(31, 6).Status)
	g.get(itemPath(covered.ID)).expect(http.StatusOK, "Approved by grant")
	g.get("/grants").expect(http.StatusOK, "1 of 2 calls").submit("/grants/"+string(calls[0].ID)+"/revoke").expect(http.StatusOK, "No grant is in force")
	want.Equal("pending", d.refund(32, 5).Status)
}

func TestApprovingWithoutAGrantGivesNone(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	call := d.refund(1, 5)
	d.reviewer("ana").get(reviewOf("approve", call)+"&grant=1").expect(http.StatusOK, "Also allow later calls").submit("/review")
	d.holds(call, "queued approved")
}

func TestOnlyAnAdministratorPauses(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	ana, admin := d.reviewer("ana"), d.signIn(approval.AdminName)
	form := ana.get("/grants").lacks(`action="/pause"`).form("/logout")
	ana.send(http.MethodPost, "/pause", form).expect(http.StatusForbidden)
	ana.get("/").lacks("Paused")
	paused := admin.get("/grants").submit("/pause")
	ana.get("/").expect(http.StatusOK, "Paused")
	paused.submit("/pause", "paused", "false").lacks("Paused")
}

func TestFlagsAreShownInEachLanguage(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	_, err := d.Reviewer().Approve(t.Context(), queuetest.Yes(d.ask(`{"to":"kim@example.com"}`)))
	d.check(err)
	usual, odd, g := d.ask(`{"to":"kim@example.com","n":2}`), d.ask(`{"to":"<b>kim@examp1e.com"}`), d.reviewer("ana")
	g.get(itemPath(usual.ID)).lacks("second look")
	g.get("/review?verdict=approve&item="+string(odd.ID)).expect(http.StatusOK, "examp1e.com looks like example.com").lacks("<b>")
	g.header.Set("Accept-Language", "ja")
	g.get("/").expect(http.StatusOK, "要確認").get(itemPath(odd.ID)).expect(http.StatusOK, "examp1e.com は example.com に似ています")
}
