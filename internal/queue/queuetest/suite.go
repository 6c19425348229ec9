package queuetest

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Connect makes an empty queue for one test. Its second result gives that
// queue as an identified caller sees it, by whatever route is under test.
type Connect func(t *testing.T) (*Fixture, func(approval.Caller) approval.Queue)

// scene is one test's queue, with an agent and two reviewers of the clients' topics.
type scene struct {
	Expect
	*Fixture
	ctx             context.Context
	as              func(approval.Caller) approval.Queue
	agent, ana, ben approval.Queue
}

func (s *scene) identity(name string, role approval.Role, topics ...string) approval.Queue {
	return s.as(approval.Identified(name, role, topics))
}

func (s *scene) queue(content payload.Object) approval.Item {
	s.Helper()
	return s.OK(s.agent.Enqueue(s.ctx, Request(content)))
}

// Run checks the behaviour that every [approval.Queue] has.
func Run(t *testing.T, connect Connect) {
	for name, test := range map[string]func(*scene){
		"edit keeps digits":     editKeepsDigits,
		"verdicts settle once":  verdictsSettleOnce,
		"idempotency key":       idempotencyKey,
		"bad input":             badInput,
		"silence":               silenceIsPendingThenExpired,
		"wait":                  waitReturnsTheVerdict,
		"order and history":     orderAndHistory,
		"search":                searchFindsWhatRowsShow,
		"filter by state":       filtersMatchTheBadges,
		"large list":            largeListArrivesWhole,
		"topic boundary":        topicIsTheBoundary,
		"roles":                 roles,
		"agent's token":         agentDecidesNothingForOthers,
		"several people":        severalPeople,
		"edit raises the bar":   editRaisesTheBar,
		"stricter policy":       stricterPolicyApplies,
		"claim":                 claimOnce,
		"lost lease":            lostLease,
		"pending limit":         pendingLimit,
		"call runs once":        callRunsOnce,
		"repeats":               repeats,
		"item with a schema":    itemWithSchema,
		"edited call":           editedCall,
		"call goes stale":       callGoesStaleOrLapses,
		"call of unknown fate":  unknownCallBlocksRepeats,
		"hook":                  hookLetsOneRepeatThrough,
		"only a gate runs work": onlyItsGateRunsACall,
		"grant is counted":      grantIsCounted,
		"grant is narrow":       grantIsNarrow,
		"grant ends":            grantEnds,
		"grant's giver leaves":  grantEndsWithItsGiver,
		"pause":                 pauseReleasesNothing,
		"pause of claims":       pauseCanStopClaims,
		"withdrawn vote":        voteIsWithdrawn,
		"removed field":         editRemovesFields,
		"waiter is remembered":  waiterIsRemembered,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &scene{Expect: Expect{t}, ctx: t.Context()}
			s.Fixture, s.as = connect(t)
			s.agent = s.identity("bot", approval.RoleAgent, "client/*")
			s.ana = s.identity("ana", approval.RoleReviewer, "client/*")
			s.ben = s.identity("ben", approval.RoleReviewer, "client/*")
			test(s)
		})
	}
}

func editKeepsDigits(s *scene) {
	item := s.queue(`"{\"id\":9007199254740993, \"amount\":10.10,\"to\":{\"a\":1},\"x\":\"<&>\"}"`)
	s.Equal(`{"id":9007199254740993,"amount":10.10,"to":{"a":1},"x":"<&>"} pending 20 reviewer agent:bot`,
		item.Content, item.Status, item.Priority, item.Bar.Proof, item.RequestedBy)

	verdict := Yes(item)
	verdict.Note = "fixed"
	edited := s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: verdict, Patch: `{"to":{"b":2.0},"x":null,"new":true}`}))
	s.Equal(`{"id":9007199254740993,"amount":10.10,"to":{"b":2.0},"x":null,"new":true} modified true user:ana reviewer fixed`,
		edited.Content, edited.Status, edited.WasModified, edited.DecidedBy, edited.Proof, edited.ReviewerNote)
	s.Equal("true true", edited.OriginalContent == item.Content, edited.Digest != item.Digest)
	s.Equal(`{"to":{"b":2.0},"x":null,"new":true}`, s.Story(s.agent, item, "queued modified").Events[1].Patch)
}

func verdictsSettleOnce(s *scene) {
	first, second, third := s.queue(`{"n":1}`), s.queue(`{"n":2}`), s.queue(`{"n":3}`)
	s.Refused(approval.Conflict, "digest")(s.ana.Approve(s.ctx, approval.Verdict{Ref: third.Ref(), Digest: first.Digest}))
	s.OK(s.ana.Approve(s.ctx, approval.Verdict{Ref: approval.Ref{ID: approval.ID(strings.ToLower(string(third.ID)))}}))
	s.OK(s.ana.Reject(s.ctx, Yes(first)))
	again := s.Answer(s.ben.Approve(s.ctx, Yes(first)))
	s.Equal("true rejected", again.AlreadySettled, again.Item.Status)
	s.Story(s.agent, first, "queued rejected")
	s.Story(s.agent, second, "queued")
	s.Story(s.agent, third, "queued approved")

	s.Equal("1", Race(20, func(i int) bool {
		verdict := []func(context.Context, approval.Verdict) (approval.Answer, error){s.ana.Approve, s.ben.Reject}[i%2]
		answer, err := verdict(s.ctx, Yes(second))
		return err != nil || !answer.AlreadySettled
	}))
}

func idempotencyKey(s *scene) {
	request := Request(`{"a":1,"b":2}`)
	request.IdempotencyKey, request.ExpiresInSeconds = "invoice-7", new(60.0)
	item := s.OK(s.agent.Enqueue(s.ctx, request))
	request.Content = `{"b":2,"a":1}`
	s.Equal("8", Race(8, func(int) bool {
		answer, err := s.agent.Enqueue(s.ctx, request)
		return err == nil && answer.Item.ID == item.ID
	}))
	request.Content = `{"a":1,"b":2.0}`
	s.Refused(approval.Conflict, "idempotency_key")(s.agent.Enqueue(s.ctx, request))
	request.Topic = "client/43"
	s.Equal("true", s.OK(s.agent.Enqueue(s.ctx, request)).ID != item.ID)
}

func badInput(s *scene) {
	for _, c := range []struct {
		code   approval.Code
		word   string
		change func(*approval.Request)
	}{
		{approval.InvalidArgument, "duplicate", func(r *approval.Request) { r.Content = `{"amount":1,"amount":9999}` }},
		{approval.InvalidArgument, "content", func(r *approval.Request) { r.Content = `[1]` }},
		{approval.InvalidArgument, "UTF-8", func(r *approval.Request) { r.Title = "caf\xe9" }},
		{approval.InvalidArgument, "severity", func(r *approval.Request) { r.Metadata = `{"severity":"urgent"}` }},
		{approval.InvalidArgument, "ambiguous", func(r *approval.Request) { r.Deadline = "03/04/2027" }},
		{approval.InvalidArgument, "%2B", func(r *approval.Request) { r.Deadline = "2027-03-04T17:00:00 09:00" }},
		{approval.InvalidArgument, "topic", func(r *approval.Request) { r.Topic = "client/*" }},
		{approval.TooLarge, "500", func(r *approval.Request) { r.Title = strings.Repeat("가", 501) }},
		{approval.TooLarge, "2 MiB", func(r *approval.Request) {
			r.Content = payload.Object(`{"a":"` + strings.Repeat("x", payload.MaxBytes) + `"}`)
		}},
	} {
		request := Request(payload.Empty)
		c.change(&request)
		s.Refused(c.code, c.word)(s.agent.Enqueue(s.ctx, request))
	}
	page, err := s.ana.History(s.ctx, approval.HistoryQuery{})
	s.Equal("0 <nil>", page.Total, err)
}

func silenceIsPendingThenExpired(s *scene) {
	request := Request(payload.Empty)
	request.ExpiresInSeconds = new(600.0)
	item := s.OK(s.agent.Enqueue(s.ctx, request))
	waited, err := s.agent.Wait(s.ctx, approval.WaitFor(item.Ref(), time.Millisecond))
	s.Equal("true pending <nil>", waited.TimedOut, waited.Item.Status, err)

	s.Advance(11 * time.Minute)
	late := s.Answer(s.ana.Approve(s.ctx, Yes(item)))
	s.Equal(`true expired ""`, late.AlreadySettled, late.Item.Status, `"`+late.Item.DecidedBy+`"`)
	s.Equal("system", s.Story(s.agent, item, "queued expired").Events[1].Actor)

	request.ExpiresInSeconds = new(0.05)
	waited, err = s.agent.Wait(s.ctx, approval.WaitFor(s.OK(s.agent.Enqueue(s.ctx, request)).Ref(), time.Hour))
	s.Equal("false expired <nil>", waited.TimedOut, waited.Item.Status, err)
}

func waitReturnsTheVerdict(s *scene) {
	item := s.queue(`{"subject":"Helo"}`)
	gone, leave := context.WithCancel(s.ctx)
	left, done := make(chan error), make(chan approval.Waited)
	go func() {
		_, err := s.agent.Wait(gone, approval.WaitFor(item.Ref(), time.Hour))
		left <- err
	}()
	go func() {
		waited, _ := s.agent.Wait(s.ctx, approval.WaitFor(item.Ref(), time.Hour))
		done <- waited
	}()
	s.Story(s.agent, item, "queued")
	leave()
	s.Equal("true", errors.Is(<-left, context.Canceled))
	s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"subject":"Hello"}`}))
	waited := <-done
	s.Equal(`false {"subject":"Hello"}`, waited.TimedOut, waited.Item.Content)
}

func topicIsTheBoundary(s *scene) {
	item := s.queue(payload.Empty)
	outsider := s.identity("eve", approval.RoleAdmin, "client/7")
	for _, c := range []struct {
		q     approval.Queue
		topic approval.Topic
	}{{outsider, Topic}, {outsider, ""}, {outsider, "client/7"}, {s.ana, "client/7"}} {
		ref := approval.Ref{Topic: c.topic, ID: item.ID}
		missing := s.Refused(approval.NotFound, approval.Missing(ref).Error())
		missing(c.q.Get(s.ctx, ref))
		missing(c.q.Wait(s.ctx, approval.WaitFor(ref, 0)))
		missing(c.q.Approve(s.ctx, approval.Verdict{Ref: ref}))
		missing(c.q.Reject(s.ctx, approval.Verdict{Ref: ref}))
		missing(c.q.Cancel(s.ctx, approval.Cancellation{Ref: ref}))
		missing(c.q.Claim(s.ctx, ref))
	}
	s.Refused(approval.Forbidden)(outsider.Enqueue(s.ctx, Request(payload.Empty)))
	s.Refused(approval.Forbidden)(outsider.Pending(s.ctx, approval.PendingQuery{Topic: Topic}))
	page, err := outsider.History(s.ctx, approval.HistoryQuery{})
	topics, _ := outsider.Topics(s.ctx)
	s.Equal("0 [] <nil>", page.Total, topics.Topics, err)
	s.Story(s.agent, item, "queued")
}

func roles(s *scene) {
	item := s.queue(payload.Empty)
	auditor, other := s.identity("aud", approval.RoleAuditor, "*"), s.identity("other", approval.RoleAgent, "*")
	s.Refused(approval.Forbidden)(auditor.Approve(s.ctx, Yes(item)))
	s.Refused(approval.Forbidden)(auditor.Enqueue(s.ctx, Request(payload.Empty)))
	s.Refused(approval.Forbidden)(other.Cancel(s.ctx, approval.Cancellation{Ref: item.Ref()}))
	s.Refused(approval.ProofRequired)(s.agent.Approve(s.ctx, approval.Verdict{Ref: item.Ref(), Reviewer: "ana", InHost: true}))
	s.Refused(approval.ProofRequired)(s.agent.Reject(s.ctx, Yes(item)))
	s.Story(auditor, item, "queued refused refused")
	s.Refused(approval.NotFound, "topic")(s.agent.Cancel(s.ctx, approval.Cancellation{Ref: approval.Ref{ID: item.ID}}))
	s.Equal("cancelled", s.OK(s.agent.Cancel(s.ctx, approval.Cancellation{Ref: item.Ref()})).Status)

	own := s.OK(s.ana.Enqueue(s.ctx, Request(payload.Empty)))
	s.Refused(approval.Forbidden, "asked for")(s.ana.Approve(s.ctx, Yes(own)))
	s.Equal("approved", s.OK(s.ben.Approve(s.ctx, Yes(own))).Status)
}

func agentDecidesNothingForOthers(s *scene) {
	// The local requester reports the same name as the token has.
	local := s.OK(s.Agent("bot").Enqueue(s.ctx, Request(payload.Empty)))
	s.Configure("rules: [{topic: 'client/*', effect: ask, proof: chat}]")
	anas, own := s.OK(s.ana.Enqueue(s.ctx, Request(payload.Empty))), s.queue(payload.Empty)
	for _, item := range []approval.Item{local, anas} {
		refused := s.Refused(approval.Forbidden, "for others")
		refused(s.agent.Approve(s.ctx, Yes(item)))
		refused(s.agent.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"n":1}`}))
		refused(s.agent.Reject(s.ctx, Yes(item)))
		s.Story(s.agent, item, "queued refused refused refused")
	}
	s.Equal("chat", s.OK(s.agent.Approve(s.ctx, Yes(own))).Proof)
}

func severalPeople(s *scene) {
	s.Configure("rules: [{topic: 'client/*', effect: ask, approvals: 2, reviewers: [ana, ben]}]")
	item, cho := s.queue(`{"n":1}`), s.identity("cho", approval.RoleReviewer, "*")
	s.Refused(approval.InvalidArgument, "digest")(s.ana.Approve(s.ctx, approval.Verdict{Ref: item.Ref()}))
	s.OK(s.ana.Approve(s.ctx, Yes(item)))
	s.Equal("pending", s.OK(s.ana.Approve(s.ctx, Yes(item))).Status)
	s.Refused(approval.Forbidden)(cho.Approve(s.ctx, Yes(item)))
	s.Refused(approval.Conflict)(s.agent.Claim(s.ctx, item.Ref()))

	edited := s.OK(s.ben.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"n":2}`}))
	s.Equal("pending 1 user:ben", edited.Status, len(edited.Votes), edited.Votes[0].By)
	s.Refused(approval.Conflict)(s.ana.Approve(s.ctx, Yes(item)))
	s.Equal("modified", s.OK(s.ana.Approve(s.ctx, Yes(edited))).Status)
	s.Story(s.agent, item, "queued voted refused edited approved")

	vetoed := s.queue(payload.Empty)
	s.OK(s.ana.Approve(s.ctx, Yes(vetoed)))
	s.Equal("rejected", s.OK(cho.Reject(s.ctx, approval.Verdict{Ref: vetoed.Ref()})).Status)
}

func editRaisesTheBar(s *scene) {
	s.Configure(`rules:
  - {when: args.amount > 100000, effect: deny}
  - {when: args.amount > 1000, effect: ask, approvals: 2}`)
	s.Refused(approval.Forbidden, "policy")(s.agent.Enqueue(s.ctx, Request(`{"amount":200000}`)))
	item := s.queue(`{"amount":50}`)
	s.Refused(approval.Forbidden, "policy")(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"amount":200000}`}))
	item = s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"amount":50000}`}))
	s.Equal("pending 2", item.Status, item.Approvals)
	item = s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"amount":50}`}))
	s.Equal("pending 2", item.Status, item.Approvals)
	s.Equal("modified", s.OK(s.ben.Approve(s.ctx, Yes(item))).Status)
}

func stricterPolicyApplies(s *scene) {
	approved, pending := s.queue(payload.Empty), s.queue(payload.Empty)
	s.OK(s.ana.Approve(s.ctx, Yes(approved)))
	s.Configure("rules: [{topic: '*', effect: ask, proof: totp}]")
	strict := s.queue(payload.Empty)
	s.Refused(approval.ProofRequired, "totp")(s.ana.Approve(s.ctx, Yes(pending)))
	s.Refused(approval.Conflict, "stale")(s.agent.Claim(s.ctx, approved.Ref()))
	s.Equal("rejected", s.OK(s.ana.Reject(s.ctx, Yes(pending))).Status)
	s.Configure("")
	s.Refused(approval.ProofRequired, "totp")(s.ana.Approve(s.ctx, Yes(strict)))
}

func claimOnce(s *scene) {
	item, withdrawn := s.queue(payload.Empty), s.queue(payload.Empty)
	report := approval.Report{Ref: item.Ref(), Outcome: "Succeeded", Result: `"{\"id\":9007199254740993}"`}
	s.OK(s.ana.Approve(s.ctx, Yes(item)))
	s.Refused(approval.Conflict, "claim")(s.agent.Report(s.ctx, report))
	s.Equal("1", Race(12, func(int) bool {
		_, err := s.agent.Claim(s.ctx, item.Ref())
		return approval.CodeOf(err) != approval.Conflict
	}))
	s.Equal("true", s.Answer(s.ana.Cancel(s.ctx, approval.Cancellation{Ref: item.Ref()})).AlreadySettled)
	s.Refused(approval.Forbidden)(s.identity("other", approval.RoleAgent, "*").Report(s.ctx, report))
	s.Equal(`{"id":9007199254740993}`, s.OK(s.agent.Report(s.ctx, report)).Result)
	s.Equal("true", s.Answer(s.agent.Report(s.ctx, report)).AlreadySettled)
	s.Refused(approval.Conflict)(s.agent.Report(s.ctx, approval.Report{Ref: item.Ref(), Outcome: approval.Failed}))
	s.Story(s.agent, item, "queued approved claimed succeeded")

	s.OK(s.ana.Approve(s.ctx, Yes(withdrawn)))
	s.OK(s.ana.Cancel(s.ctx, approval.Cancellation{Ref: withdrawn.Ref()}))
	s.Refused(approval.Conflict, "cancelled")(s.agent.Claim(s.ctx, withdrawn.Ref()))
}

func lostLease(s *scene) {
	reported, settled := s.queue(payload.Empty), s.queue(payload.Empty)
	settlement := approval.Settlement{Ref: settled.Ref(), Outcome: approval.Failed}
	for _, item := range []approval.Item{reported, settled} {
		s.OK(s.ana.Approve(s.ctx, Yes(item)))
		s.OK(s.agent.Claim(s.ctx, item.Ref()))
	}
	s.Refused(approval.Conflict)(s.ana.Settle(s.ctx, settlement))
	s.Advance(approval.AgentLease + time.Second)
	s.Refused(approval.Conflict, "unknown")(s.agent.Claim(s.ctx, reported.Ref()))
	s.OK(s.agent.Report(s.ctx, approval.Report{Ref: reported.Ref(), Outcome: approval.Succeeded}))
	s.Story(s.agent, reported, "queued approved claimed unknown succeeded")
	s.Refused(approval.Forbidden)(s.agent.Settle(s.ctx, settlement))
	s.OK(s.ana.Settle(s.ctx, settlement))
	s.Story(s.agent, settled, "queued approved claimed unknown failed")
}

func pendingLimit(s *scene) {
	s.Configure("limits: {pending: 2}")
	brief := Request(payload.Empty)
	brief.ExpiresInSeconds = new(600.0)
	s.OK(s.agent.Enqueue(s.ctx, brief))
	s.queue(payload.Empty)
	s.Refused(approval.RateLimited, "limit of 2")(s.agent.Enqueue(s.ctx, brief))
	s.Advance(time.Hour)
	s.queue(payload.Empty)
}
