package notify

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"strings"
	"sync"
	"testing"
	"time"
)

// mailServer takes mail on loopback, and refuses the recipients that it is told to.
type mailServer struct {
	mu      sync.Mutex
	refuses map[string]int
	// taken has each mail as RECIPIENTS:TITLES.
	taken []string
}

// serveMail makes the bed's target a mail server that handles each connection so.
func (b *bed) serveMail(handle func(net.Conn)) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	b.NoError(err)
	b.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			handle(conn)
			_ = conn.Close()
		}
	}()
	b.url = "smtp+plain://" + listener.Addr().String()
	b.aim("type: smtp, from: gate@example.com, to: [ana@example.com, ben@example.com, cho@example.com]")
}

func (s *mailServer) handle(conn net.Conn) {
	text := textproto.NewConn(conn)
	var to []string
	for reply := 220; text.PrintfLine("%d so", reply) == nil && reply != 221; {
		line, _ := text.ReadLine()
		s.mu.Lock()
		reply = 250
		if address, ok := strings.CutPrefix(line, "RCPT TO:<"); ok {
			if name := address[:3]; s.refuses[name] != 0 {
				reply = s.refuses[name]
			} else {
				to = append(to, name)
			}
		} else if line == "DATA" {
			_ = text.PrintfLine("354 go on")
			lines, _ := text.ReadDotLines()
			mail := strings.Join(to, "+") + ":"
			for _, line := range lines {
				if strings.HasPrefix(line, `"`) {
					mail += strings.Trim(line, `"`)
				}
			}
			s.taken = append(s.taken, mail)
		} else if line == "QUIT" {
			reply = 221
		}
		s.mu.Unlock()
	}
}

// after serves the bed later, refusing those recipients, and returns the mail that was taken.
func (s *mailServer) after(b *bed, span time.Duration, refuses map[string]int) []string {
	s.mu.Lock()
	s.refuses, s.taken = refuses, nil
	s.mu.Unlock()
	b.after(span)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.taken
}

func TestARefusedRecipientHoldsUpNoOther(t *testing.T) {
	onEngines(t, "", func(b *bed) {
		var s mailServer
		b.serveMail(s.handle)
		full := map[string]int{"ben": 452}
		b.ask("a")
		b.Equal("[ana+cho:a]", s.after(b, quietFor, full))
		b.Equal("true", strings.Contains(b.health().Problem, "recipient 2 with SMTP code 452"))
		b.Equal("[]", s.after(b, 2*time.Minute, full))

		b.ask("b")
		// Two turns, since the retry of the first mail may fall due and take one.
		b.Equal("[ana+cho:b]", append(s.after(b, 10*time.Second, full), s.after(b, 10*time.Second, full)...))
		b.Equal("[ben:ab]", s.after(b, 2*time.Minute, nil))
		b.Equal("2 0 true", b.health().Sent, b.health().Waiting, b.health().Problem == "")

		// One who is refused for good is not tried again, at first or after a delay.
		b.ask("c")
		b.Equal("[cho:c]", s.after(b, time.Minute, map[string]int{"ana": 550, "ben": 451}))
		b.Equal("[]", s.after(b, 2*time.Minute, map[string]int{"ben": 550}))
		b.Equal("[] 0", s.after(b, time.Hour, nil), b.health().Waiting)

		b.ask("d")
		b.Equal("[]", s.after(b, time.Minute, map[string]int{"ana": 452, "ben": 452, "cho": 452}))
		b.Equal("[ana+ben+cho:d]", s.after(b, time.Minute, nil))
	})
}

func writeWithoutEnd(w io.Writer, text string) {
	block := strings.Repeat(text, 4096)
	for err := error(nil); err == nil; {
		_, err = fmt.Fprint(w, block)
	}
}

func TestAnEndlessReplyIsNotRead(t *testing.T) {
	b := onSQLite(t, webhook)
	b.answerWith(func(w http.ResponseWriter, _ string) { writeWithoutEnd(w, "x") })
	b.NoError(Try(b.Context(), b.Queue, courierOn(b.Queue).target, inbox))

	for _, greeting := range []string{"x", "220-and\r\n"} {
		b.serveMail(func(conn net.Conn) { writeWithoutEnd(conn, greeting) })
		ctx, cancel := context.WithTimeout(b.Context(), sendTimeout/3)
		defer cancel()
		b.Equal("its replies are longer than 1 MiB; check the url's port", Try(ctx, b.Queue, courierOn(b.Queue).target, inbox))
	}
}
