package testenv

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Issuer is a running oidc-provider, with an account for whoever a test adds.
type Issuer struct {
	URL string
	t   testing.TB
}

// StartIssuer starts an issuer that stops when the test ends.
func StartIssuer(t testing.TB) *Issuer {
	t.Helper()
	command := exec.CommandContext(t.Context(), "node", filepath.Join(NodeDir(t), "issuer.mjs"))
	var complaints strings.Builder
	command.Stderr = &complaints
	_, err := command.StdinPipe() // it exits when this closes, even if the test is killed
	must(t, err)
	stdout, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "issuer "); found {
			return &Issuer{URL: address, t: t}
		}
	}
	t.Fatalf("the issuer did not start: %v\n%s", command.Wait(), &complaints)
	return nil
}

// Config returns the key oidc of a config.yaml, with further members.
func (i *Issuer) Config(members string) string {
	return fmt.Sprintf("\noidc: {issuer: %q, client_id: countersign, client_secret: for-tests, %s}\n", i.URL, members)
}

func (i *Issuer) control(what, format string, args ...any) string {
	i.t.Helper()
	response := HTTP{T: i.t, URL: i.URL}.Do(http.MethodPost, "/test/"+what, fmt.Sprintf(format, args...))
	if response.Status != http.StatusOK {
		i.t.Fatalf("the issuer answered %s", response.Body)
	}
	return string(response.Body)
}

// Register makes the client that [Issuer.Config] names, for an inbox at this URL.
func (i *Issuer) Register(inbox string) {
	i.t.Helper()
	i.control("client", `{"client_id":"countersign","client_secret":"for-tests","grant_types":["authorization_code","refresh_token"],"redirect_uris":[%q]}`,
		inbox+"/login/oidc/callback")
}

// SetAccount gives an account the claims in a JSON object, or deletes it given null.
func (i *Issuer) SetAccount(subject, claims string) {
	i.t.Helper()
	i.control("account", `{"sub":%q,"claims":%s}`, subject, claims)
}

// AccessToken returns a JWT with the further claims in a JSON object.
func (i *Issuer) AccessToken(subject, audience string, seconds int, claims string) string {
	i.t.Helper()
	return i.control("token", `{"sub":%q,"audience":%q,"seconds":%d,"claims":%s}`, subject, audience, seconds, claims)
}

// Authorize signs in at an address of the issuer's, and returns the one that it sends the browser back to.
func (i *Issuer) Authorize(address, subject string) string {
	i.t.Helper()
	jar, _ := cookiejar.New(nil) // never fails
	client := http.Client{Jar: jar, Timeout: Patience, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if !strings.HasPrefix(next.URL.String(), i.URL+"/") {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	page, err := client.Get(address) //nolint:noctx // the client has a time-out
	must(i.t, err)
	defer page.Body.Close()
	if back := page.Header.Get("Location"); back != "" {
		return back
	}
	answer, err := client.PostForm(page.Request.URL.String(), url.Values{"sub": {subject}}) //nolint:noctx // as above
	must(i.t, err)
	defer answer.Body.Close()
	if answer.Header.Get("Location") == "" {
		i.t.Fatalf("the issuer answered %s and %s to %s", page.Status, answer.Status, address)
	}
	return answer.Header.Get("Location")
}
