// Package countersign puts a human's decision between a Go program and an
// action that matters. It uses the same queue as the countersign command, so
// what a program asks appears in `countersign review` and in the inbox.
//
// [Guard] puts a function behind the gate. For work that is not one call,
// the usual order is [Queue.Ask], [Queue.Wait], [Queue.Claim], the action
// itself, and [Queue.Report]. Act only after a successful claim, and only on
// the claimed item's content, which a reviewer may have edited.
//
// Content is raw JSON throughout: numbers keep their digits and keys their order.
//
// Exported names keep their meaning in later versions. Structs may gain fields,
// and the string types may gain values.
package countersign

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/payload"
)

// Options say which queue to open. With Home, DB and URL all empty it is the one
// that the countersign command would use, by the same environment variables.
type Options struct {
	// Home is the folder of the store, the policy and the key. Setting it
	// overrides every variable that names a store, a key or a server.
	Home string
	// DB is a SQLite path or a postgres:// URL to use in place of the home's store.
	DB string
	// URL and Token select a server in place of a local store.
	URL, Token string
	// Name is the program's name in a local store's record, as agent:NAME. Empty
	// selects "program". A server knows the program by its token instead.
	Name string
}

func (o Options) settings() (config.Settings, error) {
	s, err := config.LoadSettings(o.DB)
	if err != nil {
		return s, err
	}
	if o.Home != "" {
		home, err := filepath.Abs(o.Home)
		if err != nil {
			return s, err
		}
		at := config.In(home)
		s.Home, s.KeyFile, s.URL = at.Home, at.KeyFile, ""
		if o.DB == "" {
			s.DB = at.DB
		}
	}
	if o.URL != "" {
		// The environment's token belongs to the environment's server.
		s.URL, s.Token = o.URL, ""
	}
	if o.Token != "" && s.URL == "" {
		// An unset variable must not move a program to a local store, where the bar is lower.
		return s, errors.New("a Token needs a URL; set Options.URL, or leave both out to use a local store")
	}
	s.Token = cmp.Or(o.Token, s.Token)
	return s, nil
}

// Queue is an open queue. It is safe for concurrent use, also beside other
// processes. A change is durable before its method returns.
//
// Every method takes the item's topic, and an item in another topic is not
// found. Errors can be classified with [CodeOf].
type Queue struct {
	backend   *connect.Backend
	agent     approval.Caller
	requester approval.Queue
	decider   approval.Queue
}

// Open opens a queue, and creates a local store if there is none.
func Open(ctx context.Context, options Options) (*Queue, error) {
	s, err := options.settings()
	if err != nil {
		return nil, err
	}
	backend, err := connect.Open(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	agent := approval.LocalAgent(cmp.Or(options.Name, "program"), approval.AllTopics())
	return &Queue{
		backend:   backend,
		agent:     agent,
		requester: backend.As(agent),
		decider:   backend.As(approval.LocalUser(config.Login(), false)),
	}, nil
}

// Close releases the queue. Its items stay.
func (q *Queue) Close() error { return q.backend.Close() }

// Request asks for a decision. Topic, Kind, Title and Content are required.
type Request struct {
	// Topic is the scope of the item, such as client/42.
	Topic string
	// Kind is the program's own category, such as email_send.
	Kind  string
	Title string
	// Content and Metadata are JSON objects of up to 2 MiB. The metadata's
	// "severity" and "caller_weight" go into the priority.
	Content, Metadata json.RawMessage
	// Deadline only raises the priority as it nears.
	Deadline time.Time
	// Priority, from 0 to 100, takes the place of the computed one.
	Priority *int
	// ExpiresIn limits the time to decide. Zero means no limit.
	ExpiresIn time.Duration
	// IdempotencyKey makes a repeat of the request return the same item. The same
	// key with another request is a [CodeConflict].
	IdempotencyKey string
	// Schema is a JSON Schema that the content and every edit must meet.
	Schema json.RawMessage
}

// Ask queues a request and returns its item at once.
func (q *Queue) Ask(ctx context.Context, r Request) (Item, error) {
	request := approval.Request{
		Topic: approval.Topic(r.Topic), Kind: r.Kind, Title: r.Title, IdempotencyKey: r.IdempotencyKey,
		Content: payload.Object(r.Content), Metadata: payload.Object(r.Metadata), Schema: payload.Object(r.Schema),
	}
	if !r.Deadline.IsZero() {
		request.Deadline = r.Deadline.Format(time.RFC3339Nano)
	}
	if r.Priority != nil {
		request.Priority = new(float64(*r.Priority))
	}
	if r.ExpiresIn != 0 {
		request.ExpiresInSeconds = new(r.ExpiresIn.Seconds())
	}
	return answered(q.requester.Enqueue(ctx, request))
}

// Wait returns the item once it is no longer pending. A nil error does not mean
// yes: see [Item.Approved]. If ctx ends first, Wait returns its error and the
// item stays in the queue.
func (q *Queue) Wait(ctx context.Context, topic, id string) (Item, error) {
	ref, err := refTo(topic, id)
	for err == nil {
		var waited approval.Waited
		if waited, err = q.requester.Wait(ctx, approval.WaitFor(ref, approval.MaxWait)); err == nil && !waited.TimedOut {
			return itemOf(waited.Item), nil
		}
	}
	return Item{}, err
}

// Get returns an item and its events, oldest first.
func (q *Queue) Get(ctx context.Context, topic, id string) (Item, []Event, error) {
	ref, err := refTo(topic, id)
	if err != nil {
		return Item{}, nil, err
	}
	record, err := q.requester.Get(ctx, ref)
	if err != nil {
		return Item{}, nil, err
	}
	return itemOf(record.Item), each(record.Events, eventOf), nil
}

// Pending lists up to limit undecided items of a topic, most urgent first. A
// limit of zero selects 32, and one above 500 is lowered to that. The items are
// whole, so the limit is what bounds the memory that they take.
func (q *Queue) Pending(ctx context.Context, topic string, limit int) ([]Item, error) {
	name, err := approval.ParseTopic(topic)
	if err != nil {
		return nil, err
	}
	list, err := q.requester.Pending(ctx, approval.PendingQuery{Topic: name, Limit: limit})
	return each(list.Items, itemOf), err
}

// Claim spends an item's approval. Among all callers, in any process, one
// succeeds. The others get [CodeConflict], as does a claim of an item that is not
// approved. A claim with no [Queue.Report] within an hour becomes
// [OutcomeUnknown], and is never retried.
func (q *Queue) Claim(ctx context.Context, topic, id string) (Item, error) {
	ref, err := refTo(topic, id)
	if err != nil {
		return Item{}, err
	}
	return answered(q.requester.Claim(ctx, ref))
}

// Report says how claimed work ended: [OutcomeSucceeded], [OutcomeFailed], or
// [OutcomeUnknown] if the program cannot tell. The result is any JSON, or nil.
func (q *Queue) Report(ctx context.Context, topic, id string, outcome Outcome, result json.RawMessage) (Item, error) {
	ref, err := refTo(topic, id)
	if err != nil {
		return Item{}, err
	}
	return answered(q.requester.Report(ctx, approval.Report{Ref: ref, Outcome: approval.Outcome(outcome), Result: payload.Value(result)}))
}

// Cancel withdraws an item that is pending, or approved and unclaimed. Any other
// item is returned unchanged, so check its status, and [Item.ToldAt].
func (q *Queue) Cancel(ctx context.Context, topic, id, note string) (Item, error) {
	ref, err := refTo(topic, id)
	if err != nil {
		return Item{}, err
	}
	return answered(q.requester.Cancel(ctx, approval.Cancellation{Ref: ref, Note: approval.Note(note)}))
}

// Verdict is a human's decision, which the program passes on.
type Verdict struct {
	// Approve is false for a rejection.
	Approve bool
	// Patch is a JSON object whose keys replace those of the content. It needs Approve.
	Patch json.RawMessage
	// Remove names top-level keys to take out of the content. It needs Approve too.
	Remove []string
	Note   string
	// Digest, if set, must be the item's, so that the verdict is on what the human
	// saw. It is required where several people must agree.
	Digest string
	// Code is a current one-time code of the reviewer named by Reviewer, or of the
	// built-in reviewer if that is empty.
	Code, Reviewer string
}

// Decide gives a verdict and returns the item as it then stands. That may be
// pending, if more people must agree, or settled by an earlier verdict, which no
// later one changes.
//
// Nothing shows that a human is behind a program, so on a local store the verdict
// has the proof "chat", or "totp" with a code. On a server it has its token's
// proof. If the item needs more, the error is [CodeProofRequired].
func (q *Queue) Decide(ctx context.Context, topic, id string, v Verdict) (Item, error) {
	ref, err := refTo(topic, id)
	if err != nil {
		return Item{}, err
	}
	verdict := approval.Verdict{Ref: ref, Note: approval.Note(v.Note), Digest: v.Digest, Code: approval.OneTimeCode(v.Code), Reviewer: v.Reviewer}
	switch edited := len(v.Patch) > 0 || len(v.Remove) > 0; {
	case v.Approve && edited:
		return answered(q.decider.Modify(ctx, approval.Edit{Verdict: verdict, Patch: payload.Object(v.Patch), Remove: v.Remove}))
	case v.Approve:
		return answered(q.decider.Approve(ctx, verdict))
	case edited:
		return Item{}, approval.Refuse(approval.InvalidArgument, "a rejection takes no Patch or Remove; set Approve, or leave the edit out")
	}
	return answered(q.decider.Reject(ctx, verdict))
}

// refTo requires a topic, so that an unset variable cannot reach into all of them.
func refTo(topic, id string) (approval.Ref, error) {
	name, err := approval.ParseTopic(topic)
	return approval.Ref{Topic: name, ID: approval.ID(id)}, err
}

func answered(answer approval.Answer, err error) (Item, error) {
	if err != nil {
		return Item{}, err
	}
	return itemOf(answer.Item), nil
}
