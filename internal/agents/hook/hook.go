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
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/payload"
)

const (
	codex  = "codex"
	cursor = "cursor"
)

// Hosts lists the hosts whose events the hook reads.
func Hosts() (names []string) {
	for _, host := range install.All() {
		if host.HearsHuman() {
			names = append(names, host.Name)
		}
	}
	return names
}

// The hook's own deadlines. Together, and unless gate.hold is set, they stay
// under the shortest default time-out that a host documents: a minute.
const (
	readTime = 10 * time.Second
	workTime = 15 * time.Second
	// longestHold stays under the time-out of a day that setup installs.
	longestHold = 23 * time.Hour
)

// Options configures [Run].
type Options struct {
	// Host is one of [Hosts].
	Host string
	// Topic defaults to the [DefaultTopic] of the event's folder.
	Topic    string
	Settings config.Settings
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
	if !slices.Contains(Hosts(), o.Host) {
		err = fmt.Errorf("the hook takes one host, which is one of %s", strings.Join(Hosts(), ", "))
	}
	r := &run{event: &e, host: e.sender(o.Host), settings: o.Settings, workTime: cmp.Or(o.workTime, workTime)}
	r.deadline = time.NewTimer(r.workTime)
	var answer reply
	if err = cmp.Or(o.Broken, err); err == nil {
		answer, err = within(ctx, r.deadline, "the policy or the store did not answer", func() (reply, error) { return r.answer(ctx, o.Topic) })
	}
	if err != nil {
		answer = failure(&e, err)
	}
	return answer.write(&e, r.host, o.Stdout, o.Stderr)
}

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
		return none, errors.New(late + " in time")
	case <-ctx.Done():
		return none, errors.New("the hook was interrupted")
	}
}

// failure denies a tool call. At any other moment there is nothing to stop.
func failure(e *event, err error) reply {
	cause := payload.VisibleLines(err.Error())
	if when, _ := e.kind(); when != beforeTool {
		text := "Countersign's hook failed, so do not count on any verdict or outcome being recorded: " + cause
		return reply{pass: true, notice: text, message: text}
	}
	return reply{message: "Countersign could not check this call, so it is denied: " + cause +
		"\nThe tool has not run. Tell the human; `countersign doctor` at their own terminal checks the installation."}
}

// run is the handling of one event.
type run struct {
	event    *event
	host     string
	settings config.Settings
	workTime time.Duration
	deadline *time.Timer

	topic  approval.Topic
	caller approval.Caller
	// call has only its host and folder on a prompt.
	call approval.Call
	// config is nil unless a call is judged.
	config *config.Source
	// backend is nil until something needs the store.
	backend *connect.Backend
}

func (r *run) answer(ctx context.Context, topic string) (reply, error) {
	folder, err := r.event.folder()
	if err != nil {
		return reply{}, fmt.Errorf("find the working folder: %w", err)
	}
	if r.topic, err = approval.ParseTopic(cmp.Or(topic, DefaultTopic(folder))); err != nil {
		return reply{}, err
	}
	// A typed verdict may be on an item of any topic.
	r.caller, r.call = approval.LocalAgent(r.host, approval.AllTopics()), r.event.call(r.host, folder)
	defer func() {
		if r.backend != nil {
			_ = r.backend.Close() // every change is already durable
		}
	}()
	switch when, format := r.event.kind(); {
	case when == unrelated:
		return noObjection(), nil
	case format == unknownFormat:
		return reply{}, fmt.Errorf("hook_event_name %.40q is not an event of this hook; install it with countersign setup", r.event.Name)
	case when == beforeTool:
		return r.beforeTool(ctx)
	case when == onPrompt:
		return r.onPrompt(ctx)
	}
	return r.afterTool(ctx)
}

// open returns the queue, and creates a local store if there is none.
func (r *run) open(ctx context.Context) (_ approval.Queue, err error) {
	if r.backend == nil {
		if r.backend, err = connect.Open(ctx, r.settings, r.config); err != nil {
			return nil, err
		}
	}
	return r.backend.As(r.caller), nil
}

// storeMissing reports whether no store exists yet, and so no token does.
func (r *run) storeMissing() bool {
	if r.settings.Remote() || strings.Contains(r.settings.DB, "://") {
		return false
	}
	_, err := os.Stat(r.settings.DB)
	return errors.Is(err, fs.ErrNotExist)
}
