package issuer

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

// clockSkew is how far the issuer's clock may be ahead.
const clockSkew = 5 * time.Minute

// watchedKeys notes when a signature could not be checked, which the library reports like one that is wrong.
type watchedKeys struct {
	oidc.KeySet
	outage error
}

func (k *watchedKeys) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	signed, err := k.KeySet.VerifySignature(ctx, token)
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		k.outage = err
	}
	return signed, err
}

// Verify returns the agent that an access token acts as. The token must be a JWT
// of the issuer, unexpired, and meant for one of the resources.
func (c *Client) Verify(ctx context.Context, roster *auth.Roster, token string, resources []string) (*auth.Credential, error) {
	refuse := func(why string) (*auth.Credential, error) {
		return nil, approval.Refuse(approval.Unauthenticated, "the access token %s; get one from the issuer for the resource %s", why, resources[0])
	}
	if strings.Count(token, ".") != 2 {
		return refuse("is not a JWT")
	}
	s, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	keys := &watchedKeys{KeySet: s.keys}
	check := &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: asymmetric(), Now: c.now}
	verified, err := oidc.NewVerifier(s.Issuer, keys, check).Verify(ctx, token)
	_, expired := errors.AsType[*oidc.TokenExpiredError](err)
	isOurs := func(audience string) bool {
		return audience != s.ClientID && (audience != "" && audience == s.Audience || slices.Contains(resources, strings.TrimSuffix(audience, "/")))
	}
	var stated claims
	switch {
	case keys.outage != nil:
		return nil, failed(keys.outage)
	case expired:
		return refuse("has expired")
	case err != nil || verified.Claims(&stated) != nil:
		return refuse("is not signed by this server's issuer, or is not valid yet")
	case verified.IssuedAt.IsZero() || verified.IssuedAt.After(c.now().Add(clockSkew)):
		return refuse("has no time of issue, or one in the future")
	case !slices.ContainsFunc(verified.Audience, isOurs):
		return refuse("is meant for something else")
	case stated["cnf"] != nil:
		return refuse("is bound to a key, and only bearer tokens are accepted")
	}
	said, err := s.statement(stated)
	if err != nil {
		return refuse("cannot be used: " + err.Error())
	}
	said.At = verified.IssuedAt.UTC().Truncate(time.Microsecond)
	return roster.VerifyAgent(ctx, said, verified.Expiry)
}
