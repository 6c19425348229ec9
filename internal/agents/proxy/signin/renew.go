package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/clock"
)

// A refresh token may work only once, and its second use may end the sign-in for
// everyone. So one process at a time renews, under a lease that outlasts its request.
const (
	renewWithin = 15 * time.Second
	lease       = 2 * renewWithin
	// waitStep is how often the others look whether it is done.
	waitStep = 50 * time.Millisecond
	// pause spares an authorization server that has just failed.
	pause = 5 * time.Second
)

// renewal is what came of one turn at the lease.
type renewal struct {
	holder string
	// of is the serial of the grant that next replaces. After a failure that may pass, next is zero.
	of   string
	next grant
	err  error
}

// renew replaces the tokens of the grant with this serial, unless another
// process does so first. It returns the new access token.
func (k *Keeper) renew(ctx context.Context, serial string) (string, error) {
	holder := rand.Text()
	for {
		paused := false
		r, err := k.change(ctx, nil, func(r *record, now time.Time) {
			switch g := r.Grant; {
			case g.Serial != serial && g.works():
			case g.Refresh == "" && !k.OAuth.Unattended:
				if g.Access != "" {
					r.Grant = g.ended()
				}
			case now.Before(r.FreeAt):
				paused = r.Holder == ""
			default:
				r.Holder, r.FreeAt = holder, now.Add(lease)
			}
		})
		switch g := r.Grant; {
		case err != nil:
			return "", storeFailed(err)
		case r.Holder == holder:
			return k.renewAs(ctx, holder, r)
		case g.Serial != serial && g.works():
			return k.remember(g), nil
		case g.Access == "" && !k.OAuth.Unattended:
			k.remember(g)
			return "", k.needsLogin(g)
		case paused:
			return "", errors.New(r.Trouble)
		case !clock.Sleep(ctx, waitStep):
			return "", context.Cause(ctx)
		}
	}
}

// renewAs goes on even if its caller gives up, since the answer may hold the only good refresh token.
func (k *Keeper) renewAs(ctx context.Context, holder string, r record) (string, error) {
	ctx = context.WithoutCancel(ctx)
	asking, cancel := context.WithTimeout(ctx, renewWithin)
	defer cancel()
	done := &renewal{holder: holder, of: r.Grant.Serial}
	if k.OAuth.Unattended {
		done.next, done.err = k.grantToClient(asking, r)
	} else {
		done.next, done.err = k.refresh(asking, r.Grant)
	}
	saving, cancel := context.WithTimeout(ctx, lease-renewWithin)
	defer cancel()
	if !k.save(saving, done) && done.err == nil {
		go k.keepSaving(ctx)
	}
	if done.next.Serial != "" {
		k.remember(done.next)
	}
	return done.next.Access, done.err
}

func (k *Keeper) refresh(ctx context.Context, g grant) (grant, error) {
	c := g.Client
	if k.OAuth.ClientSecret != "" {
		c.Secret = k.OAuth.ClientSecret // it may have been replaced since the login
	}
	token, err := k.requestToken(ctx, c, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Refresh}})
	refusal, _ := errors.AsType[*refusal](err)
	switch {
	case err == nil:
		return g.with(token), nil
	// A configured secret can be corrected, and the refresh token then still works.
	case refusal != nil && (refusal.code != "invalid_client" || k.OAuth.ClientSecret == ""):
		return g.ended(), k.needsLogin(g)
	}
	return grant{}, fmt.Errorf("its sign-in could not be renewed: %w", err)
}

// grantToClient gets a token with the client's own credentials.
func (k *Keeper) grantToClient(ctx context.Context, r record) (grant, error) {
	found, err := k.discover(ctx, r)
	if err != nil {
		return grant{}, fmt.Errorf("the gate could not sign in to it: %w", err)
	}
	g := grant{Client: k.configuredClient(found), Scopes: found.scopes}
	form := url.Values{"grant_type": {"client_credentials"}}
	if len(g.Scopes) > 0 {
		form.Set("scope", strings.Join(g.Scopes, " "))
	}
	token, err := k.requestToken(ctx, g.Client, form)
	if _, refused := errors.AsType[*refusal](err); refused {
		return grant{}, k.askFor(err.Error())
	} else if err != nil {
		return grant{}, fmt.Errorf("the gate could not sign in to it: %w", err)
	}
	token.RefreshToken, g.Client.Secret = "", ""
	return g.with(token), nil
}

// save stores a renewal and ends its lease. A login or logout that came meanwhile stands.
func (k *Keeper) save(ctx context.Context, done *renewal) bool {
	_, err := k.change(ctx, nil, func(r *record, now time.Time) {
		switch {
		case r.Grant.Serial != done.of:
		case done.next.Serial != "":
			r.Grant, r.Holder, r.FreeAt, r.Trouble = done.next, "", time.Time{}, ""
		case r.Holder == done.holder:
			r.Holder, r.FreeAt, r.Trouble = "", now.Add(pause), strings.ToValidUTF8(done.err.Error(), "?")
		}
	})
	k.mu.Lock()
	defer k.mu.Unlock()
	if err != nil && done.err == nil {
		k.unsaved = done
	} else if err == nil && k.unsaved == done {
		k.unsaved = nil
	}
	return err == nil
}

// saveAgain reports whether no renewal is left to be saved.
func (k *Keeper) saveAgain(ctx context.Context) bool {
	k.mu.Lock()
	unsaved := k.unsaved
	k.mu.Unlock()
	return unsaved == nil || k.save(ctx, unsaved)
}

// keepSaving tries to store a renewal before another process spends the old refresh token again.
func (k *Keeper) keepSaving(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	for clock.Sleep(ctx, rereadAfter) {
		if k.saveAgain(ctx) {
			return
		}
	}
}
