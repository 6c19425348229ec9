package notify

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// longestRetryAfter keeps one mistaken header from silencing a target.
const longestRetryAfter = time.Hour

// post follows no redirect, which would take the message somewhere that nobody configured.
func post(ctx context.Context, to config.Endpoint, body string, headers map[string]string) *failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL.String(), strings.NewReader(body))
	if err != nil {
		return unreachable(err)
	}
	request.Header.Set("User-Agent", "Countersign")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return unreachable(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4096) // so that the connection can be used again
	return failureOf(response)
}

// failureOf returns nil for a success.
func failureOf(response *http.Response) *failure {
	status := response.StatusCode
	if status/100 == 2 {
		return nil
	}
	f := &failure{
		problem: strings.TrimSpace(fmt.Sprintf("it answered %d %s", status, http.StatusText(status))),
		status:  status, retryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	switch {
	case status/100 == 3:
		f.problem += "; redirects are not followed, so give the final url"
	case status == http.StatusUnauthorized:
		f.problem += "; check the url and the secret"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusGone:
		f.problem += "; check the url, or remove the target"
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests && f.retryAfter == 0:
		f.problem, f.blame = f.problem+"; check the url and the secret, and any filter on the way", onMessage
	}
	return f
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(longestRetryAfter.Seconds()))) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(at), 0), longestRetryAfter)
	}
	return 0
}

// event is a webhook's body, in the shape that Standard Webhooks recommends.
type event struct {
	id        string
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

type eventData struct {
	ID        approval.ID     `json:"id"`
	Topic     approval.Topic  `json:"topic"`
	Seq       int64           `json:"seq"`
	Title     string          `json:"title"`
	Status    approval.Status `json:"status"`
	Priority  int             `json:"priority"`
	ExpiresAt time.Time       `json:"expires_at"`
	URL       string          `json:"url"`
	// EscalateTo is set on item.escalated.
	EscalateTo []string `json:"escalate_to,omitzero"`
}

func (c courier) eventOf(n *store.Notice) event {
	item := &n.Item
	var people []string
	if n.Type == escalated {
		people = item.Escalation.To
	}
	return event{id: c.idOf(n), Type: "item." + string(n.Type), Timestamp: n.At, Data: eventData{
		ID: item.ID, Topic: item.Topic, Seq: n.Seq, Title: payload.Visible(payload.Mask(item.Title)), Status: item.Status,
		Priority: priorityAt(item, n.At), ExpiresAt: item.ExpiresAt, URL: c.linkTo(item), EscalateTo: people,
	}}
}

func sendWebhook(ctx context.Context, target config.Target, e event) *failure {
	return attempt(ctx, target, func(ctx context.Context, to config.Endpoint) *failure {
		id, at, body := "msg_"+e.id, strconv.FormatInt(time.Now().Unix(), 10), approval.MustEncode(e)
		return post(ctx, to, body, map[string]string{
			"Content-Type": "application/json", "Webhook-Id": id, "Webhook-Timestamp": at, "Webhook-Signature": sign(to.Secret, id, at, body),
		})
	})
}

func sign(key, id, timestamp, body string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id + "." + timestamp + "." + body))
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// urgentPriority is that of an item that is due today, or severe and near its deadline.
const urgentPriority = 60

// sendNtfy keeps agents' words in the body, which ntfy shows as plain text, and out of the headers.
func sendNtfy(ctx context.Context, to config.Endpoint, m message) *failure {
	headers := map[string]string{"Content-Type": "text/plain; charset=utf-8", "X-Title": mime.BEncoding.Encode("UTF-8", m.heading), "X-Click": m.link}
	if m.priority >= urgentPriority {
		headers["X-Priority"] = "high"
	}
	if to.Secret != "" {
		headers["Authorization"] = "Bearer " + to.Secret
	}
	return post(ctx, to, m.text(), headers)
}

// sendSlack puts agents' words in plain_text objects. In case a client or a
// compatible service reads them as more, the characters that start a mention or
// a link become their full-width forms.
func sendSlack(ctx context.Context, to config.Endpoint, m message) *failure {
	type object = map[string]any
	disarm := strings.NewReplacer("<", "＜", ">", "＞", "@", "＠").Replace
	plain := func(text string) object { return object{"type": "plain_text", "text": disarm(text), "emoji": false} }
	link := func(url, label string) object {
		return object{"type": "context", "elements": []object{{"type": "mrkdwn", "text": "<" + url + "|" + label + ">", "verbatim": true}}}
	}
	blocks := []object{{"type": "header", "text": plain(m.heading)}}
	for _, e := range m.entries {
		blocks = append(blocks, object{"type": "section", "text": plain(e.title + "\n" + e.details)})
		if e.link != "" {
			blocks = append(blocks, link(e.link, m.language.Text("notify.open")))
		}
	}
	if footer := m.footer(); footer != "" {
		blocks = append(blocks, link(m.link, footer))
	}
	// Slack parses the preview, so only our own words go there.
	body := object{"text": m.heading, "blocks": blocks, "unfurl_links": false, "unfurl_media": false}
	return post(ctx, to, approval.MustEncode(body), map[string]string{"Content-Type": "application/json"})
}
