package chattest

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/countersign/countersign/internal/payload"
)

// TelegramToken is the only one that the stand-in knows.
const TelegramToken = "4242:stand-in_HUSH"

// tapLife is how long a tap can be fetched and answered.
const tapLife = 150 * time.Second

// Telegram stands in for the Bot API.
type Telegram struct {
	*chats
	URL string
	// Language is that of every account.
	Language string

	overall *rate.Limiter
	// updates are those that no higher offset has confirmed.
	updates []telegramUpdate
	lastID  int
	// fetched is the id of the newest update that a poll has returned.
	fetched int
	// poll numbers the newest getUpdates, which ends any other. cutOff counts those that were ended so.
	poll, cutOff int
	conflict     bool
	started      map[string]bool
	taps         map[string]time.Time
	toasts       map[string]string
	prompts      map[string]string
}

type telegramUpdate struct {
	id   int
	at   time.Time
	kind string
	body object
}

// NewTelegram starts a stand-in whose limits go by the given clock.
func NewTelegram(t testing.TB, now func() time.Time) *Telegram {
	s := &Telegram{
		chats: newChats(t, now), overall: rate.NewLimiter(30, 30),
		started: map[string]bool{}, taps: map[string]time.Time{}, toasts: map[string]string{}, prompts: map[string]string{},
	}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	s.URL = server.URL
	return s
}

// Target implements [Service].
func (s *Telegram) Target() string {
	return "type: telegram, url: '" + s.URL + "', secret: '" + TelegramToken + "'"
}

// ChatOf implements [Service].
func (*Telegram) ChatOf(account int) string { return strconv.Itoa(account) }

// Conflict ends every poll with 409 while it is on, as another program's polls would.
func (s *Telegram) Conflict(on bool) {
	defer s.lock()()
	s.conflict = on
}

// CutOff counts the polls that a second poller has ended.
func (s *Telegram) CutOff() int {
	defer s.lock()()
	return s.cutOff
}

// Unconfirmed counts the updates that would be delivered again.
func (s *Telegram) Unconfirmed() int {
	defer s.lock()()
	return len(s.updates)
}

func (s *Telegram) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	defer s.lock()()
	var result any
	status, description := http.StatusUnauthorized, "Unauthorized"
	if method, known := strings.CutPrefix(r.URL.Path, "/bot"+TelegramToken+"/"); known {
		result, status, description = s.call(r.Context(), method, payload.Value(body))
	}
	switch status {
	case http.StatusOK:
		writeJSON(w, status, object{"ok": true, "result": result})
	case http.StatusTooManyRequests:
		writeJSON(w, status, object{"ok": false, "error_code": status, "parameters": object{"retry_after": RetryAfter.Seconds()}})
	default:
		writeJSON(w, status, object{"ok": false, "error_code": status, "description": description})
	}
}

func (s *Telegram) call(ctx context.Context, method string, in payload.Value) (result any, status int, description string) {
	switch method {
	case "getMe":
		return object{"id": 4242, "is_bot": true, "first_name": "Stand-in", "username": "standin_bot"}, http.StatusOK, ""
	case "getUpdates":
		return s.getUpdates(ctx, in)
	case "sendMessage", "editMessageText":
		return s.write(in)
	case "answerCallbackQuery":
		id := textAt(in, "callback_query_id")
		if _, answered := s.toasts[id]; answered || s.now().Sub(s.taps[id]) > tapLife {
			return nil, http.StatusBadRequest, "Bad Request: query is too old and response timeout expired or query ID is invalid"
		}
		if utf8.RuneCountInString(textAt(in, "text")) > 200 {
			return nil, http.StatusBadRequest, "Bad Request: MESSAGE_TOO_LONG"
		}
		s.toasts[id] = textAt(in, "text")
		return true, http.StatusOK, ""
	}
	return nil, http.StatusNotFound, "Not Found"
}

func numberAt(value payload.Value, key string) int {
	number, _ := strconv.Atoi(textAt(value, key))
	return number
}

func (s *Telegram) getUpdates(ctx context.Context, in payload.Value) (result any, status int, description string) {
	s.poll++
	own := s.poll
	s.updates = slices.DeleteFunc(s.updates, func(u telegramUpdate) bool {
		unwanted := !strings.Contains(string(in.At("allowed_updates")), `"`+u.kind+`"`)
		return unwanted || u.id < numberAt(in, "offset") || u.kind == "callback_query" && s.now().Sub(u.at) > tapLife
	})
	defer context.AfterFunc(ctx, func() { s.lock()() })()
	s.within(time.Duration(min(numberAt(in, "timeout"), 50))*time.Second, func() bool {
		return len(s.updates) > 0 || s.poll != own || s.conflict || ctx.Err() != nil
	})
	if s.poll != own && ctx.Err() == nil {
		s.cutOff++
	}
	if s.poll != own || s.conflict {
		return nil, http.StatusConflict, "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
	}
	updates := []object{}
	for _, u := range s.updates[:min(len(s.updates), cmp.Or(numberAt(in, "limit"), 100))] {
		updates = append(updates, object{"update_id": u.id, u.kind: u.body})
		s.fetched = max(s.fetched, u.id)
	}
	return updates, http.StatusOK, ""
}

func (s *Telegram) write(in payload.Value) (result any, status int, description string) {
	m, fault := s.read(in)
	if fault != "" {
		s.t.Errorf("Telegram would refuse a message: %s", fault)
		return nil, http.StatusBadRequest, "Bad Request: " + fault
	}
	if !s.started[m.Chat] {
		return nil, http.StatusForbidden, "Forbidden: bot can't initiate conversation with a user"
	}
	if status := s.admit(m.Chat, s.overall); status != http.StatusOK {
		return nil, status, http.StatusText(status)
	}
	switch i := s.find(m.Chat, m.ID); {
	case m.ID == "":
		s.lastID++
		m.ID = strconv.Itoa(s.lastID)
		s.messages = append(s.messages, m)
	case i < 0:
		return nil, http.StatusBadRequest, "Bad Request: message to edit not found"
	case reflect.DeepEqual(s.messages[i], m):
		return nil, http.StatusBadRequest, "Bad Request: message is not modified"
	default:
		s.messages[i] = m
	}
	if in.At("reply_markup", "force_reply") == "true" {
		s.prompts[m.Chat] = m.ID
	}
	return messageIn(m.Chat, m.ID), http.StatusOK, ""
}

func (s *Telegram) read(in payload.Value) (m Message, fault string) {
	m = Message{Chat: textAt(in, "chat_id"), ID: textAt(in, "message_id"), Text: textAt(in, "text")}
	units := utf16.Encode([]rune(m.Text))
	if in.At("parse_mode") != "" || in.At("link_preview_options", "is_disabled") != "true" {
		s.t.Errorf("a message has markup or previews: %s", in)
	}
	entities := in.At("entities").Elements()
	if len(units) == 0 || len(units) > 4096 || len(entities) > 100 {
		return m, "message is empty or too long"
	}
	for _, entity := range entities {
		start, length := numberAt(entity, "offset"), numberAt(entity, "length")
		if length == 0 || start+length > len(units) {
			return m, "an entity is outside the text"
		}
		if textAt(entity, "type") == "pre" {
			copy(units[start:], slices.Repeat([]uint16{' '}, length))
		}
	}
	m.Parsed = string(utf16.Decode(units))
	for _, row := range in.At("reply_markup", "inline_keyboard").Elements() {
		for _, button := range row.Elements() {
			data := textAt(button, "callback_data")
			if data == "" || len(data) > 64 {
				return m, "BUTTON_DATA_INVALID"
			}
			m.Buttons = append(m.Buttons, Button{Label: textAt(button, "text"), Data: data})
		}
	}
	return m, ""
}

func messageIn(chat, id string) object {
	return object{"message_id": payload.Value(id), "chat": object{"id": payload.Value(chat), "type": "private"}}
}

// push adds an update from an account, and returns its id.
func (s *Telegram) push(account int, kind string, body object) int {
	s.lastID++
	body["from"] = object{"id": account, "is_bot": false, "first_name": "A", "language_code": s.Language}
	s.updates = append(s.updates, telegramUpdate{id: s.lastID, at: s.now(), kind: kind, body: body})
	return s.lastID
}

func (s *Telegram) confirmed(id int) bool {
	return !slices.ContainsFunc(s.updates, func(u telegramUpdate) bool { return u.id == id })
}

// handled waits for an update to be confirmed, and returns the text of a message that was sent meanwhile.
func (s *Telegram) handled(account, id int) string {
	s.t.Helper()
	before := len(s.messages)
	s.await("an update to be confirmed", func() bool { return s.confirmed(id) })
	for _, m := range s.messages[before:] {
		if m.Chat == s.ChatOf(account) && m.Buttons == nil {
			return m.Text
		}
	}
	return ""
}

// Say implements [Service].
func (s *Telegram) Say(account int, text string) string { return s.Reply(account, "", text) }

// Reply is [Telegram.Say] in answer to a message.
func (s *Telegram) Reply(account int, to, text string) string {
	s.t.Helper()
	defer s.lock()()
	chat := s.ChatOf(account)
	s.started[chat] = true
	body := messageIn(chat, strconv.Itoa(s.lastID+1))
	if body["text"] = text; to != "" {
		body["reply_to_message"] = messageIn(chat, to)
	}
	return s.handled(account, s.push(account, "message", body))
}

// Answer implements [Service].
func (s *Telegram) Answer(account int, text string) string {
	s.mu.Lock()
	prompt := s.prompts[s.ChatOf(account)]
	s.mu.Unlock()
	return s.Reply(account, prompt, text)
}

// pushTap returns the ids of the tap and of its update.
func (s *Telegram) pushTap(account int, m Message, data string) (tap string, id int) {
	tap = "tap" + strconv.Itoa(s.lastID)
	s.taps[tap] = s.now()
	return tap, s.push(account, "callback_query", object{"id": tap, "message": messageIn(m.Chat, m.ID), "data": data})
}

// Touch implements [Service]. A reply acknowledges the tap, and so does a poll that confirms its update.
func (s *Telegram) Touch(account int, m Message, data string) Touch {
	defer s.lock()()
	tap, id := s.pushTap(account, m, data)
	return Touch{
		chats: s.chats, delivered: func() bool { return s.fetched >= id },
		acknowledged: func() bool { return s.toasts[tap] != "" || s.confirmed(id) },
	}
}

// Press taps a button, and returns the way to wait for the reply.
func (s *Telegram) Press(account int, m Message, data string) (reply func() string) {
	defer s.lock()()
	tap, id := s.pushTap(account, m, data)
	before := s.prompts[s.ChatOf(account)]
	return func() string {
		defer s.lock()()
		s.handled(account, id)
		if prompt := s.prompts[s.ChatOf(account)]; prompt != before {
			return s.messages[s.find(s.ChatOf(account), prompt)].Text
		}
		return s.toasts[tap]
	}
}

// Tap implements [Service].
func (s *Telegram) Tap(account int, m Message, data string) string {
	return s.Press(account, m, data)()
}
