package web

import (
	"errors"
	"log/slog"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/words"
)

// Notice tells the visitor how their last request ended.
type Notice struct {
	Text string
	// Item is linked to, if set.
	Item approval.ID
	// Lines say more. A notice that has any stays until it is closed.
	Lines []Notice
	// Status is the HTTP status of a refusal, and otherwise zero. The page that shows the notice has it.
	Status int
}

// Refused reports whether the request did not take effect, or not all of it.
func (n *Notice) Refused() bool { return n != nil && n.Status != 0 }

// About returns the notice with a link to an item.
func (n *Notice) About(item approval.ID) *Notice {
	n.Item = item
	return n
}

// wordedRefusal is a refusal whose message is one of the inbox's strings.
type wordedRefusal struct {
	code approval.Code
	key  string
	args []any
}

// Refuse returns a refusal that is worded by the string with this key.
func Refuse(code approval.Code, key string, args ...any) error {
	return &wordedRefusal{code: code, key: key, args: args}
}

func (r *wordedRefusal) Error() string { return string(r.code) + ": " + r.key }

// Say returns good news in the visitor's language.
func (v *Visit) Say(key string, args ...any) *Notice {
	return &Notice{Text: v.Language.Text(key, args...)}
}

// Explain words an error for the visitor.
func (v *Visit) Explain(err error) *Notice {
	if worded, ok := errors.AsType[*wordedRefusal](err); ok {
		return &Notice{Text: v.Language.Text(worded.key, worded.args...), Status: api.StatusOf(worded.code)}
	}
	refusal := approval.AsRefusal(err)
	if refusal.Code == approval.Unavailable {
		slog.Error("a page of the inbox failed", "route", v.Request.Pattern, "error", err, "cause", refusal.Cause)
	}
	notice := &Notice{Text: v.Language.Refusal(refusal, v.Now.Location()), Status: api.StatusOf(refusal.Code)}
	// Without a reason the sentence is general, and the message may help one who can read it.
	if refusal.Reason == "" && v.Language == words.English {
		notice.Lines = []Notice{{Text: refusal.Message}}
	}
	return notice
}
