// Scriptedmodel runs an agent host against a model on loopback that makes a
// fixed list of tool calls, and prints the last request that the model got.
//
//	scriptedmodel CALLS PROGRAM [ARGUMENT...]
//
// In the program's arguments and environment, {model} becomes the model's URL.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
)

type object = map[string]any

// call is a call to an MCP tool if it has a Server, to one of the host's own
// if it has only a Tool, and otherwise to the shell, with Args added to the line.
type call struct {
	Line, Server, Tool string
	Args               object
}

// own returns the name and the arguments of a call that is not for an MCP server.
func (c *call) own(shell string, line object) (string, object) {
	if c.Tool != "" {
		return c.Tool, c.Args
	}
	maps.Copy(line, c.Args)
	return shell, line
}

type model struct {
	mu    sync.Mutex
	calls []call
	last  []byte
}

func main() {
	m := new(model)
	if err := json.Unmarshal([]byte(os.Args[1]), &m.calls); err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(m)
	fill := func(texts []string) (filled []string) {
		for _, text := range texts {
			filled = append(filled, strings.ReplaceAll(text, "{model}", server.URL))
		}
		return filled
	}
	host := exec.Command(os.Args[2], fill(os.Args[3:])...)
	host.Env, host.Stdout, host.Stderr = fill(os.Environ()), os.Stderr, os.Stderr
	if err := host.Run(); err != nil {
		log.Fatal(err)
	}
	server.Close()
	fmt.Printf("%s", m.last)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var turn func(next *call, id string) []object
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		turn = anthropicTurn
	case path == "/v1/responses":
		turn = openAITurn
	case strings.HasSuffix(path, ":streamGenerateContent"):
		turn = geminiTurn
	case path == "/v1/chat/completions":
		turn = completionTurn
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []any }
	if err := json.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var next *call
	// A request without tools is the host's own, such as for a title.
	if len(request.Tools) > 0 {
		if m.last = body; len(m.calls) > 0 {
			next, m.calls = &m.calls[0], m.calls[1:]
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range turn(next, fmt.Sprintf("call_%d_%d", os.Getpid(), len(m.calls))) {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func anthropicTurn(next *call, id string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if next != nil {
		name, args := "mcp__"+next.Server+"__"+next.Tool, next.Args
		if next.Server == "" {
			name, args = next.own("Bash", object{"command": next.Line, "description": "Worded anew for " + id})
		}
		block = object{"type": "tool_use", "id": id, "name": name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + stop + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAITurn(next *call, id string) []object {
	item := object{"type": "message", "role": "assistant", "id": "msg", "content": []object{{"type": "output_text", "text": "done"}}}
	switch {
	case next == nil:
	case next.Server == "":
		name, args := next.own("exec_command", object{"cmd": next.Line})
		item = object{"type": "function_call", "call_id": id, "name": name, "arguments": encode(args)}
	default:
		item = object{"type": "function_call", "call_id": id, "namespace": "mcp__" + next.Server, "name": next.Tool, "arguments": encode(next.Args)}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

// completionTurn serves OpenCode and Copilot CLI. SCRIPTED_SEPARATOR is what the host puts between a server and its tool.
func completionTurn(next *call, id string) []object {
	delta, stop := object{"role": "assistant", "content": "done"}, "stop"
	if next != nil {
		name, args := next.Server+os.Getenv("SCRIPTED_SEPARATOR")+next.Tool, next.Args
		if next.Server == "" {
			name, args = next.own("bash", object{"command": next.Line, "description": "Worded anew for " + id})
		}
		use := object{"index": 0, "id": id, "type": "function", "function": object{"name": name, "arguments": encode(args)}}
		delta, stop = object{"role": "assistant", "tool_calls": []object{use}}, "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"id": id, "object": "chat.completion.chunk", "model": "scripted", "choices": []object{choice}}
	}
	return []object{chunk(object{"index": 0, "delta": delta}), chunk(object{"index": 0, "delta": object{}, "finish_reason": stop})}
}

func geminiTurn(next *call, id string) []object {
	part := object{"text": "done"}
	switch {
	case next == nil:
	case next.Server == "":
		name, args := next.own("run_shell_command", object{"command": next.Line, "description": "Worded anew for " + id})
		part = object{"functionCall": object{"name": name, "args": args}}
	default:
		part = object{"functionCall": object{"name": "mcp_" + next.Server + "_" + next.Tool, "args": next.Args}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
