package passkey_test

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
)

func prompt() passkey.Prompt {
	return passkey.Prompt{Challenge: []byte("sixteen bytes or more"), RelyingParty: passkey.RelyingParty(passkeytest.Origin)}
}

func assert(a *passkeytest.Authenticator, p passkey.Prompt) *approval.Assertion {
	r := a.Get(p)
	r.PublicKey = a.PublicKey()
	return &r.Assertion
}

func verify(a *approval.Assertion) error {
	_, err := passkey.Verify(a, passkeytest.Origin, prompt().Challenge)
	return err
}

func TestKeyTypes(t *testing.T) {
	t.Parallel()
	p256, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	p384, _ := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	_, edwards, _ := ed25519.GenerateKey(rand.Reader)
	rsa2048, _ := rsa.GenerateKey(rand.Reader, 2048)
	rsa1024, _ := rsa.GenerateKey(rand.Reader, 1024)
	for i, key := range []crypto.Signer{p256, edwards, rsa2048, p384, rsa1024} {
		a := passkeytest.New(t)
		a.Key = key
		_, made := passkey.VerifyNew(a.Create(prompt()), prompt().Challenge)
		assertion := assert(a, prompt())
		if used, accepted := verify(assertion), i < 3; (made == nil) != accepted || (used == nil) != accepted {
			t.Errorf("key %d: made %v, used %v", i, made, used)
		}
		if assertion.AuthenticatorData[36]++; verify(assertion) == nil {
			t.Errorf("key %d: the signature covers other data", i)
		}
	}
}

func TestEachStepRefuses(t *testing.T) {
	t.Parallel()
	type authenticator = passkeytest.Authenticator
	for i, c := range []struct {
		want   string
		before func(*authenticator, *passkey.Prompt)
		// from and to rewrite the client data.
		from, to string
	}{
		{want: "<nil>"},
		{want: "another request", before: func(_ *authenticator, p *passkey.Prompt) { p.Challenge = []byte("another") }},
		{want: "another site", before: func(_ *authenticator, p *passkey.Prompt) { p.RelyingParty = "example.com" }},
		{want: "not made on a page", before: func(a *authenticator, _ *passkey.Prompt) { a.Origin += ":8443" }},
		{want: "did not verify its user", before: func(a *authenticator, _ *passkey.Prompt) { a.Flags = passkeytest.Present }},
		{want: "did not verify its user", before: func(a *authenticator, _ *passkey.Prompt) { a.Flags = passkeytest.Verified }},
		{want: "cannot be read", before: func(a *authenticator, _ *passkey.Prompt) { a.Flags |= 1 << 4 }},
		{want: "not made on a page", from: "false", to: "true"},
		{want: "not made on a page", from: "{", to: `{"topOrigin":"https://example.org",`},
		{want: "its type", from: "webauthn.", to: "payment."},
		{want: "cannot be read", from: "{", to: `{"origin":"https://example.org",`},
		{want: "cannot be read", from: "{", to: `{"text":"` + strings.Repeat("x", 1024) + `",`},
	} {
		a, p := passkeytest.New(t), prompt()
		if c.before != nil {
			c.before(a, &p)
		}
		made, used := a.Create(p), assert(a, p)
		for _, data := range []*[]byte{&made.ClientData, &used.ClientData} {
			*data = bytes.Replace(*data, []byte(c.from), []byte(c.to), 1)
		}
		_, err := passkey.VerifyNew(made, prompt().Challenge)
		for _, err := range []error{err, verify(used)} {
			if !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("case %d: %v, want %s", i, err, c.want)
			}
		}
	}
}

func TestCutOrChangedResponsesAreRefused(t *testing.T) {
	t.Parallel()
	a := passkeytest.New(t)
	made, used := a.Create(prompt()), assert(a, prompt())
	for _, part := range []*[]byte{&made.ID, &made.AuthenticatorData, &made.PublicKey} {
		whole := *part
		for size := range whole {
			*part = whole[:size]
			if _, err := passkey.VerifyNew(made, prompt().Challenge); err == nil {
				t.Fatalf("accepted %d bytes of %x", size, whole)
			}
		}
		*part = whole
	}
	for _, part := range []*[]byte{&used.AuthenticatorData, &used.ClientData, &used.Signature} {
		whole := *part
		for at := range whole {
			changed := bytes.Clone(whole)
			changed[at] ^= 2
			for _, *part = range [][]byte{whole[:at], changed} {
				if verify(used) == nil {
					t.Fatalf("accepted %x for %x", *part, whole)
				}
			}
		}
		*part = whole
	}
}

func TestRelyingParty(t *testing.T) {
	t.Parallel()
	for origin, want := range map[string]string{
		"http://localhost:7468": "localhost", "https://a.example.com:8443": "a.example.com",
		"http://127.0.0.1:7468": "", "https://[::1]": "", "https://192.0.2.1": "", "http://a.example.com": "", "": "",
	} {
		if got := passkey.RelyingParty(origin); got != want {
			t.Errorf("%s: %q, want %q", origin, got, want)
		}
	}
}
