// Authclient is the client that the conformance suite's auth scenarios run: a host
// behind `countersign proxy`, whose user runs `upstream login` when the proxy asks for it.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var scenario, binary = os.Getenv("MCP_CONFORMANCE_SCENARIO"), os.Getenv("BINARY")

func main() {
	if !slices.Contains(strings.Fields(os.Getenv("SCENARIOS")), scenario) {
		os.Exit(1)
	}
	proxy, requests, answers := start(prepare(os.Args[len(os.Args)-1])...)
	err := converse(requests, answers)
	requests.Close()
	check(errors.Join(err, proxy.Wait()))
}

func check(err error) {
	if err != nil {
		log.Fatal("Error: ", err)
	}
}

// prepare moves into a new home, and returns the arguments of the proxy.
func prepare(url string) []string {
	home, err := os.MkdirTemp(os.Getenv("HOME"), "scenario-")
	check(errors.Join(err, os.Setenv("HOME", home), os.Chdir(home), os.Mkdir(filepath.Join(home, ".countersign"), 0o700)))
	var given map[string]string
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given) // most scenarios give none
	oauth := map[string]string{
		"auth/client-credentials-basic": fmt.Sprintf("{grant: client_credentials, client_id: %q, client_secret: %q}", given["client_id"], given["client_secret"]),
		"auth/basic-cimd":               `{client_id: "https://conformance-test.local/client-metadata.json"}`,
	}[scenario]
	config := "rules: [{server: fixture, effect: allow}]\n"
	if oauth != "" {
		config += "upstreams: {fixture: {oauth: " + oauth + "}}"
	}
	check(os.WriteFile(".countersign/config.yaml", []byte(config), 0o600))
	if scenario != "auth/pre-registration" {
		return []string{"proxy", "--name", "fixture", "--url", url}
	}
	// Here the client is known only from the host's entry, which setup wraps.
	const entry = `{"mcpServers":{"fixture":{"type":"http","url":%q,"oauth":{"clientId":%q,"clientSecret":%q}}}}`
	check(os.WriteFile(".claude.json", fmt.Appendf(nil, entry, url, given["client_id"], given["client_secret"]), 0o600))
	check(exec.Command(binary, "setup", "claude", "--wrap", "fixture").Run())
	var wrapped struct {
		MCPServers map[string]struct{ Args []string }
	}
	text, err := os.ReadFile(".claude.json")
	check(errors.Join(err, json.Unmarshal(text, &wrapped)))
	return wrapped.MCPServers["fixture"].Args
}

func start(args ...string) (*exec.Cmd, io.WriteCloser, *bufio.Scanner) {
	command := exec.Command(binary, args...)
	command.Stderr = os.Stderr
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	check(errors.Join(inErr, outErr, command.Start()))
	return command, in, bufio.NewScanner(out)
}

func converse(requests io.Writer, answers *bufio.Scanner) error {
	id := 0
	send := func(request string) (answer string) {
		id++
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,%s}`+"\n", id, request)
		for !strings.Contains(answer, fmt.Sprintf(`"id":%d`, id)) && answers.Scan() {
			answer = answers.Text()
		}
		return answer
	}
	for _, request := range []string{
		`"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"host","version":"1"}}`,
		`"method":"tools/list"`,
		`"method":"tools/call","params":{"name":"test-tool","arguments":{}}`,
	} {
		answer := send(request)
		if strings.Contains(answer, "`countersign upstream login fixture`") {
			if err := login(); err != nil {
				return err
			}
			answer = send(request)
		}
		if !strings.Contains(answer, `"result"`) || strings.Contains(answer, `"isError":true`) {
			return errors.New(answer)
		}
	}
	return nil
}

// login lets the browser reach the command, or in the scenarios about scopes pastes where it ended.
func login() error {
	var browser http.Client
	if strings.Contains(scenario, "scope") {
		browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	command, typed, lines := start("upstream", "login", "fixture")
	for lines.Scan() {
		if !strings.HasPrefix(lines.Text(), "http") {
			continue
		}
		page, err := browser.Get(lines.Text())
		if err != nil {
			return errors.Join(err, command.Process.Kill())
		}
		page.Body.Close()
		if ended := page.Header.Get("Location"); ended != "" {
			fmt.Fprintln(typed, ended)
		}
	}
	return command.Wait()
}
