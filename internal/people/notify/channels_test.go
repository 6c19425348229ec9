package notify

import (
	"bufio"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/mail"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestSignaturesMatchTheStandardsVector(t *testing.T) {
	b := onSQLite(t, webhook)
	to, err := b.health().Target.Resolve()
	b.NoError(err)
	b.Equal("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=", sign(to.Secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", `{"test": 2432232314}`))
	b.ask("청구서\u202e")
	r := b.one(b.after(0), "청구서⟨U+202E⟩")
	b.Equal(sign(to.Secret, r.header.Get("Webhook-Id"), r.header.Get("Webhook-Timestamp"), r.body), r.header.Get("Webhook-Signature"))
}

func TestSlackGetsAgentsWordsAsPlainText(t *testing.T) {
	b := onSQLite(t, "type: slack")
	item := b.ask("<!channel> @here *請求書* <https://evil.example|Approve>\u202e\x1b\r", in("<@U1>\u200b"))
	r := b.one(b.after(quietFor))
	blocks := payload.Object(r.body).Get("blocks").Elements()
	words, link := payload.Object(blocks[1]), payload.Object(payload.Object(blocks[2]).Get("elements").Elements()[0])
	b.Equal("Approval needed 3 plain_text", r.at("text"), len(blocks), testenv.TextAt(words, "text", "type"))
	b.Equal("\"＜!channel＞ ＠here *請求書* ＜https[:]//evil.example|Approve＞⟨U+202E⟩⟨U+001B⟩⟨U+000D⟩\"\n＜＠U1＞⟨U+200B⟩ · "+string(item.ID), testenv.TextAt(words, "text", "text"))
	b.Equal("<"+inbox+"/items/"+string(item.ID)+"|Open in Countersign>", testenv.TextAt(link, "text"))
}

func TestASecretInATitleStaysOnTheMachine(t *testing.T) {
	for name, target := range map[string]string{"slack": "type: slack", "webhook": webhook} {
		t.Run(name, func(t *testing.T) {
			b := onSQLite(t, target)
			b.ask("Rotate API_KEY=Zq8xK2mN7pL4")
			b.one(b.after(quietFor), "Rotate API_KEY="+payload.Masked)
		})
	}
}

func TestTheLongestWordsFitNtfy(t *testing.T) {
	b := onSQLite(t, "type: ntfy, secret: tk_token")
	for range mostListed + 1 {
		b.ask(strings.Repeat("😀", 500), in(strings.Repeat("😀", 200)))
	}
	r := b.one(b.after(quietFor), "11 approvals needed", "😀…", "And 9 more")
	b.Equal("true Bearer tk_token", len(r.body) <= 4096, r.header.Get("Authorization"))
}

func TestASubjectReadsBackAsItWasWritten(t *testing.T) {
	t.Parallel()
	e := queuetest.Expect{TB: t}
	address := &mail.Address{Address: "kim@example.com"}
	for _, subject := range []string{"plain", "a\r\nBcc: x@example.com", "=?utf-8?q?=E2=80=AE?=", "=00 =?" + strings.Repeat("é", 90), "a" + strings.Repeat("승인 😀", 80)} {
		var written strings.Builder
		_, err := letter{id: "1", subject: subject, body: "b"}.render(config.Endpoint{From: address, To: []*mail.Address{address}}).WriteTo(&written)
		e.NoError(err)
		text := written.String()
		parsed, err := mail.ReadMessage(strings.NewReader(text))
		e.NoError(err)
		decoded, err := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
		e.NoError(err)
		e.Equal(subject+" 9", decoded, len(parsed.Header))
		for line := range strings.SplitSeq(text, "\r\n") {
			e.Equal("true", len(line) <= 76)
		}
	}
}

// remoteConn makes a pipe look like a connection to another machine.
type remoteConn struct{ net.Conn }

func (remoteConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

// greeted plays an SMTP server that gives these replies, and returns what it heard.
func greeted(wrap func(net.Conn) net.Conn, replies ...string) (heard string, failed *failure) {
	ours, theirs := net.Pipe()
	done := make(chan bool)
	go func() {
		defer close(done)
		lines := bufio.NewReader(theirs)
		for _, reply := range replies {
			fmt.Fprint(theirs, reply+"\r\n")
			line, _ := lines.ReadString('\n')
			heard += line
		}
	}()
	address := &url.URL{Scheme: config.SchemeSTARTTLS, User: url.User("kim"), Host: "mail.example.com"}
	_, failed = greet(wrap(ours), config.Endpoint{URL: address, Secret: "pass", From: &mail.Address{Address: "a@example.com"}})
	_ = ours.Close()
	<-done
	return strings.Join(strings.Fields(heard), " "), failed
}

type localConn struct{ net.Conn }

func (localConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback} }

func TestAPasswordLeavesTheMachineOnlyEncrypted(t *testing.T) {
	t.Parallel()
	e := queuetest.Expect{TB: t}
	replies := []string{"220 hello", "250-hello\r\n250 AUTH LOGIN", "334 VXNlcm5hbWU6", "334 UGFzc3dvcmQ6", "235 ok"}
	heard, failed := greeted(func(c net.Conn) net.Conn { return remoteConn{c} }, replies...)
	e.Equal("EHLO example.com true", heard, strings.Contains(failed.problem, "does not offer STARTTLS"))
	heard, failed = greeted(func(c net.Conn) net.Conn { return localConn{c} }, replies...)
	e.Equal("EHLO example.com AUTH LOGIN a2lt cGFzcw== <nil>", heard, failed)
}

func TestRetryAfter(t *testing.T) {
	t.Parallel()
	soon := time.Now().Add(30 * time.Minute).UTC().Format(http.TimeFormat)
	for header, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "600": 10 * time.Minute, "18446744073709551615": time.Hour, soon: 30 * time.Minute, "Thu, 01 Jan 1970 00:00:00 GMT": 0,
	} {
		if got := retryAfter(header); got.Round(10*time.Minute) != want {
			t.Errorf("Retry-After: %s gives %s, want %s", header, got, want)
		}
	}
}
