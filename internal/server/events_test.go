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
	return followQuery(s, as, "topic="+string(queuetest.Topic), lastID)
}

func followQuery(s *site, as testenv.HTTP, query, lastID string) *stream {
	s.Helper()
	response, err := as.Open("GET", "/v1/events?"+query, "", "Last-Event-ID", lastID)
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

func TestOneStreamCoversAllOfATokensTopics(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	auditor := s.user("aud", approval.RoleAuditor, "client/*")
	queue := func(topics ...approval.Topic) {
		for _, topic := range topics {
			request := queuetest.Request(`{}`)
			request.Topic = topic
			s.OK(s.Agent("local").Enqueue(t.Context(), request))
		}
	}
	read := func(events *stream, count int) (seen []string) {
		for range count {
			events.next()
			seen = append(seen, testenv.TextAt(events.data, "topic")+"#"+testenv.At(events.data, "seq"))
		}
		return seen
	}
	s.Equal("0", followQuery(s, auditor, "", "").lastID)
	queue("client/a", "client/b")
	live := followQuery(s, auditor, "", "")
	start := live.lastID
	queue("hidden", "client/b")
	s.Equal("[client/b#2]", read(live, 1))
	queue("client/new")
	s.Equal("[client/new#1]", read(live, 1))

	// Whichever event a client saw last, it gets the rest once.
	queue("client/a")
	want := []string{"client/a#1", "client/a#2", "client/b#1", "client/b#2", "client/new#1"}
	for i, id := 0, "0"; i < len(want); i++ {
		resumed := followQuery(s, auditor, "topic=*", id)
		s.Equal(fmt.Sprint(want[i:i+1]), read(resumed, 1))
		id = resumed.lastID
		s.Equal(fmt.Sprint(want[i+1:]), read(resumed, len(want)-i-1))
	}
	s.Equal("[client/a#2 client/b#2 client/new#1]", read(followQuery(s, auditor, "", start), 3))
	s.Equal("[client/b#2]", read(followQuery(s, s.user("narrow", approval.RoleAuditor, "client/b"), "", start), 1))
	s.Equal("[client/a#1]", read(followQuery(s, s.user("wide", approval.RoleAuditor, "*"), "", "0"), 1))

	restored := newSite(t, "")
	request := queuetest.Request(`{}`)
	request.Topic = "client/b"
	s.OK(restored.Agent("local").Enqueue(t.Context(), request))
	s.problem(restored.user("aud", approval.RoleAuditor, "*").Do("GET", "/v1/events", "", "Last-Event-ID", live.lastID), 400, approval.InvalidArgument, "Last-Event-ID")
	for _, id := range []string{"7", "12", "!", start[:len(start)-2]} {
		s.problem(auditor.Do("GET", "/v1/events", "", "Last-Event-ID", id), 400, approval.InvalidArgument, "Last-Event-ID")
	}
}
