package server

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

func TestLosingATopicEndsOpenRequests(t *testing.T) {
	t.Parallel()
	s := newSite(t, "limits: {rate: 1}")
	poll, tool, events := openWaits(s, s.pending())
	for _, name := range []string{"poll", "tool", "stream"} {
		_, err := s.accounts().UpdateUser(t.Context(), auth.UserUpdate{UserRef: auth.UserRef{Name: name}, Topics: []string{"elsewhere"}})
		s.NoError(err)
	}
	s.problem(<-poll, 503, approval.Unavailable, "role or topics")
	s.Equal("true end", (<-tool).IsError, events.next())
}
