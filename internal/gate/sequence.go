package gate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate/protection"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
)

// Request is one attempt at a call, as a way in hands it over.
type Request struct {
	Call approval.Call
	Args payload.Object
	// Project is the root of the project that the agent works on. It defaults to the call's folder.
	Project string
	// Attempt is equal for the hooks that a host runs for one call, and empty if the host gives no id.
	Attempt string
	// Session is the host's id of the chat, if it gives one.
	Session string
	// MaxWait limits how long the call waits for its verdict, whatever gate.hold says.
	MaxWait time.Duration
}

// Checked is a call that has been inspected and judged.
type Checked struct {
	Request
	Subject  approval.Subject
	Ruling   approval.Ruling
	Findings []policy.Finding

	place effects.Place
	// restsOn lists the paths that the ruling trusts a snapshot to hold. With unsaved set, it trusts none.
	restsOn []string
	unsaved bool
}

// selfProtection is the name of the rule that no configuration overrides.
const selfProtection = "self-protection"

// Check inspects a call and judges it. It changes nothing and opens no store.
func (g Gate) Check(request Request) *Checked { return g.check(&Checked{Request: request}) }

func (g Gate) check(c *Checked) *Checked {
	call := &c.Call
	home, _ := os.UserHomeDir()
	if call.Via == approval.ViaApp {
		home = ""
	}
	c.place = effects.Place{Project: c.Project, Home: home, OnDisk: call.Folder != "", Saved: g.trusting(c)}
	call.ReadOnly = call.ReadOnly && !g.Config.Upstreams[call.Upstream].IgnoreAnnotations
	c.Subject = approval.Subject{
		Topic: g.Topic, Requester: g.Caller.Actor, Kind: call.Kind(), Call: call, Args: c.Args,
		Inspection: effects.Inspect(call, c.Args, c.place),
		Origin:     approval.Origin{Authenticated: g.Caller.Authenticated, Proof: g.Proof},
	}
	g.judge(c)
	g.applyPass(c)
	if call.Via == approval.ViaApp {
		return c // the paths that it names are not this machine's
	}
	protected := protection.Protected{Home: g.Settings.Home, DB: g.Settings.DB, KeyFile: g.Settings.KeyFile, HostFiles: g.Adapter.HostFiles, UserHome: home}
	if objection := protected.Objection(c.Subject); objection != "" {
		c.object(objection)
	}
	return c
}

// Survey says what a call would do in the parts for which it is stopped or, if it passes, in all.
func (c *Checked) Survey(ctx context.Context) effects.Survey {
	var held []int
	for i, action := range c.Subject.Inspection.Actions {
		// An action's losses count even where a rule allows it, since it runs with the rest.
		if i >= len(c.Findings) || c.Findings[i].Effect <= max(c.Ruling.Effect, approval.Ask) || action.Hazard != nil || c.trustsSnapshot(&action) {
			held = append(held, i)
		}
	}
	return c.place.Survey(ctx, c.Subject, held)
}

func (c *Checked) object(reason string) {
	c.Ruling.Effect, c.Ruling.Rule, c.Ruling.Reason, c.Findings = approval.Deny, selfProtection, reason, nil
}

// Admit takes a call as far as it can go now. It passes, is denied, or is held
// and waits for its verdict. A hook's approved call is also started, since its
// host makes it; a proxy gets [Release], and calls [Gate.Start] when it is ready.
func (g Gate) Admit(ctx context.Context, request Request) Step { return g.admit(ctx, g.Check(request)) }

func (g Gate) admit(ctx context.Context, c *Checked) Step {
	if err := g.objectToApprovals(ctx, c); err != nil {
		return g.logStop(c, Refused(err))
	}
	elsewhere := g.Adapter.GatedElsewhere
	switch {
	case g.observes(c):
		return g.run(ctx, c, approval.Item{})
	case c.Ruling.Effect == approval.Allow:
		return g.pass(ctx, c)
	case c.Ruling.Rule != selfProtection && elsewhere != nil && elsewhere(&c.Call):
		return g.run(ctx, c, approval.Item{})
	case c.Ruling.Effect == approval.Deny:
		return g.logStop(c, g.deny(ctx, c))
	}
	return g.ask(ctx, c)
}

// pass lets a call run that policy allows, unless it deletes what a human has just refused to have deleted.
func (g Gate) pass(ctx context.Context, c *Checked) Step {
	rejected, whole, err := g.rejectionOf(ctx, effects.Deletions(c.Subject.Inspection.Actions))
	switch {
	case err != nil:
		return g.logStop(c, Refused(err))
	case rejected == nil:
		return g.run(ctx, c, approval.Item{})
	case whole:
		return g.logStop(c, Step{Item: *rejected, Message: retried(rejected)})
	}
	return g.ask(ctx, c)
}

// ask holds a call, and starts it if it is a hook's and is approved.
func (g Gate) ask(ctx context.Context, c *Checked) Step {
	step := g.hold(ctx, c)
	// A host may ask twice about one attempt, and the second time finds it running.
	if g.Via == approval.ViaHook && (step.Next == Release || step.Next == Await) {
		step = g.Start(ctx, step)
	}
	return g.logStop(c, step)
}

// deny stops a call whether or not the denial can be recorded.
func (g Gate) deny(ctx context.Context, c *Checked) Step {
	reason := c.Ruling.Reason
	if c.Ruling.Rule != "" && c.Ruling.Rule != selfProtection {
		reason = c.Ruling.Rule + ": " + reason
	}
	request := g.holdRequest(c)
	request.Deny = approval.Note(reason)
	step := g.record(ctx, request, nil, 0)
	if step.Err != nil {
		return Step{Message: Refused(approval.Refuse(approval.Forbidden, "policy denied this call: %s. The denial could not be recorded (%s).",
			payload.Visible(reason), payload.Visible(step.Err.Error()))).Message}
	}
	return step
}

// hold pins what the call depends on and records it, or finds the call that it repeats.
func (g Gate) hold(ctx context.Context, c *Checked) Step {
	limit := min(g.Config.Gate.Hold, c.MaxWait)
	if g.Adapter.Holding != nil {
		g.Adapter.Holding(limit)
	}
	request := g.holdRequest(c)
	survey := c.Survey(ctx)
	rejected, whole, err := g.rejectionOf(ctx, survey.Aims)
	if whole {
		return Step{Item: *rejected, Message: retried(rejected)}
	}
	if err == nil {
		survey.Effects = g.withUndoability(ctx, c, survey.Effects)
		request.Basis, err = g.basis(ctx, c, survey)
	}
	if err != nil {
		return Refused(err)
	}
	step := g.record(ctx, request, survey.Aims, limit)
	step.checked = c
	if limit == 0 && g.Via == approval.ViaHook {
		step.basis = &request.Basis
	}
	return step
}

func (g Gate) holdRequest(c *Checked) approval.HoldRequest {
	return approval.HoldRequest{Topic: g.Topic, Call: c.Call, Args: c.Args, Proof: g.Proof, CallID: c.Attempt, Inspection: c.Subject.Inspection}
}

// record puts a stopped call in the queue, and waits up to limit for its verdict.
func (g Gate) record(ctx context.Context, request approval.HoldRequest, aims []string, limit time.Duration) Step {
	queue, err := g.Queue(ctx)
	if err != nil {
		return Refused(err)
	}
	answer, err := queue.Hold(ctx, request)
	switch {
	case err != nil:
		return Refused(err)
	case answer.Superseded:
		return Step{Item: answer.Item, Message: superseded(&answer.Item)}
	}
	g.rememberAims(&answer.Item, aims)
	// If the wait fails the call is held all the same, and its token is the answer.
	item, _ := g.await(ctx, answer.Item, limit)
	return g.Step(ctx, item)
}

// basis reads what a call depends on now.
func (g Gate) basis(ctx context.Context, c *Checked, survey effects.Survey) (basis approval.Basis, err error) {
	if g.Adapter.Define != nil {
		if basis, err = g.Adapter.Define(ctx, c.Call.Tool); err != nil {
			return basis, err
		}
	}
	basis.Effects, basis.Losses, basis.Found = survey.Effects, survey.Losses, survey.Found
	basis.Project, basis.Home, basis.Floor = c.Subject.Inspection.Project, c.Subject.Inspection.Home, c.floor()
	basis.Pins, err = survey.Pins(c.Subject, c.Ruling.Pin)
	return basis, err
}

// Start spends the approval of a step's item, if all that it rested on is
// unchanged. Only a step of [Run] lets the call be made.
func (g Gate) Start(ctx context.Context, approved Step) Step {
	item, held := approved.Item, approved.checked
	if held == nil {
		held = g.Check(Request{Call: *item.Call, Args: item.Proposal().Content})
	}
	final := held
	if item.WasModified {
		edit := held.Request
		edit.Args = item.Content
		final = g.Check(edit)
		if err := g.objectToApprovals(ctx, final); err != nil {
			return Refused(err)
		}
	}
	// The queue checks its own rules again, and cannot see these.
	if final.Ruling.Effect == approval.Deny && (final.Findings == nil || final.floor() != nil) {
		return Step{Item: item, Message: fmt.Sprintf("%s cannot run as it was approved: %s. Ask the human to cancel it.\n%s", item.ID, final.Ruling.Reason, notRun)}
	}
	basis, err := g.basisNow(ctx, held, final, approved.basis)
	if err != nil {
		return Refused(err)
	}
	queue, err := g.Queue(ctx)
	if err != nil {
		return Refused(err)
	}
	answer, err := queue.Release(ctx, approval.Release{
		Ref: item.Ref(), Call: held.Call, Basis: basis, CallID: held.Attempt, Inspection: final.Subject.Inspection,
	})
	switch {
	case err != nil:
		return Refused(err)
	case answer.Released:
		return g.run(ctx, final, answer.Item)
	}
	return g.Step(ctx, answer.Item)
}

// basisNow reads again what a call depended on as it was held, whatever a reviewer
// edited. One that was read a moment ago serves, if there is one.
func (g Gate) basisNow(ctx context.Context, held, final *Checked, justRead *approval.Basis) (approval.Basis, error) {
	if justRead != nil && final == held {
		return *justRead, nil
	}
	survey := held.Survey(ctx)
	if final != held {
		// What only the edit destroys is the reviewer's own choice, and what only the original did is safe.
		edited := final.Survey(ctx)
		survey.Found = edited.Found
		survey.Losses = slices.DeleteFunc(survey.Losses, func(loss string) bool {
			_, lost := slices.BinarySearch(edited.Losses, loss)
			return !lost
		})
	}
	basis, err := g.basis(ctx, held, survey)
	basis.Floor = final.floor()
	return basis, err
}

// run is the one place just before a call is made. The item is zero for a call
// that passed. One that passed only because a snapshot would hold what it
// destroys is judged again if the snapshot does not.
func (g Gate) run(ctx context.Context, c *Checked, item approval.Item) Step {
	var covered func(undo.Cover) bool
	if c.restsOn != nil && item.ID == "" && c.Ruling.Effect == approval.Allow {
		covered = func(cover undo.Cover) bool { return firstGap(c, c.restsOn, cover) == nil }
	}
	if !g.keep(ctx, c, item.ID, covered) {
		return g.admit(ctx, g.check(&Checked{Request: c.Request, unsaved: true}))
	}
	return Step{Next: Run, Item: item, Message: Changes(&item), checked: c}
}

// Finish is the one place just after a call was made. The report of a call that
// passed has no id. Finish returns the item of one that was released.
func (g Gate) Finish(ctx context.Context, request Request, report approval.Report) (approval.Item, error) {
	if request.Call.Via == approval.ViaHook && g.keeps() {
		g.history().End(ctx, callKey(request))
	}
	if report.ID == "" {
		return approval.Item{}, nil
	}
	queue, err := g.Queue(ctx)
	if err != nil {
		return approval.Item{}, err
	}
	answer, err := queue.Finish(ctx, report)
	return answer.Item, err
}
