package api

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/queue"
)

const (
	streamType = "text/event-stream"
	// heartbeat keeps proxies from closing a quiet stream.
	heartbeat = 15 * time.Second
	// outageRetry is how often a stream tries a store that has stopped answering.
	outageRetry = time.Second
	// roundGap keeps a stream of all topics from reading their list after every event.
	roundGap = 20 * time.Millisecond
)

type eventsQuery struct {
	// Topic is empty, or *, for all of the caller's.
	Topic approval.Topic `json:"topic,omitzero"`
}

// eventStream sends events with their positions as ids. It starts after
// Last-Event-ID, or else with the next event.
func eventStream(q *queue.Queue) Route {
	return Route{
		Method: http.MethodGet, Path: "/v1/events", status: http.StatusOK,
		input: reflect.TypeFor[eventsQuery](), output: reflect.TypeFor[approval.Event](), mediaType: streamType,
		serve: func(w http.ResponseWriter, r *http.Request, caller approval.Caller, _ int) (err error) {
			var query eventsQuery
			if err := decode(r, &query); err != nil {
				return err
			}
			f := &follower{session: q.As(caller), w: w}
			if query.Topic != "" && query.Topic != "*" {
				if f.topic, err = approval.ParseTopic(string(query.Topic)); err != nil {
					return err
				}
			}
			if err := f.start(r.Context(), r.Header.Get("Last-Event-ID")); err != nil {
				return err
			}
			w.Header().Set("Content-Type", streamType)
			w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back
			if r.Method != http.MethodHead {
				f.follow(r.Context())
			}
			return nil
		},
	}
}

// follower is one open stream.
type follower struct {
	session *queue.Session
	w       http.ResponseWriter
	// topic is empty for a stream of all the caller's.
	topic approval.Topic
	sent  position
}

func (f *follower) start(ctx context.Context, lastID string) (err error) {
	if f.topic == "" {
		if f.sent, err = f.ends(ctx); err == nil && lastID != "" {
			f.sent, err = parsePosition(lastID, f.sent)
		}
		return err
	}
	_, last, err := f.session.Events(ctx, f.topic, math.MaxInt64)
	after := last
	if err == nil && lastID != "" {
		if after, err = strconv.ParseInt(lastID, 10, 64); err != nil || after < 0 || after > last {
			return approval.Refuse(approval.InvalidArgument, "Last-Event-ID must be the id of one of this topic's %d events, or 0 for all of them", last)
		}
	}
	f.sent = position{f.topic: after}
	return err
}

func (f *follower) id() string {
	if f.topic != "" {
		return strconv.FormatInt(f.sent[f.topic], 10)
	}
	return f.sent.String()
}

// ends returns the position after the last event of all the caller's topics.
func (f *follower) ends(ctx context.Context) (position, error) {
	ends, err := f.session.LastEvents(ctx)
	if len(ends) > maxFollowed {
		return nil, approval.Refuse(approval.TooLarge, "one stream follows at most %d topics, and this token has %d; give a topic, or use tokens with fewer", maxFollowed, len(ends))
	}
	return ends, err
}

// follow writes events until the client goes or ctx ends. It outlasts an outage of the store.
func (f *follower) follow(ctx context.Context) {
	changed, stop := f.session.Watch(f.topic)
	defer stop()
	// An id with no data is no event, but a client that reconnects resumes from it.
	fmt.Fprintf(f.w, "id: %s\n\n", f.id())
	for {
		more, err := f.sendRound(ctx)
		if http.NewResponseController(f.w).Flush() != nil || approval.CodeOf(err) == approval.TooLarge {
			return
		}
		nap := heartbeat
		switch {
		case err != nil:
			nap = outageRetry
		case more:
			continue
		case f.topic == "":
			clock.Sleep(ctx, roundGap)
		}
		select {
		case <-changed:
		case <-time.After(nap):
			fmt.Fprint(f.w, ":\n\n")
		case <-ctx.Done():
			return
		}
	}
}

// sendRound sends one page of each topic that has news, so that a busy one holds up no other.
func (f *follower) sendRound(ctx context.Context) (more bool, err error) {
	if f.topic != "" {
		return f.sendPage(ctx, f.topic)
	}
	ends, err := f.ends(ctx)
	for _, topic := range slices.Sorted(maps.Keys(ends)) {
		if err == nil && ends[topic] > f.sent[topic] {
			var left bool
			left, err = f.sendPage(ctx, topic)
			more = more || left
		}
	}
	return more, err
}

func (f *follower) sendPage(ctx context.Context, topic approval.Topic) (more bool, err error) {
	events, last, err := f.session.Events(ctx, topic, f.sent[topic])
	if err != nil {
		return false, err
	}
	if len(events) == 0 {
		f.sent[topic] = max(f.sent[topic], last) // any that remain are hidden from the caller
	}
	for _, event := range events {
		data, err := approval.Encode(event)
		if err != nil {
			return false, err
		}
		f.sent[topic] = event.Seq
		fmt.Fprintf(f.w, "id: %s\nevent: %s\ndata: %s\n\n", f.id(), event.Type, data)
	}
	return f.sent[topic] < last, nil
}
