package queue

import (
	"context"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// Parts is a list of items that is read a few megabytes at a time, so that a
// server need not hold the whole. An item that stops fitting the query between
// two parts is left out.
type Parts[Whole any] struct {
	// Whole is the answer without its items.
	Whole Whole
	// Items is the current part.
	Items []approval.Item

	store    *store.Store
	listing  store.Listing
	maxBytes int
	finish   func(store.Reader, []approval.Item) ([]approval.Item, error)
}

// Last reports whether no part follows the current one.
func (p *Parts[Whole]) Last() bool { return p.listing.Done() }

// Advance reads the next part.
func (p *Parts[Whole]) Advance(ctx context.Context) error { return p.store.Read(ctx, p.read) }

func (p *Parts[Whole]) read(r store.Reader) (err error) {
	if p.Items, err = r.Next(&p.listing); err == nil {
		p.Items, err = p.finish(r, p.Items)
	}
	return err
}

// start reads the first part in the snapshot that selects the items.
func (p *Parts[Whole]) start(ctx context.Context, s *Session, topic approval.Topic, query func(store.Reader, approval.Scope) (store.Listing, error)) error {
	p.store = s.q.store
	_, err := list(ctx, s, topic, func(r store.Reader, scope approval.Scope) (_ struct{}, err error) {
		if p.listing, err = query(r, scope); err == nil {
			err = p.listing.Within(p.maxBytes)
		}
		if err == nil {
			err = p.read(r)
		}
		return struct{}{}, err
	})
	return err
}

func (p *Parts[Whole]) all(ctx context.Context) ([]approval.Item, error) {
	items := p.Items
	for !p.Last() {
		if err := p.Advance(ctx); err != nil {
			return nil, err
		}
		items = append(items, p.Items...)
	}
	return items, nil
}

// Pending implements [approval.Queue].
func (s *Session) Pending(ctx context.Context, query approval.PendingQuery) (list approval.List, err error) {
	parts, err := s.PendingInParts(ctx, query)
	if err == nil {
		list.Items, err = parts.all(ctx)
	}
	return list, err
}

// PendingInParts is [Session.Pending] for a list that may be large.
func (s *Session) PendingInParts(ctx context.Context, query approval.PendingQuery) (*Parts[approval.List], error) {
	if err := s.permit(approval.MayRead, query.Check()); err != nil {
		return nil, err
	}
	parts := &Parts[approval.List]{maxBytes: query.MaxBytes, finish: func(r store.Reader, items []approval.Item) ([]approval.Item, error) {
		items = slices.DeleteFunc(items, func(item approval.Item) bool { return item.Status != approval.Pending })
		return items, s.flag(r, items)
	}}
	return parts, parts.start(ctx, s, query.Topic, func(r store.Reader, scope approval.Scope) (store.Listing, error) {
		return r.Pending(scope, query.Limit)
	})
}

// History implements [approval.Queue].
func (s *Session) History(ctx context.Context, query approval.HistoryQuery) (approval.Page, error) {
	parts, err := s.HistoryInParts(ctx, query)
	if err != nil {
		return approval.Page{}, err
	}
	page := parts.Whole
	page.Items, err = parts.all(ctx)
	return page, err
}

// HistoryInParts is [Session.History] for a page that may be large.
func (s *Session) HistoryInParts(ctx context.Context, query approval.HistoryQuery) (*Parts[approval.Page], error) {
	period, err := query.Check()
	if err := s.permit(approval.MayRead, err); err != nil {
		return nil, err
	}
	scope, err := s.scope(query.Topic)
	if err == nil && store.NeedsIndex(&query) {
		err = s.q.store.CatchUp(ctx, scope)
	}
	if err != nil {
		return nil, err
	}
	parts := &Parts[approval.Page]{maxBytes: query.MaxBytes, finish: func(_ store.Reader, items []approval.Item) ([]approval.Item, error) {
		return slices.DeleteFunc(items, func(item approval.Item) bool { return !query.SelectsState(&item) }), nil
	}}
	err = parts.start(ctx, s, query.Topic, func(r store.Reader, scope approval.Scope) (store.Listing, error) {
		return r.History(scope, &query, period)
	})
	parts.Whole = approval.Page{Total: parts.listing.Total, Limit: query.Limit, Offset: query.Offset}
	return parts, err
}
