package signin

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/countersign/countersign/internal/approval"
)

// renewEarly is how long before its end a token is replaced, unless that is over a quarter of its life.
const renewEarly = time.Minute

// Vault keeps sign-ins, as auth.UpstreamVault describes.
type Vault interface {
	Read(ctx context.Context, name string) (byTarget map[string]string, err error)
	Change(ctx context.Context, name, target string, by *approval.Caller, change func(stored string, now time.Time) string) error
}

// record is all that processes share about the sign-in to one upstream.
type record struct {
	URL string `json:"url"`
	// Asked is what the upstream last demanded, for the next login to ask for.
	Asked challenge `json:"asked,omitzero"`
	Grant grant     `json:"grant,omitzero"`

	// Holder alone may spend the refresh token until FreeAt. Without a holder, FreeAt
	// ends the pause after a failure, which Trouble describes.
	Holder  string    `json:"holder,omitzero"`
	FreeAt  time.Time `json:"free_at,omitzero"`
	Trouble string    `json:"trouble,omitzero"`
}

// grant is a client's tokens, with what it takes to replace them.
type grant struct {
	// Serial changes with the tokens. It is empty if there has been no sign-in.
	Serial string   `json:"serial,omitzero"`
	Client client   `json:"client,omitzero"`
	Scopes []string `json:"scopes,omitempty"`

	// Access is empty once the sign-in has ended.
	Access  string `json:"access,omitzero"`
	Refresh string `json:"refresh,omitzero"`
	// These are zero if the authorization server gave no lifetime.
	RenewAt   time.Time `json:"renew_at,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// with returns the grant with new tokens.
func (g grant) with(token *oauth2.Token) grant {
	g.Serial, g.Access, g.Refresh = rand.Text(), token.AccessToken, token.RefreshToken
	g.RenewAt, g.ExpiresAt = token.Expiry, token.Expiry
	if !token.Expiry.IsZero() && (g.Refresh != "" || g.Client.Unattended) {
		g.RenewAt = token.Expiry.Add(-min(renewEarly, time.Until(token.Expiry)/4))
	}
	return g
}

// ended returns the grant without its tokens.
func (g grant) ended() grant { return grant{Serial: rand.Text(), Client: g.Client, Scopes: g.Scopes} }

// fresh reports whether the access token needs no renewal yet, and works whether it has not expired.
func (g grant) fresh() bool { return g.Access != "" && isAhead(g.RenewAt) }
func (g grant) works() bool { return g.Access != "" && isAhead(g.ExpiresAt) }

func isAhead(end time.Time) bool { return end.IsZero() || time.Now().Before(end) }

// decode takes what cannot be read for no sign-in.
func decode(stored string) (r record) {
	if approval.Read([]byte(stored), &r) != nil {
		return record{}
	}
	return r
}

// KnownURLs lists the URLs under one name that have a sign-in, or have asked for one.
func KnownURLs(ctx context.Context, vault Vault, name string) (urls []string, err error) {
	stored, err := vault.Read(ctx, name)
	for _, text := range stored {
		urls = append(urls, decode(text).URL)
	}
	return urls, err
}

func (k *Keeper) read(ctx context.Context) (record, error) {
	stored, err := k.Vault.Read(ctx, k.Name)
	return k.fitting(decode(stored[k.target])), err
}

// change returns the record as fn has left it.
func (k *Keeper) change(ctx context.Context, by *approval.Caller, fn func(r *record, now time.Time)) (r record, err error) {
	err = k.Vault.Change(ctx, k.Name, k.target, by, func(stored string, now time.Time) string {
		r = k.fitting(decode(stored))
		before := approval.MustEncode(r)
		if fn(&r, now); approval.MustEncode(r) == before {
			return stored
		}
		r.URL = k.Endpoint.URL
		return approval.MustEncode(r)
	})
	return r, err
}

// fitting drops a grant of another client or kind than config.yaml now names.
func (k *Keeper) fitting(r record) record {
	c := r.Grant.Client
	otherIssuer := k.OAuth.Issuer != "" && !sameIssuer(c.Issuer, k.OAuth.Issuer)
	if c.Unattended != k.OAuth.Unattended || k.OAuth.ClientID != "" && c.ID != k.OAuth.ClientID || otherIssuer {
		r.Grant = grant{}
	}
	return r
}

// union joins lists of scopes, in order and without repeats.
func union(lists ...[]string) (all []string) {
	const most = 200
	for _, scope := range strings.Fields(strings.Join(slices.Concat(lists...), " ")) {
		if len(all) < most && !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	return all
}
