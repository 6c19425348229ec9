package issuer

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Attempt is one browser's try at signing in. Its state, nonce and PKCE verifier
// all derive from the secret, so the server stores nothing and any replica can finish it.
type Attempt struct {
	// Secret is random, and known only to the browser.
	Secret string
	// ReturnURL is where the issuer sends the browser back.
	ReturnURL string
}

func (a Attempt) derive(purpose string) string {
	return payload.Digest("countersign/oidc/v1", purpose, a.Secret)
}

// AnsweredBy reports whether the query with which a browser came back belongs to this attempt.
func (a Attempt) AnsweredBy(query url.Values) bool {
	return a.Secret != "" && query.Get("state") == a.derive("state")
}

func (s *session) oauth(returnURL string) *oauth2.Config {
	client := &oauth2.Config{ClientID: s.ClientID, ClientSecret: s.ClientSecret, Endpoint: s.provider.Endpoint(), RedirectURL: returnURL}
	// Left to guess, the library would send a refused code or refresh token a second time.
	client.Endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if s.ClientSecret == "" || s.AuthMethods != nil && !slices.Contains(s.AuthMethods, "client_secret_basic") {
		client.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	client.Scopes = s.OIDC.Scopes
	if client.Scopes == nil {
		client.Scopes = slices.DeleteFunc([]string{"profile", "email", "groups", oidc.ScopeOfflineAccess}, func(scope string) bool {
			return !slices.Contains(s.discovery.Scopes, scope)
		})
	}
	if !slices.Contains(client.Scopes, oidc.ScopeOpenID) {
		client.Scopes = append([]string{oidc.ScopeOpenID}, client.Scopes...)
	}
	return client
}

// Begin returns the address of the issuer's sign-in page.
func (c *Client) Begin(ctx context.Context, attempt Attempt) (string, error) {
	s, err := c.open(ctx)
	if err != nil {
		return "", err
	}
	client := s.oauth(attempt.ReturnURL)
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier"))}
	if slices.Contains(client.Scopes, oidc.ScopeOfflineAccess) {
		// OpenID Connect has the issuer ignore that scope otherwise.
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	return client.AuthCodeURL(attempt.derive("state"), options...), nil
}

// Finish exchanges the query with which the browser came back for a cookie.
func (c *Client) Finish(ctx context.Context, attempt Attempt, query url.Values, device string) (cookie string, err error) {
	s, err := c.open(ctx)
	switch {
	case err != nil:
		return "", err
	case !attempt.AnsweredBy(query):
		return "", approval.Because(approval.SignInElsewhere).Refuse(approval.Unauthenticated, "this sign-in was not begun in this browser, or too long ago; begin again")
	case query.Has("iss") && query.Get("iss") != s.Issuer:
		return "", failed(fmt.Errorf("the answer came from %.200q", query.Get("iss")))
	case query.Get("error") == "access_denied":
		return "", approval.Because(approval.SignInDeclined).Refuse(approval.Unauthenticated, "the sign-in was cancelled or refused at the issuer")
	case query.Has("error"):
		return "", failed(fmt.Errorf("the issuer answered %.100q: %.300q", query.Get("error"), query.Get("error_description")))
	}
	tokens, err := s.oauth(attempt.ReturnURL).Exchange(oidc.ClientContext(ctx, c.http), query.Get("code"), oauth2.VerifierOption(attempt.derive("verifier")))
	if err != nil {
		return "", failed(fmt.Errorf("exchange the code: %w", err))
	}
	said, err := s.ask(ctx, tokens, "", func(token *oidc.IDToken) error {
		if token.Nonce != attempt.derive("nonce") {
			return errors.New("its nonce is that of another sign-in")
		}
		return nil
	})
	if err != nil {
		return "", failed(err)
	}
	return c.users.SignInFromIssuer(ctx, said, tokens.RefreshToken, device)
}
