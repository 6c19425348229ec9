package server

import (
	"github.com/countersign/countersign/internal/people/inbox"
	"github.com/countersign/countersign/internal/people/notify"
)

// mountInbox gives the inbox every path that nothing else serves. It knows
// people by their cookies, and takes no token.
func (s *Server) mountInbox() {
	mail := notify.Mailer{Policy: s.queue.Policy()}
	pages := inbox.New(inbox.Options{Queue: s.queue, URL: s.PublicURL(), SendMail: mail.Send, CanMail: mail.Ready, Demo: s.demo})
	s.handle("/", pages)
	s.handle("GET /live", s.untilStop(pages))
}
