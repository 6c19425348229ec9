package client

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
)

// AppGate returns the server's gate for an application's calls.
func (c *Client) AppGate() approval.AppGate { return appGate{c} }

type appGate struct{ client *Client }

func (g appGate) Judge(ctx context.Context, call approval.AppCall) (approval.Judgement, error) {
	err := call.Check()
	return exchange[approval.Judgement](ctx, g.client, post("/v1/check", call).repeated(true), err)
}

// Try is safe to repeat. If the answer that said to run is lost, the next finds the call running, and it never runs.
func (g appGate) Try(ctx context.Context, attempt approval.Attempt) (approval.Progress, error) {
	err := attempt.Check()
	return exchange[approval.Progress](ctx, g.client, post("/v1/guard", attempt).repeated(true), err)
}

func (g appGate) Finish(ctx context.Context, report approval.Report) (approval.Answer, error) {
	err := report.Check()
	return exchange[approval.Answer](ctx, g.client, post("/v1/guard/"+string(report.ID)+"/finish", report).repeated(true), err)
}
