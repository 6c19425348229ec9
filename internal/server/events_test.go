package server

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// stream reads server-sent events as a browser does.
type stream struct {
	lines  *bufio.Scanner
	lastID string
	data   payload.Object
}

// follow returns once the stream has said where it starts.
func follow(s *site, as testenv.HTTP, lastID string) *stream {
	s.Helper()
	response, err := as.Open("GET", "/v1/events?topic="+string(queuetest.Topic), "", "Last-Event-ID", lastID)
	s.NoError(err)
	s.Cleanup(func() { _ = response.Body.Close() })
	s.Equal("200 text/event-stream", response.StatusCode, response.Header.Get("Content-Type"))
	events := &stream{lines: bufio.NewScanner(response.Body)}
	events.lines.Scan()
	events.lastID = strings.TrimPrefix(events.lines.Text(), "id: ")
	return events
}

// next returns the next event's id and type, or "end".
func (s *stream) next() string {
	fields := map[string]string{}
	for s.lines.Scan() {
		name, value, _ := strings.Cut(s.lines.Text(), ": ")
		if fields[name] = value; s.lines.Text() == "" && fields["data"] != "" {
			s.lastID, s.data = fields["id"], payload.Object(fields["data"])
			return fields["id"] + " " + fields["event"]
		}
	}
	if s.lines.Err() != nil {
		return s.lines.Err().Error()
	}
	return "end"
}

func TestEventsResumeWithoutLossOrRepeat(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	auditor, first := s.user("aud", approval.RoleAuditor, "client/*"), s.pending()
	live := follow(s, auditor, "")
	start := live.lastID

	elsewhere := queuetest.Request(`{}`)
	elsewhere.Topic = "client/43"
	s.OK(s.Agent("local").Enqueue(t.Context(), elsewhere))
	verdict := queuetest.Yes(first)
	verdict.Note = "no\n\nid: 99\ndata: {}"
	s.OK(s.Reviewer().Reject(t.Context(), verdict))
	s.Equal("2 rejected", live.next())
	s.Equal(string(verdict.Note), testenv.TextAt(live.data, "note"))

	// Nobody asks about this item, so the server's own sweep expires it.
	short := queuetest.Request(`{}`)
	short.ExpiresInSeconds = new(60.0)
	s.OK(s.Agent("local").Enqueue(t.Context(), short))
	s.Equal("3 queued", live.next())
	s.Advance(time.Minute)
	s.Equal("4 expired", live.next())

	s.Equal("2 rejected", follow(s, auditor, start).next())
	const backlog = approval.MaxLimit + 10
	queuetest.Race(backlog, func(int) bool { s.pending(); return true })
	resumed := follow(s, auditor, live.lastID)
	for i := range backlog {
		s.Equal(fmt.Sprint(5+i, " queued"), resumed.next())
	}
	s.Equal("1 queued", follow(s, auditor, "0").next())
	for _, id := range []string{"x", "-1", "9999"} {
		s.problem(auditor.Do("GET", "/v1/events?topic=client/42", "", "Last-Event-ID", id), 400, approval.InvalidArgument, "Last-Event-ID")
	}
}
