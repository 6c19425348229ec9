package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/gate/phrase"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// run is the handling of one event.
type run struct {
	Options
	event    hosts.Event
	deadline *time.Timer

	// loaded is nil until the configuration is needed.
	loaded *config.Source
	gate   gate.Gate
	// request has only its host and folders on a prompt.
	request gate.Request
}

var noObjection = hosts.Reply{Pass: true}

func (r *run) answer(ctx context.Context) (_ hosts.Reply, err error) {
	e := &r.event
	if r.gate, r.request, err = Describe(e, r.Topic, r.Settings); err != nil {
		return hosts.Reply{}, err
	}
	open := sync.OnceValues(func() (gate.Queue, error) { return r.Open(ctx, r.loaded, r.gate.Caller) })
	r.gate.Adapter.Detach = r.Detach
	r.gate.Queue = func(context.Context) (gate.Queue, error) { return open() }
	switch {
	case e.Moment == hosts.Unrelated:
		return noObjection, nil
	case e.Format == nil:
		return hosts.Reply{}, fmt.Errorf("hook_event_name %.40q is not an event of this hook; install it with countersign setup", e.Name)
	case e.Moment == hosts.BeforeTool:
		return r.beforeTool(ctx)
	case e.Moment == hosts.OnPrompt:
		return r.onPrompt(ctx)
	case e.Moment == hosts.OnPermission:
		return r.onPermission(ctx)
	case e.Moment == hosts.AfterTurn:
		return r.endTurn(ctx)
	}
	return r.afterTool(ctx)
}

// Describe returns the gate that an event comes to, without its queue and its
// configuration, and the event's call, without its arguments. An empty topic selects the project's.
func Describe(e *hosts.Event, topic string, s config.Settings) (g gate.Gate, request gate.Request, err error) {
	if e.Folder, err = filepath.Abs(e.Folder); err != nil {
		return g, request, fmt.Errorf("find the working folder: %w", err)
	}
	workspace := workspaceOf(e)
	machine, machineErr := install.ThisMachine()
	e.FindServer(func() []string { return machine.ServerNames(e.Sender, workspace) })
	request = gate.Request{Call: e.Call(), Project: effects.ProjectOf(workspace), Attempt: attempt(e), Session: e.Session, MaxWait: longestHold}
	g = gate.Gate{
		Settings: s, Via: approval.ViaHook, Channels: gate.Channels{Phrase: true, Server: s.Remote(), Inbox: s.URL},
		// A typed verdict may be on an item of any topic.
		Caller: approval.LocalAgent(e.Sender.Name, approval.AllTopics()),
	}
	if machineErr == nil && e.Sender.Hooks != nil {
		g.Adapter.HostFiles = machine.SettingsFiles(e.Sender, workspace)
		g.Adapter.GatedElsewhere = func(call *approval.Call) bool {
			return call.Upstream != "" && call.Upstream != hosts.UnnamedServer && machine.Vouches(e.Sender, workspace, call.Upstream, s)
		}
	}
	g.Topic, err = approval.ParseTopic(cmp.Or(topic, gate.ProjectTopic(request.Project)))
	return g, request, err
}

// chatFolderOf returns the folder of the event's chat, wherever its command runs.
func chatFolderOf(e *hosts.Event) string {
	hooks := e.Sender.Hooks
	if hooks == nil || hooks.Workspace == nil {
		return e.Folder
	}
	own, _ := os.Getwd()
	if folder := hooks.Workspace(e, own, os.Getenv); filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return e.Folder
}

// workspaceOf is [chatFolderOf], but a chat in the home folder or above it
// has no project of its own, so there the command's folder counts.
func workspaceOf(e *hosts.Event) string {
	home, _ := os.UserHomeDir()
	chat := chatFolderOf(e)
	if fromChat, err := filepath.Rel(chat, home); err == nil && filepath.IsLocal(fromChat) {
		return e.Folder
	}
	return chat
}

func (r *run) beforeTool(ctx context.Context) (_ hosts.Reply, err error) {
	request := &r.request
	if request.Args, err = arguments(&r.event); err != nil {
		return hosts.Reply{}, err
	}
	if request.Call.Tool == "" {
		return hosts.Reply{}, fmt.Errorf("the host's %s event has no tool_name", r.event.Name)
	}
	if request.Call.Shell {
		if line, _ := request.Args.Get("command").Text(); strings.TrimSpace(line) == install.ProbeLine {
			return hosts.Reply{Message: install.ProbeAnswer + ". It always denies this probe."}, nil
		}
	}
	if err := r.loadConfig(); err != nil {
		return hosts.Reply{}, err
	}
	if r.Obey != nil {
		r.Obey(r.loaded, r.Settings)
		r.gate.Config = r.loaded.ForOneCall()
	}
	if request.Call.Shell && r.event.Sender.Sandbox != nil {
		return r.admitShell(ctx)
	}
	reply, _, err := r.admit(ctx)
	return reply, err
}

// admit takes the request to the gate. It also returns the call's item, which is zero if it has none.
func (r *run) admit(ctx context.Context) (hosts.Reply, approval.Item, error) {
	request := &r.request
	r.gate.Adapter.Holding = func(wait time.Duration) {
		r.heldNote().write("")
		r.deadline.Reset(wait + r.workTime)
	}
	step := r.gate.Admit(ctx, *request)
	item := &step.Item
	switch {
	case step.Err != nil && item.ID == "":
		return hosts.Reply{}, *item, step.Err
	case step.Next != gate.Run:
		if item.ID != "" && item.Status == approval.Pending {
			r.turnNote().add(string(item.ID))
		}
		return hosts.Reply{Ruled: true, Message: step.Message}, *item, nil
	}
	reply := hosts.Reply{Pass: true, Message: step.Message, Reviewed: item.Proof.Meets(approval.ProofHost)}
	if item.ID != "" {
		r.runningNote(request.Args).write(string(item.ID))
	}
	if item.WasModified {
		reply.Input = item.Content
		r.runningNote(item.Content).write(string(item.ID))
	}
	return reply, *item, nil
}

func (r *run) loadConfig() (err error) {
	if r.loaded, err = config.Load(r.Settings); err == nil {
		r.gate.Config = r.loaded.Last()
	}
	return err
}

// afterTool tells the gate how a call ended.
func (r *run) afterTool(ctx context.Context) (hosts.Reply, error) {
	r.request.Args = payload.Object(r.event.Input)
	if r.request.Call.Shell && r.event.Sender.Sandbox != nil {
		r.leavingNote(r.request.Args).remove()
	}
	running := r.runningNote(r.request.Args)
	report := approval.Report{Outcome: r.event.Outcome()}
	if token, found := running.read(); found && !r.Settings.StoreMissing() {
		report.ID, report.Result = approval.ID(token), result(&r.event)
	}
	if r.gate.Awaits(r.request) {
		_ = r.loadConfig() // without it, the next snapshot finds the call's changes
	}
	item, err := r.gate.Finish(ctx, r.request, report)
	if err != nil || item.ID == "" {
		return noObjection, err
	}
	for _, spent := range []note{running, r.runningNote(item.Content), r.runningNote(item.Proposal().Content)} {
		spent.remove()
	}
	if !r.event.Format.LateContext {
		return noObjection, nil // the agent was told before the call
	}
	return hosts.Reply{Pass: true, Message: gate.Changes(&item)}, nil
}

// onPrompt opens the store only if the prompt has a token or the project may have open calls.
func (r *run) onPrompt(ctx context.Context) (hosts.Reply, error) {
	// The next call reports a broken file.
	if r.loadConfig() == nil {
		defer r.gate.Prepare(ctx, r.request)
	}
	prompt := phrase.Typed(r.event.Prompt)
	if _, held := r.heldNote().read(); !held && phrase.Tokens(prompt) == nil || r.Settings.StoreMissing() {
		return noObjection, nil
	}
	// Hints and reminders are not worth keeping the user waiting for, as a verdict is.
	patience := reminderTime
	if _, isVerdict := phrase.Parse(prompt); isVerdict {
		patience = r.workTime
	}
	heard, err := within(ctx, time.NewTimer(patience), "the store did not answer", func() (gate.Heard, error) { return r.gate.Hear(ctx, prompt) })
	if heard.NoneOpen {
		r.heldNote().remove()
	}
	if errors.Is(err, errLate) && patience == reminderTime {
		return noObjection, nil
	}
	return hosts.Reply{Pass: true, Notice: heard.Notice, Message: heard.Message}, err
}
