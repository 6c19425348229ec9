package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/countersign/countersign/internal/approval"
)

const (
	wellKnown        = "/.well-known/oauth-protected-resource"
	maxMetadataBytes = 1 << 20
	maxChallenge     = 8 << 10
)

// challenge is what an upstream says when it refuses a request for its token.
type challenge struct {
	Metadata string   `json:"metadata,omitzero"`
	Scopes   []string `json:"scopes,omitempty"`
	Error    string   `json:"-"`
}

func challengeOf(response *http.Response) (c challenge, isBearer bool) {
	header := strings.ToValidUTF8(strings.Join(response.Header.Values("WWW-Authenticate"), ", "), "")
	offered, _ := oauthex.ParseWWWAuthenticate([]string{header[:min(len(header), maxChallenge)]})
	for _, one := range offered {
		if one.Scheme == "bearer" {
			return challenge{Metadata: one.Params["resource_metadata"], Scopes: strings.Fields(one.Params["scope"]), Error: one.Params["error"]}, true
		}
	}
	return c, false
}

// and adds a later challenge, so that a permission that one tool needs is not lost for another's.
func (c challenge) and(later challenge) challenge {
	return challenge{Metadata: cmp.Or(later.Metadata, c.Metadata), Scopes: union(c.Scopes, later.Scopes)}
}

// discovery says where to get a token, and what to ask for.
type discovery struct {
	oauthex.AuthServerMeta
	resource string
	scopes   []string
}

// discover follows the upstream to its authorization server.
func (k *Keeper) discover(ctx context.Context, r record) (found discovery, err error) {
	now, err := k.probe(ctx)
	if err != nil {
		return found, err
	}
	asked := r.Asked.and(now)
	described, published, err := k.describeResource(ctx, asked.Metadata)
	if err != nil {
		return found, err
	}
	issuer, err := k.chooseIssuer(described.AuthorizationServers, published, r.Grant.Client)
	if err != nil {
		return found, err
	}
	server, err := auth.GetAuthServerMetadata(ctx, issuer, k.web())
	switch {
	case err != nil:
		return found, fmt.Errorf("read the metadata of %.200s: %.300s", issuer, err.Error())
	case server != nil:
		found.AuthServerMeta = *server
	case published || k.OAuth.Issuer != "":
		return found, fmt.Errorf("the authorization server %.200s publishes no metadata", issuer)
	default: // as revision 2025-03-26 has it
		found.AuthServerMeta = oauthex.AuthServerMeta{
			Issuer: issuer, AuthorizationEndpoint: issuer + "/authorize", TokenEndpoint: issuer + "/token", RegistrationEndpoint: issuer + "/register",
		}
	}
	found.resource = described.Resource
	switch {
	case k.OAuth.Scopes != nil:
		found.scopes = union(k.OAuth.Scopes)
	case asked.Scopes == nil:
		found.scopes = union(described.ScopesSupported)
	case sameIssuer(r.Grant.Client.Issuer, found.Issuer):
		found.scopes = union(r.Grant.Scopes, asked.Scopes)
	default:
		found.scopes = asked.Scopes
	}
	return found, nil
}

// probe asks without a token for something harmless, to hear the challenge.
func (k *Keeper) probe(ctx context.Context) (challenge, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, k.Endpoint.URL, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	if err != nil {
		return challenge{}, withoutURL(err)
	}
	request.Header = http.Header{"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"}}
	maps.Copy(request.Header, k.Endpoint.Header)
	response, err := k.web().Do(request)
	if err != nil {
		return challenge{}, fmt.Errorf("the upstream cannot be reached (%w)", withoutURL(err))
	}
	response.Body.Close()
	asked, _ := challengeOf(response)
	return asked, nil
}

// describeResource reads the upstream's metadata (RFC 9728). One that publishes none is its own authorization server.
func (k *Keeper) describeResource(ctx context.Context, named string) (described oauthex.ProtectedResourceMetadata, published bool, err error) {
	origin, path := k.address.Scheme+"://"+k.address.Host, strings.TrimSuffix(k.address.EscapedPath(), "/")
	for _, address := range slices.Compact([]string{named, origin + wellKnown + path, origin + wellKnown}) {
		if address == "" {
			continue
		}
		if published, err = k.fetch(ctx, address, &described); err != nil {
			return described, false, fmt.Errorf("read the upstream's metadata: %w", withoutURL(err))
		}
		switch {
		case !published:
		case !k.isWithin(described.Resource):
			// Otherwise one server could collect tokens that are good for another.
			return described, false, fmt.Errorf("the upstream's metadata is for another server, %.200q; check the upstream's URL", described.Resource)
		case len(described.AuthorizationServers) == 0:
			return described, false, errors.New("the upstream's metadata names no authorization server")
		default:
			return described, true, nil
		}
	}
	return oauthex.ProtectedResourceMetadata{Resource: origin + path, AuthorizationServers: []string{origin}}, false, nil
}

func (k *Keeper) fetch(ctx context.Context, address string, into any) (found bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return false, err
	}
	response, err := k.web().Do(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return false, fmt.Errorf("it answered HTTP %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMetadataBytes))
	return err == nil && response.StatusCode == http.StatusOK && approval.Read(body, into) == nil, err
}

// isWithin reports whether a resource is the upstream, or a path above it on the same origin.
func (k *Keeper) isWithin(resource string) bool {
	named, err := url.Parse(resource)
	return err == nil && named.Scheme == k.address.Scheme && strings.EqualFold(named.Host, k.address.Host) &&
		strings.HasPrefix(k.address.Path+"/", strings.TrimSuffix(named.Path, "/")+"/")
}

// chooseIssuer keeps a configured client with the authorization server that it
// was first used at, since its secret is good only there.
func (k *Keeper) chooseIssuer(offered []string, published bool, earlier client) (string, error) {
	wanted := k.OAuth.Issuer
	if wanted == "" && k.OAuth.ClientSecret != "" {
		wanted = earlier.Issuer
	}
	switch at := slices.IndexFunc(offered, func(issuer string) bool { return sameIssuer(issuer, wanted) }); {
	case wanted == "":
		return offered[0], nil
	case at >= 0:
		return offered[at], nil
	case !published:
		return wanted, nil
	}
	return "", fmt.Errorf("the upstream names the authorization server %.200q, and not %q; if that is right, give it as issuer under the upstream's oauth in config.yaml", offered[0], wanted)
}

func sameIssuer(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }
