package web

import (
	"encoding/base64"
	"errors"
	"log/slog"
	"time"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
)

const noticeCookie = "countersign_notice"

// Notice tells the visitor how their last request ended.
type Notice struct {
	Text string
	// Detail is the queue's own message, in English.
	Detail string
	// Item is linked to, if set.
	Item approval.ID
	// status is the HTTP status of a refusal, and otherwise zero.
	status int
}

// Refused reports whether the request did not take effect.
func (n *Notice) Refused() bool { return n.status != 0 }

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

// Explain words an error for the visitor. A page rendered with it has the error's HTTP status.
func (v *Visit) Explain(err error) *Notice {
	if worded, ok := errors.AsType[*wordedRefusal](err); ok {
		return &Notice{Text: v.Language.Text(worded.key, worded.args...), status: api.StatusOf(worded.code)}
	}
	refusal := approval.AsRefusal(err)
	if refusal.Code == approval.Unavailable {
		slog.Error("a page of the inbox failed", "route", v.Request.Pattern, "error", err, "cause", refusal.Cause)
	}
	return &Notice{Text: v.Language.Text("refusal." + string(refusal.Code)), Detail: refusal.Message, status: api.StatusOf(refusal.Code)}
}

func (v *Visit) keepNotice(news *Notice) {
	v.setCookie(noticeCookie, base64.RawURLEncoding.EncodeToString([]byte(approval.MustEncode(news))), time.Minute)
}

// takeNotice returns, once, the notice that the last redirect left.
func (v *Visit) takeNotice() *Notice {
	kept := v.cookie(noticeCookie)
	if kept == "" {
		return nil
	}
	v.setCookie(noticeCookie, "", 0)
	var news Notice
	if data, err := base64.RawURLEncoding.DecodeString(kept); err != nil || approval.Read(data, &news) != nil {
		return nil
	}
	return &news
}
