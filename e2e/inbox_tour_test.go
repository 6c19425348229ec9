package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

// inboxStop is one page, or one state of a page.
type inboxStop struct {
	name, path string
	// then, if it is set, leads on from the path.
	then func()
}

const inboxTourRules = `gate: {expires: 24h} # on a busy machine the tour outlasts the default
rules:
  - {kind: 고액, effect: ask, proof: passkey}
  - {kind: 송금, when: args.amount > 9000000, effect: deny}
  - {kind: 송금, effect: ask, proof: totp}
  - {kind: 공동, effect: ask, approvals: 2}
  - {command: git gc, effect: deny}
`

// inboxTour fills the store with items whose own words are not in Latin letters, and lists the stops.
func inboxTour(o *inboxOffice) []inboxStop {
	ctx := o.TB.Context()
	follow := func(selectors ...string) func() {
		return func() {
			for _, selector := range selectors {
				o.Loads(func() { o.Click(selector) })
			}
		}
	}
	typing := func(field, text string, selectors ...string) func() {
		return func() {
			o.Fill(field, text)
			follow(selectors...)()
		}
	}
	payment := payload.Object(`{"payee":"한빛상사","amount":1250000,"currency":"원","dueDate":"2027-01-31","memo":"1월분","lines":[{"item":"목재","unit_price":5},{"item":"운송","unit_price":7}]}`)
	mail := o.ask("메일", "請求書のご確認のお願い", 80, `{"to":"山田","bcc":["経理"],"subject":"12月分の請求書","body":"山田様\r\n\r\nご確認をお願いいたします。\r\n","reply_to":null}`)
	pay, pair := o.ask("송금", "한빛상사 대금 지급", 60, payment), o.ask("공동", "급여 이체", 45, `{"total":9,"note":"12월"}`)
	large, erased := o.ask("고액", "설비 구입", 30, `{"amount":7,"currency":"원"}`), o.approved(o.ask("메일", "삭제될 항목", 1, `{}`))
	o.OK(o.store.Reviewer().Erase(ctx, erased.Ref()))
	changed := o.ask("메일", "수정된 메일", 1, `{"to":"김","cc":"박"}`)
	o.OK(o.colleague("박서준").Modify(ctx, approval.Edit{Verdict: queuetest.Yes(changed), Patch: `{"to":"이"}`, Remove: []string{"cc"}}))
	told := o.approved(o.ask("메일", "전달된 승인", 1, `{"note":"가"}`))
	_, err := o.agent().Wait(ctx, approval.WaitFor(told.Ref(), 0))
	o.NoError(err)
	o.hire("아주긴이름을가진외부회계법인의감사담당자", approval.RoleAuditor, "")
	call, denied := o.holdCommand("git push --force 원격 가지"), o.holdCommand("git gc")
	group := fmt.Sprintf("/review?verdict=approve&grant=1&item=%s&item=%s", call.ID, o.holdCommand("git push --force 원격 줄기").ID)
	o.granted(o.holdCommand("git reset --hard 어제"))
	wipe, _ := o.loggedWipe()

	return []inboxStop{
		{name: "activity", path: "/activity"},
		{name: "entry", path: wipe},
		{name: "list", path: "/"},
		{name: "menu", path: "/history", then: func() { o.Click(".menu summary") }},
		{name: "history", path: "/history"},
		{name: "bad-dates", path: "/history?since=2027-02-02&until=2027-01-01"},
		{name: "mail", path: inboxPath(mail)},
		{name: "call", path: inboxPath(call)},
		{name: "offer", path: inboxPath(o.holdCommand("정리"))},
		{name: "passkey", path: inboxPath(large)},
		{name: "wrong-code", path: inboxPath(pay), then: typing("[name=code]", "12", "[data-key=a]")},
		{name: "changed", path: inboxPath(changed)},
		{name: "told", path: inboxPath(told)},
		{name: "unknown", path: inboxPath(o.unreported(o.ask("메일", "결과 불명", 1, `{"note":"나"}`)))},
		{name: "denied", path: inboxPath(denied)},
		{name: "erased", path: inboxPath(erased)},
		{name: "edit", path: inboxPath(mail) + "/edit"},
		{name: "bad-edit", path: inboxPath(pay) + "/edit", then: typing("#field1", "1,200", ".editor .primary")},
		{name: "confirm", path: inboxPath(pay) + "/edit", then: typing("#field1", "9999999", ".editor .primary", "[data-key=a]")},
		{name: "joint", path: fmt.Sprintf("/review?verdict=approve&item=%s&item=%s&item=%s", pair.ID, mail.ID, large.ID)},
		{name: "bad-prefix", path: group, then: typing("[name=prefix]", "엉뚱한", "[name=grant]")},
		{name: "grants", path: "/grants"},
		{name: "pause", path: "/pause"},
		{name: "export", path: "/export/file?topic=*admin&since=2027-02-02&until=2027-01-01"},
		{name: "account", path: "/account"},
		{name: "codes", path: "/account/codes"},
		{name: "people", path: "/people"},
		{name: "person", path: "/people/edit?name=박서준", then: typing("[name=email]", "주소", ".invite button")},
		{name: "guard", path: "/account", then: follow("#passkeys li button")},
		{name: "invitation", path: "/account", then: follow(`[action="/account/link"] button`, "#guard button")},
		{name: "missing", path: "/items/ACT-000000"},
		{name: "link", path: strings.TrimPrefix(o.hire("신입", approval.RoleReviewer, ""), o.url)},
	}
}

// inboxTexts collects all that a page could show or say, but for code and what it marks as English.
const inboxTexts = `(page => {
	for (const part of page.querySelectorAll("script, noscript, code, kbd, [name=project], [lang=en]")) part.remove();
	const said = ["title", "alt", "placeholder", "aria-label", "data-label", "data-failed", "data-duplicate", "data-elsewhere"];
	const parts = [...page.querySelectorAll("*")];
	return parts.flatMap(part => [...said.map(name => part.getAttribute(name)), ...[...part.childNodes].map(node => node.nodeValue)]).join(" ");
})(document.documentElement.cloneNode(true))`

// inboxClipped names the topic filters and dates that are narrower than their text.
const inboxClipped = `[...document.querySelectorAll("select[name=topic], [type=date]")].filter(field => {
	const width = field.offsetWidth;
	field.style.width = "max-content";
	const needed = field.offsetWidth;
	field.style.width = "";
	return needed > width;
}).map(field => field.name)`

// sameInEveryLanguage matches names, abbreviations, things to be typed, and the tour's own Latin words.
var sameInEveryLanguage = regexp.MustCompile(`ACT-\w+|http\S+|\S+@example\.com|client/\S+|(group:)?finance|countersign user|--public-url|git (push --force|reset --hard|gc)|/project|` +
	`\b(Countersign|JSON|CSV|QR|PIN|ID|Cc|Bcc|UTC|HTTPS|JavaScript|Chrome|Linux|kB|admin|bot|owner|claude|Bash)\b`)

func TestEveryPageIsTranslatedAndAccessible(t *testing.T) {
	t.Parallel()
	o := openInboxOffice(t, browser.New(t), "", inboxTourRules)
	o.topic = "거래처/한빛"
	o.SignIn(o.hire("김민지", approval.RoleAdmin, ""))
	enrolPasskey(o.Tab)
	o.open("/account/codes")
	o.Fill("[name=first]", o.codeFor(o.text(".secret"), 0))
	o.Click(".signin button")
	o.Await("#notice", "Codes are on")
	stops := inboxTour(o)
	_, err := o.store.Reviewer().Pause(t.Context(), approval.PauseState{Paused: true})
	o.NoError(err)

	pages := []string{"live"} // only the script reads it
	check := func(look inboxLook, name string) {
		pages = append(pages, browser.Eval[string](o.Tab, "document.body.dataset.page"))
		text := sameInEveryLanguage.ReplaceAllString(browser.Eval[string](o.Tab, inboxTexts), "")
		if english := regexp.MustCompile(`[A-Za-z][A-Za-z ._]+|\{\d\}`).FindAllString(text, -1); english != nil && look.language != "en" {
			t.Errorf("%s, in %s, has %q", name, look.language, english)
		}
		if clipped := browser.Eval[[]string](o.Tab, inboxClipped); len(clipped) > 0 {
			t.Errorf("%s, as %s, clips %q", name, look, clipped)
		}
		look.inspect(t, o.Tab, name)
	}
	looks := inboxLooks(testenv.Variants(inboxLook{"ja", "dark", 375}, inboxLook{"ko", "light", 1280})...)
	for _, look := range looks {
		look.adopt(o.Tab)
		for _, stop := range stops {
			browser.Eval[any](o.Tab, "void sessionStorage.clear()")
			o.open(stop.path)
			if stop.then != nil {
				stop.then()
			}
			check(look, stop.name)
		}
	}
	// On a phone held sideways the menu is taller than the screen.
	o.Resize(667, 320)
	for _, choice := range []string{"[name=theme][value=dark]", `[action="/logout"] button`} {
		o.Click(".menu summary")
		o.Loads(func() { o.Click(choice) })
	}
	for _, look := range looks {
		look.adopt(o.Tab)
		o.open("/login?token=spent")
		check(look, "signin")
	}
	for _, page := range inboxSourceMatches(t, "*/*.go", `\.Render\("(\w+)"`) {
		if !slices.Contains(pages, page) {
			t.Errorf("the tour misses the page %s", page)
		}
	}
}
