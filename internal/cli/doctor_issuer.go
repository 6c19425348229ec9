package cli

import (
	"cmp"
	"context"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth/issuer"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/queue"
)

// diagnoseIssuer says nothing unless config.yaml has oidc.
func diagnoseIssuer(ctx context.Context, q *queue.Queue) []diagnosis.Finding {
	client := issuer.New(q.Policy(), q.Users(), q.Store().Now)
	if !client.Configured() {
		return nil
	}
	if err := client.Check(ctx); err != nil {
		const fix = "Correct oidc in config.yaml, or run doctor with the variables that serve has."
		return []diagnosis.Finding{diagnosis.Fail(fix, "nobody can sign in through the issuer: %.300v", cmp.Or(approval.AsRefusal(err).Cause, err))}
	}
	return []diagnosis.Finding{diagnosis.Pass("the issuer answers; only a sign-in can test the client's secret")}
}
