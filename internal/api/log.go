package api

import (
	"context"
	"net/http"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/queue"
)

// gatewayLog reads the log beside the store, which no query of the queue's reaches.
func gatewayLog(q *queue.Queue) Route {
	itself := func(caller approval.Caller) approval.Caller { return caller }
	return operation(http.MethodGet, "/v1/log", itself, func(caller approval.Caller, _ context.Context, query undo.GatewayQuery) (undo.Listing, error) {
		return undo.History{Settings: q.Settings(), Undo: q.Policy().Current().Undo}.GatewayCalls(caller, query)
	})
}
