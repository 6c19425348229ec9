// Package client is the queue of a server, reached over HTTP with a token.
package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
)

const (
	connectTimeout = 5 * time.Second
	// answerTimeout limits one attempt, beyond the time that it asks the server to wait.
	answerTimeout = time.Minute
	// A request that is safe to repeat is sent up to attempts times. The pause
	// between attempts doubles from firstPause up to longestPause.
	attempts     = 4
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// Client is safe for concurrent use. It follows no redirect, and repeats only
// requests that have the same effect however often they arrive.
type Client struct {
	base, token string
	http        *http.Client
}

// New checks the settings without contacting the server.
func New(address, token string) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery+base.Fragment != "" {
		return nil, approval.Refuse(approval.InvalidArgument, "COUNTERSIGN_URL must be a server's address, such as https://approvals.example.com, with no credentials or query")
	}
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, approval.Refuse(approval.Unauthenticated, "COUNTERSIGN_URL is set, so COUNTERSIGN_TOKEN must hold a token from countersign user add, and nothing else")
	}
	return &Client{base: base.String(), token: token, http: &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout, ForceAttemptHTTP2: true,
			// Shorter than the time for which proxies commonly keep an idle connection.
			IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 64,
		},
	}}, nil
}

// Close releases idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// request is one call of the REST API.
type request struct {
	method, path string
	// arguments go in the body of a POST, and otherwise in the query.
	arguments any
	// repeatable is set if a second arrival changes nothing more.
	repeatable bool
	// etag names the answer that the caller has already.
	etag string
	// maxBytes is the largest answer that is read. Zero selects maxAnswerBytes.
	maxBytes int
}

// The largest answers that are read. A page of items may be far larger than anything that a gate asks for.
const (
	maxAnswerBytes = 64 << 20
	maxListBytes   = 1 << 30
)

// errTransient marks a failure that another attempt may not meet.
var errTransient = errors.New("transient")

// exchange sends a request, unless its arguments failed their check.
func exchange[Result any](ctx context.Context, c *Client, r request, invalid error) (result Result, err error) {
	if invalid != nil {
		return result, invalid
	}
	for attempt := 1; ; attempt++ {
		result, err = send[Result](ctx, c, r, answerTimeout)
		if !errors.Is(err, errTransient) || !r.repeatable || attempt == attempts {
			return result, err
		}
		if !clock.Sleep(ctx, backoff(attempt)) {
			return result, ctx.Err()
		}
	}
}

// send makes one attempt. Its error is a refusal or the context's.
func send[Result any](ctx context.Context, c *Client, r request, timeout time.Duration) (result Result, err error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outgoing, err := c.build(limited, r)
	if err != nil {
		return result, approval.Refuse(approval.InvalidArgument, "the request cannot be sent: %v", err)
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return result, cmp.Or(ctx.Err(), c.unreachable(r, err))
	}
	defer response.Body.Close()
	limit := int64(cmp.Or(r.maxBytes, maxAnswerBytes))
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	switch {
	case err != nil:
		return result, cmp.Or(ctx.Err(), c.unreachable(r, err))
	case int64(len(body)) > limit:
		return result, approval.Refuse(approval.TooLarge, "the answer of %s is above the limit of %d MiB; ask for less, or check COUNTERSIGN_URL", c.base, limit>>20)
	case response.StatusCode == http.StatusNotModified && r.etag != "":
		return result, config.ErrUnchanged
	case response.StatusCode != http.StatusOK && response.StatusCode != http.StatusCreated:
		return result, c.refusal(response, body)
	case !fits[Result](body) || approval.Read(body, &result) != nil:
		return *new(Result), c.stranger(response)
	}
	return result, nil
}

// fits reports whether body has every member that a result always has, so that
// another service's "200 OK" never passes for a claim.
func fits[Result any](body []byte) bool {
	have := map[string]bool{}
	for _, member := range payload.Object(body).Members() {
		have[member.Key] = true
	}
	for _, member := range payload.Object(approval.MustEncode(new(Result))).Members() {
		if !have[member.Key] {
			return false
		}
	}
	return true
}

func (c *Client) build(ctx context.Context, r request) (*http.Request, error) {
	arguments, err := approval.Encode(r.arguments)
	if err != nil {
		return nil, err
	}
	address := c.base + r.path
	if r.method != http.MethodPost {
		query := url.Values{}
		for _, member := range payload.Object(arguments).Members() {
			query.Set(member.Key, payload.Field{Value: member.Value}.Text())
		}
		address, arguments = strings.TrimSuffix(address+"?"+query.Encode(), "?"), nil
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(arguments))
	if err != nil {
		return nil, err
	}
	outgoing.Header.Set("Authorization", "Bearer "+c.token)
	if r.etag != "" {
		outgoing.Header.Set("If-None-Match", r.etag)
	}
	if arguments != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	return outgoing, nil
}

func (c *Client) unreachable(r request, cause error) error {
	if failure, ok := errors.AsType[*url.Error](cause); ok {
		cause = failure.Err
	}
	advice := "check COUNTERSIGN_URL and that the server is running"
	if failure, ok := errors.AsType[*net.OpError](cause); !r.repeatable && (!ok || failure.Op != "dial") {
		advice = "the request may have arrived, so look before you send it again"
	}
	return &approval.Refusal{Code: approval.Unavailable, Message: fmt.Sprintf("the server %s did not answer (%v); %s", c.base, cause, advice), Cause: fmt.Errorf("%w: %w", errTransient, cause)}
}

func (c *Client) refusal(response *http.Response, body []byte) error {
	var problem struct {
		Code   approval.Code `json:"code"`
		Detail string        `json:"detail"`
	}
	refusal := c.stranger(response)
	if approval.Read(body, &problem) == nil && problem.Code != "" && problem.Detail != "" {
		refusal = &approval.Refusal{Code: problem.Code, Message: problem.Detail}
	}
	if status := response.StatusCode; status >= http.StatusInternalServerError || status == http.StatusRequestTimeout || response.Header.Get("Retry-After") != "" {
		refusal.Cause = errTransient
	}
	return refusal
}

// stranger describes an answer that no Countersign gave, such as a proxy's.
func (c *Client) stranger(response *http.Response) *approval.Refusal {
	advice := "check COUNTERSIGN_URL and any proxy in front of the server"
	if location, err := response.Location(); err == nil {
		advice = fmt.Sprintf("a token follows no redirect, so if %s://%s is the server, set COUNTERSIGN_URL to that", location.Scheme, location.Host)
	}
	return &approval.Refusal{Code: approval.Unavailable, Message: fmt.Sprintf("%s gave an answer that is not Countersign's (HTTP %d); %s", c.base, response.StatusCode, advice)}
}

// backoff is jittered, so that the clients of a restarted replica do not return together.
func backoff(attempt int) time.Duration {
	longest := min(firstPause<<min(attempt-1, 8), longestPause)
	return longest/2 + rand.N(longest/2)
}
