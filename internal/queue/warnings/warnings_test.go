package warnings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type topic struct {
	queuetest.Expect
	*queuetest.Fixture
}

func (t topic) add(content payload.Object) approval.Item {
	t.Helper()
	return t.OK(t.Agent("a").Enqueue(t.Context(), queuetest.Request(content)))
}

func (t topic) approve(content payload.Object) approval.Item {
	t.Helper()
	return t.OK(t.Reviewer().Approve(t.Context(), queuetest.Yes(t.add(content))))
}

func (t topic) flags(item approval.Item) (codes string, reasons []string) {
	t.Helper()
	record, err := t.Reviewer().Get(t.Context(), item.Ref())
	t.NoError(err)
	for _, flag := range record.Item.Flags {
		codes, reasons = codes+" "+string(flag.Code), append(reasons, flag.Reason)
	}
	return strings.TrimSpace(codes), reasons
}

func (t topic) want(cases map[payload.Object]string) {
	t.Helper()
	for content, want := range cases {
		if got, reasons := t.flags(t.add(content)); got != want || strings.Contains(fmt.Sprint(reasons), "%!") {
			t.Errorf("%.200s is flagged %q %q, want %q", content, got, reasons, want)
		}
	}
}

func onEachEngine(t *testing.T, test func(topic)) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB = newDB(t)
		test(topic{queuetest.Expect{TB: t}, queuetest.On(t, s, "")})
	})
}

func TestRecipientsAndDomains(t *testing.T) {
	onEachEngine(t, func(t topic) {
		t.want(map[payload.Object]string{`{"to":"kim@example.com","amount":1000000,"iban":"X"}`: ""})
		t.approve(`{"to":["Kim <kim@example.com>"],"cc":"lee@hanbit.co.kr, al@ibm.test"}`)
		t.OK(t.Reviewer().Reject(t.Context(), queuetest.Yes(t.add(`{"to":"no@refused.test","n":0}`))))
		const lookalike = "lookalike_domain new_recipient"
		t.want(map[payload.Object]string{
			`{"to":"KIM@Example.com","from":"us@other.test"}`:     "",
			`{"email_body":"write to new@other.test","bcc":null}`: "",
			`{"to":"kim@example.com","bcc":"x@other.test"}`:       "new_recipient",
			`{"받는사람":"park@example.com"}`:                         "new_recipient",
			`{"to":"no@refused.test"}`:                            "new_recipient",
			`{"to":"kim@mail.example.com"}`:                       "new_recipient",
			`{"to":"al@ibn.test"}`:                                "new_recipient",
			`{"to":"lee@daehan.co.kr"}`:                           "new_recipient",
			`{"to":"kim@examp1e.com"}`:                            lookalike,
			`{"to":"kim@exarnple.com"}`:                           lookalike,
			`{"to":"kim@exmaple.com"}`:                            lookalike,
			`{"to":"kim@example.co"}`:                             lookalike,
			`{"to":"kim@example.com.pay.test"}`:                   lookalike,
			`{"to":"lee@han-bit.co.kr"}`:                          lookalike,
			`{"to":"kim@xn--exmple-4nf.com"}`:                     lookalike,
			`{"to":"kim@ex\u0430mple.com"}`:                       "lookalike_domain mixed_scripts new_recipient",
			`{"url":"https://exampel.com/pay"}`:                   "lookalike_domain",
			`{"to":"a@b.test c@d.test e@f.test g@h.test"}`:        "new_recipient new_recipient new_recipient",
		})

		elsewhere := queuetest.Request(`{"to":"kim@examp1e.com"}`)
		elsewhere.Topic = "client/43"
		codes, _ := t.flags(t.OK(t.Agent("a").Enqueue(t.Context(), elsewhere)))
		t.Equal("", codes)
	})
}

func TestBankDetailsAndAmounts(t *testing.T) {
	onEachEngine(t, func(t topic) {
		t.approve(`{"payee":"Acme Ltd","iban":"DE89 3704 0044","amount":100,"currency":"EUR"}`)
		t.approve(`{"payee":{"name":"Bolt","iban":"FR14"},"amount":"120.50","currency":"eur"}`)
		t.want(map[payload.Object]string{`{"payee":"Acme Ltd","amount":90000,"currency":"EUR"}`: ""})
		t.approve(`{"payee":"Acme Ltd","amount":100,"currency":"EUR"}`)
		t.want(map[payload.Object]string{
			`{"payee":"ACME  ltd","iban":"de8937040044","from_account":"1"}`:                           "",
			`{"payee":"Acme Ltd","iban":"GB33"}`:                                                       "bank_details_changed",
			`{"payee":"Newco","iban":"GB33"}`:                                                          "new_recipient",
			`{"payments":[{"payee":"Acme Ltd","iban":"DE8937040044"},{"payee":"Bolt","iban":"FR14"}]}`: "",
			`{"payments":[{"payee":"Acme Ltd","iban":"DE8937040044"},{"payee":"Bolt","iban":"XX"}]}`:   "bank_details_changed",
			`{"amount":600,"currency":"EUR"}`:                                                          "",
			`{"amount":"450,00 €","currency":"EUR"}`:                                                   "",
			`{"amount":90000,"currency":"KRW"}`:                                                        "",
			`{"amount":603,"currency":"EUR"}`:                                                          "large_amount",
			`{"amount":"€12,000","currency":"EUR"}`:                                                    "large_amount",
			`{"amount":1e999,"currency":"EUR"}`:                                                        "large_amount",
		})
	})
}

func TestSameContent(t *testing.T) {
	onEachEngine(t, func(t topic) {
		done := t.approve(`{"a":1,"b":2}`)
		t.OK(t.Reviewer().Reject(t.Context(), queuetest.Yes(t.add(`{"a":2}`))))
		t.OK(t.Reviewer().Cancel(t.Context(), approval.Cancellation{Ref: t.approve(`{"a":3}`).Ref()}))
		t.want(map[payload.Object]string{`{"b":2,"a":1}`: "already_done", `{"a":2}`: "rejected_before", `{"a":3}`: "", `{"a":4}`: ""})
		_, reasons := t.flags(t.add(done.Content))
		t.Equal("[the same content was already approved in "+string(done.ID)+"]", reasons)
		t.Advance(31 * 24 * time.Hour)
		t.want(map[payload.Object]string{`{"a":2}`: ""})
	})
}

func TestDisguisedText(t *testing.T) {
	onEachEngine(t, func(t topic) {
		t.want(map[payload.Object]string{
			`{"body":"pay\u200bment"}`:                      "invisible_characters",
			`{"a\u202eb":1}`:                                "invisible_characters",
			`{"body":"ok\rrm"}`:                             "invisible_characters",
			`{"body":"P\u0430yPal"}`:                        "mixed_scripts",
			`{"to":"a@\u0430\u0440\u0440\u04cf\u0435.com"}`: "mixed_scripts",
			`{"body":"API를 確認して。\r\nПривет, Kim\u00a0👨‍👩‍👧 ❤️ 5μs"}`: "",
		})
		t.approve(payload.Object(`{"to":"a\u0000` + strings.Repeat("ﷺ", 5000) + `","iban":"1"}`))
	})
}

func TestALongKeyAboveManyValuesIsStillFlagged(t *testing.T) {
	t.Parallel()
	topic{queuetest.Expect{TB: t}, queuetest.New(t, "")}.want(map[payload.Object]string{
		payload.Object(`{"note":"a\u200b","` + strings.Repeat("k", 1<<18) + `":[` + strings.Repeat("0,", 200_000) + `0]}`): "invisible_characters",
	})
}

func TestOnlyReviewersSeeFlags(t *testing.T) {
	onEachEngine(t, func(t topic) {
		item := t.add(`{"body":"\u200b"}`)
		for viewer, want := range map[approval.Queue]string{t.Reviewer(): "1 1", t.Agent("a"): "0 0"} {
			list, err := viewer.Pending(t.Context(), approval.PendingQuery{})
			t.NoError(err)
			t.Equal(want, len(list.Items[0].Flags), len(t.Story(viewer, item, "queued").Item.Flags))
		}
		t.Equal("approved", t.OK(t.Reviewer().Approve(t.Context(), queuetest.Yes(item))).Status)
	})
}

func TestAListFlagsEachItemByItsOwnTopic(t *testing.T) {
	onEachEngine(t, func(t topic) {
		add := func(name approval.Topic, to string) approval.Item {
			request := queuetest.Request(payload.Object(`{"to":"` + to + `"}`))
			request.Topic = name
			return t.OK(t.Agent("a").Enqueue(t.Context(), request))
		}
		t.OK(t.Reviewer().Approve(t.Context(), queuetest.Yes(add("one", "kim@example.com"))))
		t.OK(t.Reviewer().Approve(t.Context(), queuetest.Yes(add("two", "lee@other.test"))))
		for _, name := range []approval.Topic{"one", "two", "three", "two"} {
			add(name, "kim@example.com")
		}
		list, err := t.Reviewer().Pending(t.Context(), approval.PendingQuery{})
		t.NoError(err)
		var got []any
		for _, item := range list.Items {
			got = append(got, item.Topic)
			for _, flag := range item.Flags {
				got = append(got, flag.Code)
			}
		}
		t.Equal("one already_done two new_recipient three two new_recipient", got...)
	})
}

func TestALongListIsComparedToItsEnd(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB = newDB(t)
		o := topic{queuetest.Expect{TB: t}, queuetest.On(t, s, "")}
		list := func(last string) payload.Object {
			var entries []string
			for n := range 199 {
				entries = append(entries, fmt.Sprintf(`{"payee":"kim%d@example.com","iban":"DE%d"}`, n, n))
			}
			return payload.Object(`{"lines":[` + strings.Join(append(entries, last), ",") + `]}`)
		}
		o.approve(list(`{"payee":"lee@example.com","iban":"DE1"}`))
		o.want(map[payload.Object]string{
			list(`{"payee":"lee@example.com","iban":"DE2"}`):  "bank_details_changed",
			list(`{"payee":"lee@examp1e.com","iban":"DE1"}`):  "lookalike_domain new_recipient",
			list(`{"payee":"kim7@example.com","iban":"DE7"}`): "",
		})
	})
}
