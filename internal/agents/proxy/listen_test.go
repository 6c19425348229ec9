package proxy

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/agents/rpc"
)

func TestAChangeDuringTheAcknowledgementFollowsIt(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	var sent []string
	var r relay
	var upstream sync.WaitGroup
	l := &listener{req: &request{send: func(message rpc.Message) { sent = append(sent, message.Method) }}}
	r.stream(ctx, l, func() {
		if _, listening := r.listeners.Load(l); !listening {
			t.Error("the client is told that it listens before it does")
		}
		upstream.Go(func() {
			defer hangUp()
			r.Notify(rpc.Message{Method: "changed"})
		})
		sent = append(sent, "acknowledged")
	})
	upstream.Wait()
	if !slices.Equal(sent, []string{"acknowledged", "changed"}) {
		t.Errorf("the client got %q", sent)
	}
}
