// Package issuer talks to the OpenID Connect issuer that config.yaml names. It
// checks what the issuer signs, and hands that to auth as a statement.
package issuer

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
)

// discoveryLife is how long the issuer's endpoints and keys are kept, and so how long a key that it has withdrawn still works.
const discoveryLife = time.Hour

// Client follows config.yaml as it changes, and contacts the issuer only when it
// must. It is safe for concurrent use.
type Client struct {
	config *config.Source
	users  *auth.Directory
	now    func() time.Time
	http   *http.Client

	mu sync.Mutex
	// found and failure are the results of the last discovery of asked, and stand until then.
	asked   string
	until   time.Time
	found   *discovery
	failure error
}

// discovery is what an issuer says of itself.
type discovery struct {
	provider *oidc.Provider
	keys     oidc.KeySet

	KeysURL    string   `json:"jwks_uri"`
	Algorithms []string `json:"id_token_signing_alg_values_supported"`
	Scopes     []string `json:"scopes_supported"`
	// AuthMethods are the ways in which a client can present its secret.
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
}

// session is the issuer under one version of the settings.
type session struct {
	config.OIDC
	*discovery
	client *Client
	// named lists the groups that rules name.
	named []string
}

// New returns a client that checks expiry by this clock.
func New(source *config.Source, users *auth.Directory, now func() time.Time) *Client {
	return &Client{config: source, users: users, now: now, http: newHTTPClient(guarded{})}
}

// Configured reports whether config.yaml names an issuer at present.
func (c *Client) Configured() bool { return c.config.Current().OIDC != nil }

// Settings returns those under oidc, with their variables filled in.
func (c *Client) Settings() (config.OIDC, error) { return settingsOf(c.config.Current()) }

func settingsOf(current *config.Config) (config.OIDC, error) {
	if current.OIDC == nil {
		return config.OIDC{}, approval.Refuse(approval.NotFound, "this server has no issuer; set oidc in its config.yaml")
	}
	settings, err := current.OIDC.Resolve()
	if err != nil {
		return settings, failed(err)
	}
	return settings, nil
}

// Check reports whether the issuer can be reached and is the one that config.yaml names.
func (c *Client) Check(ctx context.Context) error {
	_, err := c.open(ctx)
	return err
}

// failed keeps the cause for the log, since it may quote the issuer.
func failed(cause error) error {
	return &approval.Refusal{
		Code: approval.Unavailable, Why: approval.Because(approval.IssuerFailed), Cause: cause,
		Message: "the issuer could not be asked, or its answer was not accepted; try again, and see the server's log for the cause",
	}
}

func (c *Client) open(ctx context.Context) (*session, error) {
	current := c.config.Current()
	settings, err := settingsOf(current)
	if err != nil {
		return nil, err
	}
	found, err := c.discovered(ctx, settings.Issuer)
	if err != nil {
		return nil, failed(err)
	}
	s := &session{OIDC: settings, discovery: found, client: c}
	for _, rule := range current.Rules {
		s.named = append(s.named, rule.Bar.Groups()...)
	}
	return s, nil
}

// discovered keeps an earlier discovery in use while the issuer is down.
func (c *Client) discovered(ctx context.Context, issuer string) (*discovery, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asked != issuer {
		c.asked, c.until, c.found = issuer, time.Time{}, nil
	}
	if !c.now().Before(c.until) {
		var found *discovery
		// Other requests share the result, so this one's end must not cut it short.
		switch found, c.failure = c.discover(context.WithoutCancel(ctx), issuer); {
		case c.failure == nil:
			c.found, c.until = found, c.now().Add(discoveryLife)
		case c.found == nil:
			c.until = c.now().Add(askAgainAfter)
		default:
			c.until = c.now().Add(auth.RecheckLease)
		}
	}
	if c.found == nil {
		return nil, c.failure
	}
	return c.found, nil
}

func (c *Client) discover(ctx context.Context, issuer string) (*discovery, error) {
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, c.http), issuer)
	if err != nil {
		return nil, fmt.Errorf("discover %s: %w", issuer, err)
	}
	found := &discovery{provider: provider}
	if err := provider.Claims(found); err != nil {
		return nil, fmt.Errorf("discover %s: %w", issuer, err)
	}
	if page := provider.Endpoint().AuthURL; !config.IsProtected(page) {
		return nil, fmt.Errorf("%s has its sign-in page at %.200q, which is not https", issuer, page)
	}
	// Only a key pair shows that the issuer signed.
	found.Algorithms = slices.DeleteFunc(found.Algorithms, func(name string) bool { return !slices.Contains(asymmetric(), name) })
	found.keys = oidc.NewRemoteKeySet(oidc.ClientContext(context.Background(), newHTTPClient(&paced{now: c.now})), found.KeysURL)
	return found, nil
}

func asymmetric() []string {
	return []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA}
}
