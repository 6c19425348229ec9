package chattest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const (
	slackToken, slackAppToken = "xoxb-stand-in-HUSH", "xapp-stand-in-HUSH"
	// Channel is the only shared one that the app is in.
	Channel = "C0123"
	// ackTime is how long an envelope may go unacknowledged, and a trigger unused.
	ackTime = 3 * time.Second
)

// Slack stands in for the Web API and Socket Mode.
type Slack struct {
	*chats
	URL string

	edits    *rate.Limiter
	sockets  []*websocket.Conn
	last     int
	acks     map[string]payload.Value
	triggers map[string]time.Time
	// form is the one that was opened last, and whispers are the ephemeral messages.
	form     payload.Value
	whispers []Message
}

// NewSlack starts a stand-in whose limits go by the given clock.
func NewSlack(t testing.TB, now func() time.Time) *Slack {
	s := &Slack{chats: newChats(t, now), edits: rate.NewLimiter(rate.Every(time.Minute/50), 3), acks: map[string]payload.Value{}, triggers: map[string]time.Time{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /socket", s.connect)
	mux.HandleFunc("POST /{method}", s.serve)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Target implements [Service].
func (s *Slack) Target() string {
	return fmt.Sprintf("type: slack_app, url: '%s', secret: %s, app_token: %s", s.URL, slackToken, slackAppToken)
}

// ChatOf implements [Service].
func (*Slack) ChatOf(account int) string { return "D" + strconv.Itoa(account) }

func userOf(account int) string { return "U" + strconv.Itoa(account) }

func (s *Slack) nextID() string {
	s.last++
	return fmt.Sprintf("1800000000.%06d", s.last)
}

func (s *Slack) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	form, _ := url.ParseQuery(string(body))
	defer s.lock()()
	method, token := r.PathValue("method"), cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), form.Get("token"))
	answer, status := object{}, http.StatusOK
	switch opens := method == "apps.connections.open"; {
	case opens && token != slackAppToken, !opens && token != slackToken:
		answer["error"] = "invalid_auth"
	case opens:
		answer["url"] = "ws" + strings.TrimPrefix(s.URL, "http") + "/socket"
	case method == "auth.test":
		answer = object{"team_id": "T1", "user_id": "UBOT", "user": "countersign"}
	case method == "users.info":
		answer["user"] = object{"id": form.Get("user"), "locale": "en-US"}
	case method == "views.open":
		answer = s.openForm(payload.Value(body))
	case method == "chat.postMessage", method == "chat.update", method == "chat.postEphemeral":
		answer, status = s.write(method, form)
	default:
		answer["error"] = "unknown_method"
	}
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", fmt.Sprint(RetryAfter.Seconds()))
	}
	answer["ok"] = answer["error"] == nil && status == http.StatusOK
	writeJSON(w, status, answer)
}

func (s *Slack) openForm(in payload.Value) object {
	view, trigger := in.At("view"), textAt(in, "trigger_id")
	if time.Since(s.triggers[trigger]) > ackTime {
		return object{"error": "expired_trigger_id"}
	}
	delete(s.triggers, trigger)
	if view.At("submit") == "" || utf8.RuneCountInString(textAt(view, "title", "text")) > 24 || len(textAt(view, "private_metadata")) > 3000 ||
		numberAt(view.At("blocks", "0", "element"), "max_length") > 3000 {
		s.t.Errorf("Slack would refuse a form: %s", view)
		return object{"error": "invalid_arguments"}
	}
	s.form = view
	return object{}
}

func (s *Slack) write(method string, form url.Values) (object, int) {
	m, fault := readBlocks(payload.Value(form.Get("blocks")))
	m.Chat, m.ID, m.Parsed = form.Get("channel"), form.Get("ts"), m.Parsed+form.Get("text")
	if fault != "" {
		s.t.Errorf("Slack would refuse a message: %s", fault)
		return object{"error": "invalid_blocks"}, http.StatusOK
	}
	if m.Chat != Channel && !strings.HasPrefix(m.Chat, "D") {
		return object{"error": "channel_not_found"}, http.StatusOK
	}
	limit := s.edits
	switch method {
	case "chat.postEphemeral":
		m.ID = form.Get("user")
		s.whispers = append(s.whispers, m)
		return object{"message_ts": s.nextID()}, http.StatusOK
	case "chat.postMessage":
		if limit = rate.NewLimiter(rate.Inf, 0); form.Get("unfurl_links") != "false" || form.Get("unfurl_media") != "false" {
			s.t.Error("a message allows previews")
		}
	}
	switch status, i := s.admit(m.Chat, limit), s.find(m.Chat, m.ID); {
	case status == http.StatusBadRequest:
		return object{"error": "invalid_blocks"}, http.StatusOK
	case status != http.StatusOK:
		return object{}, status
	case method == "chat.postMessage":
		m.ID = s.nextID()
		s.messages = append(s.messages, m)
	case i < 0:
		return object{"error": "message_not_found"}, http.StatusOK
	default:
		s.messages[i] = m
	}
	return object{"channel": m.Chat, "ts": m.ID}, http.StatusOK
}

func readBlocks(blocks payload.Value) (m Message, fault string) {
	add := func(text string, most int, parsed bool) {
		if length := utf8.RuneCountInString(text); length == 0 || length > most {
			fault = fmt.Sprintf("a text has %d characters, and must have 1 to %d", length, most)
		}
		if m.Text += text + "\n"; parsed {
			m.Parsed += text + "\n"
		}
	}
	if count := len(blocks.Elements()); count == 0 || count > 50 || utf8.RuneCountInString(string(blocks)) > 13_000 {
		return m, "there are no blocks, or they are too many or too long"
	}
	for _, block := range blocks.Elements() {
		switch kind := textAt(block, "type"); kind {
		case "header":
			add(textAt(block, "text", "text"), 150, true)
		case "section":
			add(textAt(block, "text", "text"), 3000, true)
		case "context":
			add(textAt(block, "elements", "0", "text"), 3000, true)
		case "rich_text":
			for _, element := range block.At("elements").Elements() {
				add(textAt(element, "elements", "0", "text"), 4000, textAt(element, "type") != "rich_text_preformatted")
			}
		case "actions":
			for _, button := range block.At("elements").Elements() {
				b := Button{Label: textAt(button, "text", "text"), Data: textAt(button, "value")}
				if m.Buttons = append(m.Buttons, b); utf8.RuneCountInString(b.Label) > 75 || len(b.Data) > 2000 || len(textAt(button, "action_id")) > 255 {
					fault = "a button is too long"
				}
			}
		default:
			fault = "there is no block of type " + kind
		}
	}
	return m, fault
}

func (s *Slack) connect(w http.ResponseWriter, r *http.Request) {
	socket, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	unlock := s.lock()
	s.sockets = append(s.sockets, socket)
	_ = socket.WriteJSON(object{"type": "hello", "num_connections": len(s.sockets)})
	_ = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(ackTime))
	unlock()
	for err == nil {
		var ack []byte
		_, ack, err = socket.ReadMessage()
		unlock := s.lock()
		if err != nil {
			s.sockets = slices.DeleteFunc(s.sockets, func(other *websocket.Conn) bool { return other == socket })
		} else if len(ack) < 20<<10 {
			s.acks[textAt(payload.Value(ack), "envelope_id")] = payload.Value(ack)
		}
		unlock()
	}
}

// Refresh asks the app to connect anew, as Slack does every few hours, and waits until it has.
func (s *Slack) Refresh() {
	defer s.lock()()
	s.await("a connection", func() bool { return len(s.sockets) == 1 })
	old := s.sockets[0]
	_ = old.WriteJSON(object{"type": "disconnect", "reason": "refresh_requested"})
	s.await("a new connection", func() bool { return len(s.sockets) == 1 && s.sockets[0] != old })
}

// send sends an envelope, and returns its id.
func (s *Slack) send(kind string, body object) string {
	s.await("a connection", func() bool { return len(s.sockets) > 0 })
	if len(s.sockets) > 1 {
		s.t.Error("the app has several connections, any of which may get a click")
	}
	id := s.nextID()
	s.triggers[id], body["trigger_id"] = time.Now(), id
	_ = s.sockets[0].WriteMessage(websocket.TextMessage, []byte(approval.MustEncode(object{"envelope_id": id, "type": kind, "payload": body})))
	return id
}

// deliver sends an envelope, and returns its acknowledgement, or "" if none comes in time.
func (s *Slack) deliver(kind string, body object) payload.Value {
	id := s.send(kind, body)
	s.within(ackTime, func() bool { return s.acks[id] != "" })
	return s.acks[id]
}

// Say implements [Service]. Like Slack, it sends an event again that is not acknowledged.
func (s *Slack) Say(account int, text string) string {
	s.t.Helper()
	defer s.lock()()
	before := len(s.messages)
	event := object{"type": "message", "channel_type": "im", "channel": s.ChatOf(account), "user": userOf(account), "text": text, "ts": s.nextID()}
	for tries := 0; tries <= 3; tries++ {
		if s.deliver("events_api", object{"type": "event_callback", "team_id": "T1", "event": event}) != "" {
			break
		}
	}
	s.await("a reply", func() bool { return len(s.messages) > before })
	return s.messages[before].Text
}

// Unacknowledged is what a tap or an answer returns that was not taken in time. Slack does not send it again.
const Unacknowledged = "unacknowledged"

func from(account int, body object) object {
	body["user"], body["team"] = object{"id": userOf(account)}, object{"id": "T1"}
	return body
}

// interact returns an error in the form, the question of a new form, or an ephemeral reply.
func (s *Slack) interact(account int, body object) string {
	s.t.Helper()
	before, form := len(s.whispers), s.form
	s.form = ""
	ack := s.deliver("interactive", from(account, body))
	opened := s.form
	s.form = cmp.Or(opened, form)
	switch {
	case ack == "":
		return Unacknowledged
	case textAt(ack, "payload", "response_action") == "errors":
		return textAt(ack, "payload", "errors", textAt(form, "blocks", "0", "block_id"))
	case opened != "":
		return textAt(opened, "blocks", "0", "label", "text")
	}
	s.await("an ephemeral reply", func() bool { return len(s.whispers) > before })
	if s.whispers[before].ID != userOf(account) {
		s.t.Errorf("the reply went to %s", s.whispers[before].ID)
	}
	return s.whispers[before].Text
}

func click(m Message, data string) object {
	return object{
		"type": "block_actions", "container": object{"type": "message", "channel_id": m.Chat, "message_ts": m.ID},
		"actions": []object{{"type": "button", "block_id": "b", "action_id": data, "value": data}},
	}
}

// Tap implements [Service].
func (s *Slack) Tap(account int, m Message, data string) string {
	defer s.lock()()
	return s.interact(account, click(m, data))
}

// Touch implements [Service]. It waits for a connection.
func (s *Slack) Touch(account int, m Message, data string) Touch {
	defer s.lock()()
	id := s.send("interactive", from(account, click(m, data)))
	return Touch{chats: s.chats, delivered: func() bool { return true }, acknowledged: func() bool { return s.acks[id] != "" }}
}

// Answer implements [Service].
func (s *Slack) Answer(account int, text string) string {
	defer s.lock()()
	input := s.form.At("blocks", "0")
	values := object{textAt(input, "block_id"): object{textAt(input, "element", "action_id"): object{"type": "plain_text_input", "value": text}}}
	return s.interact(account, object{
		"type": "view_submission", "view": object{"type": "modal", "private_metadata": textAt(s.form, "private_metadata"), "state": object{"values": values}},
	})
}

// AwaitClosed waits until the app has no connection.
func (s *Slack) AwaitClosed() {
	defer s.lock()()
	s.await("the connection to close", func() bool { return len(s.sockets) == 0 })
}
