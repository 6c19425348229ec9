package chat

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/words"
	"github.com/countersign/countersign/internal/store"
)

// reader is a chat that may be shown items: a reviewer's private one, or a shared channel.
type reader struct {
	chat string
	// person is nil for a channel.
	person  *auth.LinkedAccount
	targets []config.Target
}

// readers lists the bot's channels, and the linked users who may decide.
func (b *bot) readers(ctx context.Context) (readers []reader, err error) {
	for _, target := range b.targets {
		if i := slices.IndexFunc(readers, func(r reader) bool { return r.chat == target.Channel }); i >= 0 {
			readers[i].targets = append(readers[i].targets, target)
		} else if target.Channel != "" {
			readers = append(readers, reader{chat: target.Channel, targets: []config.Target{target}})
		}
	}
	linked, err := b.queue.Users().LinkedAccounts(ctx)
	for _, person := range linked {
		if person.Bot == b.identity.ID && person.Suspended == nil {
			readers = append(readers, reader{chat: person.Chat, person: &person, targets: b.targets})
		}
	}
	return readers, err
}

// readerOf returns one who may see nothing if the chat is no reader's any more.
func readerOf(readers []reader, chat string) reader {
	if i := slices.IndexFunc(readers, func(r reader) bool { return r.chat == chat }); i >= 0 {
		return readers[i]
	}
	return reader{chat: chat}
}

func (r reader) name() string {
	if r.person == nil {
		return "the channel"
	}
	return r.person.Caller.Actor.Name()
}

// language is the account's own, which a target's overrides.
func (r reader) language() string {
	if r.person == nil {
		return ""
	}
	return r.person.Language
}

func (r reader) scope() approval.Scope {
	if r.person == nil {
		return approval.AllTopics()
	}
	return r.person.Caller.Topics
}

// view is how one reader is shown the items of one topic.
type view struct {
	words.Language
	// content says that the items may be shown in full.
	content bool
	person  *auth.LinkedAccount
}

// viewOf goes by the first target that has the topic. It returns false if the reader may not see the topic.
func (r reader) viewOf(topic approval.Topic) (view, bool) {
	for _, target := range r.targets {
		if target.Topic.Match(string(topic)) && r.scope().Holds(topic) {
			return view{Language: words.Pick(cmp.Or(target.Language, r.language())), content: target.Content, person: r.person}, true
		}
	}
	return view{Language: words.Pick(r.language())}, false
}

// occasion says why the reader should be shown a pending item by now, or returns
// zero. If an escalation is still to bring it to them, it also returns when.
func (r reader) occasion(item *approval.Item, now time.Time) (_ store.Occasion, later time.Time) {
	if _, sees := r.viewOf(item.Topic); !sees {
		return 0, later
	}
	if r.person != nil && slices.Contains(item.Escalation.To, r.name()) {
		if later = item.EscalatesAt(); !now.Before(later) {
			return store.OnEscalation, time.Time{}
		}
		if item.Reviewers == nil {
			return 0, later // they are the further people, and the rule names nobody as the first
		}
	}
	announces := func(t config.Target) bool {
		return (t.Channel == "") == (r.person != nil) && t.Topic.Match(string(item.Topic)) && item.PriorityAt(now) >= t.MinPriority
	}
	if slices.ContainsFunc(r.targets, announces) && obstacle(r.person, item) == "" {
		return store.OnQueueing, later
	}
	return 0, later
}

// obstacle returns the key of the words for why a person cannot approve, or "". The queue has the last word.
func obstacle(person *auth.LinkedAccount, item *approval.Item) string {
	switch {
	case person == nil:
		return ""
	case person.Caller.Actor == item.RequestedBy:
		return "obstacle.own"
	case item.Excludes(person.Caller.Actor):
		return "obstacle.own_agent"
	case !item.Admits(person.Caller.Actor, person.Caller.Groups...):
		return "obstacle.not_named"
	}
	return ""
}
