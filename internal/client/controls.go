package client

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
)

// WithdrawVote implements [approval.Queue].
func (c *Client) WithdrawVote(ctx context.Context, verdict approval.Verdict) (approval.Answer, error) {
	err := verdict.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(verdict.ID)+"/withdraw-vote", verdict), err)
}

// Grant implements [approval.Controls].
func (c *Client) Grant(ctx context.Context, r approval.GrantRequest) (approval.Granted, error) {
	err := r.Check()
	return exchange[approval.Granted](ctx, c, post(itemPath(r.ID)+"/grant", r), err)
}

// Grants implements [approval.Controls].
func (c *Client) Grants(ctx context.Context, query approval.GrantsQuery) (approval.GrantList, error) {
	err := query.Check()
	return exchange[approval.GrantList](ctx, c, get("/v1/grants", query), err)
}

// Revoke implements [approval.Controls].
func (c *Client) Revoke(ctx context.Context, ref approval.Ref) (approval.Granted, error) {
	err := ref.Check()
	return exchange[approval.Granted](ctx, c, post("/v1/grants/"+string(ref.ID)+"/revoke", ref).repeated(true), err)
}

// Pause implements [approval.Controls].
func (c *Client) Pause(ctx context.Context, state approval.PauseState) (approval.PauseState, error) {
	path, arguments := "/v1/resume", map[string]bool{}
	if state.Paused {
		path = "/v1/pause"
	}
	if state.Paused && state.Claims {
		arguments["claims"] = true
	}
	return exchange[approval.PauseState](ctx, c, post(path, arguments), nil)
}

// Paused implements [approval.Controls].
func (c *Client) Paused(ctx context.Context) (approval.PauseState, error) {
	return exchange[approval.PauseState](ctx, c, get("/v1/pause", nil), nil)
}
