package inbox

import (
	"encoding/base64"
	"errors"
	"log/slog"
	"time"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
)

const noticeCookie = "countersign_notice"

// notice tells the visitor how their last request ended.
type notice struct {
	Text string
	// Detail is the queue's own message, in English.
	Detail string
	// Item is linked to, if set.
	Item approval.ID
	// status is the HTTP status of a refusal, and otherwise zero.
	status int
}

// Refused reports whether the request did not take effect.
func (n *notice) Refused() bool { return n.status != 0 }

// wordedRefusal is a refusal whose message is one of the inbox's strings.
type wordedRefusal struct {
	code approval.Code
	key  string
	args []any
}

func refuse(code approval.Code, key string, args ...any) error {
	return &wordedRefusal{code: code, key: key, args: args}
}

func (r *wordedRefusal) Error() string { return string(r.code) + ": " + r.key }

// say returns good news in the visitor's language.
func (v *visit) say(key string, args ...any) *notice {
	return &notice{Text: v.Language.text(key, args...)}
}

// explain words an error for the visitor. A page rendered with it has the error's HTTP status.
func (v *visit) explain(err error) *notice {
	if worded, ok := errors.AsType[*wordedRefusal](err); ok {
		return &notice{Text: v.Language.text(worded.key, worded.args...), status: api.StatusOf(worded.code)}
	}
	refusal := approval.AsRefusal(err)
	if refusal.Code == approval.Unavailable {
		slog.Error("a page of the inbox failed", "route", v.r.Pattern, "error", err, "cause", refusal.Cause)
	}
	return &notice{Text: v.Language.text("refusal." + string(refusal.Code)), Detail: refusal.Message, status: api.StatusOf(refusal.Code)}
}

func (v *visit) keepNotice(news *notice) {
	v.setCookie(noticeCookie, base64.RawURLEncoding.EncodeToString([]byte(approval.MustEncode(news))), time.Minute)
}

// takeNotice returns, once, the notice that the last redirect left.
func (v *visit) takeNotice() *notice {
	kept := v.cookie(noticeCookie)
	if kept == "" {
		return nil
	}
	v.setCookie(noticeCookie, "", 0)
	var news notice
	if data, err := base64.RawURLEncoding.DecodeString(kept); err != nil || approval.Read(data, &news) != nil {
		return nil
	}
	return &news
}
