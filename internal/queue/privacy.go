package queue

import (
	"context"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/store"
)

// privacy says what private upstreams hide from the caller. They hide nothing from people.
func (s *Session) privacy(c *config.Config) store.Privacy {
	if s.caller.Role != approval.RoleAgent {
		return store.Privacy{}
	}
	return store.Privacy{Topics: c.PrivateTopics(), Requester: s.caller.Actor, Authenticated: s.caller.Authenticated}
}

// read is how a session reads the store: without the items that are hidden from its caller.
func (s *Session) read(ctx context.Context, fn func(store.Reader) error) error {
	privacy := s.privacy(s.q.policy.Current())
	return s.q.store.Read(ctx, func(r store.Reader) error { return fn(r.With(privacy)) })
}

// SeesAllOf reports whether the caller may read every item of a topic.
func (s *Session) SeesAllOf(topic approval.Topic) bool {
	return s.caller.Topics.Holds(topic) && !slices.Contains(s.privacy(s.q.policy.Current()).Topics, topic)
}
