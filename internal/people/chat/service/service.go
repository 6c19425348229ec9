// Package service is what a chat service must do for package chat. An adapter
// carries messages and taps, and decides nothing about either.
package service

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
	"unicode/utf16"
)

// Service is one bot. Its errors are a [*Failure], and its methods are safe for concurrent use.
type Service interface {
	// Identify asks the service which bot the token belongs to.
	Identify(ctx context.Context) (Identity, error)
	// Send returns the new message's id within its chat.
	Send(ctx context.Context, chat string, m Message) (id string, err error)
	// Edit replaces a message, buttons included.
	Edit(ctx context.Context, chat, id string, m Message) error
	// Listen passes on what people do, until it fails or ctx ends. It
	// acknowledges nothing to the service before the handler has returned no error.
	Listen(ctx context.Context, h Handler) error
	// Gap is the least time between two writes, in whichever chats.
	Gap() time.Duration
}

// Identity describes a bot.
type Identity struct {
	// Service is telegram or slack.
	Service string
	// ID names the bot among those of every service, and survives a change of its token.
	ID string
	// Name is what people find it by.
	Name string
}

// MaxLength is what a [Message] may measure. Telegram takes 4,096 UTF-16 units, and Slack more.
const MaxLength = 4000

// Message is what a chat is shown. Only the texts of its parts may come from an agent.
type Message struct {
	Heading string
	Parts   []Part
	Remarks []string
	Link    string
	// Buttons are in rows.
	Buttons [][]Button
}

// Part is a text that must be shown as it is, with no link, mention or formatting. Its label may be empty.
type Part struct{ Label, Text string }

// Button comes back as a [Tap]. Data has at most 64 bytes.
type Button struct{ Label, Data string }

// Length measures a message in UTF-16 units, with room for the breaks between its texts.
func (m Message) Length() int {
	const lineBreaks = 2
	length := Units(m.Heading) + lineBreaks + Units(m.Link)
	for _, part := range m.Parts {
		length += Units(part.Label) + Units(part.Text) + 2*lineBreaks
	}
	for _, remark := range m.Remarks {
		length += Units(remark) + lineBreaks
	}
	return length
}

// Units counts the UTF-16 units of a text.
func Units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// Handler gives meaning to what people do. An error means that nothing is known to have been done.
type Handler interface {
	// Listening is told whenever the service has shown that the connection works.
	Listening()
	Tapped(ctx context.Context, tap Tap) (Reply, error)
	// Said handles a text in a private chat.
	Said(ctx context.Context, text Text) (Reply, error)
}

// Sender is an account of the service.
type Sender struct {
	Account string
	// Language is a tag such as ko-KR, if the service gives one.
	Language string
}

// Tap is the press of a button, or the answer to the [Question] that it led to.
type Tap struct {
	Sender
	Chat, Message string
	// Data is whatever the sender's app sent, which need not be that of a button.
	Data string
	// Answer is nil for the press itself.
	Answer *string
	// Ask puts a question to the sender alone. A form's answer comes as another
	// Tap. If a message asks, Ask returns its id, and the answer comes as a [Text].
	Ask func(context.Context, Question) (prompt string, err error)
}

// Question asks for a note or a code. Title has at most 24 characters.
type Question struct{ Title, Text string }

// Text is a person's message to the bot.
type Text struct {
	Sender
	Chat, Text string
	// ReplyTo is the id of the message that it answers, if any.
	ReplyTo string
}

// Reply is for the sender alone. One without text is not shown.
type Reply struct {
	Text string
	// Refused says that nothing was changed, which the sender must not overlook.
	Refused bool
}

// Blame says what is at fault in a failure, and so what to try next.
type Blame int

// The blames.
const (
	OnService Blame = iota
	// OnChat means that other chats may work.
	OnChat
	// OnMessage means that another message may be taken.
	OnMessage
)

// Failure is a request that did not succeed. Its problem goes into the store and
// the log, so it quotes nothing from config.yaml, the network or the service's answer.
type Failure struct {
	Problem    string
	Blame      Blame
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Problem }

// FailureOf returns the failure in err's chain, or else describes an error of the network, whose own text may hold a token.
func FailureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if _, unresolved := errors.AsType[*net.DNSError](err); unresolved {
		return &Failure{Problem: "its host name does not resolve; check the network"}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &Failure{Problem: "it did not answer in time"}
	}
	return &Failure{Problem: "the connection failed, or its answer could not be read; check the network and any url"}
}

// Timeout bounds a request that does not wait for news.
const Timeout = 10 * time.Second

// MaxAnswer bounds what is read of an answer, in bytes.
const MaxAnswer = 1 << 20

// Client makes a service's requests. It follows no redirect, which would take a token to where nobody configured.
type Client struct{}

// Do is [http.Client.Do] with a body that ends after [MaxAnswer].
func (Client) Do(request *http.Request) (*http.Response, error) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err == nil {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(response.Body, MaxAnswer), response.Body}
	}
	return response, err
}
