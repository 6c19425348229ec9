package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

// bed is a store that can be cut off, with a sign-in that is due for renewal.
type bed struct {
	*queuetest.Fixture
	queuetest.Expect
	Vault
	down atomic.Bool
	// changed runs after each attempt at a change.
	changed func()
	url     string
	// refreshes counts the requests for a token, and during runs in each.
	refreshes atomic.Int32
	during    func()
}

func newBed(t *testing.T) *bed {
	t.Parallel()
	b := &bed{Fixture: queuetest.New(t, ""), Expect: queuetest.Expect{TB: t}, during: func() {}, changed: func() {}}
	b.Vault = b.Queue.Users().UpstreamVault()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count := b.refreshes.Add(1)
		b.during()
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":"after %s","refresh_token":"r%d","token_type":"bearer","expires_in":3600}`, r.PostFormValue("refresh_token"), count)
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	b.edit(func(r *record, now time.Time) {
		r.Grant = grant{Serial: "first", Client: client{ID: "gate", TokenURL: b.url}, Access: "old", Refresh: "r0", RenewAt: now, ExpiresAt: now}
	})
	return b
}

func (b *bed) Change(ctx context.Context, name, target string, by *approval.Caller, change func(string, time.Time) string) error {
	if b.down.Load() {
		return errors.New("the store is down")
	}
	defer b.changed()
	return b.Vault.Change(ctx, name, target, by, change)
}

func (b *bed) Read(ctx context.Context, name string) (map[string]string, error) {
	if b.down.Load() {
		return nil, errors.New("the store is down")
	}
	return b.Vault.Read(ctx, name)
}

// process returns a keeper that remembers nothing.
func (b *bed) process() *Keeper { return b.keeperAt(b.url) }

func (b *bed) keeperAt(address string) *Keeper {
	k, err := New(Options{Name: "bank", Endpoint: upstream.Endpoint{URL: address}, OAuth: config.OAuth{Enabled: true}, Vault: b})
	b.NoError(err)
	return k
}

func (b *bed) edit(fn func(*record, time.Time)) {
	_, err := b.process().change(b.Context(), nil, fn)
	b.NoError(err)
}

func (b *bed) token(k *Keeper) string {
	token, err := k.Token(b.Context())
	if err != nil {
		return err.Error()
	}
	return token
}

func TestADeadHoldersLeaseIsTakenOverOnlyOnceItEnds(t *testing.T) {
	b := newBed(t)
	b.edit(func(r *record, now time.Time) { r.Holder, r.FreeAt = "killed", now.Add(lease) })
	waiting, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	b.changed = giveUp
	_, err := b.process().Token(waiting)
	b.Equal("true 0", err != nil, b.refreshes.Load())
	b.Advance(lease)
	b.Equal("after r0 1", b.token(b.process()), b.refreshes.Load())
}

func TestARenewalOutlastsItsCallerAndTheStore(t *testing.T) {
	b := newBed(t)
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	b.during = func() {
		giveUp()
		b.down.Store(true)
	}
	k := b.process()
	token, err := k.Token(ctx)
	b.Equal("after r0 <nil>", token, err)
	k.readAt = time.Time{}
	b.Equal("after r0", b.token(k))
	b.down.Store(false)
	b.Equal("after r0 1", b.token(b.process()), b.refreshes.Load())
}

func TestALogoutDuringARenewalStands(t *testing.T) {
	b := newBed(t)
	b.during = func() { _, _ = b.process().Logout(t.Context(), approval.LocalUser("owner", true)) }
	b.token(b.process())
	b.Equal("true", strings.Contains(b.token(b.process()), "needs a sign-in"))
}

func TestATokenIsForOneURL(t *testing.T) {
	b := newBed(t)
	b.Equal("true 0", strings.Contains(b.token(b.keeperAt(b.url+"/other")), "needs a sign-in"), b.refreshes.Load())
	b.Equal("after r0", b.token(b.process()))
}

// These addresses are only judged. None is contacted.
func TestWhereAnUpstreamMaySendTheGate(t *testing.T) {
	t.Parallel()
	const remote, local = "https://bank.example/mcp", "http://localhost:1/mcp"
	for _, c := range []struct {
		upstream, issuer, named string
		allowed                 bool
	}{
		{remote, "", "https://id.example/token", true},
		{remote, "", "http://id.example/token", false},
		{remote, "", "http://127.0.0.1:2/token", false},
		{remote, "", "https://LOCALHOST:2/token", false},
		{remote, "http://127.0.0.1:2", "http://127.0.0.1:2/token", true},
		{remote, "http://127.0.0.1:2", "http://127.0.0.1:3/token", false},
		{local, "", "http://127.0.0.1:2/token", true},
		{local, "", "file:///token", false},
		{"http://bank.example/mcp", "", "https://id.example/token", false},
	} {
		k, err := New(Options{Endpoint: upstream.Endpoint{URL: c.upstream}, OAuth: config.OAuth{Issuer: c.issuer}})
		if named, _ := url.Parse(c.named); err == nil {
			err = k.mayContact(named)
		}
		if (err == nil) != c.allowed {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
