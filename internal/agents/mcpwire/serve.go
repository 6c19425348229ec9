// Package mcpwire runs a server of the MCP SDK on stdio and Streamable HTTP.
// Unlike the SDK's own transports it survives a bad line, answers what was
// piped in before the end of input, and tells handlers when a client has gone.
package mcpwire

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/agents/rpc"
)

// Serve runs server on a pair of streams until ctx ends, or until the input has
// ended and its requests are answered. A line that is no JSON-RPC message gets
// an error in reply. Handlers that wait must use [WhileConnected].
func Serve(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	conn := newConnection(in, out)
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	session, err := server.Connect(context.WithValue(ctx, clientKey{}, conn.input), conn, nil)
	if err != nil {
		return err
	}
	if err := session.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// Handler serves Streamable HTTP, of every revision. It keeps no session, so any
// replica can take any request; the price is that a server cannot elicit from a
// client older than 2026-07-28. The caller checks credentials, Host and Origin.
func Handler(serverFor func(*http.Request) *mcp.Server) http.Handler {
	handler := mcp.NewStreamableHTTPHandler(serverFor, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		DisableLocalhostProtection:   true, // it would refuse a reverse proxy on the same host
		MaxRequestBodyBytes:          rpc.MaxClientBytes,
		PropagateRequestCancellation: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), clientKey{}, r.Context())))
	})
}

// clientKey holds a context that ends when the client has gone.
type clientKey struct{}

// WhileConnected derives from a handler's context one that also ends when the
// client has gone: at the end of input, or when its HTTP request is dropped.
func WhileConnected(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	client, ok := ctx.Value(clientKey{}).(context.Context)
	if !ok {
		return ctx, cancel
	}
	if client.Err() != nil {
		cancel() // AfterFunc would do so only later, in a goroutine
	}
	stop := context.AfterFunc(client, cancel)
	return ctx, func() { stop(); cancel() }
}

// Recover is receiving middleware that logs a handler's panic and fails only that request.
func Recover(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				slog.ErrorContext(ctx, "MCP request panicked", "method", method, "cause", cause, "stack", string(debug.Stack()))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error; see Countersign's log for the cause"}
			}
		}()
		return next(ctx, method, request)
	}
}

// Private is an [mcp.ServerOptions.SetCacheable] that keeps one caller's lists
// out of shared caches.
func Private(_ context.Context, _ mcp.Request, cacheable *mcp.Cacheable) {
	cacheable.CacheScope = "private"
}
