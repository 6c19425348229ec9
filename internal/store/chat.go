package store

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Chats is what the store knows of one chat bot's messages, inside a transaction.
type Chats struct {
	Reader
	Now time.Time
	bot string
}

// ReadChats runs fn on a snapshot.
func (s *Store) ReadChats(ctx context.Context, bot string, fn func(Chats) error) error {
	return s.readAt(ctx, s.withChats(bot, fn))
}

// ChangeChats runs fn in a write that locks no topic. It is for the holder of the bot's lease.
func (s *Store) ChangeChats(ctx context.Context, bot string, fn func(Chats) error) error {
	return s.writeAt(ctx, s.withChats(bot, fn))
}

func (s *Store) withChats(bot string, fn func(Chats) error) func(runner, time.Time) error {
	return func(run runner, now time.Time) error {
		return fn(Chats{Reader: Reader{run: run, sql: &s.sql}, Now: now, bot: bot})
	}
}

// Lease takes or renews the right to run the bot, unless another holder has it. A length of zero gives it up.
func (c Chats) Lease(holder string, length time.Duration) (held bool, err error) {
	err = c.run.query(`INSERT INTO chat_leases (bot, holder, expires_at) VALUES ($1, $2, $3)
		ON CONFLICT (bot) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
		WHERE chat_leases.holder = excluded.holder OR chat_leases.expires_at <= $4 RETURNING 1`,
		[]any{c.bot, holder, c.Now.Add(length).UnixMicro(), c.Now.UnixMicro()}, func(row) error {
			held = true
			return nil
		})
	return held, err
}

// Occasion is why a chat is shown an item. It is shown once for each.
type Occasion int

// The occasions. Each makes those before it needless.
const (
	OnRequest Occasion = iota + 1
	OnQueueing
	OnEscalation
)

// Form says whether an item has a message to itself or is listed with others.
type Form string

// The forms.
const (
	Whole  Form = "whole"
	Listed Form = "listed"
)

// Copy is one item in one message.
type Copy struct {
	Chat     string
	Item     approval.ID
	Occasion Occasion
	Form     Form
	// Message is the service's id, and empty until the message is sent.
	Message string
	// State is what the message reflects of the item: see [Chats.Outdated].
	State string
	// Digest is that of the content that was shown, and Actions names the message's buttons.
	Digest, Actions string
	CreatedAt       time.Time
}

func copyColumns(prefix string, c *Copy) columns {
	return columns{
		text("chat", &c.Chat), text("item_id", &c.Item), number("occasion", &c.Occasion), text("form", &c.Form), text("message", &c.Message),
		text(prefix+"digest", &c.Digest), text("actions", &c.Actions), moment(prefix+"created_at", &c.CreatedAt),
	}
}

const (
	copiesWithItems = "FROM chat_copies c JOIN items i ON i.id = c.item_id WHERE c.bot = $1"
	// itemState changes whenever a copy must be redrawn.
	itemState = `(CASE WHEN c.form = 'listed' THEN i.status
		ELSE i.status || ' ' || i.outcome || ' ' || i.digest || i.votes || i.bar || CASE WHEN i.erased_at IS NULL THEN '' ELSE ' erased' END END)`
)

// Unshown is a pending item, without its content, that a chat may have yet to see.
type Unshown struct {
	Item approval.Item
	// Last is the latest occasion on which the chat was shown the item, or zero.
	Last Occasion
}

// Unshown lists up to limit of the newest pending items in scope that have an occasion left in a chat.
func (c Chats) Unshown(chat string, scope approval.Scope, limit int) ([]Unshown, error) {
	f := c.sql.within("i.topic", scope)
	last := "COALESCE((SELECT max(occasion) FROM chat_copies WHERE bot = " + f.parameter(c.bot) + " AND chat = " + f.parameter(chat) + " AND item_id = i.id), 0)"
	f.and(isPending)
	f.and(last + " < CASE WHEN i.escalation = '' THEN 2 ELSE 3 END") // OnQueueing, OnEscalation
	layout := func(u *Unshown) columns {
		return append(outlineColumns(&u.Item), structure("i.bar", &u.Item.Bar), text("i.requested_by", &u.Item.RequestedBy), number(last, &u.Last))
	}
	rest := "FROM items i" + f.where() + " ORDER BY i.created_at DESC LIMIT " + f.parameter(limit)
	return selectAll(c.run, layout, rest, f.args...)
}

// Recent counts a chat's whole copies of pending items that were made since a
// time, and returns the id of a list that was begun since then, if there is one.
func (c Chats) Recent(chat string, since time.Time) (whole int, list string, err error) {
	cells := columns{number("whole", &whole), text("list", &list)}
	err = c.run.query(`SELECT (SELECT count(*) `+copiesWithItems+` AND chat = $2 AND form = 'whole' AND c.created_at >= $3 AND `+isPending+`),
		COALESCE((SELECT message FROM chat_copies WHERE bot = $1 AND chat = $2 AND form = 'listed' GROUP BY message HAVING min(created_at) >= $3 LIMIT 1), '')`,
		[]any{c.bot, chat, since.UnixMicro()}, cells.scan)
	return whole, list, err
}

// OutdatedChats lists the chats that have a copy to send or to redraw.
func (c Chats) OutdatedChats() ([]string, error) {
	layout := func(chat *string) columns { return columns{text("DISTINCT chat", chat)} }
	return selectAll(c.run, layout, copiesWithItems+" AND c.state <> "+itemState, c.bot)
}

// Outdated returns a chat's next copy whose item has changed since it was saved,
// with the item's state as it is now. Those that have yet to be sent come first.
func (c Chats) Outdated(chat string) (_ Copy, found bool, err error) {
	layout := func(c *Copy) columns { return append(copyColumns("c.", c), text(itemState, &c.State)) }
	return selectOne(c.run, layout, copiesWithItems+" AND chat = $2 AND c.state <> "+itemState+
		" ORDER BY message <> '', form DESC, c.created_at, i.priority DESC, i.created_at LIMIT 1", c.bot, chat)
}

// CopyIn returns one of the copies in a message.
func (c Chats) CopyIn(chat, message string) (_ Copy, found bool, err error) {
	layout := func(c *Copy) columns { return copyColumns("", c) }
	return selectOne(c.run, layout, "FROM chat_copies WHERE bot = $1 AND chat = $2 AND message = $3 AND message <> '' LIMIT 1", c.bot, chat, message)
}

// SaveCopy adds or replaces a copy.
func (c Chats) SaveCopy(saved Copy) error {
	cells := append(copyColumns("", &saved), text("state", &saved.State), text("bot", &c.bot))
	return c.run.exec(cells.insertInto("chat_copies")+` ON CONFLICT (bot, chat, item_id, occasion)
		DO UPDATE SET message = excluded.message, state = excluded.state, digest = excluded.digest, actions = excluded.actions`, cells.values()...)
}

// RemoveCopy forgets a copy.
func (c Chats) RemoveCopy(gone Copy) error {
	return c.run.exec("DELETE FROM chat_copies WHERE bot = $1 AND chat = $2 AND item_id = $3 AND occasion = $4",
		c.bot, gone.Chat, string(gone.Item), int64(gone.Occasion))
}

// ForgetCopies deletes every bot's copies of the items that were settled before a time.
func (c Chats) ForgetCopies(before time.Time) error {
	return c.run.exec("DELETE FROM chat_copies WHERE NOT EXISTS (SELECT 1 FROM items i WHERE i.id = item_id AND ("+isPending+" OR i.decided_at >= $1))", before.UnixMicro())
}

// Entry is an item, without its content, in a list.
type Entry struct {
	Item     approval.Item
	Occasion Occasion
	// AlsoWhole counts the item's whole copies in the same chat.
	AlsoWhole int
}

// Entries returns the items of the list that has this message, most urgent first.
func (c Chats) Entries(chat, message string) ([]Entry, error) {
	const whole = "(SELECT count(*) FROM chat_copies w WHERE w.bot = c.bot AND w.chat = c.chat AND w.item_id = c.item_id AND w.form = 'whole')"
	layout := func(e *Entry) columns {
		return append(outlineColumns(&e.Item), number("occasion", &e.Occasion), number(whole, &e.AlsoWhole))
	}
	return selectAll(c.run, layout, copiesWithItems+" AND chat = $2 AND message = $3 AND form = 'listed' ORDER BY i.priority DESC, i.created_at", c.bot, chat, message)
}

// SaveList notes that the message now shows a list's items as pending. was is its id before, which is empty for a new list.
func (c Chats) SaveList(chat, was, message string) error {
	return c.run.exec("UPDATE chat_copies SET message = $4, state = 'pending' WHERE bot = $1 AND chat = $2 AND message = $3 AND form = 'listed'", c.bot, chat, was, message)
}

// Question is a tap that waits for a note or a code. A chat has one at most.
type Question struct {
	Chat string
	// Prompt is the message that asks. Message and Button are what was tapped.
	Prompt, Message, Button string
	ExpiresAt               time.Time
}

func questionColumns(q *Question) columns {
	return columns{text("chat", &q.Chat), text("prompt", &q.Prompt), text("message", &q.Message), text("button", &q.Button), moment("expires_at", &q.ExpiresAt)}
}

// Question returns a chat's question, unless it has expired.
func (c Chats) Question(chat string) (_ Question, found bool, err error) {
	return selectOne(c.run, questionColumns, "FROM chat_questions WHERE bot = $1 AND chat = $2 AND expires_at > $3", c.bot, chat, c.Now.UnixMicro())
}

// Ask replaces a chat's question.
func (c Chats) Ask(q Question) error {
	if err := c.DropQuestion(q.Chat); err != nil {
		return err
	}
	cells := append(questionColumns(&q), text("bot", &c.bot))
	return c.run.exec(cells.insertInto("chat_questions"), cells.values()...)
}

// DropQuestion deletes a chat's question.
func (c Chats) DropQuestion(chat string) error {
	return c.run.exec("DELETE FROM chat_questions WHERE bot = $1 AND chat = $2", c.bot, chat)
}
