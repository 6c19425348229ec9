package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/config"
)

// The ways in which a client shows its secret.
const (
	secretInHeader = "client_secret_basic"
	secretInForm   = "client_secret_post"
	noSecret       = "none"
)

// client is the gate as one authorization server knows it.
type client struct {
	Issuer   string `json:"issuer"`
	TokenURL string `json:"token_url"`
	// Resource is the upstream as tokens name it.
	Resource   string `json:"resource"`
	ID         string `json:"id"`
	Secret     string `json:"secret,omitzero"`
	Method     string `json:"method"`
	Unattended bool   `json:"unattended,omitzero"`
}

func (k *Keeper) configuredClient(found discovery) client {
	return client{
		Issuer: found.Issuer, TokenURL: found.TokenEndpoint, Resource: found.resource, Unattended: k.OAuth.Unattended,
		ID: k.OAuth.ClientID, Secret: k.OAuth.ClientSecret, Method: found.firstMethod(secretInHeader, secretInForm),
	}
}

// firstMethod returns the first that the server supports or, if it names none of them, the standard's default.
func (d discovery) firstMethod(methods ...string) string {
	for _, method := range methods {
		if slices.Contains(d.TokenEndpointAuthMethodsSupported, method) {
			return method
		}
	}
	return secretInHeader
}

// clientFor returns the configured client, or else registers one.
func (k *Keeper) clientFor(ctx context.Context, found discovery, redirectURL string) (client, error) {
	c := k.configuredClient(found)
	if c.ID != "" {
		return c, nil
	}
	const remedy = "register a client there, and give its client_id under the upstream's oauth in config.yaml"
	if found.RegistrationEndpoint == "" {
		return c, fmt.Errorf("%.200s lets no client register itself; %s", found.Issuer, remedy)
	}
	method := found.firstMethod(noSecret, secretInHeader, secretInForm)
	registered, err := oauthex.RegisterClient(ctx, found.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: "Countersign", ApplicationType: "native", RedirectURIs: []string{redirectURL}, TokenEndpointAuthMethod: method,
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}, k.web())
	if err != nil {
		return c, fmt.Errorf("%.200s did not register the gate (%.300s); %s", found.Issuer, err.Error(), remedy)
	}
	c.ID, c.Secret, c.Method = registered.ClientID, registered.ClientSecret, cmp.Or(registered.TokenEndpointAuthMethod, method)
	return c, nil
}

// refusal is an authorization server's answer that the same request would get again.
type refusal struct{ code string }

func (r *refusal) Error() string { return "the authorization server answered " + r.code }

// requestToken sends any grant, once. Its errors quote nothing that the server wrote, which could repeat a secret.
func (k *Keeper) requestToken(ctx context.Context, c client, form url.Values) (*oauth2.Token, error) {
	form.Set("resource", c.Resource)
	// Only this configuration lets a refresh name its resource. A style that was left to be detected would send twice.
	request := clientcredentials.Config{ClientID: c.ID, ClientSecret: c.Secret, TokenURL: c.TokenURL, EndpointParams: form, AuthStyle: oauth2.AuthStyleInParams}
	if c.Method == noSecret {
		request.ClientSecret = ""
	} else if c.Secret != "" && c.Method != secretInForm {
		request.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, k.web()))
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		final := strings.Fields("invalid_grant invalid_client unauthorized_client unsupported_grant_type invalid_scope invalid_target access_denied")
		if slices.Contains(final, answer.ErrorCode) {
			return nil, &refusal{answer.ErrorCode}
		}
		return nil, fmt.Errorf("the authorization server answered HTTP %d", answer.Response.StatusCode)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the authorization server gave no token (%w)", withoutURL(err))
	case token.Type() != "Bearer":
		return nil, fmt.Errorf("the authorization server gave a token of the type %.20q, and only bearer tokens are supported", token.TokenType)
	}
	return token, nil
}

func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// web returns the client for addresses that the upstream has named.
func (k *Keeper) web() *http.Client {
	return &http.Client{Transport: checked{k}, CheckRedirect: upstream.KeepOrigin, Timeout: renewWithin}
}

type checked struct{ keeper *Keeper }

func (c checked) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := c.keeper.mayContact(request.URL); err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}

// mayContact keeps an upstream from sending the gate to a service that shows no
// certificate, or from elsewhere to one on this machine.
func (k *Keeper) mayContact(address *url.URL) error {
	issuer, err := url.Parse(k.OAuth.Issuer)
	local := config.IsLoopback(k.address) || err == nil && issuer.Host == address.Host
	if !config.IsProtected(address.String()) || config.IsLoopback(address) && !local {
		return fmt.Errorf("the upstream names %.100q for its sign-in, which is not an https:// address on another machine", address.Scheme+"://"+address.Host)
	}
	return nil
}
