// Package review holds the inbox's pages about items: the list, an item, verdicts
// and edits, history, grants and exports.
package review

import (
	"context"
	"embed"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// Queue is what a reviewer does with the queue. It cannot ask, claim or run.
type Queue interface {
	Topics(context.Context) (approval.TopicList, error)
	Pending(context.Context, approval.PendingQuery) (approval.List, error)
	History(context.Context, approval.HistoryQuery) (approval.Page, error)
	Get(context.Context, approval.Ref) (approval.Record, error)
	PasskeyPrompt(ctx context.Context, edit approval.Edit, origin string) (passkey.Prompt, error)
	Approve(context.Context, approval.Verdict) (approval.Answer, error)
	Modify(context.Context, approval.Edit) (approval.Answer, error)
	Reject(context.Context, approval.Verdict) (approval.Answer, error)
	WithdrawVote(context.Context, approval.Verdict) (approval.Answer, error)
	Cancel(context.Context, approval.Cancellation) (approval.Answer, error)
	Settle(context.Context, approval.Settlement) (approval.Answer, error)
	AuditKey(context.Context) (audit.PublicKey, error)
	api.Exporter
	approval.Controls
}

//go:embed pages parts
var files embed.FS

// visit is a request, with the queue as its visitor sees it.
type visit struct {
	*web.Visit
	queue Queue
}

// Mount adds the pages to a site.
func Mount(site *web.Site, queueAs func(approval.Caller) Queue) {
	s := web.Section[*visit]{Site: site, Files: files, Wrap: func(v *web.Visit) *visit { return &visit{v, queueAs(v.Caller())} }}
	s.Page("GET /{$}", showList)
	s.Page("GET /history", showHistory)
	s.Page("GET /export", showExport)
	s.Page("GET /export/file", download)
	s.Page("GET /review", showReview)
	s.Form("/review", decideAll)

	s.Page("GET /items/{id}", showItem)
	s.Page("POST /items/{id}/prompt", promptVerdict)
	s.Form("/items/{id}/approve", approve)
	s.Form("/items/{id}/similar", approveSimilar)
	s.Form("/items/{id}/reject", reject)
	s.Form("/items/{id}/withdraw", withdrawVote)
	s.Form("/items/{id}/cancel", cancel)
	s.Form("/items/{id}/settle", settle)
	s.Page("GET /items/{id}/edit", showEditor)
	s.Form("/items/{id}/edit", reviseEdit)
	s.Page("GET /items/{id}/confirm", showConfirmation)
	s.Form("/items/{id}/modify", modify)

	s.Page("GET /grants", showGrants)
	s.Form("/grants/{id}/revoke", revokeGrant)
	s.Page("GET /pause", func(v *visit) error { return v.Render("pause", v) })
	s.Form("/pause", setPause)
}
