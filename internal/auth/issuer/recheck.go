package issuer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/clock"
)

const lookEvery = time.Second

// Run asks the issuer again about each person who is due, until ctx ends. Any number of servers may run it.
func (c *Client) Run(ctx context.Context) {
	for failing := false; ctx.Err() == nil; clock.Sleep(ctx, clock.UntilNext(lookEvery)) {
		if !c.Configured() {
			continue
		}
		err := c.Recheck(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("could not ask the issuer about people's groups", "error", approval.AsRefusal(err).Cause, "refusal", err)
		}
		failing = err != nil
	}
}

// Recheck asks about everyone who is due now, and stops at the first failure.
func (c *Client) Recheck(ctx context.Context) error {
	settings, err := c.Settings()
	for err == nil && ctx.Err() == nil {
		var due *auth.Recheck
		if due, err = c.users.NextRecheck(ctx, settings.Issuer); due == nil {
			break
		}
		// A stop must not lose the token that replaces the one that was sent.
		leased, cancel := context.WithTimeout(context.WithoutCancel(ctx), auth.RecheckLease)
		err = c.recheck(leased, due, settings.Issuer)
		cancel()
	}
	return err
}

func (c *Client) recheck(ctx context.Context, due *auth.Recheck, issuer string) error {
	s, err := c.open(ctx)
	if err != nil || s.Issuer != issuer {
		return err
	}
	tokens, err := s.oauth("").TokenSource(oidc.ClientContext(ctx, c.http), &oauth2.Token{RefreshToken: due.RefreshToken}).Token()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.ErrorCode == "invalid_grant" {
		// That is all that an issuer says of an account that was disabled.
		return c.users.FinishRecheck(ctx, due, "", &auth.Statement{Issuer: issuer, Subject: due.Subject, Believed: s.Recheck})
	} else if err != nil {
		return failed(fmt.Errorf("refresh the sign-in of %s: %w", due.Name, err))
	}
	said, err := s.ask(ctx, tokens, due.Subject, func(token *oidc.IDToken) error {
		if token.Subject != due.Subject {
			return errors.New("it is about someone else")
		}
		return nil
	})
	if err != nil {
		return failed(errors.Join(fmt.Errorf("ask about %s: %w", due.Name, err), c.users.FinishRecheck(ctx, due, tokens.RefreshToken, nil)))
	}
	return c.users.FinishRecheck(ctx, due, tokens.RefreshToken, &said)
}
