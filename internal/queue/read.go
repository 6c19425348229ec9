package queue

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/warnings"
	"github.com/countersign/countersign/internal/store"
)

// list runs a query over one topic, or all of the caller's, with their clocks applied.
func list[T any](ctx context.Context, s *Session, topic approval.Topic, query func(store.Reader, approval.Scope) (T, error)) (result T, err error) {
	scope, err := s.scope(topic)
	if err == nil {
		err = s.q.Sweep(ctx, scope)
	}
	if err != nil {
		return result, err
	}
	err = s.read(ctx, func(r store.Reader) error {
		result, err = query(r, scope)
		return err
	})
	return result, err
}

// flag raises flags for people only: an agent could use them to learn what goes unnoticed.
func (s *Session) flag(r store.Reader, items []approval.Item) error {
	if s.caller.Role == approval.RoleAgent {
		return nil
	}
	return warnings.Raise(r, s.q.store.Now(), items)
}

// Topics implements [approval.Queue].
func (s *Session) Topics(ctx context.Context) (approval.TopicList, error) {
	if err := s.caller.Require(approval.MayRead); err != nil {
		return approval.TopicList{}, err
	}
	heads, err := list(ctx, s, "", store.Reader.VisibleHeads)
	var topics approval.TopicList
	for _, head := range heads {
		if head.Topic != approval.AdminTopic {
			topics.Topics = append(topics.Topics, approval.TopicCount{Topic: head.Topic, Pending: head.Pending})
		}
	}
	return topics, err
}

// Version returns a number that rises with every event of an item that the
// caller can see, and with no other.
func (s *Session) Version(ctx context.Context) (version int64, err error) {
	last, err := s.LastEvents(ctx)
	for _, seq := range last {
		version += seq
	}
	return version, err
}

// Get implements [approval.Queue].
func (s *Session) Get(ctx context.Context, ref approval.Ref) (approval.Record, error) {
	if err := s.permit(approval.MayRead, ref.Check()); err != nil {
		return approval.Record{}, err
	}
	var record approval.Record
	read := func(r store.Reader) (err error) {
		items := make([]approval.Item, 1)
		if items[0], err = r.Item(s.caller.Topics, ref); err == nil {
			err = s.flag(r, items)
		}
		if record.Item = items[0]; err == nil {
			record.Events, err = r.EventsOf(&record.Item)
		}
		return err
	}
	var behind bool
	err := s.read(ctx, func(r store.Reader) (err error) {
		if err = read(r); err == nil {
			behind, err = isBehind(r, &record.Item, s.q.store.Now())
		}
		return err
	})
	if err == nil && behind {
		_, err = s.change(ctx, record.Item.Ref(), func(tx *store.Tx, _ *approval.Answer) error { return read(tx.Reader) })
	}
	if err != nil {
		return approval.Record{}, err
	}
	return record, nil
}

// Events lists up to [approval.MaxLimit] of a topic's events that follow the
// one numbered after, and gives the number of the topic's last event.
func (s *Session) Events(ctx context.Context, topic approval.Topic, after int64) (events []approval.Event, last int64, err error) {
	topic, err = approval.ParseTopic(string(topic))
	if err := s.permit(approval.MayRead, err); err != nil {
		return nil, 0, err
	}
	events, err = list(ctx, s, topic, func(r store.Reader, scope approval.Scope) ([]approval.Event, error) {
		heads, err := r.Heads(scope)
		if err != nil || len(heads) == 0 {
			return nil, err
		}
		last = heads[0].Seq
		return r.Events(topic, after, approval.MaxLimit)
	})
	return events, last, err
}

// LastEvents gives the number of the last event of each of the caller's topics that holds items.
func (s *Session) LastEvents(ctx context.Context) (map[approval.Topic]int64, error) {
	if err := s.caller.Require(approval.MayRead); err != nil {
		return nil, err
	}
	heads, err := list(ctx, s, "", store.Reader.Heads)
	last := map[approval.Topic]int64{}
	for _, head := range heads {
		last[head.Topic] = head.Seq
	}
	delete(last, approval.AdminTopic)
	return last, err
}

// Watch returns a channel that receives after any event in the topic, or in
// any topic if that is empty, as [store.Store.Watch] describes. It carries no
// data: what changed must be read through the session.
func (s *Session) Watch(topic approval.Topic) (signal <-chan struct{}, stop func()) {
	return s.q.store.Watch(approval.Ref{Topic: topic})
}
