package faults

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// TestRacesForAGrant has more clients than a grant has uses race for them on two
// servers. In two rounds of three, a reviewer revokes it meanwhile.
func TestRacesForAGrant(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		const clients = usesOfAGrant + 3
		l, want, d := &load{site: newSite(t, newDB(t))}, queuetest.Expect{TB: t}, newDice(0)
		servers := []door{l.serve(), l.serve()}
		send := func(server int, tool string, args payload.Object) testenv.ToolResult {
			result, err := servers[server%2].send(t.Context(), tool, args)
			if err != nil {
				t.Error(err)
			}
			return result
		}
		var took time.Duration
		var round, cutShort int
		for ; !t.Failed() && (round < *contests || cutShort == 0); round++ {
			pay := func(client int) testenv.ToolResult {
				return send(client, "pay", object(`{"round":%d,"mark":"%[1]d-%d"}`, round, client))
			}
			grant := heldCall.FindStringSubmatch(pay(clients).Text)[1]
			want.Equal("false", send(0, "grant", object(`{"id":%q,"any":["mark"],"uses":%d}`, grant, usesOfAGrant)).IsError)
			revokes, start := round%3 > 0, time.Now()
			var revoked atomic.Bool
			ran := queuetest.Race(clients+1, func(client int) bool {
				if client == clients {
					if revokes {
						d.sleepWithin(took / 2)
						revoked.Store(!send(round, "revoke", object(`{"id":%q}`, grant)).IsError)
					}
					return false
				}
				result := pay(client)
				if held := heldCall.FindStringSubmatch(result.Text); held != nil {
					send(client, "cancel_action", object(`{"token":%q}`, held[1]))
					return false
				}
				return !result.IsError
			})
			if !revokes {
				took = time.Since(start)
			}
			switch {
			case ran < usesOfAGrant && revoked.Load():
				cutShort++
			case ran != usesOfAGrant:
				t.Errorf("%s let %d calls run", grant, ran)
			}
			if late := heldCall.FindStringSubmatch(pay(clients + 1).Text); late == nil {
				t.Errorf("a call was not held after %s had ended", grant)
			} else {
				send(0, "cancel_action", object(`{"token":%q}`, late[1]))
			}
		}
		for _, server := range servers {
			server.kill()
		}
		l.auditRevocations()
		t.Logf("%d races, of which a revocation cut %d short; %s", round, cutShort, l.auditGrants())
	})
}

// auditRevocations requires that no use of a grant starts after its revocation, by the order of the topic's chain.
func (l *load) auditRevocations() {
	revokedAt, claimedAt := map[approval.ID]int64{}, map[approval.ID]int64{}
	for _, marked := range readAll(l.t, l.open(0)) {
		item := marked[0].Item
		for _, event := range marked[0].Events {
			switch event.Type {
			case approval.EventRevoked:
				revokedAt[item.ID] = event.Seq
			case approval.EventClaimed:
				claimedAt[item.Grant] = max(claimedAt[item.Grant], event.Seq)
			}
		}
	}
	for grant, revoked := range revokedAt {
		if claimedAt[grant] > revoked {
			l.t.Errorf("a use of %s started at event %d, after its revocation at %d", grant, claimedAt[grant], revoked)
		}
	}
}
