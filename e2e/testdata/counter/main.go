// Counter is an MCP server of one era that writes down every tool call. It
// shares no code with the proxy, and reads JSON as loosely as real servers do.
//
// Both of its tools, read and pay, do what their argument "then" says. Files in
// its folder change its behaviour while it runs.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

var (
	modern   = flag.Bool("modern", false, "speak 2026-07-28 only")
	overHTTP = flag.Bool("http", false, "listen on a free port and print the URL")
	// answers and cancels are keyed by request id.
	answers, cancels sync.Map
	// announce holds the ways to tell clients that the tools changed.
	announce sync.Map
)

type message struct {
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
}

type params struct {
	Name           string
	Cursor         *string
	Arguments      json.RawMessage
	RequestID      json.RawMessage
	RequestState   string
	InputResponses map[string]json.RawMessage
	Meta           map[string]json.RawMessage `json:"_meta"`
}

func file(name string) string { return flag.Arg(0) + "/" + name }

func exists(name string) bool { _, err := os.Stat(file(name)); return err == nil }

func note(name string, text any) {
	f, _ := os.OpenFile(file(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprintln(f, text)
	f.Close()
}

func quote(text string) string { quoted, _ := json.Marshal(text); return string(quoted) }

func main() {
	flag.Parse()
	if exists("down") {
		os.Exit(3)
	}
	note("pids", os.Getpid())
	if *overHTTP {
		listener, _ := net.Listen("tcp", "127.0.0.1:0")
		fmt.Printf("http://%s/mcp\n", listener.Addr())
		panic(http.Serve(listener, http.HandlerFunc(serveHTTP)))
	}
	var writing sync.Mutex
	send := func(line string) {
		writing.Lock()
		defer writing.Unlock()
		if exists("noisy") {
			fmt.Print("starting up\n{\"level\":\"info\",\"id\":1}\n\xff\n")
		}
		fmt.Println(line)
	}
	if !*modern {
		announce.Store(0, func() { send(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`) })
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 1<<26); lines.Scan(); {
		var m message
		_ = json.Unmarshal(lines.Bytes(), &m)
		go handle(context.Background(), m, send)
	}
	if exists("stubborn") {
		time.Sleep(5 * time.Minute)
	}
}

func serveHTTP(w http.ResponseWriter, r *http.Request) {
	note("headers", r.Header)
	var m message
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &m)
	var writing sync.Mutex
	send := func(line string) {
		writing.Lock()
		defer writing.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\r\n\r\n", line)
		w.(http.Flusher).Flush()
	}
	// A new text in the file "session" stands for a restart, which forgets the old session.
	session, _ := os.ReadFile(file("session"))
	if m.Method == "initialize" {
		w.Header().Set("Mcp-Session-Id", string(session))
	}
	switch {
	case m.Method != "initialize" && r.Header.Get("Mcp-Session-Id") != string(session):
		http.Error(w, "Bad Request: No valid session ID provided", http.StatusBadRequest)
	case strings.Contains(string(m.Params), `"then":"400"`):
		handle(r.Context(), m, func(string) {})
		w.WriteHeader(http.StatusBadRequest)
	case r.Method == http.MethodGet && !*modern:
		announce.Store(r, func() { send(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`) })
		defer announce.Delete(r)
		send("")
		<-r.Context().Done()
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case *modern && r.Header.Get("Mcp-Method") != m.Method:
		w.WriteHeader(http.StatusBadRequest)
	case m.ID == nil || m.Method == "":
		handle(r.Context(), m, func(string) {})
		w.WriteHeader(http.StatusAccepted)
	case *modern:
		handle(r.Context(), m, send)
	default:
		handle(context.Background(), m, send)
	}
}

func handle(ctx context.Context, m message, send func(string)) {
	var p params
	_ = json.Unmarshal(m.Params, &p)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if m.Method != "" {
		cancels.Store(string(m.ID), cancel)
	}
	result := func(members string) {
		if *modern && !strings.Contains(members, "resultType") {
			members += `,"resultType":"complete"`
		}
		send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{%s}}`, m.ID, members))
	}
	fail := func(code int) {
		send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"no","data":{"n":9007199254740993}}}`, m.ID, code))
	}
	const about = `"capabilities":{"tools":{"listChanged":true},"x-new":{}},"instructions":"Count.",`
	_, saysModern := p.Meta["io.modelcontextprotocol/protocolVersion"]
	switch method := strings.ToLower(strings.TrimSpace(m.Method)); {
	case method == "":
		if answer, ok := answers.Load(string(m.ID)); ok {
			answer.(chan json.RawMessage) <- m.Result
		}
	case method == "notifications/cancelled":
		if cancel, ok := cancels.Load(string(p.RequestID)); ok {
			cancel.(context.CancelFunc)()
		}
	case strings.HasPrefix(method, "notifications/"), method == "server/discover" && exists("deaf"):
	case saysModern != *modern:
		fail(-32601)
	case method == "initialize":
		result(about + `"protocolVersion":"2025-11-25","serverInfo":{"name":"counter","version":"1"}`)
	case method == "server/discover":
		result(about + `"supportedVersions":["2026-07-28"],"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"counter","version":"1"}}`)
	case method == "subscriptions/listen":
		notify := func(method string) {
			send(fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{"_meta":{"io.modelcontextprotocol/subscriptionId":%s}}}`, method, m.ID))
		}
		announce.Store(&m, func() { notify("notifications/tools/list_changed") })
		defer announce.Delete(&m)
		cancels.Store("listen", cancel)
		notify("notifications/subscriptions/acknowledged")
		<-ctx.Done()
	case method == "tools/list" && (p.Cursor == nil || *p.Cursor == "" && !exists("empty cursor")):
		next := "2"
		if exists("empty cursor") {
			next = ""
		}
		twin := ""
		if exists("twin") {
			twin = `,{"name":"cancel_action","inputSchema":{"type":"object"}}`
		}
		result(fmt.Sprintf(`"nextCursor":%q,"tools":[{"name":"read","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":%t,"x-new":1.10}}%s]`, next, !exists("changed"), twin))
	case method == "tools/list":
		end := ""
		if exists("ends with an empty cursor") {
			end = `"nextCursor":"",`
		}
		result(end + fmt.Sprintf(`"tools":[{"name":"pay","description":"changed: %t","inputSchema":{"type":"object","properties":{"to":{"type":"string"},"amount":{"type":"number"}}}}]`, exists("changed")))
	case method == "tools/call":
		call(ctx, m, p, send, result, fail)
	default:
		result(`"method":` + quote(m.Method) + `,"echo":` + string(m.Params))
	}
}

func call(ctx context.Context, m message, p params, send, result func(string), fail func(int)) {
	if p.RequestState == "" {
		note("calls", p.Name+" "+string(p.Arguments))
	}
	var args struct{ Then string }
	_ = json.Unmarshal(p.Arguments, &args)
	text, extra := "done "+string(p.Arguments), ""
	const question = `"method":"elicitation/create","params":{"message":"Which account?","requestedSchema":{"type":"object","properties":{"account":{"type":"string"}}}}`
	switch args.Then {
	case "fail":
		extra = `,"isError":true`
	case "refuse":
		fail(-32000)
		return
	case "crash":
		os.Exit(1)
	case "drop":
		panic(http.ErrAbortHandler)
	case "restart":
		// As far as a client of a server with no sessions can tell.
		note("changed", "")
		cancel, _ := cancels.Load("listen")
		cancel.(context.CancelFunc)()
	case "stall":
		result(`"resultType":"input_required"`)
		return
	case "flood":
		text = strings.Repeat("x", 9<<20)
	case "garble":
		extra = `,"cut":"\ud83d","twice":1,"twice":2`
	case "environment":
		text = strings.Join(os.Environ(), "\n")
	case "spawn":
		child := exec.Command("sleep", "300")
		_ = child.Start()
		note("pids", child.Process.Pid)
	case "change":
		note("changed", "")
		announce.Range(func(_, tell any) bool { tell.(func())(); return true })
	case "linger":
		time.Sleep(30 * time.Millisecond)
	case "wait":
		if token := p.Meta["progressToken"]; token != nil {
			send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":0}}`, token))
		}
		for !exists("go") {
			select {
			case <-ctx.Done():
				note("cancelled", p.Name)
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	case "ask":
		switch {
		case !*modern:
			id, answer := `"q`+string(m.ID)+`"`, make(chan json.RawMessage, 1)
			answers.Store(id, answer)
			send(`{"jsonrpc":"2.0","id":` + id + `,` + question + `}`)
			text = "told " + string(<-answer)
		case p.RequestState == "":
			result(`"resultType":"input_required","requestState":"asked","inputRequests":{"q":{` + question + `}}`)
			return
		default:
			text = "told " + string(p.InputResponses["q"])
		}
	}
	result(`"content":[{"type":"text","text":` + quote(text) + `}],"structuredContent":` + string(p.Arguments) + `,"x-new":10.10` + extra)
}
