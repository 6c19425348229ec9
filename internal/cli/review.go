package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

// watchInterval is how often `review --watch` looks for new items.
const watchInterval = 500 * time.Millisecond

// errQuitReview is the person's own wish to stop.
var errQuitReview = errors.New("quit")

// reviewRun is one run of `review`.
type reviewRun struct {
	desk
	topic    approval.Topic
	reviewer string
	watch    bool

	// person is whose earlier votes make an item not worth showing again.
	person string
	// passed holds the digests of items left pending, so that one returns if it is edited.
	passed map[string]bool
}

func (a *app) reviewCommand() *cobra.Command {
	r := &reviewRun{desk: desk{app: a}, passed: map[string]bool{}}
	command := &cobra.Command{
		Use:   "review",
		Short: "Step through what is pending, one key per verdict",
		Long: `Step through what is pending, most urgent first.

  a  approve, with your edits if you made any
  r  reject, with a note for the agent
  f  change one field
  e  edit all of the content in $VISUAL or $EDITOR
  s  skip
  q  quit`,
		Args: cobra.NoArgs,
	}
	a.addTopicFlag(command, &r.topic, "only this `topic`")
	command.Flags().BoolVar(&r.watch, "watch", false, "when nothing is left, wait for more")
	command.Flags().StringVar(&r.reviewer, "reviewer", "", "approve under this `name`, with a one-time code for each item")
	command.RunE = func(*cobra.Command, []string) (err error) {
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			r.queue = q
			if err := r.run(command.Context()); !errors.Is(err, errQuitReview) {
				return err
			}
			return nil
		})
	}
	return command
}

func (r *reviewRun) run(ctx context.Context) (err error) {
	if r.console, err = terminal.NewConsole(r.stdin, r.stdout, r.stderr); err != nil {
		return errors.New("review needs a terminal; in a script use pending, show, approve and reject")
	}
	if err := r.identify(ctx); err != nil {
		return err
	}
	for {
		item, err := r.next(ctx)
		switch {
		case err != nil:
		case item != nil:
			err = r.consider(ctx, item)
		case r.watch:
			err = r.awaitNext(ctx)
		default:
			return r.sayDone(ctx)
		}
		if err != nil {
			return err
		}
	}
}

func (r *reviewRun) identify(ctx context.Context) error {
	caller, err := r.queue.Whoami(ctx)
	if err != nil {
		return err
	}
	if r.person = caller.Actor.Person(); r.reviewer != "" {
		r.person = strings.ToLower(r.reviewer)
	}
	if host := terminal.HostVariable(); host != "" && !caller.Authenticated {
		r.screen().Say(terminal.Yellow, "%s is set, so this shell counts as an agent's: verdicts here have only proof chat.", host)
	}
	return caller.Require(approval.MayDecide)
}

// next returns the most urgent item that still needs this person, or nil.
func (r *reviewRun) next(ctx context.Context) (*approval.Item, error) {
	for _, limit := range []int{approval.DefaultPendingLimit, approval.MaxLimit} {
		list, err := r.queue.Pending(ctx, approval.PendingQuery{Topic: r.topic, Limit: limit})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(list.Items, r.needsMe); i >= 0 {
			return &list.Items[i], nil
		}
		if len(list.Items) < limit {
			break
		}
	}
	return nil, nil
}

func (r *reviewRun) needsMe(item approval.Item) bool {
	vote, voted := item.VoteOf(approval.User(r.person))
	return !r.passed[item.Digest] && (!voted || !item.Counts(vote))
}

func (r *reviewRun) sayDone(ctx context.Context) error {
	counts, err := countPending(ctx, r.queue, r.topic)
	switch {
	case err != nil:
	case counts.selected == 0:
		counts.sayEmpty(r.screen())
	default:
		r.screen().Say(terminal.Plain, "Still pending: %s. `countersign pending` lists them.", payload.Count(counts.selected, "item"))
	}
	return err
}

// awaitNext returns once there is an item to show.
func (r *reviewRun) awaitNext(ctx context.Context) error {
	idle, arrived := context.WithCancel(ctx)
	watched := make(chan error, 1)
	go func() {
		defer arrived()
		watched <- r.poll(idle)
	}()
	key, keyErr := r.console.Key(idle, "Waiting for the next item. [q]uit ", "q")
	arrived()
	pollErr := <-watched
	switch {
	case key == 'q':
		return errQuitReview
	case !errors.Is(keyErr, context.Canceled):
		return keyErr
	}
	if pollErr == nil && r.screen().Colour {
		fmt.Fprint(r.screen(), "\a")
	}
	return pollErr
}

// poll outlasts a restart of the server.
func (r *reviewRun) poll(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(watchInterval):
		}
		if item, err := r.next(ctx); item != nil || err != nil && approval.CodeOf(err) != approval.Unavailable {
			return err
		}
	}
}

// consider shows an item and takes keys until the person is done with it.
func (r *reviewRun) consider(ctx context.Context, item *approval.Item) error {
	if err := r.present(ctx, item); err != nil {
		return err
	}
	c := consideration{reviewRun: r, item: item, draft: item.Content}
	defer func() {
		if edit := c.edit(); !edit.Empty() {
			r.keepEdit(item, edit)
		}
	}()
	for !c.done {
		switch err := c.step(ctx); {
		case err == nil, errors.Is(err, terminal.ErrBack):
		case ctx.Err() != nil, errors.Is(err, errQuitReview), errors.Is(err, terminal.ErrInterrupted):
			return err
		default:
			r.screen().Say(terminal.Red, "%v", err)
			// The item changed after it was shown, and comes up again as it now is.
			c.done = approval.CodeOf(err) == approval.Conflict
		}
	}
	return r.console.Pause(ctx)
}

func (r *reviewRun) present(ctx context.Context, item *approval.Item) error {
	counts, err := countPending(ctx, r.queue, r.topic)
	if err != nil {
		return err
	}
	r.screen().Rule(fmt.Sprintf("%d pending", counts.selected))
	return r.screen().Item(item, nil, time.Now())
}

// consideration is one item on the screen, with the person's edits so far.
type consideration struct {
	*reviewRun
	item  *approval.Item
	draft payload.Object
	done  bool
}

func (c *consideration) edit() approval.Edit { return approval.EditBetween(c.item.Content, c.draft) }

func (c *consideration) step(ctx context.Context) error {
	approve, keys := "[a]pprove", "arfesq"
	edit := c.edit()
	if !edit.Empty() {
		approve += " as edited"
	} else if c.item.Offered() {
		approve, keys = approve+"  approve and si[m]ilar", keys+"m"
	}
	fmt.Fprintln(c.screen())
	key, err := c.console.Key(ctx, fmt.Sprintf("%s  %s  [r]eject  [f]ield  [e]dit  [s]kip  [q]uit ", c.item.ID, approve), keys)
	if err != nil {
		return err
	}
	verdict := approval.Verdict{Ref: c.item.Ref(), Digest: c.item.Digest, Reviewer: c.reviewer}
	switch key {
	case 'a':
		return c.conclude(c.agree(ctx, c.item, verdict, edit))
	case 'm':
		granted, err := c.queue.Grant(ctx, approval.GrantRequest{Verdict: verdict, Reach: approval.Reach{Similar: true}})
		if err = c.conclude(granted.Answer, err); granted.Grant != nil {
			c.screen().Say(terminal.Green, "So are %s. To end that: countersign grant revoke %s", c.item.Offer.Text, c.item.ID)
		}
		return err
	case 'r':
		note, err := c.console.Line(ctx, "Note for the agent (Esc goes back): ", "")
		if err != nil {
			return err
		}
		verdict.Note = approval.Note(strings.TrimSpace(note))
		return c.conclude(c.queue.Reject(ctx, verdict))
	case 'f':
		return c.revise(c.editField(ctx, c.item, c.draft))
	case 'e':
		return c.revise(c.editContent(ctx, c.item, c.draft))
	case 's':
		c.passed[c.item.Digest], c.done = true, true
		return nil
	}
	return errQuitReview
}

func (c *consideration) revise(draft payload.Object, err error) error {
	if err != nil {
		return err
	}
	c.draft = draft
	if edit := c.edit(); edit.Empty() {
		c.screen().Say(terminal.Plain, "The content is unchanged.")
		return nil
	}
	return c.screen().Changes(c.item.Content, c.draft)
}

func (c *consideration) conclude(answer approval.Answer, err error) error {
	if err != nil {
		return err
	}
	sayAnswer(c.screen(), answer)
	if !answer.AlreadySettled {
		c.draft = c.item.Content
	}
	c.passed[answer.Item.Digest], c.done = true, true
	return nil
}
