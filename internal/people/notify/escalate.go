package notify

import (
	"context"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/store"
)

// escalated is the type of the notice that a rule's escalate asks for. No event has it.
const escalated approval.EventType = "escalated"

// escalates leaves the mail about a topic to the first smtp target that has it, so that nobody gets two.
func (c courier) escalates(topic approval.Topic) bool {
	return c.target.Type != config.SMTP || !slices.ContainsFunc(c.earlier, func(t config.Target) bool {
		return t.Type == config.SMTP && t.Topic.Match(string(topic))
	})
}

// audienceOf is equal for the notices that may share a message.
func (c courier) audienceOf(n *store.Notice) string {
	switch {
	case n.Type != escalated:
		return ""
	case c.target.Type == config.SMTP:
		return string(n.Item.Topic) + "\n" + strings.Join(n.Item.Escalation.To, "\n")
	}
	return string(escalated)
}

// addressedTo returns the target for a notice. Mail about an escalation goes to
// the people whom the rule names and who have the topic, and not to the target's own.
func (c courier) addressedTo(ctx context.Context, n *store.Notice) (target config.Target, anyone bool, err error) {
	if target = c.target; n.Type != escalated || target.Type != config.SMTP {
		return target, true, nil
	}
	target.To = nil
	err = c.store.Read(ctx, func(r store.Reader) error {
		for _, name := range n.Item.Escalation.To {
			user, _, err := r.User(name)
			if err != nil {
				return err
			}
			if user.Email != "" && user.Role.Has(approval.MayDecide) && user.Topics.Holds(n.Item.Topic) {
				target.To = append(target.To, user.Email)
			}
		}
		return nil
	})
	return target, len(target.To) > 0, err
}
