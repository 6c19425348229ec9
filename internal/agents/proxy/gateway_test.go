package proxy

import (
	"context"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
)

// searchedQueue has no approved calls, and tells when it is searched for them.
type searchedQueue struct {
	gate.Queue
	searches chan approval.Topic
}

func (q searchedQueue) History(_ context.Context, query approval.HistoryQuery) (approval.Page, error) {
	q.searches <- query.Topic
	return approval.Page{}, nil
}

func TestANewUpstreamsApprovedCallsAreSoonLookedFor(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		settings := config.In(t.TempDir())
		policy, err := config.Open(settings)
		if err != nil {
			t.Fatal(err)
		}
		queue := searchedQueue{searches: make(chan approval.Topic, 10)}
		silent := func(approval.Topic) (<-chan struct{}, func()) { return make(chan struct{}), func() {} }
		go NewGateway(GatewayOptions{Policy: policy, System: queue, Watch: silent}).Run(t.Context())
		synctest.Wait()

		if err := os.WriteFile(settings.ConfigFile(), []byte("upstreams: {bank: {command: [bank]}}"), 0o600); err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		if topic := <-queue.searches; topic != "gate/bank" || time.Since(start) > 2*time.Second {
			t.Errorf("%s was searched after %s", topic, time.Since(start))
		}
	})
}
