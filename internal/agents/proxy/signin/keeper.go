// Package signin signs the gate in to upstreams by OAuth, as the MCP specification
// has it, and keeps their tokens fresh. Any number of processes share one sign-in.
package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
)

// rereadAfter is how long a process goes on with a token after another has signed out or in again.
const rereadAfter = time.Second

// Options configure a [Keeper].
type Options struct {
	Name string
	// Endpoint has the upstream's URL and headers.
	Endpoint upstream.Endpoint
	// OAuth need not be enabled. The vault is then left alone until the upstream asks for a token.
	OAuth config.OAuth
	Vault Vault
	// OnServer says that an admin of the server signs in, and not the agent's user.
	OnServer bool
}

// Keeper holds the sign-in to one upstream. It implements [upstream.Credentials], and is safe for concurrent use.
type Keeper struct {
	Options
	target  string
	address *url.URL

	mu sync.Mutex
	// asked is set once the upstream is known to want a token.
	asked bool
	// known is the grant as the vault had it at readAt.
	known  grant
	readAt time.Time
	// unsaved is a renewal that the vault could not take, and so holds the only good refresh token.
	unsaved *renewal
}

// New fills in the options' variables. It contacts nothing.
func New(options Options) (*Keeper, error) {
	k := &Keeper{Options: options, target: options.Endpoint.Target(), asked: options.OAuth.Enabled}
	var err error
	for _, text := range []*string{&k.OAuth.ClientID, &k.OAuth.ClientSecret, &k.OAuth.Issuer} {
		if *text, err = config.Expand(*text); err != nil {
			return nil, err
		}
	}
	if k.address, err = url.Parse(k.Endpoint.URL); err != nil || !config.IsProtected(k.Endpoint.URL) {
		return nil, ErrInsecure
	}
	return k, nil
}

// ErrInsecure refuses an upstream to which a token would travel in the clear.
var ErrInsecure = errors.New("OAuth needs an upstream with an https:// URL, or one on this machine")

// Token implements [upstream.Credentials].
func (k *Keeper) Token(ctx context.Context) (string, error) {
	k.mu.Lock()
	asked, known, recent := k.asked, k.known, time.Since(k.readAt) < rereadAfter
	k.mu.Unlock()
	if !asked {
		return "", nil
	}
	if known.fresh() && recent {
		return known.Access, nil
	}
	reading := ctx
	if known.fresh() {
		var cancel context.CancelFunc
		reading, cancel = context.WithTimeout(ctx, rereadAfter)
		defer cancel()
	}
	k.saveAgain(reading)
	r, err := k.read(reading)
	switch {
	case err != nil && known.works():
		return k.remember(known), nil // calls that pass do not depend on the store
	case err != nil:
		return "", storeFailed(err)
	case r.Grant.fresh():
		return k.remember(r.Grant), nil
	case r.Grant.Serial == "" && !k.OAuth.Enabled:
		return k.remember(r.Grant), nil // some of its tools may need no token
	case r.Grant.Access == "" && !k.OAuth.Unattended:
		if k.remember(r.Grant); r.URL == "" && !k.OnServer {
			// Only this proxy knows the URL. Without it, the login asks for --url.
			_, _ = k.change(ctx, nil, func(r *record, _ time.Time) { r.URL = k.Endpoint.URL })
		}
		return "", k.needsLogin(r.Grant)
	}
	token, err := k.renew(ctx, r.Grant.Serial)
	if _, final := errors.AsType[loginError](err); err != nil && !final && r.Grant.works() {
		return k.remember(r.Grant), nil
	}
	return token, err
}

// Replace implements [upstream.Credentials].
func (k *Keeper) Replace(ctx context.Context, refused string, response *http.Response, last bool) (string, error) {
	asked, isBearer := challengeOf(response)
	lacksScope := asked.Error == "insufficient_scope"
	if !lacksScope && response.StatusCode == http.StatusForbidden {
		return "", nil
	}
	if !isBearer && refused == "" && !k.OAuth.Enabled {
		// It may want a key in another header. Only an earlier login says otherwise.
		if r, _ := k.read(ctx); r.Grant.Serial == "" {
			return "", nil
		}
	}
	k.mu.Lock()
	k.asked = true
	k.mu.Unlock()
	k.saveAgain(ctx)
	r, err := k.change(ctx, nil, func(r *record, _ time.Time) { r.URL, r.Asked = k.Endpoint.URL, r.Asked.and(asked) })
	canWiden := k.OAuth.Unattended && len(union(r.Grant.Scopes, asked.Scopes)) > len(r.Grant.Scopes)
	switch {
	case err != nil:
		return "", storeFailed(err)
	case !last && r.Grant.Access != refused && r.Grant.fresh():
		return k.remember(r.Grant), nil
	case lacksScope && (last || !canWiden):
		return "", k.askFor(fmt.Sprintf("it wants more permission than the sign-in has (%.200q)", strings.Join(asked.Scopes, " ")))
	case last:
		return "", k.askFor("it refuses the sign-in's token")
	}
	return k.renew(ctx, r.Grant.Serial)
}

// Check says what must be done before the upstream can be used, as far as the vault shows.
func (k *Keeper) Check(ctx context.Context) error {
	r, err := k.read(ctx)
	switch g := r.Grant; {
	case err != nil:
		return storeFailed(err)
	case g.works(), g.Refresh != "", k.OAuth.Unattended && r.Trouble == "":
		return nil
	case k.OAuth.Unattended:
		return errors.New(r.Trouble)
	}
	return k.needsLogin(r.Grant)
}

// Logout forgets the sign-in, and reports whether there was one.
func (k *Keeper) Logout(ctx context.Context, by approval.Caller) (was bool, err error) {
	err = k.Vault.Change(ctx, k.Name, k.target, &by, func(stored string, _ time.Time) string {
		was = decode(stored).Grant.Serial != ""
		return ""
	})
	return was, err
}

// remember returns the grant's access token, which serves until the vault is next read.
func (k *Keeper) remember(g grant) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.known, k.readAt = g, time.Now()
	return g.Access
}

// loginError is a failure that only a person can mend.
type loginError struct{ error }

func (k *Keeper) needsLogin(g grant) error {
	if g.Serial == "" {
		return k.askFor("it needs a sign-in")
	}
	return k.askFor("the sign-in to it has expired")
}

func (k *Keeper) askFor(reason string) error {
	remedy := "the user must run `countersign upstream login " + k.Name + "` in a terminal of their own"
	switch {
	case k.OAuth.Unattended:
		remedy = "whoever manages config.yaml must check its oauth settings"
	case k.OnServer:
		remedy = "an admin must run `countersign upstream login " + k.Name + "` on the Countersign server"
	}
	return loginError{fmt.Errorf("%s, so %s", reason, remedy)}
}

func storeFailed(err error) error {
	return fmt.Errorf("its sign-in is out of reach (%s)", approval.AsRefusal(err).Message)
}
