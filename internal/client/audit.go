package client

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
)

// AuditKey returns the key that verifies the server's exports.
func (c *Client) AuditKey(ctx context.Context) (audit.PublicKey, error) {
	return exchange[audit.PublicKey](ctx, c, get("/v1/audit/key", nil), nil)
}

// Export streams a topic's record, for as long as that takes. It reports no progress.
func (c *Client) Export(ctx context.Context, wanted audit.Request, to io.Writer, _ audit.Progress) error {
	if _, err := wanted.Check(); err != nil {
		return err
	}
	r := get("/v1/audit/export", wanted)
	outgoing, err := c.build(ctx, r)
	if err != nil {
		return err
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return cmp.Or(ctx.Err(), c.unreachable(r, err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != wanted.MediaType() {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)) // the status alone makes a refusal
		return c.refusal(response, body)
	}
	if _, err := io.Copy(to, response.Body); err != nil {
		return cmp.Or[error](ctx.Err(), approval.Refuse(approval.Unavailable, "the export was cut short (%v); if that happens again, see the server's log", err))
	}
	return nil
}
