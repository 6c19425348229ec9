package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type fileArguments struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// startTool serves an MCP server with one tool, at an address that only the gate is told.
func (s *Stage) startTool(ctx context.Context) (url string, err error) {
	tools := mcp.NewServer(&mcp.Implementation{Name: "files", Version: "demo"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "write_file", Description: "Write a text file in the demo's folder"}, s.writeFile)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	path, mux := "/"+rand.Text(), http.NewServeMux()
	mux.Handle(path, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true}))
	s.tool = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.tool.Serve(listener) }() // until Close
	return "http://" + listener.Addr().String() + path, nil
}

// writeFile stays inside the folder, however a reviewer edits the path.
func (s *Stage) writeFile(_ context.Context, _ *mcp.CallToolRequest, file fileArguments) (*mcp.CallToolResult, any, error) {
	folder, err := os.OpenRoot(s.Files)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	if err := folder.WriteFile(file.Path, []byte(file.Content), 0o600); err != nil {
		return nil, nil, err
	}
	text := fmt.Sprintf("Wrote %d bytes to %s", len(file.Content), filepath.Join(s.Files, file.Path))
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}
