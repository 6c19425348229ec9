package issuer

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/config"
)

const (
	requestTimeout = 10 * time.Second
	maxAnswerBytes = 1 << 20
	// askAgainAfter spaces the requests to the issuer that strangers can cause.
	askAgainAfter = 5 * time.Second
)

func newHTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, Timeout: requestTimeout}
}

// guarded sends nothing in the clear over a network, and reads only so much.
type guarded struct{}

func (guarded) RoundTrip(r *http.Request) (*http.Response, error) {
	if !config.IsProtected(r.URL.String()) {
		return nil, fmt.Errorf("%s is not https", r.URL.Redacted())
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}

// paced fetches the issuer's keys at most once in [askAgainAfter], and otherwise
// repeats the last result. The library asks anew for each signature that fails.
type paced struct {
	now func() time.Time

	mu      sync.Mutex
	until   time.Time
	keys    []byte
	failure error
}

func (p *paced) RoundTrip(r *http.Request) (*http.Response, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.now().Before(p.until) {
		p.keys, p.failure = fetch(r)
		p.until = p.now().Add(askAgainAfter)
	}
	if p.failure != nil {
		return nil, p.failure
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(p.keys))}, nil
}

func fetch(r *http.Request) ([]byte, error) {
	response, err := newHTTPClient(guarded{}).Do(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the issuer answered %s", response.Status)
	}
	return io.ReadAll(response.Body)
}
