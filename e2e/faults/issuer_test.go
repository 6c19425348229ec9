package faults

import (
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/queue/queuetest"
)

// issuerDelay is how long the issuer takes to answer, once it has made new tokens.
const issuerDelay = 2 * time.Millisecond

// issuer stands in front of an upstream as its authorization server. Each refresh
// token works once, and its second use ends the sign-in.
type issuer struct {
	t   *testing.T
	url string
	// arrived, if set, is run as the next refresh begins, and may have it lost on the way.
	arrived    atomic.Pointer[func() (lost bool)]
	refreshing atomic.Int64

	mu              sync.Mutex
	access, refresh string
	tally           tally
}

// tally counts the refreshes that were granted, and those whose token had been spent.
type tally struct{ rotated, reused int }

func startIssuer(t *testing.T, upstream string) *issuer {
	target, err := url.Parse(upstream)
	queuetest.Expect{TB: t}.NoError(err)
	i, mux := &issuer{t: t}, http.NewServeMux()
	// A gate that is killed breaks off its requests, which is not worth a line.
	behind := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = target }, ErrorLog: log.New(io.Discard, "", 0)}
	mux.HandleFunc("POST /mcp", func(w http.ResponseWriter, r *http.Request) {
		if !i.accepts(r.Header.Get("Authorization")) {
			w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		// The upstream may answer while the last of the request is still being read.
		_ = http.NewResponseController(w).EnableFullDuplex()
		behind.ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("POST /token", i.token)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	i.url = server.URL + "/mcp"
	return i
}

func (i *issuer) accepts(authorization string) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.access != "" && authorization == "Bearer "+i.access
}

// expire ends the access token, and returns the tally.
func (i *issuer) expire() tally {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.access = ""
	return i.tally
}

// since returns what has been added to an earlier tally.
func (i *issuer) since(earlier tally) tally {
	i.mu.Lock()
	defer i.mu.Unlock()
	return tally{i.tally.rotated - earlier.rotated, i.tally.reused - earlier.reused}
}

func (i *issuer) token(w http.ResponseWriter, r *http.Request) {
	isRefresh := r.PostFormValue("grant_type") == "refresh_token"
	if isRefresh {
		if i.refreshing.Add(1) > 1 {
			i.t.Error("two refreshes were under way at once")
		}
		defer i.refreshing.Add(-1)
		if arrived := i.arrived.Swap(nil); arrived != nil && (*arrived)() {
			return
		}
	}
	status, answer := i.grant(isRefresh, r.PostFormValue("refresh_token"))
	time.Sleep(issuerDelay)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, answer)
}

func (i *issuer) grant(isRefresh bool, token string) (status int, answer string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if isRefresh && token != i.refresh {
		i.access, i.refresh = "", ""
		i.tally.reused++
		return http.StatusBadRequest, `{"error":"invalid_grant"}`
	}
	if isRefresh {
		i.tally.rotated++
	}
	i.access, i.refresh = rand.Text(), rand.Text()
	return http.StatusOK, fmt.Sprintf(`{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":3600}`, i.access, i.refresh)
}
