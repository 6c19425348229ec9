// Package mcpserver offers the queue as MCP tools, on stdio and over HTTP. It
// decodes, calls the queue and encodes; what a caller may do is the queue's to say.
package mcpserver

import (
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/agents/mcpwire"
	"github.com/countersign/countersign/internal/approval"
)

// Options configures [Serve].
type Options struct {
	Version string
	// As returns the queue for a local caller. One on a server ignores that
	// caller and goes by its token.
	As func(approval.Caller) approval.Queue
	// Topics confines the client. The zero value holds no topic.
	Topics approval.Scope
}

// session is the queue and its caller for one request.
type session struct {
	queue  approval.Queue
	caller approval.Caller
	// confined is set where the caller's token reaches further than --topic allows.
	confined approval.Scope
}

// confinedQueue hides the items outside its topics from a look-up by token alone.
// [call.decode] checks every request that names a topic.
type confinedQueue struct {
	approval.Queue
	topics approval.Scope
}

func (q confinedQueue) Get(ctx context.Context, ref approval.Ref) (approval.Record, error) {
	record, err := q.Queue.Get(ctx, ref)
	if err == nil && !q.topics.Holds(record.Item.Topic) {
		return approval.Record{}, approval.Missing(ref)
	}
	return record, err
}

// Serve answers one client on a pair of streams until its input or ctx ends.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	queue := options.As(approval.LocalAgent("", options.Topics))
	caller, err := queue.Whoami(ctx)
	if err != nil {
		return err
	}
	sessionOf := func(_ context.Context, client *mcp.Implementation) session {
		var name string
		if client != nil {
			name = client.Name
		}
		agent := approval.LocalAgent(name, options.Topics)
		return session{queue: options.As(agent), caller: agent}
	}
	if caller.Authenticated {
		remote := session{queue: queue, caller: caller}
		if !slices.Equal(options.Topics, approval.AllTopics()) {
			remote.queue, remote.confined = confinedQueue{queue, options.Topics}, options.Topics
		}
		sessionOf = func(context.Context, *mcp.Implementation) session { return remote }
	}
	return mcpwire.Serve(ctx, newServer(options.Version, sessionOf), in, out)
}

type sessionKey struct{}

// Handler serves the tools over Streamable HTTP, in every protocol revision and with
// no state between requests. It must be mounted behind checks of the token, Host
// and Origin; identify returns what those established. A wait ends with its
// request's context.
func Handler(version string, identify func(*http.Request) (approval.Queue, approval.Caller)) http.Handler {
	server := newServer(version, func(ctx context.Context, _ *mcp.Implementation) session {
		return ctx.Value(sessionKey{}).(session)
	})
	handler := mcpwire.Handler(func(*http.Request) *mcp.Server { return server })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var s session
		s.queue, s.caller = identify(r)
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), sessionKey{}, s)))
	})
}

// sessionFunc finds a request's session. The client is self-reported and may be nil.
type sessionFunc func(ctx context.Context, client *mcp.Implementation) session

func newServer(version string, sessionOf sessionFunc) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "countersign", Title: "Countersign", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: mcpwire.Private,
	})
	tools := catalog()
	for _, t := range tools {
		server.AddTool(t.definition(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			c := &call{session: sessionOf(ctx, request.ClientInfo()), tool: t, request: request}
			return c.run(ctx)
		})
	}
	server.AddReceivingMiddleware(mcpwire.Recover, tailor(tools, sessionOf))
	return server
}

// tailor fits the instructions and the list of tools to the caller. Leaving a
// tool out only spares the model a refusal, which the queue would still give.
func tailor(tools []*tool, sessionOf sessionFunc) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if err != nil {
				return nil, err
			}
			switch result := result.(type) {
			case *mcp.InitializeResult:
				result.Instructions = instructions(sessionOf(ctx, nil))
			case *mcp.DiscoverResult:
				result.Instructions = instructions(sessionOf(ctx, nil))
			case *mcp.ListToolsResult:
				caller := sessionOf(ctx, nil).caller
				result.Tools = slices.DeleteFunc(result.Tools, func(listed *mcp.Tool) bool {
					return !slices.ContainsFunc(tools, func(t *tool) bool { return t.name == listed.Name && t.offered(caller) })
				})
			}
			return result, nil
		}
	}
}
