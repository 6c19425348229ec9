package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/countersign/countersign/internal/agents/proxy"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/queue"
)

// diagnoseSignIns reads the store, and contacts no upstream.
func diagnoseSignIns(ctx context.Context, q *queue.Queue) (found []diagnosis.Finding) {
	upstreams := q.Policy().Current().Upstreams
	for _, name := range slices.Sorted(maps.Keys(upstreams)) {
		configured := upstreams[name]
		if !configured.Served() || !configured.OAuth.Enabled {
			continue
		}
		if err := proxy.CheckSignIn(ctx, name, configured, q.Users().UpstreamVault()); err != nil {
			found = append(found, diagnosis.Fail("Until then its calls fail, and approved ones wait.", "%s: %v", name, err))
		} else {
			found = append(found, diagnosis.Pass("%s needs no login", name))
		}
	}
	return found
}
