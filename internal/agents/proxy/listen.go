package proxy

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
)

// listener is a client's open stream for what the upstream reports unasked.
type listener struct {
	req *request
	// filter is what a modern client subscribed to. A legacy one gets everything.
	filter rpc.JSON
	// opening holds notifications back until the client is told that it listens.
	opening sync.RWMutex
}

func (l *listener) notify(notification rpc.Message) {
	l.opening.RLock()
	defer l.opening.RUnlock()
	if !l.req.modern {
		l.req.send(notification)
		return
	}
	list, changed := strings.CutSuffix(strings.TrimPrefix(notification.Method, "notifications/"), "/list_changed")
	updated := notification.Method == "notifications/resources/updated"
	if changed && l.filter.Get(upstream.ListChanges()[list]) == "true" || updated && l.follows(notification.Params.Get("uri").Text()) {
		notification.Params = notification.Params.WithMeta(rpc.MetaSubscription, l.req.ID)
		l.req.send(notification)
	}
}

func (l *listener) follows(uri string) bool {
	return slices.ContainsFunc(l.filter.Get("resourceSubscriptions").Elements(), func(subscribed rpc.JSON) bool {
		return uri == subscribed.Text() || strings.HasPrefix(uri, strings.TrimSuffix(subscribed.Text(), "/")+"/")
	})
}

// listen serves subscriptions/listen itself, so that it works with an upstream
// of any revision and outlasts a restart.
func (r *relay) listen(ctx context.Context, req *request) rpc.Message {
	wanted := req.Params.Get("notifications")
	if !wanted.IsObject() {
		return rpc.Errorf(rpc.CodeInvalidParams, "notifications is required")
	}
	session, err := r.link.Session(ctx)
	if err != nil {
		return r.failure(err)
	}
	capabilities, filter := offered(session.Greeting), rpc.Empty
	for list, key := range upstream.ListChanges() {
		if wanted.Get(key) == "true" && capabilities.Get(list, "listChanged") == "true" {
			filter = filter.With(key, "true")
		}
	}
	if uris := wanted.Get("resourceSubscriptions").Elements(); len(uris) > 0 && capabilities.Get("resources", "subscribe") == "true" {
		filter = filter.With("resourceSubscriptions", rpc.List(slices.DeleteFunc(uris, func(uri rpc.JSON) bool {
			reply, err := r.link.Set(ctx, "resources/subscribe", rpc.Empty.With("uri", uri))
			return err != nil || reply.Error != ""
		})...))
	}
	subscription := rpc.Empty.WithMeta(rpc.MetaSubscription, req.ID)
	r.stream(ctx, &listener{req: req, filter: filter}, func() {
		req.send(rpc.Message{Method: "notifications/subscriptions/acknowledged", Params: subscription.With("notifications", filter)})
	})
	return rpc.Result(subscription)
}

// stream feeds a listener until its client or the gate goes away. Whatever
// happens once acknowledge has begun reaches the client, after it.
func (r *relay) stream(ctx context.Context, l *listener, acknowledge func()) {
	l.opening.Lock()
	r.listeners.Store(l, nil)
	defer r.listeners.Delete(l)
	acknowledge()
	l.opening.Unlock()
	select {
	case <-ctx.Done():
	case <-l.req.closing:
	}
}
