package client

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

// These tests are about what stands between client and server. The queue's own
// suite runs against the real server, in package server.

var ref = approval.Ref{Topic: queuetest.Topic, ID: "ACT-A7B3F9"}

// direct hands requests to a handler with no network, so that time can be simulated.
type direct http.HandlerFunc

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	d(recorder, r)
	return recorder.Result(), r.Context().Err()
}

func clientOf(t *testing.T, handler direct) *Client {
	c, err := New("http://localhost", "token")
	if err != nil {
		t.Fatal(err)
	}
	c.http.Transport = handler
	return c
}

func TestSettingsAreChecked(t *testing.T) {
	t.Parallel()
	expect := queuetest.Expect{TB: t}
	for _, address := range []string{"localhost:7468", "ftp://host", "http://", "https://user:hunter2@host", "https://host?token=hunter2"} {
		_, err := New(address, "token")
		expect.Refused(approval.InvalidArgument, "COUNTERSIGN_URL")(nil, err)
		expect.Equal("false", strings.Contains(err.Error(), "hunter2"))
	}
	for _, token := range []string{"", "Bearer abc", "a\r\nX: y", "ｔｏｋｅｎ"} {
		expect.Refused(approval.Unauthenticated, "COUNTERSIGN_TOKEN")(New("http://localhost", token))
	}
}

func TestTokenFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	expect := queuetest.Expect{TB: t}
	var followed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	defer elsewhere.Close()
	redirector := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirector.Close()
	c, err := New(redirector.URL, "token")
	expect.NoError(err)
	expect.Refused(approval.Unavailable, "redirect", elsewhere.URL)(c.Whoami(t.Context()))
	expect.Refused(approval.Unavailable, "redirect")(c.Claim(t.Context(), ref))
	expect.Equal("false", followed.Load())
}

func TestAnotherServicesSuccessIsNoClaim(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "null", "{}", `{"ok":true}`, `{"item":7}`, "<html>Sign in</html>"} {
		c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
		queuetest.Expect{TB: t}.Refused(approval.Unavailable, "not Countersign's")(c.Claim(t.Context(), ref))
	}
}

func TestOnlyRepeatableRequestsAreRetried(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, expect := t.Context(), queuetest.Expect{TB: t}
		var sent int
		c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			sent++
			w.WriteHeader(http.StatusBadGateway)
		})
		times := func(want int) func(any, error) {
			return func(_ any, err error) {
				t.Helper()
				expect.Equal(fmt.Sprint(want, " unavailable"), sent, approval.CodeOf(err))
				sent = 0
			}
		}
		request, held, verdict := queuetest.Request(`{}`), queuetest.Refund(`{}`), approval.Verdict{Ref: ref}
		times(1)(c.Enqueue(ctx, request))
		times(1)(c.Approve(ctx, verdict))
		times(1)(c.Reject(ctx, verdict))
		times(1)(c.Modify(ctx, approval.Edit{Verdict: verdict, Patch: `{"a":1}`}))
		times(1)(c.Claim(ctx, ref))
		times(1)(c.Release(ctx, approval.Release{Ref: ref, Call: held.Call}))
		times(1)(c.Announce(ctx, approval.OpenCallsQuery{Topic: ref.Topic}))
		times(1)(c.RotateToken(ctx, auth.TokenRequest{UserRef: auth.UserRef{Name: "ana"}}))

		request.IdempotencyKey = "key"
		times(attempts)(c.Enqueue(ctx, request))
		times(attempts)(c.Get(ctx, ref))
		times(attempts)(c.Hold(ctx, held))
		times(attempts)(c.Finish(ctx, approval.Report{Ref: ref, Outcome: approval.Failed}))
	})
}

func TestWaitOutlastsAProxysTimeOut(t *testing.T) {
	t.Parallel()
	for _, idle := range []time.Duration{10 * time.Second, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			expect, start := queuetest.Expect{TB: t}, time.Now()
			decided := start.Add(20 * time.Minute)
			c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
				asked, err := time.ParseDuration(r.FormValue("timeout_seconds") + "s")
				expect.NoError(err)
				clock.Sleep(r.Context(), min(asked, idle, time.Until(decided)))
				switch {
				case !time.Now().Before(decided):
					fmt.Fprint(w, `{"item":{"status":"approved"},"timed_out":false}`)
				case asked > idle:
					w.WriteHeader(http.StatusGatewayTimeout)
				default:
					fmt.Fprint(w, `{"item":{"status":"pending"},"timed_out":true}`)
				}
			})
			waited, err := c.Wait(t.Context(), approval.WaitFor(ref, 5*time.Minute))
			expect.Equal("pending true <nil> 5m0s", waited.Item.Status, waited.TimedOut, err, time.Since(start).Round(time.Second))

			briefly, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			_, err = c.Wait(briefly, approval.WaitFor(ref, time.Hour))
			expect.Equal("context deadline exceeded", err)

			waited, err = c.Wait(t.Context(), approval.WaitFor(ref, time.Hour))
			expect.Equal("approved false <nil>", waited.Item.Status, waited.TimedOut, err)
		})
	}
}

func TestWaitOnADeadServerIsUnavailable(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := clientOf(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		queuetest.Expect{TB: t}.Refused(approval.Unavailable, "did not answer")(c.Wait(t.Context(), approval.WaitFor(ref, time.Minute)))
	})
}
