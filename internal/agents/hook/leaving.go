package hook

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// A call that leaves the sandbox is held before the tool, like any other. The
// host then asks its own question about leaving, in an event that has no call
// id. A note carries the answer from the one event to the other, and every new
// attempt at the command replaces it. Without the note, the host asks its user
// or the call is held again.

// The states of a [run.leavingNote]. Each but the last is followed by a space and its subject.
const (
	// leavingApproved and leavingPassed name the chat in which the call was let through, with and without a human's approval.
	leavingApproved = "approved"
	leavingPassed   = "passed"
	// leavingUnknown names an attempt of which the host did not say whether it leaves.
	leavingUnknown = "unknown"
	// leavingHeld says that such an attempt did leave and was held, so that its repeat is taken to leave too.
	leavingHeld = "held"
)

// transcriptTail is how much of a chat's transcript is searched for a call.
const transcriptTail = 2 << 20

func (r *run) leavingNote(args payload.Object) note {
	command, _ := args.Get("command").Text()
	return r.note("leaving", r.event.Folder, command)
}

// confined reports whether setup has turned on the sandbox of the event's host.
func (r *run) confined() bool { return install.Confined(r.event.Sender, r.Settings) }

// reveal returns the arguments of a shell call that the host's event leaves out, and whether they are known.
func (r *run) reveal() (hidden payload.Object, known bool) {
	info, err := os.Stat(r.event.Transcript())
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(r.event.Transcript())
	if err != nil {
		return "", false
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-transcriptTail), transcriptTail))
	return r.event.Sender.Sandbox.Reveal(&r.event, string(tail))
}

// admitShell is [run.admit] for a shell call of a host that has a sandbox.
func (r *run) admitShell(ctx context.Context) (hosts.Reply, error) {
	sandbox, request := r.event.Sender.Sandbox, &r.request
	confined, leaving := r.confined(), r.leavingNote(request.Args)
	state, _ := leaving.read()
	if state != "" {
		leaving.remove()
	}
	if confined {
		r.preparePlaceholders()
	}
	known := true
	if confined && sandbox.Reveal != nil {
		var hidden payload.Object
		if hidden, known = r.reveal(); known {
			request.Args = request.Args.Patch(hidden)
		} else if state == leavingHeld {
			request.Args = request.Args.Patch(sandbox.Escalation)
		}
	}
	reply, item, err := r.admit(ctx)
	final := request.Args
	if reply.Input != "" {
		final = reply.Input
		reply.Input = final.Without(sandbox.Unsent...)
	}
	leaves := sandbox.Leaves(final)
	if leaves && reply.Pass {
		r.makeWay()
	}
	switch {
	case !reply.Pass && leaves && !known && item.Status == approval.Pending:
		leaving.write(leavingHeld)
	case !reply.Pass:
	case leaves && reply.Reviewed:
		r.leavingNote(final).write(leavingApproved + " " + r.event.Session)
	case leaves:
		r.leavingNote(final).write(leavingPassed + " " + r.event.Session)
	case !known:
		r.leavingNote(final).write(leavingUnknown + " " + request.Attempt)
	}
	return reply, err
}

// onPermission answers the host's own question if that is about leaving the sandbox, and leaves any other to the user.
func (r *run) onPermission(ctx context.Context) (hosts.Reply, error) {
	sandbox := r.event.Sender.Sandbox
	if sandbox == nil || !r.request.Call.Shell {
		return noObjection, nil
	}
	args, err := arguments(&r.event)
	if err != nil || sandbox.Reveal == nil && !sandbox.Leaves(args) {
		return noObjection, err
	}
	leaving := r.leavingNote(args)
	text, _ := leaving.read()
	switch state, subject, _ := strings.Cut(text, " "); {
	case (state == leavingApproved || state == leavingPassed) && subject == r.event.Session:
		return hosts.Reply{Pass: true, Reviewed: state == leavingApproved}, nil
	case sandbox.Reveal == nil:
		return noObjection, nil
	case state == leavingUnknown:
		r.request.Attempt = subject
	default:
		if hidden, known := r.reveal(); known && !sandbox.Leaves(hidden) {
			return noObjection, nil
		}
	}
	return r.admitLate(ctx, args)
}

// admitLate judges a call that was let through as one that stays inside, and now turns out to leave.
func (r *run) admitLate(ctx context.Context, args payload.Object) (hosts.Reply, error) {
	if err := r.loadConfig(); err != nil {
		return hosts.Reply{}, err
	}
	inside := args.Without("description")
	if err := r.abandon(ctx, inside, "it was approved only for inside the sandbox, and asked to leave it"); err != nil {
		return hosts.Reply{}, err
	}
	r.request.Args = inside.Patch(r.event.Sender.Sandbox.Escalation)
	reply, item, err := r.admit(ctx)
	if item.Status == approval.Pending {
		r.leavingNote(args).write(leavingHeld)
	} else if reply.Pass {
		r.makeWay()
	}
	if reply.Input != "" {
		const why = "the host takes no edit at this point"
		return hosts.Reply{Message: reply.Message + "\nThe tool has not run, since " + why + ". Make the edited call."}, r.abandon(ctx, r.request.Args, why)
	}
	return reply, err
}

// abandon records that the attempt's call, if it was released, will not run after all.
func (r *run) abandon(ctx context.Context, args payload.Object, why string) error {
	running := r.runningNote(args)
	token, released := running.read()
	if !released {
		return nil
	}
	running.remove()
	_, err := r.gate.Finish(ctx, r.request, approval.Report{Ref: approval.Ref{ID: approval.ID(token)}, Outcome: approval.Failed, Result: payload.String("It did not run: " + why + ".")})
	return err
}
