package notify

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/words"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

// blame says what is likely at fault in a failure, and so what to try next.
type blame int

const (
	// onTarget means that any other message would fail too.
	onTarget blame = iota
	onMessage
	// onRecipient means that the mail went out, but not to everyone.
	onRecipient
)

// failure is an attempt that did not succeed. Its problem goes into the store and
// the log, so it quotes nothing from config.yaml, the network or the target's answer.
type failure struct {
	problem    string
	blame      blame
	retryAfter time.Duration
	// status is that of the HTTP response, if there was one.
	status int
	// deferred are the places of the recipients whom a mail server asked us to try later.
	deferred []int
}

func (f *failure) asError() error {
	if f == nil {
		return nil
	}
	return errors.New(f.problem)
}

func unreachable(err error) *failure {
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	problem := "the connection failed; check the url's scheme, host and port"
	switch {
	case unresolved:
		problem = "its host name does not resolve; check the url"
	case untrusted:
		problem = "its certificate is not trusted, has expired or is for another host"
	case notTLS:
		problem = "it does not speak TLS on that port; check the url's scheme and port"
	case errors.Is(err, errLongReplies):
		problem = errLongReplies.Error()
	case errors.Is(err, syscall.ECONNREFUSED):
		problem = "the connection was refused; check that it is running, and the url's port"
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		problem = "it did not answer in time"
	case errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
		problem = "it closed the connection without an answer"
	}
	return &failure{problem: problem}
}

// attempt runs send on the target's endpoint, for [sendTimeout] at most.
func attempt(ctx context.Context, target config.Target, send func(context.Context, config.Endpoint) *failure) *failure {
	to, err := target.Resolve()
	if err != nil {
		return &failure{problem: err.Error()}
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return send(ctx, to)
}

// sendMessage sends a message to a target that people read.
func sendMessage(ctx context.Context, target config.Target, m message) *failure {
	return attempt(ctx, target, func(ctx context.Context, to config.Endpoint) *failure {
		switch target.Type {
		case config.Ntfy:
			return sendNtfy(ctx, to, m)
		case config.Slack:
			return sendSlack(ctx, to, m)
		default:
			return sendMail(ctx, to, letterOf(m))
		}
	})
}

// Try sends the target a test message, at once and only once. inbox may be
// empty. A mail target without recipients mails its own sender. If the message
// is taken, the target is no longer failing or disabled, and servers try it again soon.
func Try(ctx context.Context, q *queue.Queue, target config.Target, inbox string) error {
	if failed := sendTest(ctx, target, inbox); failed != nil {
		return failed.asError()
	}
	return q.Store().ChangeOutbox(ctx, target.Key, func(box *store.Outbox) error {
		if box.Holder != "" || box.Problem == "" {
			return nil
		}
		err := dropWhileDisabled(box)
		box.Problem, box.ProblemSince, box.DisabledAt = "", time.Time{}, time.Time{}
		box.Failures, box.FreeAt = 0, box.Now
		return err
	})
}

func sendTest(ctx context.Context, target config.Target, inbox string) *failure {
	if target.Type == config.Webhook {
		return sendWebhook(ctx, target, event{id: rand.Text(), Type: "test", Timestamp: time.Now().UTC(), Data: struct{}{}})
	}
	if target.Type == config.SMTP && len(target.To) == 0 {
		target.To = []string{target.From}
	}
	language := words.Pick(target.Language)
	test := entry{title: language.Text("notify.test_title"), details: language.Text("notify.test_details", target.Name), link: inbox}
	return sendMessage(ctx, target, message{id: rand.Text(), language: language, heading: language.Text("notify.test"), entries: []entry{test}, link: inbox})
}
