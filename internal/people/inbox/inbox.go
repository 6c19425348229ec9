// Package inbox serves the web pages in which people review items and manage
// their accounts. The packages review, activity and account hold the pages, and web what
// every page shares.
package inbox

import (
	"net/http"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/people/inbox/account"
	"github.com/countersign/countersign/internal/people/inbox/activity"
	"github.com/countersign/countersign/internal/people/inbox/review"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/queue"
)

// New returns the inbox of a queue, which answers every path that it is given. mail may be nil.
func New(q *queue.Queue, options web.Options, mail account.Mailer) http.Handler {
	site := web.NewSite(options, q.Users(), q.Store(), func(caller approval.Caller) web.Watcher { return q.As(caller) })
	review.Mount(site, func(caller approval.Caller) review.Queue { return q.As(caller) })
	activity.Mount(site, func() undo.History { return undo.History{Settings: q.Settings(), Undo: q.Policy().Current().Undo} })
	account.Mount(site, mail)
	return site
}
