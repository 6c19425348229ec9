package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

func TestAVerdictLandsWhereItWasMeantAndWorkSurvives(t *testing.T) {
	t.Parallel()
	browsers := map[string]func(testing.TB) *browser.Tab{"chromium": browser.New, "firefox": browser.NewFirefox}
	for _, name := range testenv.Variants("chromium", "firefox") {
		newTab := browsers[name]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := openInboxOffice(t, newTab(t), "", "")
			ben := o.colleague("ben")
			o.signInLeadsToTheItem()
			o.ticksStayOnTheirItems()
			o.keysGiveTheChosenVerdict()
			o.aNoteFollowsItsItem()
			o.editsSurvive()
			o.othersDoingsAreSaidInSight(ben)
			o.aPhoneKeepsItsPlace()
		})
	}
}

func (o *inboxOffice) awaitPane(item approval.Item) {
	o.Helper()
	o.Await(fmt.Sprintf("#pane:not([inert]) #item[data-id=%q]", item.ID))
}

func (o *inboxOffice) ticked() string {
	return browser.Eval[string](o.Tab, `[...document.querySelectorAll(".row :checked")].map(box => box.value).join(" ")`)
}

func (o *inboxOffice) clear(items ...approval.Item) {
	for _, item := range items {
		o.OK(o.store.Reviewer().Reject(o.TB.Context(), queuetest.Yes(item)))
	}
}

func (o *inboxOffice) signInLeadsToTheItem() {
	item := o.ask("task", "Asked for", 50, `{"n":1}`)
	o.open(inboxPath(item))
	o.Visit(o.hire("boss", approval.RoleAdmin, ""))
	o.lag.Store(int64(200 * time.Millisecond))
	o.DoubleClick(`[action="/login"] button`, 120*time.Millisecond)
	o.Await(".page #item", "Asked for")
	o.lag.Store(0)
	o.clear(item)

	// The first item to arrive fills the empty pane.
	o.open("/")
	o.Await("#list", "Nothing is waiting")
	first := o.ask("task", "First", 50, `{"n":2}`)
	o.awaitPane(first)
	o.clear(first)
}

func (o *inboxOffice) ticksStayOnTheirItems() {
	a, b, open := o.ask("task", "A", 50, `{"n":"a"}`), o.ask("task", "B", 40, `{"n":"b"}`), o.ask("task", "Open", 30, `{"n":"c"}`)
	o.open("/?item=" + string(open.ID))
	o.Click(inboxRow(a) + " input")
	o.Click(inboxRow(b) + " input")
	o.Loads(func() { o.Click(`.top [href="/history"]`) })
	urgent, urgentToo := o.ask("task", "Urgent", 90, `{"n":"d"}`), o.ask("task", "Urgent too", 80, `{"n":"e"}`)
	o.Back()
	o.Await(inboxRow(urgent))
	o.Equal(fmt.Sprint(a.ID, " ", b.ID), o.ticked())

	o.awaitPane(open)
	o.Press("a")
	o.Await("dialog", "Approve these 2 items?")
	o.Click("#review-confirm")
	o.Await("#notice", "You approved 2 items")
	o.story(a, "queued approved")
	o.story(open, "queued")
	o.clear(open, urgent, urgentToo)
}

func (o *inboxOffice) keysGiveTheChosenVerdict() {
	short := o.ask("task", "Short", 50, `{"n":1}`)
	long := o.ask("task", "Long", 40, payload.Object(`{"text":"`+strings.Repeat(`A line.\n`, 200)+`"}`))
	last := o.ask("task", "Last", 30, `{"n":2}`)
	o.open("/")
	o.Press("j")
	o.awaitPane(long)
	o.Press("a")
	browser.Eval[any](o.Tab, `document.querySelector("#pane").scrollTop = 0`)
	o.Press(" ")
	o.Until(`document.querySelector("#pane").scrollTop > 300`)

	o.Press("rn")
	o.Until(`document.activeElement.name === "note"`)
	o.Fill("#pane .note", "Too long"+kb.Tab+kb.Enter)
	o.Await("#notice", "Rejected: Long")
	o.Equal("Too long", o.story(long, "queued rejected").ReviewerNote)

	o.awaitPane(last)
	o.lag.Store(int64(200 * time.Millisecond))
	o.Press("a" + kb.Enter + kb.Enter)
	o.Await(".notice.done", "Approved: Last")
	o.lag.Store(0)
	o.story(last, "queued approved")
	o.story(short, "queued")
	o.clear(short)
}

func (o *inboxOffice) aNoteFollowsItsItem() {
	other, call := o.ask("task", "Other", 50, `{"n":1}`), o.holdCommand("git push --force origin a")
	o.open("/?item=" + string(call.ID))
	o.Fill("#pane .note", "Not today")
	o.Click(inboxRow(other) + " .row-main")
	o.awaitPane(other)
	o.Equal("", o.text("#pane .note"))
	o.Click(inboxRow(call) + " .row-main")
	o.awaitPane(call)
	o.Loads(func() { o.Click("#pane .offer") })
	o.Equal("Not today", o.text(".note"))
	o.Back()
	o.Click(inboxRow(call) + " .reject")
	o.Click("#review-confirm")
	o.Await("#notice", "Rejected: claude: Bash (Command: git push")
	o.Equal("Not today", o.story(call, "queued rejected").ReviewerNote)
	o.clear(other)
}

func (o *inboxOffice) editsSurvive() {
	subject := strings.Repeat("Long ", 20)
	mail := o.ask("email", "Mail", 50, payload.Object(`{"to":"a","subject":"`+subject+`","body":"Hi","bcc":["x"]}`))
	o.open(inboxPath(mail))
	o.Fill(".note", "Fixed")
	o.Loads(func() { o.Click("[data-key=e]") })
	o.Fill("#field0", "b")
	o.Click(".menu summary")
	o.Loads(func() { o.Click("[name=theme][value=dark]") })
	o.Fill("#field2", "Hello")
	o.Click("[name=drop_field3]")
	o.Loads(func() { o.Fill("#field1", "Short"+kb.Enter) })
	o.Await(".changes", "Short")
	o.Back()
	o.Loads(func() { o.Click("[name=as]") })
	o.Loads(func() { o.Click(".editor .primary") })
	o.Click("[data-key=a]")
	o.Await("#item", "The text as a reviewer changed it")
	done := o.story(mail, "queued modified")
	o.Equal(`{"to":"b","subject":"Short","body":"Hello"} Fixed`, done.Content, done.ReviewerNote)
}

func (o *inboxOffice) othersDoingsAreSaidInSight(ben approval.Queue) {
	inSight := func(texts ...string) {
		o.Helper()
		o.Await("#item-changed", texts...)
		o.Until(`(box => box.top >= 0 && box.bottom <= innerHeight)(document.querySelector("#item-changed").getBoundingClientRect())`)
	}
	first, edited := o.ask("task", "First", 60, `{"n":1}`), o.ask("task", "Edited", 55, `{"n":2}`)
	long := o.ask("task", "Long", 50, payload.Object(`{"n":1,"text":"`+strings.Repeat(`A line.\n`, 200)+`"}`))
	next := o.ask("task", "Next", 40, `{"n":3}`)
	o.open("/?item=" + string(long.ID))
	browser.Eval[any](o.Tab, `document.querySelector("#pane").scrollTop = 2000`)
	o.OK(ben.Modify(o.TB.Context(), approval.Edit{Verdict: queuetest.Yes(long), Patch: `{"n":2}`}))
	inSight("Approved with changes", "ben", "you see the earlier one")
	o.Await("#item-state", "Approved with changes")
	o.Press("j")
	o.awaitPane(next)

	o.open(inboxPath(edited) + "/edit")
	o.OK(ben.Reject(o.TB.Context(), queuetest.Yes(edited)))
	inSight("Rejected", "ben")

	o.open("/account")
	for _, paused := range []bool{true, false} {
		_, err := o.store.Reviewer().Pause(o.TB.Context(), approval.PauseState{Paused: paused})
		o.NoError(err)
		o.Until(fmt.Sprintf(`document.querySelector("#paused").innerText.includes("can still pick up") === %t`, paused))
	}
	o.clear(first, next)
}

func (o *inboxOffice) aPhoneKeepsItsPlace() {
	var items []approval.Item
	for n := range 52 {
		items = append(items, o.ask("task", fmt.Sprint("Item ", n), 50, payload.Object(fmt.Sprintf(`{"n":%d}`, n))))
	}
	inSight := func(item approval.Item) {
		o.Helper()
		o.Until(fmt.Sprintf(`(box => box.top > 0 && box.top < innerHeight)(document.querySelector(%q).getBoundingClientRect())`, inboxRow(item)))
	}
	o.Resize(500, 800)
	o.open("/")
	o.Click(inboxRow(items[45]) + " input")
	o.Loads(func() { o.Click("#more") })
	inSight(items[49])
	o.Click(inboxRow(items[30]) + " .approve")
	o.Click("#review-confirm")
	o.Await("#notice", "Approved: Item 30")
	inSight(items[31])
	o.Equal(string(items[45].ID), o.ticked())
}
