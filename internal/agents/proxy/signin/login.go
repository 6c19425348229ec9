package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
)

const (
	loginWithin        = 10 * time.Minute
	defaultRedirectURL = "http://127.0.0.1:0/callback"
	offlineAccess      = "offline_access"
)

// Person is whoever signs in.
type Person struct {
	Caller approval.Caller
	// Visit sends them to the authorization server's page.
	Visit func(page string)
	// Pasted carries the address at which their browser ended, if it cannot reach this machine.
	Pasted <-chan string
	// Tell says why such an address was of no use.
	Tell func(problem string)
}

// Summary describes a new sign-in.
type Summary struct {
	Issuer string
	Scopes []string
	// EndsAt is set if the sign-in cannot be renewed, and its end is known.
	EndsAt time.Time
}

// Login replaces the sign-in with a new one. If it fails, the old one stays.
// With client credentials it needs nobody, and shows that they work.
func (k *Keeper) Login(ctx context.Context, person Person) (summary Summary, err error) {
	r, err := k.read(ctx)
	if err != nil {
		return summary, err
	}
	var g grant
	if k.OAuth.Unattended {
		g, err = k.grantToClient(ctx, r)
	} else {
		g, err = k.grantByPerson(ctx, r, person)
	}
	if err != nil {
		return summary, err
	}
	_, err = k.change(ctx, &person.Caller, func(r *record, _ time.Time) { *r = record{Asked: r.Asked, Grant: g} })
	summary = Summary{Issuer: g.Client.Issuer, Scopes: g.Scopes}
	if g.Refresh == "" && !k.OAuth.Unattended {
		summary.EndsAt = g.ExpiresAt
	}
	return summary, err
}

// grantByPerson is the authorization code grant, with PKCE.
func (k *Keeper) grantByPerson(ctx context.Context, r record, person Person) (g grant, err error) {
	found, err := k.discover(ctx, r)
	if err != nil {
		return g, err
	}
	if methods := found.CodeChallengeMethodsSupported; len(methods) > 0 && !slices.Contains(methods, "S256") {
		return g, fmt.Errorf("%.200s does not support PKCE with S256, which a sign-in needs", found.Issuer)
	}
	if page, err := url.Parse(found.AuthorizationEndpoint); err != nil || k.mayContact(page) != nil {
		return g, fmt.Errorf("%.200s names no https:// page at which to sign in", found.Issuer)
	}
	back, err := listen(ctx, cmp.Or(k.OAuth.RedirectURL, defaultRedirectURL))
	if err != nil {
		return g, err
	}
	defer back.close()
	if g.Client, err = k.clientFor(ctx, found, back.url); err != nil {
		return g, err
	}
	verifier := oauth2.GenerateVerifier()
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", found.resource)}
	g.Scopes = found.scopes
	if slices.Contains(found.ScopesSupported, offlineAccess) {
		// OpenID Connect gives a refresh token only after a prompt for consent.
		g.Scopes, options = union(g.Scopes, []string{offlineAccess}), append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	request := oauth2.Config{ClientID: g.Client.ID, RedirectURL: back.url, Scopes: g.Scopes, Endpoint: oauth2.Endpoint{AuthURL: found.AuthorizationEndpoint}}
	person.Visit(request.AuthCodeURL(back.state, options...))
	answer, err := back.await(ctx, person)
	if err == nil {
		err = found.checkAnswer(answer)
	}
	if err != nil {
		return g, err
	}
	token, err := k.requestToken(ctx, g.Client, url.Values{
		"grant_type": {"authorization_code"}, "code": {answer.Get("code")}, "code_verifier": {verifier}, "redirect_uri": {back.url},
	})
	if err != nil {
		return g, err
	}
	return g.with(token), nil
}

// checkAnswer keeps one server's code from being sent to another (RFC 9207).
func (d discovery) checkAnswer(answer url.Values) error {
	switch {
	case (answer.Has("iss") || d.AuthorizationResponseIssParameterSupported) && answer.Get("iss") != d.Issuer:
		return fmt.Errorf("the answer names the issuer %.200q, and not %.200q, so it was not used", answer.Get("iss"), d.Issuer)
	case answer.Has("error"):
		return fmt.Errorf("the sign-in was refused: %.300q", strings.TrimSpace(answer.Get("error")+" "+answer.Get("error_description")))
	case answer.Get("code") == "":
		return errors.New("the authorization server's answer has no code")
	}
	return nil
}

// callback is where the browser comes back to.
type callback struct {
	url, state string
	answers    chan url.Values
	server     *http.Server
}

func listen(ctx context.Context, redirectURL string) (*callback, error) {
	address, err := url.Parse(redirectURL)
	if err != nil || address.Scheme != "http" || !config.IsLoopback(address) || address.Port() == "" {
		return nil, errors.New("redirect_url must be a port of this machine, such as http://127.0.0.1:8765/callback")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address.Host)
	if err != nil {
		return nil, fmt.Errorf("wait for the browser at redirect_url: %w", err)
	}
	address.Host = net.JoinHostPort(address.Hostname(), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	c := &callback{url: address.String(), state: rand.Text(), answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: renewWithin}
	go func() { _ = c.server.Serve(listener) }()
	return c, nil
}

const notThisLogin = "That address is not the answer to this sign-in."

func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !c.take(r.URL) {
		http.Error(w, notThisLogin, http.StatusBadRequest)
		return
	}
	fmt.Fprintln(w, "Countersign has the answer. Close this page, and see the terminal for the result.")
}

// take accepts the first answer that carries the state.
func (c *callback) take(address *url.URL) bool {
	answer := address.Query()
	if answer.Get("state") != c.state {
		return false
	}
	select {
	case c.answers <- answer:
	default:
	}
	return true
}

func (c *callback) await(ctx context.Context, person Person) (url.Values, error) {
	for timeout := time.After(loginWithin); ; {
		select {
		case answer := <-c.answers:
			return answer, nil
		case line := <-person.Pasted:
			if address, err := url.Parse(strings.TrimSpace(line)); err != nil || !c.take(address) {
				person.Tell(notThisLogin)
			}
		case <-timeout:
			return nil, errors.New("nobody signed in within ten minutes; run the command again")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// close lets the browser have its page first.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.server.Shutdown(ctx)
	_ = c.server.Close()
}
