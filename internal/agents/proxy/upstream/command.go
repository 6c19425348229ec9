package upstream

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/payload"
)

// exitWithin is how long a child has to exit after each hint that it should.
const exitWithin = time.Second

// commandTransport talks to a child process over its standard streams.
type commandTransport struct {
	session *Session
	group   *processGroup
	stdin   io.WriteCloser
	lines   chan []byte
	exited  chan struct{}
}

func startCommand(session *Session) (transport, error) {
	endpoint := session.link.options.Endpoint
	command := exec.Command(endpoint.Command[0], endpoint.Command[1:]...)
	command.Dir, command.Env, command.Stderr = endpoint.Dir, append([]string{}, endpoint.Env...), os.Stderr
	// Wait would close a StdoutPipe before the last response has been read.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	command.Stdout = childEnd
	t := &commandTransport{session: session, lines: make(chan []byte), exited: make(chan struct{})}
	if t.stdin, err = command.StdinPipe(); err == nil {
		t.group, err = startGroup(command)
	}
	if err != nil {
		stdout.Close()
		return nil, fmt.Errorf("its command did not start (%w)", err)
	}
	go func() {
		_ = command.Wait()
		t.group.kill()
		close(t.exited)
		// A process that left the group may still hold the pipe open.
		time.AfterFunc(exitWithin, func() { _ = stdout.SetReadDeadline(time.Now()) })
	}()
	go t.write()
	go func() {
		defer stdout.Close()
		err := t.read(stdout)
		if t.exitsSoon() && err == nil {
			err = fmt.Errorf("it exited (%s)", command.ProcessState)
		}
		if err == nil {
			err = errors.New("it closed its output")
		}
		session.end(err)
	}()
	return t, nil
}

func (t *commandTransport) read(stdout io.Reader) error {
	lines := bufio.NewReaderSize(stdout, 64<<10)
	for err := error(nil); err == nil; {
		var line string
		line, err = readLine(lines, t.session.link.maxBytes)
		if errors.Is(err, errTooLarge) {
			return err
		}
		if message, ok := rpc.Parse(line); ok {
			t.session.receive(message, nil)
			continue
		}
		// Output with no line feed of its own ends up in front of the next response.
		if message, ok := rpc.Parse(line[max(strings.IndexByte(line, '{'), 0):]); ok && message.Method == "" {
			t.session.receive(message, nil)
		} else if line, _ = payload.Shorten(strings.TrimSpace(line), 200); line != "" {
			t.session.link.options.Log.Warn("the upstream wrote something other than MCP to its standard output", "text", line)
		}
	}
	return nil
}

// write runs apart from senders, who can then give up on a child that does not read.
func (t *commandTransport) write() {
	for {
		select {
		case line := <-t.lines:
			if _, err := t.stdin.Write(line); err != nil && !t.exitsSoon() {
				t.session.end(errors.New("it closed its input"))
			}
		case <-t.session.ctx.Done():
			return
		}
	}
}

func (t *commandTransport) send(ctx context.Context, message rpc.Message, _ *exchange) error {
	select {
	case <-t.exited:
		<-t.session.ctx.Done()
		return notSent(context.Cause(t.session.ctx))
	default:
	}
	select {
	case t.lines <- message.Line():
		return nil
	case <-t.session.ctx.Done():
		return notSent(context.Cause(t.session.ctx))
	case <-ctx.Done():
		return notSent(context.Cause(ctx))
	}
}

func (*commandTransport) initialized(context.Context) {}

func (t *commandTransport) close() {
	t.stdin.Close()
	if !t.exitsSoon() {
		t.group.interrupt()
	}
	if !t.exitsSoon() {
		t.group.kill()
	}
	<-t.exited
}

func (t *commandTransport) exitsSoon() bool {
	select {
	case <-t.exited:
		return true
	case <-time.After(exitWithin):
		return false
	}
}
