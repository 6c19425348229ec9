package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/smtp"
	"net/textproto"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/countersign/countersign/internal/config"
)

// Mailer sends single messages through the first smtp target in config.yaml.
type Mailer struct{ Policy *config.Source }

func (m Mailer) target() (target config.Target, found bool) {
	targets := m.Policy.Current().Notify
	if i := slices.IndexFunc(targets, func(t config.Target) bool { return t.Type == config.SMTP }); i >= 0 {
		return targets[i], true
	}
	return target, false
}

// Ready reports whether there is such a target.
func (m Mailer) Ready() bool {
	_, found := m.target()
	return found
}

// Send tries once to mail plain text to one address, and to none of the target's own.
func (m Mailer) Send(ctx context.Context, address, subject, body string) error {
	target, found := m.target()
	if !found {
		return errors.New("config.yaml has no smtp target")
	}
	return attempt(ctx, target, func(ctx context.Context, to config.Endpoint) *failure {
		to.To = []*mail.Address{{Address: address}}
		return sendMail(ctx, to, letter{id: rand.Text(), subject: subject, body: body})
	}).asError()
}

type letter struct{ id, subject, body string }

func letterOf(m message) letter {
	l := letter{id: m.id, subject: m.heading, body: m.text() + "\n"}
	if len(m.entries) == 1 && m.unlisted == 0 {
		l.subject += ": " + m.entries[0].title
	}
	return l
}

func (l letter) render(e config.Endpoint) string {
	var recipients []string
	for _, to := range e.To {
		recipients = append(recipients, to.String())
	}
	var text strings.Builder
	for _, header := range []string{
		"From: " + e.From.String(), "To: " + strings.Join(recipients, ",\r\n "), "Subject: " + headerText(l.subject),
		"Date: " + time.Now().Format(time.RFC1123Z), "Message-ID: <" + l.id + "@" + domainOf(e.From) + ">", "Auto-Submitted: auto-generated",
		"MIME-Version: 1.0", "Content-Type: text/plain; charset=utf-8", "Content-Transfer-Encoding: quoted-printable", "",
	} {
		text.WriteString(header + "\r\n")
	}
	body := quotedprintable.NewWriter(&text)
	_, _ = body.Write([]byte(l.body)) // a builder does not fail
	_ = body.Close()
	return text.String()
}

func domainOf(address *mail.Address) string {
	return address.Address[strings.LastIndex(address.Address, "@")+1:]
}

// headerText also encodes ASCII that looks like an encoded word, as
// mime.WordEncoder does not. A mail program would decode that, hidden characters and all.
func headerText(text string) string {
	const bytesPerWord = 39 // for lines of 76 characters at most
	if !strings.Contains(text, "=?") && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var words []string
	for text != "" {
		end := min(len(text), bytesPerWord)
		for end < len(text) && end > bytesPerWord-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		words, text = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString([]byte(text[:end]))+"?="), text[end:]
	}
	return strings.Join(words, "\r\n ")
}

func sendMail(ctx context.Context, to config.Endpoint, l letter) *failure {
	ports := map[string]string{config.SchemeSTARTTLS: "587", config.SchemeSMTPS: "465", config.SchemePlain: "25"}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(to.URL.Hostname(), cmp.Or(to.URL.Port(), ports[to.URL.Scheme])))
	if err != nil {
		return unreachable(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	client, failed := greet(conn, to)
	if failed != nil {
		return failed
	}
	if err := client.Mail(to.From.Address); err != nil {
		return refusedMail("the sender", "; check from, and whether it needs a user and a secret", err)
	}
	// One address that is refused for good must not keep the mail from the others.
	accepted := 0
	for i, recipient := range to.To {
		if err := client.Rcpt(recipient.Address); err == nil {
			accepted++
		} else if failed = refusedMail(fmt.Sprintf("recipient %d", i+1), "; check that address", err); !permanent(err) {
			return failed
		}
	}
	if accepted == 0 {
		return failed
	}
	if err := writeData(client, l.render(to)); err != nil {
		if failed = refusedMail("the message", "", err); permanent(err) {
			failed.blame = onMessage
		}
		return failed
	}
	_ = client.Quit() // the mail has been taken
	if failed != nil {
		failed.blame = onRecipient
	}
	return failed
}

// greet secures the connection and signs in. Only one that stays on this machine may do without STARTTLS.
func greet(conn net.Conn, to config.Endpoint) (*smtp.Client, *failure) {
	secure := &tls.Config{ServerName: to.URL.Hostname()}
	local := conn.RemoteAddr().(*net.TCPAddr).IP.IsLoopback()
	if to.URL.Scheme == config.SchemeSMTPS {
		conn = tls.Client(conn, secure)
	}
	client, err := smtp.NewClient(conn, secure.ServerName)
	if err == nil {
		err = client.Hello(domainOf(to.From))
	}
	if err != nil {
		return nil, refusedMail("the connection", "", err)
	}
	if to.URL.Scheme == config.SchemeSTARTTLS {
		if offered, _ := client.Extension("STARTTLS"); !offered && !local {
			return nil, &failure{problem: "it does not offer STARTTLS; use smtps:// on its TLS port, or smtp+plain:// to send unencrypted"}
		} else if offered {
			if err := client.StartTLS(secure); err != nil {
				return nil, refusedMail("STARTTLS", "", err)
			}
		}
	}
	if user := to.URL.User.Username(); user != "" {
		inURL, _ := to.URL.User.Password()
		if err := client.Auth(&login{user: user, password: cmp.Or(to.Secret, inURL)}); err != nil {
			return nil, refusedMail("the sign-in", "; check the url's user and the secret", err)
		}
	}
	return client, nil
}

func writeData(client *smtp.Client, text string) error {
	data, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := data.Write([]byte(text)); err != nil {
		return err
	}
	return data.Close()
}

func refusedMail(what, hint string, err error) *failure {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return &failure{problem: fmt.Sprintf("it refused %s with SMTP code %d%s", what, reply.Code, hint)}
	}
	return unreachable(err)
}

func permanent(err error) bool {
	reply, ok := errors.AsType[*textproto.Error](err)
	return ok && reply.Code/100 == 5
}

// login is PLAIN, or LOGIN where a server offers only that, which net/smtp lacks.
type login struct {
	user, password string
	answers        []string
}

func (l *login) Start(server *smtp.ServerInfo) (mechanism string, first []byte, err error) {
	if slices.Contains(server.Auth, "LOGIN") && !slices.Contains(server.Auth, "PLAIN") {
		l.answers = []string{l.user, l.password}
		return "LOGIN", nil, nil
	}
	return "PLAIN", []byte("\x00" + l.user + "\x00" + l.password), nil
}

func (l *login) Next(_ []byte, more bool) (answer []byte, err error) {
	if !more {
		return nil, nil
	}
	if len(l.answers) == 0 {
		return nil, errors.New("the server asks for more than a user and a password")
	}
	answer, l.answers = []byte(l.answers[0]), l.answers[1:]
	return answer, nil
}
