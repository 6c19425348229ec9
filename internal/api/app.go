package api

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/queue"
)

// appGates returns each caller's gate for an application's calls, by the policy of the moment.
func appGates(q *queue.Queue) func(approval.Caller) gate.App {
	return func(caller approval.Caller) gate.App {
		return gate.App{Queue: q.As(caller).ForGateway(), Config: q.Policy().Current(), Settings: q.Settings()}
	}
}
