package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/payload"
)

// This file tells the log and the snapshots about calls. A failure of either stops no call.

func (g Gate) history() undo.History {
	h := undo.History{Settings: g.Settings, Detach: g.Adapter.Detach}
	if g.Config != nil {
		h.Undo = g.Config.Undo
	}
	return h
}

// keeps reports whether there is anywhere to keep a log.
func (g Gate) keeps() bool { return g.Settings.Home != "" && g.Config != nil }

// ownFolder is where a host started this process, which for a proxy is the project.
var ownFolder = sync.OnceValue(func() string {
	folder, _ := os.Getwd()
	return folder
})

// proxyRoots saves a proxy from looking for its project at every call.
var proxyRoots sync.Map

// root returns the project under which a call is logged.
func (g Gate) root(request Request) string {
	switch request.Call.Via {
	case approval.ViaGateway, approval.ViaApp:
		return ""
	case approval.ViaHook:
		return g.history().Root(cmp.Or(request.Project, request.Call.Folder), request.Call.Folder)
	}
	root, known := proxyRoots.Load(g.Settings.Home)
	if !known {
		root = g.history().Root(ownProject(), ownFolder())
		proxyRoots.Store(g.Settings.Home, root)
	}
	return root.(string)
}

func (g Gate) entry(c *Checked, decision calllog.Decision, item approval.ID) *undo.Entry {
	e := &undo.Entry{
		Project: g.root(c.Request), Topic: g.Topic, Agent: g.Caller.Actor, Session: c.Session, Call: c.Call,
		Effect: c.Ruling.Effect.String(), Rule: c.Ruling.Rule, Decision: decision, Item: item,
	}
	e.SetArgs(c.Args)
	return e
}

// log records a call that needs no snapshot.
func (g Gate) log(e *undo.Entry) {
	if g.Adapter.Backlog != nil {
		g.Adapter.Backlog.Flush()
	}
	_ = g.history().Record(e)
}

// logStop logs an attempt that did not run, and returns its step.
func (g Gate) logStop(c *Checked, step Step) Step {
	decision := calllog.Held
	switch {
	case !g.keeps(), step.Next == Run, step.Next == Release && g.Via != approval.ViaHook:
		return step // it is logged when it runs
	case step.Item.ID == "", step.Item.Status == approval.Rejected:
		decision = calllog.Denied
	}
	g.log(g.entry(c, decision, step.Item.ID))
	return step
}

// observes reports whether the gate only logs what it would do to a call.
func (g Gate) observes(c *Checked) bool {
	return g.Config.Observe && c.Call.Via == approval.ViaHook && c.Ruling.Rule != selfProtection
}

// keep logs a call that is about to run and, if a host's call may write, saves
// the project first. Given only, it reports whether that accepted the snapshot.
func (g Gate) keep(ctx context.Context, c *Checked, item approval.ID, only func(undo.Cover) bool) bool {
	if !g.keeps() {
		return only == nil
	}
	if g.Adapter.Backlog != nil && item == "" && c.Call.ReadOnly {
		g.Adapter.Backlog.Add(g.history(), func() *undo.Entry { return g.entry(c, calllog.Passed, "") })
		return only == nil
	}
	e := g.entry(c, calllog.Passed, item)
	switch {
	case item != "":
		e.Decision = calllog.Released
	case g.observes(c) && c.Ruling.Effect == approval.Ask:
		e.Decision, e.Observed = calllog.Held, true
	case g.observes(c) && c.Ruling.Effect == approval.Deny:
		e.Decision, e.Observed = calllog.Denied, true
	}
	if c.Call.Via != approval.ViaHook || only == nil && !effects.MayWrite(c.Subject) {
		g.log(e)
		return only == nil
	}
	noteBeyond(c, e)
	call := undo.Call{Entry: e, Key: callKey(c.Request), Durable: e.Decision != calllog.Passed, Only: only}
	call.Named, call.Exact = c.place.Written(c.Subject)
	return g.history().Begin(ctx, call)
}

// noteBeyond says in an entry what its call does that no snapshot can take back.
func noteBeyond(c *Checked, e *undo.Entry) {
	const most, longest = 10, 160
	for i := range c.Subject.Inspection.Actions {
		action := &c.Subject.Inspection.Actions[i]
		operands := action.Operands()
		pushes := action.Program == "git" && len(operands) > 0 && operands[0].Text == "push"
		e.Pushes, e.Forces = e.Pushes || pushes, e.Forces || pushes && action.Hazard != nil
		lasting := action.Hazard != nil && !action.Confined && action.Unknown == "" && !onlyChangesRefs(action)
		if !pushes && !lasting && (c.Call.Upstream == "" || i > 0) || len(e.Beyond) == most {
			continue
		}
		text, _ := payload.Shorten(cmp.Or(action.String(), c.Call.Label()), 4*longest)
		text, _ = payload.Shorten(payload.Mask(text), longest)
		if action.Hazard != nil {
			text = fmt.Sprintf("%s (%s)", text, action.Hazard.Reason)
		}
		if !slices.Contains(e.Beyond, text) {
			e.Beyond = append(e.Beyond, text)
		}
	}
}

// callKey is equal before and after one call. Where the host gives no id, the arguments stand in for one.
func callKey(request Request) string {
	call := &request.Call
	if request.Attempt != "" {
		return payload.Digest("countersign/call-key/v1", call.Host, call.Tool, request.Attempt)
	}
	return payload.Digest("countersign/call-key/v1", call.Host, call.Tool, request.Session, call.Essential(request.Args).Canonical())
}

// Awaits reports whether [Gate.Finish] has a call's changes to find, for which it needs the configuration.
func (g Gate) Awaits(request Request) bool {
	return request.Call.Via == approval.ViaHook && g.history().Running(callKey(request))
}

// Prepare gets the project's snapshot ready before a turn's first call needs it.
func (g Gate) Prepare(ctx context.Context, request Request) {
	if g.keeps() {
		g.history().Prepare(ctx, g.root(request))
	}
}
