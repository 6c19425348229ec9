package queue_test

import (
	"context"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// asleep starts a wait, and returns once that sleeps. Heard gives its result.
func (m *team) asleep(ctx context.Context, by *queue.Session, item approval.Item) (heard func() (approval.Answer, error)) {
	m.Helper()
	before := m.Queue.Sleepers(item.ID)
	heard = sync.OnceValues(func() (approval.Answer, error) {
		waited, err := by.Wait(ctx, approval.WaitFor(item.Ref(), approval.MaxWait))
		return approval.Answer{Item: waited.Item}, err
	})
	go func() { _, _ = heard() }()
	testenv.Eventually(m.TB, "the waiter to sleep", func() bool { return m.Queue.Sleepers(item.ID) > before })
	return heard
}

func TestVerdictTellsTheWaitersThatSleep(t *testing.T) {
	withTeam(t, func(m *team) {
		item := m.ask("wire", `{"amount":5}`)
		first, second := m.asleep(m.ctx, m.bot, item), m.asleep(m.ctx, m.bot, item)
		edit := approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"amount":4}`}
		item = m.OK(m.ana.Modify(m.ctx, edit))
		m.Equal("pending false", item.Status, item.Told())

		m.yes(m.ben, item)
		heard := approval.MustEncode(m.OK(first()))
		stored := m.wait(m.bot, item)
		m.Equal(`modified {"amount":4} true`, stored.Status, stored.Content, stored.Told())
		m.Equal(approval.MustEncode(stored), heard)
		m.Equal(heard, approval.MustEncode(m.OK(second())))
		m.Equal("0 true", m.Queue.Sleepers(item.ID), new(m.cancel(m.ana, item)).Told())
	})
}

func TestVerdictTellsNoWaiterWhoMayNotAct(t *testing.T) {
	withTeam(t, func(m *team) {
		left := m.ask("mail", payload.Empty)
		ctx, leave := context.WithCancel(m.ctx)
		heard := m.asleep(ctx, m.bot, left)
		leave()
		_, err := heard()
		m.Equal("context canceled false", err, new(m.yes(m.ana, left)).Told())

		rejected := m.ask("mail", payload.Empty)
		heard = m.asleep(m.ctx, m.bot, rejected)
		m.Refused(approval.ProofRequired)(m.bot.Approve(m.ctx, queuetest.Yes(rejected)))
		m.OK(m.ana.Reject(m.ctx, queuetest.Yes(rejected)))
		rejected = m.OK(heard())
		m.Equal("rejected false", rejected.Status, rejected.Told())

		denied := m.ask("post", payload.Empty)
		heard = m.asleep(m.ctx, m.bot, denied)
		m.Configure("rules: [{kind: post, effect: deny}]")
		m.Refused(approval.Forbidden)(m.ana.Approve(m.ctx, queuetest.Yes(denied)))
		m.Equal("false", new(m.cancel(m.ana, denied)).Told())
		m.Equal("cancelled", m.OK(heard()).Status)

		paused := m.ask("mail", payload.Empty)
		heard = m.asleep(m.ctx, m.bot, paused)
		m.must(m.Reviewer().Pause(m.ctx, approval.PauseState{Paused: true, Claims: true}))
		m.Equal("approved", m.yes(m.ana, paused).Status)
		m.Refused(approval.Conflict, "paused")(heard())
		m.Equal("false", new(m.cancel(m.ana, paused)).Told())
	})
}

// The waiter leaves, or the item is cancelled, just as it is approved.
func TestWaiterWhoHearsOfAnApprovalIsOnRecord(t *testing.T) {
	withTeam(t, func(m *team) {
		for round := range 20 {
			item := m.ask("mail", payload.Empty)
			ctx, leave := context.WithCancel(m.ctx)
			heard := m.asleep(ctx, m.bot, item)
			queuetest.Race(2, func(i int) bool {
				switch {
				case i == 0:
					_, _ = m.ana.Approve(m.ctx, queuetest.Yes(item))
				case round%2 == 0:
					_, _ = m.ben.Cancel(m.ctx, approval.Cancellation{Ref: item.Ref()})
				default:
					leave()
				}
				return true
			})
			answer, _ := heard()
			leave()
			if stored := m.listed(item); answer.Item.Status == approval.Approved && !stored.Told() {
				m.Fatalf("the waiter heard of the approval, and the record says %s", approval.MustEncode(stored))
			}
			m.Equal("0", m.Queue.Sleepers(item.ID))
		}
	})
}
