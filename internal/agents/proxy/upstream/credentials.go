package upstream

import (
	"context"
	"net/http"
)

// Credentials supply the bearer tokens of an upstream that is reached by URL.
// Their errors are shown to agents, and say who must do what.
type Credentials interface {
	// Token returns the token for the next request, or "" to send none.
	Token(ctx context.Context) (string, error)
	// Replace returns another token for one that the upstream refused with 401 or
	// 403, or "" if no token would help. With last set, the refused one was itself a replacement.
	Replace(ctx context.Context, refused string, response *http.Response, last bool) (string, error)
}

// credentialsError is a failure that no other handshake would get past.
type credentialsError struct{ error }

// do sends a request, and once more if its token was refused and could be
// replaced. A request that is refused so has had no effect.
func (t *httpTransport) do(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	credentials := t.session.link.options.Endpoint.Credentials
	if credentials == nil {
		return t.doOnce(ctx, method, header, body)
	}
	token, err := credentials.Token(ctx)
	for last := false; err == nil; last = true {
		signed := header.Clone()
		if token != "" {
			signed.Set("Authorization", "Bearer "+token)
		}
		var response *http.Response
		if response, err = t.doOnce(ctx, method, signed, body); err != nil {
			return nil, err
		}
		refused := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
		// A stream that fails is opened again and again, and each time would spend a refresh.
		if !refused || last && method != http.MethodPost {
			return response, nil
		}
		if token, err = credentials.Replace(ctx, token, response, last); err == nil && (token == "" || last) {
			return response, nil
		}
		response.Body.Close()
	}
	return nil, notSent(credentialsError{err})
}
