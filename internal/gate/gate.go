// Package gate owns the sequence that every call goes through, whichever way it
// came in: inspect, judge, hold, pin, release, record. It also words what the
// agent is told. It knows no transport: a proxy makes the calls that it lets
// run, and a hook lets its host make them.
package gate

import (
	"context"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/payload"
)

// Gate is one requester's view of a gate. It is cheap to make and safe for concurrent use.
type Gate struct {
	// Queue returns the queue as the requester. It is not called for a call that passes.
	Queue func(context.Context) (Queue, error)
	// Config is needed to judge a call, and not to take a verdict or an outcome.
	Config *config.Config
	// Settings says what self-protection must protect.
	Settings config.Settings
	Caller   approval.Caller
	Topic    approval.Topic
	// Proof is the least proof that the gate's own flag asks for, if any.
	Proof approval.Proof

	// Via says whose tokens are taken here. It is [approval.ViaHook] for the
	// queue's own MCP server.
	Via approval.Via
	// Upstream, Target and Folder are as in [approval.Call], and empty for a hook.
	Upstream, Target, Folder string

	Channels Channels
	Adapter  Adapter
}

// Queue is what a gate needs of an [approval.Queue].
type Queue interface {
	Whoami(ctx context.Context) (approval.Caller, error)
	Get(ctx context.Context, ref approval.Ref) (approval.Record, error)
	Approve(ctx context.Context, verdict approval.Verdict) (approval.Answer, error)
	Grant(ctx context.Context, request approval.GrantRequest) (approval.Granted, error)
	Reject(ctx context.Context, verdict approval.Verdict) (approval.Answer, error)
	Cancel(ctx context.Context, request approval.Cancellation) (approval.Answer, error)
	approval.Waiter
	approval.Calls
}

// Using returns a [Gate.Queue] for a queue that is already open.
func Using(queue Queue) func(context.Context) (Queue, error) {
	return func(context.Context) (Queue, error) { return queue, nil }
}

// Adapter is what only a way in can tell the gate or do for it. Any part may be nil.
type Adapter struct {
	// Define returns the part of a call's basis that describes its tool, as the upstream has it now.
	Define func(ctx context.Context, tool string) (approval.Basis, error)
	// HostFiles lists the settings files that could turn this hook off.
	HostFiles []string
	// GatedElsewhere reports whether another of Countersign's gates will see the call,
	// so that stopping it here would ask the human twice.
	GatedElsewhere func(*approval.Call) bool
	// Holding is told that a call is about to be held, and how long it may wait for its verdict.
	Holding func(wait time.Duration)
	// Detach starts a process that finishes a large project's snapshot after this one has ended.
	Detach func(project string)
	// Backlog takes the calls of read-only tools that pass, to log them once they are sent. The way in flushes it as it ends.
	Backlog *undo.Backlog
}

// ProjectTopic is the default topic of the hooked calls in a project.
func ProjectTopic(root string) string {
	name := strings.Map(func(r rune) rune {
		if r == '*' || r == filepath.Separator || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, filepath.Base(root))
	topic, _ := payload.Shorten("project/"+name, approval.MaxTopic)
	return topic
}

// ServerTopic is the default topic of an upstream's calls.
func ServerTopic(name string) approval.Topic { return config.UpstreamTopic(name) }
