package hook

import (
	"context"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/hosts"
)

const (
	toolEvent   = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`
	promptEvent = `{"hook_event_name":"UserPromptSubmit","prompt":"Go on"}`
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

func TestInputThatFailsStopsAToolAndNotAPrompt(t *testing.T) {
	for _, c := range []struct {
		cause string
		read  func(ended <-chan struct{}, into []byte) (int, error)
	}{
		{"did not end in time", func(ended <-chan struct{}, _ []byte) (int, error) { <-ended; return 0, io.EOF }},
		{"internal error: boom", func(<-chan struct{}, []byte) (int, error) { panic("boom") }},
		{"closed pipe", func(<-chan struct{}, []byte) (int, error) { return 0, io.ErrClosedPipe }},
	} {
		for start, want := range map[string]int{"": statusDeny, toolEvent: statusDeny, promptEvent: 0} {
			synctest.Test(t, func(t *testing.T) {
				rest := readerFunc(func(into []byte) (int, error) { return c.read(t.Context().Done(), into) })
				var said strings.Builder
				status := Run(t.Context(), Options{
					Host: "claude", Settings: config.In(t.TempDir()),
					Stdin: io.MultiReader(strings.NewReader(start), rest), Stdout: &said, Stderr: &said,
				})
				if status != want || !strings.Contains(said.String(), c.cause) {
					t.Errorf("after %q: status %d, %s; want %d, %s", start, status, &said, want, c.cause)
				}
			})
		}
	}
}

func TestAStoreThatNeverAnswersDenies(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	s := config.In(t.TempDir())
	s.DB = "postgres://test@" + silent.Addr().String() + "/test?sslmode=disable&connect_timeout=600"
	var said strings.Builder
	status := Run(t.Context(), Options{
		Host: "claude", Settings: s, workTime: 300 * time.Millisecond,
		Open: func(ctx context.Context, loaded *config.Source, _ approval.Caller) (gate.Queue, error) {
			_, _ = connect.Open(ctx, s, loaded)
			select {} // as when the process has exited; going on would write a log into a home that is being removed
		},
		Stdin: strings.NewReader(strings.Replace(toolEvent, `"ls"`, `"git push -f"`, 1)), Stdout: &said, Stderr: &said,
	})
	if status != statusDeny || !strings.Contains(said.String(), "did not answer in time") {
		t.Errorf("status %d, %s", status, &said)
	}
}

func TestAReplyThatCannotBeWrittenDenies(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	for name, answer := range map[string]hosts.Reply{"PreToolUse": {Pass: true, Input: `{"command":"ls"}`}, "BeforeTool": {Ruled: true, Message: "held"}} {
		var reason strings.Builder
		e := hosts.Event{Name: name}
		hosts.Named("claude").Receive(&e)
		if status := write(&e, answer, closed, &reason); status != statusDeny || reason.Len() == 0 {
			t.Errorf("%s: status %d, reason %q", name, status, &reason)
		}
	}
}

func TestAHangingStoreDelaysOnlyAVerdict(t *testing.T) {
	for prompt, want := range map[string]time.Duration{"Go on": reminderTime, "What about ACT-A7B3F9?": reminderTime, "Approve ACT-A7B3F9": workTime} {
		synctest.Test(t, func(t *testing.T) {
			s := config.In(t.TempDir())
			t.Cleanup(synctest.Wait) // a run that was given up on still writes its log
			s.URL = "http://127.0.0.1:1"
			if err := os.WriteFile(s.ConfigFile(), []byte("undo: {enabled: false}"), 0o600); err != nil {
				t.Fatal(err)
			}
			var said strings.Builder
			options := Options{Host: "claude", Settings: s, Stdout: &said, Stderr: &said,
				Open: func(ctx context.Context, _ *config.Source, _ approval.Caller) (gate.Queue, error) {
					<-ctx.Done()
					return nil, ctx.Err()
				},
			}
			options.Stdin = strings.NewReader(strings.Replace(toolEvent, `"ls"`, `"npm publish"`, 1))
			if status := Run(t.Context(), options); status != statusDeny {
				t.Fatalf("the call was not stopped: %s", &said)
			}
			said.Reset()
			start := time.Now()
			options.Stdin = strings.NewReader(strings.Replace(promptEvent, "Go on", prompt, 1))
			if status := Run(t.Context(), options); status != 0 || time.Since(start) != want || (said.Len() > 0) != (want == workTime) {
				t.Errorf("%s: status %d after %s: %s", prompt, status, time.Since(start), &said)
			}
		})
	}
}
