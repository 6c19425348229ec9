package queue

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// MayAskIn refuses a caller who may not ask in the topic.
func (s *Session) MayAskIn(topic approval.Topic) error {
	if err := s.caller.Require(approval.MayAsk); err != nil {
		return err
	}
	_, err := s.scope(topic)
	return err
}

// WasHeld reports whether an application's call has an item. It takes no lock.
func (s *Session) WasHeld(ctx context.Context, request approval.HoldRequest) (held bool, err error) {
	if err := s.MayAskIn(request.Topic); err != nil {
		return false, err
	}
	err = s.q.store.Read(ctx, func(r store.Reader) error {
		_, held, err = r.KeyedIn(request.Topic, request.Key(s.caller.Actor))
		return err
	})
	return held, err
}
