package faults

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

const usesOfAGrant = 5

// Clients race for the uses of grants on two servers, and give a new grant whenever a call is held.
func TestKillsAmongGrants(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		l := &load{site: newSite(t, newDB(t))}
		l.servers = []*process{newProcess("serve", l.serve, deciding, running), newProcess("serve", l.serve, deciding, running)}
		ctx, stop := context.WithCancel(t.Context())
		var working sync.WaitGroup
		for client := range 3 {
			working.Go(func() { l.spendGrants(ctx, newDice(client+1), client) })
		}
		d, landed := newDice(0), 0
		for landed < *kills/3 && !t.Failed() {
			victim := pick(d, l.servers...)
			landed += min(len(victim.killDuring(t, d, pick(d, victim.serves...))), 1)
		}
		stop()
		working.Wait()
		for _, server := range l.servers {
			server.door.kill()
		}
		t.Logf("%d kills; %s", landed, l.auditGrants())
	})
}

func (l *load) spendGrants(ctx context.Context, d dice, client int) {
	for n := 0; ctx.Err() == nil && !l.t.Failed(); n++ {
		// It is sent once, since a repeat of a call that has run is a new call.
		result, _ := pick(d, l.servers...).send(l.t, ctx, running, "pay", object(`{"mark":"%d-%d"}`, client, n))
		if held := heldCall.FindStringSubmatch(result.Text); held != nil {
			l.insist(ctx, d, l.servers, deciding, "grant", object(`{"id":%q,"any":["mark"],"uses":%d}`, held[1], usesOfAGrant))
		} else if result.Text == "" {
			l.insist(ctx, d, l.servers, queueing, "get_decision", object(`{"id":"ACT-000000"}`)) // waits for a server to be back
		}
	}
}

// auditGrants requires that each grant counts exactly its uses, and that only approved calls ran, once each.
func (l *load) auditGrants() string {
	want, q := queuetest.Expect{TB: l.t}, l.open(0)
	records, uses := readAll(l.t, q), map[approval.ID]int{}
	has := func(record approval.Record, wanted approval.EventType) bool {
		return slices.ContainsFunc(record.Events, func(event approval.Event) bool { return event.Type == wanted })
	}
	for _, marked := range records {
		uses[marked[0].Item.Grant]++
	}
	grants := 0
	for mark, marked := range records {
		item := marked[0].Item
		want.NoError(q.Store().Read(l.t.Context(), func(r store.Reader) error {
			grant, given, err := r.Grant(item.Topic, item.ID)
			if given {
				grants++
			}
			approvedByAPerson := item.Status.IsYes() && item.Grant == ""
			if len(marked) > 1 || given != has(marked[0], approval.EventGranted) || given != approvedByAPerson || grant.Used != uses[item.ID] || grant.Used > usesOfAGrant {
				l.t.Errorf("%s: the grant %+v approved %d calls, and came with %+v", mark, grant, uses[item.ID], marked)
			}
			return err
		}))
	}
	calls := l.calls()
	for _, call := range calls {
		mark := testenv.TextAt(call, "mark")
		if len(records[mark]) == 0 || !has(records[mark][0], approval.EventClaimed) {
			l.t.Errorf("%s ran twice, or without spending an approval", mark)
		}
		delete(records, mark)
	}
	if l.Must("audit", "verify"); grants == 0 || len(calls) == 0 {
		l.t.Errorf("only %d grants were given and %d calls ran", grants, len(calls))
	}
	return fmt.Sprintf("%d grants, %d calls ran", grants, len(calls))
}
