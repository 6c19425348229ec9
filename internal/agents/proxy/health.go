package proxy

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/countersign/countersign/internal/agents/proxy/signin"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
)

// Health is what a gateway has seen of one upstream since it started.
type Health struct {
	Name  string
	Topic approval.Topic
	// PassedSucceeded and PassedFailed count the calls that needed no verdict.
	PassedSucceeded, PassedFailed int64
	// Up says whether the last request was answered. It is nil before the first.
	Up       *bool
	Failures int64
	// SignedIn is nil for an upstream without OAuth.
	SignedIn *bool
}

// meter counts for all the connections to one upstream. A nil one counts nothing.
type meter struct {
	passedSucceeded, passedFailed, failures atomic.Int64
	up                                      atomic.Pointer[bool]
}

func (m *meter) observe(answered bool) {
	if m == nil {
		return
	}
	m.up.Store(&answered)
	if !answered {
		m.failures.Add(1)
	}
}

func (m *meter) countPassed(outcome approval.Outcome) {
	switch {
	case m == nil:
	case outcome == approval.Succeeded:
		m.passedSucceeded.Add(1)
	default:
		m.passedFailed.Add(1)
	}
}

func (g *Gateway) meterOf(name string) *meter {
	m, _ := g.meters.LoadOrStore(name, &meter{})
	return m.(*meter)
}

// Health lists the served upstreams by name. It contacts none of them.
func (g *Gateway) Health(ctx context.Context) (all []Health, err error) {
	upstreams := g.options.Policy.Current().Upstreams
	for _, name := range slices.Sorted(maps.Keys(upstreams)) {
		configured, m := upstreams[name], g.meterOf(name)
		if !configured.Served() {
			continue
		}
		health := Health{
			Name: name, Topic: gate.ServerTopic(name), Up: m.up.Load(), Failures: m.failures.Load(),
			PassedSucceeded: m.passedSucceeded.Load(), PassedFailed: m.passedFailed.Load(),
		}
		if configured.OAuth.Enabled {
			health.SignedIn = new(CheckSignIn(ctx, name, configured, g.options.Vault) == nil)
		}
		all = append(all, health)
	}
	return all, ctx.Err()
}

// CheckSignIn says what must be done before a gateway can use an upstream that has OAuth.
func CheckSignIn(ctx context.Context, name string, configured config.Upstream, vault signin.Vault) error {
	endpoint, err := EndpointOf(configured, nil)
	if err != nil {
		return err
	}
	keeper, err := keeperOf(name, configured, endpoint, vault)
	if err != nil {
		return err
	}
	return keeper.Check(ctx)
}
