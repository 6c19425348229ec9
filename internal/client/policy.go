package client

import (
	"context"

	"github.com/countersign/countersign/internal/config"
)

// Policy is a [config.Fetch]. It tries once, since a call may be waiting.
func (c *Client) Policy(ctx context.Context, etag string) (config.Shared, error) {
	r := get("/v1/policy", struct{}{})
	r.etag = etag
	return send[config.Shared](ctx, c, r, answerTimeout)
}
