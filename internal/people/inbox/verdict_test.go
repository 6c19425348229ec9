package inbox

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

const twoPeople = "rules: [{kind: task, effect: ask, approvals: 2}]"

func TestAVerdictFromTheListLeadsToTheNextItem(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	first, second, g := d.ask(`{"n":"one"}`), d.ask(`{"n":"two"}`), d.reviewer("ana")
	page := g.get("/?topic=client/42").submit(itemPath(first.ID)+"/approve", "note", " Fine\r\nby me ").expect(http.StatusOK, "Approved: A request", "1 waiting")
	if got := d.holds(first, "queued approved"); got.DecidedBy != "user:ana" || got.Proof != approval.ProofReviewer || got.ReviewerNote != "Fine\nby me" {
		t.Errorf("got %+v", got)
	}
	page = page.submit(itemPath(second.ID)+"/reject").expect(http.StatusOK, "Rejected: A request", "Nothing is waiting")
	d.holds(second, "queued rejected")
	if page.address != "/?topic=client%2F42" {
		t.Errorf("it ended at %s", page.address)
	}
	g.get("/").lacks("Rejected:")
}

func TestAVerdictThatIsOvertakenSaysSoAndChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, twoPeople)
	item, ana, ben := d.ask(`{"amount":50}`), d.reviewer("ana"), d.reviewer("ben")
	path := itemPath(item.ID)
	stale := ana.get(path)
	ben.get(path+"/edit").submit(path+"/edit", "field0", "5000").submit(path + "/modify")

	stale.submit(path+"/approve", "note", "my note").expect(http.StatusConflict, "Someone edited this item", "5000", "my note")
	stale.submit(path + "/reject").expect(http.StatusConflict)
	stale.submit(path+"/approve", "digest", " ").expect(http.StatusBadRequest)
	d.holds(item, "queued edited")

	current := ana.get(path)
	ben.get(path).submit(path + "/reject")
	current.submit(path+"/approve").expect(http.StatusConflict, "already been settled (Rejected)", "Rejected by ben")
	d.holds(item, "queued edited rejected")
}

func TestOneReviewerCountsOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t, twoPeople)
	item, ana := d.ask(`{"a":1}`), d.reviewer("ana")
	path := itemPath(item.ID)
	page := ana.get(path)
	page.submit(path+"/approve").expect(http.StatusOK, "another is needed")
	page.submit(path+"/approve", "reviewer", "ben")
	d.signIn("ana").get(path).expect(http.StatusOK, "1 of 2 approvals", "You have approved this").lacks(`data-key="a"`)
	ana.get("/").expect(http.StatusOK, "1 of 2 approvals You have approved")
	d.holds(item, "queued voted")
	d.reviewer("ben").get(path).submit(path + "/approve")
	d.holds(item, "queued voted approved")
}

func TestTopicsAndRolesBoundWhatAPageDoes(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item := d.enqueue(approval.Request{Topic: "payroll", Title: "confidential", Content: `{"a":"confidential"}`})
	d.addUser("cho", approval.RoleAuditor, "*")
	outsider, auditor, path := d.reviewer("ana"), d.signIn("cho"), itemPath(item.ID)
	for _, address := range []string{"/", "/history", "/?item=" + string(item.ID), path + "/edit", "/review?verdict=approve&item=" + string(item.ID)} {
		outsider.get(address).lacks("confidential", "payroll")
	}
	outsider.get("/?topic=payroll").expect(http.StatusForbidden).lacks("confidential")
	if outsider.get(path).expect(http.StatusNotFound).text() != outsider.get("/items/ACT-000000").text() {
		t.Error("an item out of reach does not look like a missing one")
	}
	auditor.get("/").expect(http.StatusOK, "confidential").lacks("/approve", "/review?")

	for g, status := range map[*guest]int{outsider: http.StatusNotFound, auditor: http.StatusForbidden} {
		form := g.get("/").form("/logout", "digest", item.Digest, "patch", `{"a":2}`, "outcome", "failed", "verdict", "approve", "item", string(item.ID)+" "+item.Digest)
		for _, action := range []string{path + "/approve", path + "/reject", path + "/modify", path + "/cancel", path + "/settle", "/review"} {
			g.send(http.MethodPost, action, form).expect(status)
		}
	}
	d.holds(item, "queued")
}

func TestAnItemThatNeedsACode(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "rules: [{kind: task, effect: ask, proof: totp}]")
	item, other, g, secret := d.ask(`{"a":1}`), d.ask(`{"a":2}`), d.reviewer("ana"), auth.NewSecret()
	code := func() string {
		d.Advance(time.Minute)
		return must(totp.GenerateCode(secret, d.Now()))
	}
	g.get("/").expect(http.StatusOK, "why you cannot approve")
	d.check(d.Queue.Users().EnrolTOTP(t.Context(), approval.LocalUser("owner", true), auth.Enrolment{Name: "ana", Secret: secret, First: approval.OneTimeCode(code())}))
	g.get("/").lacks("why you cannot approve")
	path := itemPath(item.ID)
	page := g.get(path).expect(http.StatusOK, "6-digit code").submit(path+"/approve", "note", "my note").expect(http.StatusForbidden, "my note")
	d.holds(item, "queued refused")
	right := code()
	page.submit(path+"/approve", "code", right[:3]+" "+right[3:])
	if got := d.holds(item, "queued refused approved"); got.Proof != approval.ProofTOTP || got.ReviewerNote != "my note" {
		t.Errorf("got %+v", got)
	}

	g.get("/review?verdict=approve&item="+string(other.ID)).expect(http.StatusOK, "Open it to approve it").lacks(other.Digest)
	g.get(itemPath(other.ID)).submit(itemPath(other.ID) + "/reject")
	d.holds(other, "queued rejected")
}

func reviewOf(verdict string, items ...approval.Item) string {
	query := url.Values{"verdict": {verdict}}
	for _, item := range items {
		query.Add("item", string(item.ID))
	}
	return "/review?" + query.Encode()
}

func TestAJointVerdictCoversExactlyWhatWasShown(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "rules: [{kind: pair, effect: ask, approvals: 2}]")
	plain, decided, unchosen := d.ask(`{"n":"first"}`), d.ask(`{"n":"second"}`), d.ask(`{"n":"third"}`)
	edited := d.enqueue(approval.Request{Kind: "pair", Content: `{"n":"fourth"}`})
	large := d.ask(payload.Object(`{"n":"` + strings.Repeat("x", 512<<10) + `"}`))
	page := d.reviewer("ana").get(reviewOf("approve", plain, decided, edited, large)).
		expect(http.StatusOK, "Approve these 3 items?", "first", "second", "fourth", "too large").lacks("third")

	arrived := d.ask(`{"n":"fifth"}`)
	_, err := d.Reviewer().Reject(t.Context(), queuetest.Yes(decided))
	d.check(err)
	_, err = d.Reviewer().Modify(t.Context(), approval.Edit{Verdict: queuetest.Yes(edited), Patch: `{"n":"other"}`})
	d.check(err)
	page.submit("/review", "note", "all checked").expect(http.StatusConflict, "1 of 3", "already been settled", "Someone edited")
	if got := d.holds(plain, "queued approved"); got.ReviewerNote != "all checked" {
		t.Errorf("the note is %q", got.ReviewerNote)
	}
	d.holds(decided, "queued rejected")
	d.holds(edited, "queued edited")
	for _, item := range []approval.Item{unchosen, large, arrived} {
		d.holds(item, "queued")
	}

	page.get(reviewOf("reject", unchosen, arrived)).submit("/review").expect(http.StatusOK, "You rejected 2 items")
	d.holds(arrived, "queued rejected")
	page.get("/review?verdict=approve").expect(http.StatusBadRequest, "Select at least one")
}

func TestAnApprovalCanBeCancelledUntilItIsPickedUp(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	waiting, taken, g := d.ask(`{"a":1}`), d.ask(`{"a":2}`), d.reviewer("ana")
	g.get(reviewOf("approve", waiting, taken)).submit("/review")
	d.Advance(3 * time.Hour)
	g.get(itemPath(waiting.ID)).expect(http.StatusOK, "Approved 3 hours ago, and nobody has picked it up").submit(itemPath(waiting.ID) + "/cancel")
	d.holds(waiting, "queued approved cancelled")

	path := itemPath(taken.ID)
	page := g.get(path)
	_, err := d.Agent("bot").Claim(t.Context(), taken.Ref())
	d.check(err)
	page.submit(path+"/cancel").expect(http.StatusConflict, "(Running)")
	d.Advance(approval.AgentLease)
	g.get(path).expect(http.StatusOK, "It will not be retried").submit(path+"/settle", "outcome", "failed", "note", "The bank has no record").
		expect(http.StatusOK, "Recorded as failed", "The bank has no record")
	d.holds(taken, "queued approved claimed unknown failed")
}
