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
	Version(context.Context) (int64, error)
	Watch(approval.Topic) (signal <-chan struct{}, stop func())
	Topics(context.Context) (approval.TopicList, error)
	Pending(context.Context, approval.PendingQuery) (approval.List, error)
	History(context.Context, approval.HistoryQuery) (approval.Page, error)
	Get(context.Context, approval.Ref) (approval.Record, error)
	PasskeyPrompt(ctx context.Context, edit approval.Edit, origin string) (passkey.Prompt, error)
	Approve(context.Context, approval.Verdict) (approval.Answer, error)
	Modify(context.Context, approval.Edit) (approval.Answer, error)
	Reject(context.Context, approval.Verdict) (approval.Answer, error)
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
	s.Private("GET /{$}", showList)
	s.Private("GET /live", awaitChange)
	s.Private("GET /history", showHistory)
	s.Private("GET /export", showExport)
	s.Private("GET /export/file", download)
	s.Private("GET /review", showReview)
	s.Private("POST /review", decideAll)
	s.Private("GET /items/{id}", showItem)
	s.Private("GET /items/{id}/edit", showEditor)
	s.Private("POST /items/{id}/edit", reviseEdit)
	s.Private("POST /items/{id}/prompt", promptVerdict)
	s.Private("POST /items/{id}/approve", approve)
	s.Private("POST /items/{id}/modify", modify)
	s.Private("POST /items/{id}/reject", reject)
	s.Private("POST /items/{id}/cancel", cancel)
	s.Private("POST /items/{id}/settle", settle)
	s.Private("GET /grants", showGrants)
	s.Private("POST /grants/{id}/revoke", revokeGrant)
	s.Private("POST /pause", setPause)
}
