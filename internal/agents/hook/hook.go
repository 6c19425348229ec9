// Package hook is the gate as a coding agent's hook. A host starts it once for
// each event, and lets a tool run if it fails, so every failure here must
// become a denial while the host is still listening.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/stack"
)

// The hook's own deadlines. Together, and unless gate.hold is set, they stay
// under the shortest default time-out that a host documents: a minute.
const (
	readTime     = 10 * time.Second
	workTime     = 15 * time.Second
	reminderTime = 1500 * time.Millisecond
	// longestHold stays under the time-out of a day that setup installs.
	longestHold = 23 * time.Hour
)

// Options configures [Run].
type Options struct {
	// Host is the name of the host for which the hook was installed.
	Host string
	// Topic defaults to the project's.
	Topic    string
	Settings config.Settings
	// Open opens the queue under a configuration, which it loads if that is nil.
	// The hook calls it at most once, and only when it needs the queue.
	Open func(context.Context, *config.Source, approval.Caller) (gate.Queue, error)
	// Obey, if set, puts a server's policy above the one that was loaded.
	Obey func(*config.Source, config.Settings)
	// Detach is as in [gate.Adapter].
	Detach func(project string)
	// Broken is a fault in the flags or the settings. It is reported only once
	// the event is known, because it must stop a tool but not a prompt.
	Broken error

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// workTime lets a test shorten the constant of that name.
	workTime time.Duration
}

// Run answers one event and returns the exit status. It may leave behind a
// goroutine that missed its deadline, so the process must then exit.
func Run(ctx context.Context, o Options) int {
	e, err := readEvent(ctx, o.Stdin)
	host := hosts.Named(o.Host)
	if host.Hooks == nil {
		err = fmt.Errorf("the hook takes one host, which is one of %s", strings.Join(hosts.Names(true), ", "))
	}
	host.Receive(&e)
	o.workTime = cmp.Or(o.workTime, workTime)
	r := &run{Options: o, event: e, deadline: time.NewTimer(o.workTime)}
	var reply hosts.Reply
	if err = cmp.Or(o.Broken, err); err == nil {
		reply, err = within(ctx, r.deadline, "the policy or the store did not answer", func() (hosts.Reply, error) {
			stack.Reserve()
			return r.answer(ctx)
		})
	}
	if err != nil {
		reply = failure(&e, err)
	}
	return write(&e, reply, o.Stdout, o.Stderr)
}

var errLate = errors.New("in time")

// within returns what work does, or an error if it panics, is late or is interrupted.
func within[T any](ctx context.Context, deadline *time.Timer, late string, work func() (T, error)) (none T, err error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("internal error: %v", cause)}
			}
		}()
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-deadline.C:
		return none, fmt.Errorf("%s %w", late, errLate)
	case <-ctx.Done():
		return none, errors.New("the hook was interrupted")
	}
}

// failure denies a tool call. At any other moment there is nothing to stop.
func failure(e *hosts.Event, err error) hosts.Reply {
	cause := payload.VisibleLines(err.Error())
	switch e.Moment {
	case hosts.BeforeTool:
	case hosts.AfterTurn:
		return hosts.Reply{Pass: true, Notice: "Countersign could not tell whether any call is still waiting: " + cause}
	default:
		text := "Countersign's hook failed, so do not count on any verdict or outcome being recorded: " + cause
		return hosts.Reply{Pass: true, Notice: text, Message: text}
	}
	return hosts.Reply{Message: "Countersign could not check this call, so it is denied: " + cause +
		"\nThe tool has not run. Tell the human; `countersign doctor` at their own terminal checks the installation."}
}

// statusDeny, with a reason on standard error, is the one denial that every
// host honours. Most other failures let the call run.
const statusDeny = 2

// write gives the reply to the host and returns the exit status.
func write(e *hosts.Event, reply hosts.Reply, stdout, stderr io.Writer) int {
	var output any
	var quietly bool
	if e.Format != nil {
		output, quietly = e.Format.Answer(e, reply)
	}
	lines, several := output.(hosts.Lines)
	if !several && output != nil {
		lines = hosts.Lines{output}
	}
	for _, line := range lines {
		data, err := approval.Encode(line)
		if err == nil {
			_, err = fmt.Fprintf(stdout, "%s\n", data)
		}
		if err != nil && e.Moment == hosts.BeforeTool {
			// Without the reply, the host would run the call as it came.
			reply, quietly = failure(e, err), false
		}
	}
	if reply.Pass || quietly {
		return 0
	}
	fmt.Fprintln(stderr, reply.Message)
	return statusDeny
}
