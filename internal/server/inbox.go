package server

import (
	"github.com/countersign/countersign/internal/people/inbox"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/people/notify"
)

// mountInbox gives the inbox every path that nothing else serves. It knows
// people by their cookies, and takes no token.
func (s *Server) mountInbox() {
	pages := inbox.New(s.queue, web.Options{URL: s.PublicURL(), Demo: s.demo, Issuer: s.issuer}, notify.Mailer{Policy: s.queue.Policy()})
	s.handle("/", pages)
	s.handle("GET /live", s.untilStop(pages))
}
