package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/countersign/countersign/internal/auth"
)

// Users is [auth.Accounts.Users].
func (c *Client) Users(ctx context.Context) (auth.UserList, error) {
	return exchange[auth.UserList](ctx, c, get("/v1/users", nil), nil)
}

// AddUser is [auth.Accounts.AddUser].
func (c *Client) AddUser(ctx context.Context, user auth.NewUser) (auth.Issued, error) {
	return exchange[auth.Issued](ctx, c, post("/v1/users", user), nil)
}

// UpdateUser is [auth.Accounts.UpdateUser].
func (c *Client) UpdateUser(ctx context.Context, update auth.UserUpdate) (auth.User, error) {
	err := update.Check()
	return exchange[auth.User](ctx, c, post("/v1/users/"+url.PathEscape(update.Name)+"/update", update).repeated(true), err)
}

// RotateToken is [auth.Accounts.RotateToken].
func (c *Client) RotateToken(ctx context.Context, r auth.TokenRequest) (issued auth.Issued, err error) {
	r.Name, err = auth.ParseName(r.Name)
	return exchange[auth.Issued](ctx, c, post("/v1/users/"+url.PathEscape(r.Name)+"/rotate", r), err)
}

// RemoveUser is [auth.Accounts.RemoveUser].
func (c *Client) RemoveUser(ctx context.Context, ref auth.UserRef) (auth.User, error) {
	name, err := auth.ParseName(ref.Name)
	return exchange[auth.User](ctx, c, request{method: http.MethodDelete, path: "/v1/users/" + url.PathEscape(name)}, err)
}

// IssueLink is [auth.Accounts.IssueLink].
func (c *Client) IssueLink(ctx context.Context, r auth.LinkRequest) (auth.Link, error) {
	return exchange[auth.Link](ctx, c, post("/v1/links", r), nil)
}

// IssueChatCode is [auth.Accounts.IssueChatCode].
func (c *Client) IssueChatCode(ctx context.Context, r auth.ChatCodeRequest) (code auth.ChatCode, err error) {
	r.Name, err = auth.ParseName(r.Name)
	return exchange[auth.ChatCode](ctx, c, post("/v1/users/"+url.PathEscape(r.Name)+"/link", r), err)
}
