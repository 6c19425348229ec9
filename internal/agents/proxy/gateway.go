package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/signin"
	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
)

const (
	// idleAfter is when a requester's unused connection to an upstream is closed.
	idleAfter = 15 * time.Minute
	// lookAtMostEvery keeps a busy store from being searched after each event.
	lookAtMostEvery = 50 * time.Millisecond
	// configEvery is how soon the approved calls of a newly configured upstream are looked for.
	configEvery = time.Second
	// gatewayCapabilities leaves out roots, with which an agent could choose the
	// folders that a file server offers.
	gatewayCapabilities = `{"elicitation":{"form":{},"url":{}},"sampling":{}}`
)

// GatewayOptions configure a [Gateway].
type GatewayOptions struct {
	// Policy names the upstreams. Changes apply without a restart.
	Policy *config.Source
	// Access returns the caller of a request that the server has authenticated,
	// and that caller's queue.Session.ForGateway.
	Access func(*http.Request) (gate.Queue, approval.Caller)
	// System is the queue as [approval.System] sees it, in every topic.
	System interface {
		gate.Queue
		History(context.Context, approval.HistoryQuery) (approval.Page, error)
	}
	// Watch returns a channel that receives after any event in a topic, or in any
	// topic if that is empty.
	Watch func(approval.Topic) (signal <-chan struct{}, stop func())
	// Settings locates the server's own state, which no call may name.
	Settings config.Settings
	// Inbox is the inbox's public base URL.
	Inbox string
	// Vault holds the sign-ins to upstreams.
	Vault signin.Vault
}

// Gateway serves each configured upstream at /mcp/NAME. The server checks
// credentials, Host and Origin before it, and must call [Gateway.Run].
type Gateway struct {
	options  GatewayOptions
	runner   *runner
	requests tasks
	// serving ends the requests that outlast a stop.
	serving     context.Context
	endRequests context.CancelFunc

	mu          sync.Mutex
	connections map[connectionKey]*connection
	meters      sync.Map // an upstream's name to its *meter
}

// connectionKey gives each agent its own connection to an upstream, since over
// stdio nothing says whose call a log line or a question belongs to.
type connectionKey struct {
	name      string
	endpoint  string
	requester approval.Actor
	modern    bool
}

// connection serves one agent from one upstream.
type connection struct {
	*relay
	conversation conversation
	// ended holds the ids of sessions that were deleted lately.
	ended sync.Map
	// lastUsed is guarded by the gateway's mutex.
	lastUsed time.Time
}

// NewGateway returns a gateway. Upstreams are started when they are first needed.
func NewGateway(options GatewayOptions) *Gateway {
	g := &Gateway{options: options, runner: newRunner(), connections: map[connectionKey]*connection{}}
	g.serving, g.endRequests = context.WithCancel(context.Background())
	return g
}

// Run makes approved calls, whether or not their agents are still there, until
// ctx ends. It then refuses new requests, ends open streams, gives running calls
// 30 seconds to finish, stops the upstreams and returns. Keep the queue open
// until then.
func (g *Gateway) Run(ctx context.Context) {
	// A server with no upstream need not follow the store.
	var changed <-chan struct{}
	stop := func() {}
	defer func() { stop() }()
	for ctx.Err() == nil {
		current := g.options.Policy.Current()
		for name, configured := range current.Upstreams {
			if !configured.Served() {
				continue
			}
			if changed == nil {
				changed, stop = g.options.Watch("")
			}
			g.runApproved(ctx, name, configured)
		}
		g.closeUnused(idleAfter)
		clock.Sleep(ctx, lookAtMostEvery)
		g.awaitChange(ctx, changed, current)
	}
	g.requests.close()
	g.runner.stop(graceAfter(ctx))
	g.requests.waitUpTo(g.serving, drainWithin)
	g.endRequests()
	g.requests.waitUpTo(context.Background(), drainWithin)
	g.closeUnused(0)
}

// awaitChange returns when the store or config.yaml has changed, or it is time to look again anyway.
func (g *Gateway) awaitChange(ctx context.Context, store <-chan struct{}, seen *config.Config) {
	for range lookAgainAfter / configEvery {
		select {
		case <-store:
			return
		case <-ctx.Done():
			return
		case <-time.After(clock.UntilNext(configEvery)):
		}
		if g.options.Policy.Current() != seen {
			return
		}
	}
}

func (g *Gateway) runApproved(ctx context.Context, name string, configured config.Upstream) {
	approved, err := g.options.System.History(ctx, approval.HistoryQuery{Topic: gate.ServerTopic(name), Unclaimed: true, Limit: approval.MaxLimit})
	if err != nil && ctx.Err() == nil {
		slog.Warn("could not look for approved calls", "upstream", name, "error", cmp.Or(approval.AsRefusal(err).Cause, err))
	}
	inOrder, cancel := context.WithTimeout(ctx, headStart)
	defer cancel()
	for _, item := range slices.Backward(approved.Items) {
		if item.Call == nil || item.Call.Via != approval.ViaGateway || ctx.Err() != nil {
			continue
		}
		c, err := g.acquire(name, configured, item.RequestedBy, nil)
		if err != nil {
			return
		}
		// The upstream is always the configured one, never one that the item names.
		if c.gate.Holds(item.Call) {
			c.runUnattended(inOrder, g.options.System, item)
		}
		g.release(c)
	}
}

// acquire returns a requester's connection for its modern or its legacy clients.
// If modern is nil, either will do. Call release when done with it.
func (g *Gateway) acquire(name string, configured config.Upstream, requester approval.Actor, modern *bool) (*connection, error) {
	key := connectionKey{name: name, endpoint: fmt.Sprintf("%#v", configured), requester: requester}
	g.mu.Lock()
	defer g.mu.Unlock()
	if modern != nil {
		key.modern = *modern
	} else {
		key.modern = g.connections[key] == nil // the legacy one if it is open
	}
	c := g.connections[key]
	if c == nil {
		inherited := g.options.Policy.Current().WithoutVariables(config.WithoutSecrets(os.Environ()))
		endpoint, err := EndpointOf(configured, inherited)
		if err == nil && configured.OAuth.Enabled {
			endpoint.Credentials, err = keeperOf(name, configured, endpoint, g.options.Vault)
		}
		if err != nil {
			slog.Error("an upstream cannot be used", "upstream", name, "error", err)
			return nil, approval.Refuse(approval.Unavailable, "the upstream %q is not set up correctly; the server's log says why", name)
		}
		gated := Upstream{Name: name, Topic: gate.ServerTopic(name), Endpoint: endpoint}
		c = &connection{relay: &relay{Upstream: gated, policy: g.options.Policy, runner: g.runner, meter: g.meterOf(name)}}
		c.gate = gate.Gate{Settings: g.options.Settings, Channels: gate.Channels{Server: true, Inbox: g.options.Inbox}}
		c.connect(approval.ViaGateway, hello(gatewayCapabilities, ""), key.modern)
		g.connections[key] = c
	}
	c.busy.Add(1)
	return c, nil
}

func keeperOf(name string, configured config.Upstream, endpoint upstream.Endpoint, vault signin.Vault) (*signin.Keeper, error) {
	return signin.New(signin.Options{Name: name, Endpoint: endpoint, OAuth: configured.OAuth, Vault: vault, OnServer: true})
}

func (g *Gateway) release(c *connection) {
	g.mu.Lock()
	defer g.mu.Unlock()
	c.busy.Add(-1)
	c.lastUsed = time.Now()
}

// closeUnused closes the connections that have been idle that long; all of them for 0.
func (g *Gateway) closeUnused(idle time.Duration) {
	var closing sync.WaitGroup
	defer closing.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	for key, c := range g.connections {
		if idle == 0 || c.busy.Load() == 0 && time.Since(c.lastUsed) > idle {
			delete(g.connections, key)
			closing.Go(c.link.Close)
		}
	}
}

// EndpointOf fills in an upstream's variables, and adds its own to the inherited ones.
func EndpointOf(configured config.Upstream, inherited []string) (endpoint upstream.Endpoint, err error) {
	expand := func(text string) string {
		expanded, missing := config.Expand(text)
		err = errors.Join(err, missing)
		return expanded
	}
	endpoint = upstream.Endpoint{URL: expand(configured.URL), Dir: expand(configured.Folder), Env: inherited, Header: http.Header{}}
	for _, word := range configured.Command {
		endpoint.Command = append(endpoint.Command, expand(word))
	}
	for name, value := range configured.Env {
		endpoint.Env = append(endpoint.Env, name+"="+expand(value))
	}
	for name, value := range configured.Headers {
		endpoint.Header.Set(name, expand(value))
	}
	return endpoint, err
}
