package hook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/gate/phrase"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
)

// beforeTool judges a call. It opens the store only for one that it stops, or
// whose arguments read like an approval.
func (r *run) beforeTool(ctx context.Context) (reply, error) {
	args, err := r.event.arguments()
	if err != nil {
		return reply{}, err
	}
	if r.call.Tool == "" {
		return reply{}, fmt.Errorf("the host's %s event has no tool_name", r.event.Name)
	}
	if r.call.Shell {
		if line, _ := args.Get("command").Text(); strings.TrimSpace(line) == install.ProbeLine {
			return reply{message: install.ProbeAnswer + ". It always denies this probe."}, nil
		}
	}
	if r.config, err = config.Load(r.settings); err != nil {
		return reply{}, err
	}
	rules := r.config.Last()
	objection, err := r.objection(ctx, args)
	if err != nil {
		return reply{}, err
	}
	if objection != "" {
		return r.refuse(ctx, args, objection), nil
	}
	ruling := rules.Judge(approval.Subject{Topic: r.topic, Requester: r.caller.Actor, Kind: r.call.Kind(), Call: &r.call, Args: args})
	switch {
	case ruling.Effect == approval.Allow, r.gatedElsewhere():
		return noObjection(), nil
	case ruling.Effect == approval.Ask:
		return r.hold(ctx, args, ruling.Pin, min(rules.Gate.Hold, longestHold))
	}
	return r.refuse(ctx, args, strings.TrimPrefix(ruling.Rule+": "+ruling.Reason, ": ")), nil
}

// gatedElsewhere reports whether this very program serves the call, so that
// holding it too would ask the human twice. It reads the host's files, so it
// is asked only about a call that would be stopped.
func (r *run) gatedElsewhere() bool {
	if r.call.Upstream == "" || r.call.Upstream == unnamedServer {
		return false
	}
	machine, host, found := installation(r.host)
	return found && machine.Vouches(host, r.call.Folder, r.call.Upstream, r.settings)
}

func installation(name string) (machine install.Machine, host install.Host, found bool) {
	host, hostErr := install.Find(name)
	machine, machineErr := install.ThisMachine()
	return machine, host, hostErr == nil && machineErr == nil
}

// Objection returns what [policy.Protection] has against a hooked call, or "".
func Objection(s config.Settings, call approval.Call, args payload.Object) string {
	protection := policy.Protection{Home: s.Home, DB: s.DB, KeyFile: s.KeyFile}
	// Protection knows every host's usual files. This adds the places to which the user moved this host's.
	if machine, host, found := installation(call.Host); found {
		protection.HostFiles = machine.SettingsFiles(host, call.Folder)
	}
	return protection.Objection(call, args)
}

// objection says why no rule and no approval may let the call run, or returns "".
func (r *run) objection(ctx context.Context, args payload.Object) (string, error) {
	if objection := Objection(r.settings, r.call, args); objection != "" {
		return objection, nil
	}
	// Hosts feed some of an agent's own text back as a prompt, where it would
	// pass for the human's.
	for _, field := range args.Fields() {
		for _, id := range phrase.Approvals(field.Text()) {
			if r.storeMissing() {
				return "", nil
			}
			queue, err := r.open(ctx)
			if err != nil {
				return "", err
			}
			if _, live, err := findPending(ctx, queue, id); live || err != nil {
				return fmt.Sprintf("its arguments carry an approval of %s, which only the human may give. "+
					"Show the phrase in your own reply, and give tools the bare token", id), err
			}
		}
	}
	return "", nil
}

// refuse denies a call whether or not the denial can be recorded.
func (r *run) refuse(ctx context.Context, args payload.Object, reason string) reply {
	g, err := r.gate(ctx)
	if err == nil {
		step := g.Hold(ctx, approval.HoldRequest{Topic: r.topic, Call: r.call, Args: args, Deny: approval.Note(reason), CallID: r.attempt()}, 0)
		if err = step.Err; err == nil {
			return deny(step.Message)
		}
	}
	return deny(gate.Refused(approval.Refuse(approval.Forbidden, "policy denied this call: %s. The denial could not be recorded (%s).",
		payload.Visible(reason), payload.Visible(err.Error()))).Message)
}

// hold hands out a token, or spends the approval that the call already has.
func (r *run) hold(ctx context.Context, args payload.Object, pinned []string, wait time.Duration) (reply, error) {
	g, err := r.gate(ctx)
	if err != nil {
		return reply{}, err
	}
	r.heldNote().write("")
	r.deadline.Reset(wait + r.workTime)
	var basis approval.Basis
	if basis.Pins, err = effects.Take(ctx, r.call, args, pinned); err != nil {
		return reply{}, err
	}
	step := g.Hold(ctx, approval.HoldRequest{Topic: r.topic, Call: r.call, Args: args, Basis: basis, CallID: r.attempt()}, wait)
	if step.Err != nil && step.Item.ID == "" {
		return reply{}, step.Err
	}
	if step.Next != gate.Release && step.Next != gate.Await {
		return deny(step.Message), nil
	}
	item := step.Item
	if item.WasModified {
		objection, err := r.objection(ctx, item.Content)
		if objection != "" || err != nil {
			return deny(fmt.Sprintf("The edit of %s cannot run: %s. Ask the human to cancel it.", item.ID, objection)), err
		}
	}
	// The wait for the verdict may have been long.
	if basis.Pins, err = effects.Take(ctx, r.call, args, pinned); err != nil {
		return reply{}, err
	}
	if step = g.Release(ctx, approval.Release{Ref: item.Ref(), Call: r.call, Basis: basis, CallID: r.attempt()}); step.Next != gate.Run {
		return deny(step.Message), nil
	}
	item = step.Item
	answer := reply{pass: true, message: step.Message, reviewed: item.Proof.Meets(approval.ProofHost)}
	r.runningNote(args).write(string(item.ID))
	if item.WasModified {
		answer.input = item.Content
		r.runningNote(item.Content).write(string(item.ID))
	}
	return answer, nil
}

// attempt is equal for the hooks that a host runs for one call, which all get
// the same answer. Some models number their calls from 0 in every chat and
// subagent, so the id alone would release another's call too. Cursor's two kinds
// of event are not known to name a chat alike.
func (r *run) attempt() string {
	e := r.event
	if e.CallID == "" || e.Session == "" || r.host == cursor {
		return e.CallID
	}
	return payload.Digest("countersign/attempt/v1", e.Session, e.Agent, e.CallID)
}

func (r *run) gate(ctx context.Context) (gate.Gate, error) {
	queue, err := r.open(ctx)
	return gate.Gate{Queue: queue, Via: approval.ViaHook, Ways: gate.Ways{Phrase: true, Server: r.settings.Remote(), Inbox: r.settings.URL}}, err
}
