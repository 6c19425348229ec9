package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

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

type letter struct {
	id, subject, body string
	// recipients is as in [store.Notice].
	recipients []int
}

func letterOf(m message) letter {
	l := letter{id: m.id, subject: m.heading, body: m.text() + "\n", recipients: m.recipients}
	if len(m.entries) == 1 && m.unlisted == 0 {
		l.subject += ": " + m.entries[0].title
	}
	return l
}

func (l letter) render(e config.Endpoint) *gomail.Msg {
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	m.FromMailAddress(e.From)
	m.ToMailAddress(e.To...)
	m.Subject(literalSubject(l.subject))
	m.SetMessageIDWithValue(l.id + "@" + domainOf(e.From))
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	m.SetBodyString(gomail.TypeTextPlain, l.body)
	return m
}

func domainOf(address *mail.Address) string {
	return address.Address[strings.LastIndex(address.Address, "@")+1:]
}

// literalSubject encodes a subject that looks encoded already, which a mail program
// would decode, hidden characters and all. The encoder needs the NUL to set it going.
func literalSubject(text string) string {
	if !strings.Contains(text, "=?") {
		return text
	}
	return strings.Replace(mime.QEncoding.Encode("utf-8", "\x00"+text), "=00", "", 1)
}

// sendMail gives the SMTP commands itself: the library's Send mails nobody if one
// recipient is refused, and its errors do not say which step failed.
func sendMail(ctx context.Context, to config.Endpoint, l letter) *failure {
	ports := map[string]string{config.SchemeSTARTTLS: "587", config.SchemeSMTPS: "465", config.SchemePlain: "25"}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(to.URL.Hostname(), cmp.Or(to.URL.Port(), ports[to.URL.Scheme])))
	if err != nil {
		return unreachable(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	client, failed := greet(&boundedConn{Conn: conn}, to)
	if failed != nil {
		return failed
	}
	if err := client.Mail(envelope(to.From)); err != nil {
		return refusedMail("the sender", "; check from, and whether it needs a user and a secret", err)
	}
	accepted, refused := addRecipients(client, to.To, l.recipients)
	if accepted == 0 {
		return refused
	}
	if err := writeData(client, l.render(to)); err != nil {
		failed = refusedMail("the message", "", err)
		if replyClass(err) == permanent {
			failed.blame = onMessage
		}
		return failed
	}
	_ = client.Quit() // the mail has been taken
	return refused
}

// addRecipients names the recipients at those places, or all for nil. One who
// is refused does not keep the mail from the others.
func addRecipients(client *smtp.Client, all []*mail.Address, places []int) (accepted int, refused *failure) {
	var deferred []int
	for i, recipient := range all {
		if places != nil && !slices.Contains(places, i) {
			continue
		}
		err := client.Rcpt(envelope(recipient))
		switch {
		case err == nil:
			accepted++
			continue
		case replyClass(err) == temporary:
			deferred = append(deferred, i)
		case replyClass(err) != permanent:
			return 0, unreachable(err)
		}
		refused = refusedMail(fmt.Sprintf("recipient %d", i+1), "; check that address", err)
	}
	// If the server takes nobody at all, the fault is more likely its own.
	if refused != nil && (accepted > 0 || places != nil) {
		refused.blame, refused.deferred = onRecipient, deferred
	}
	return accepted, refused
}

// maxReplyBytes limits all that a mail server says on one connection.
const maxReplyBytes = 1 << 20

var errLongReplies = errors.New("its replies are longer than 1 MiB; check the url's port")

// boundedConn stops reading after [maxReplyBytes]. The SMTP client would keep a reply of any length.
type boundedConn struct {
	net.Conn
	read int
}

func (c *boundedConn) Read(into []byte) (int, error) {
	if c.read > maxReplyBytes {
		return 0, errLongReplies
	}
	n, err := c.Conn.Read(into)
	c.read += n
	return n, err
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
		password := cmp.Or(to.Secret, inURL)
		const allowUnencrypted = true // checked above, by the address and not by the host's name
		auth := smtp.PlainAuth("", user, password, secure.ServerName, allowUnencrypted)
		if _, offered := client.Extension("AUTH"); strings.Contains(offered, "LOGIN") && !strings.Contains(offered, "PLAIN") {
			auth = smtp.LoginAuth(user, password, secure.ServerName, allowUnencrypted)
		}
		if err := client.Auth(auth); err != nil {
			return nil, refusedMail("the sign-in", "; check the url's user and the secret", err)
		}
	}
	return client, nil
}

func envelope(address *mail.Address) string {
	return (&mail.Address{Address: address.Address}).String()
}

func writeData(client *smtp.Client, m *gomail.Msg) error {
	data, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := m.WriteTo(data); err != nil {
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

// The first digit of an SMTP refusal.
const temporary, permanent = 4, 5

// replyClass returns the first digit of the server's reply, or 0 if err is not a reply.
func replyClass(err error) int {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code / 100
	}
	return 0
}
