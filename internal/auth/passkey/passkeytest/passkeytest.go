// Package passkeytest is a software authenticator for tests.
package passkeytest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
)

// Origin is the inbox on whose pages a new [Authenticator] is used.
const Origin = "https://approvals.example.com"

// The flags of authenticator data.
const (
	Present  = 1 << 0
	Verified = 1 << 2
)

// Authenticator holds one passkey, and plays the browser too. A test changes
// its fields to make it misbehave.
type Authenticator struct {
	Key            crypto.Signer
	ID, UserHandle []byte
	Origin         string
	Flags          byte
	// Counter rises with each use unless it is zero, as that of a synced passkey is.
	Counter uint32

	t testing.TB
}

// New returns an authenticator with a P-256 key, which verifies its user.
func New(t testing.TB) *Authenticator {
	a := &Authenticator{ID: []byte(rand.Text()), Origin: Origin, Flags: Present | Verified, t: t}
	var err error
	a.Key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	a.must(err)
	return a
}

func (a *Authenticator) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *Authenticator) respond(ceremony string, prompt passkey.Prompt, flags byte) *approval.PasskeyResponse {
	party := sha256.Sum256([]byte(prompt.RelyingParty))
	r := &approval.PasskeyResponse{ID: a.ID, Origin: Origin}
	r.AuthenticatorData = binary.BigEndian.AppendUint32(append(party[:], flags), a.Counter)
	r.ClientData = []byte(approval.MustEncode(map[string]any{
		"type": ceremony, "challenge": base64.RawURLEncoding.EncodeToString(prompt.Challenge), "origin": a.Origin, "crossOrigin": false,
	}))
	return r
}

// Create answers a prompt to make the passkey. It leaves out the COSE copy of the key.
func (a *Authenticator) Create(prompt passkey.Prompt) *approval.PasskeyResponse {
	const hasCredential = 1 << 6
	a.UserHandle = prompt.UserHandle
	r := a.respond("webauthn.create", prompt, a.Flags|hasCredential)
	r.AuthenticatorData = slices.Concat(r.AuthenticatorData, make([]byte, 16), binary.BigEndian.AppendUint16(nil, uint16(len(a.ID))), a.ID)
	r.PublicKey = a.PublicKey()
	return r
}

// PublicKey returns the key as DER.
func (a *Authenticator) PublicKey() []byte {
	key, err := x509.MarshalPKIXPublicKey(a.Key.Public())
	a.must(err)
	return key
}

// Get answers a prompt to use the passkey.
func (a *Authenticator) Get(prompt passkey.Prompt) *approval.PasskeyResponse {
	if a.Counter > 0 {
		a.Counter++
	}
	r := a.respond("webauthn.get", prompt, a.Flags)
	hash, clientHash := crypto.SHA256, sha256.Sum256(r.ClientData)
	if _, signsWhole := a.Key.(ed25519.PrivateKey); signsWhole {
		hash = 0
	}
	var err error
	r.Signature, err = crypto.SignMessage(a.Key, rand.Reader, slices.Concat(r.AuthenticatorData, clientHash[:]), hash)
	a.must(err)
	r.UserHandle = a.UserHandle
	return r
}

// Reviewer is a person with a passkey.
type Reviewer struct {
	*Authenticator
	Caller  approval.Caller
	Session *queue.Session
}

// NewReviewer adds a reviewer of all topics, and enrols a passkey for them.
func NewReviewer(t testing.TB, q *queue.Queue, name string) *Reviewer {
	t.Helper()
	r := &Reviewer{Authenticator: New(t), Caller: approval.Identified(name, approval.RoleReviewer, approval.AllTopics())}
	r.Session = q.As(r.Caller)
	user := auth.NewUser{Role: r.Caller.Role, Topics: r.Caller.Topics}
	user.Name = name
	_, err := q.Users().As(approval.LocalUser("owner", true)).AddUser(t.Context(), user)
	r.must(err)
	prompt, err := q.Users().AccountPrompt(t.Context(), r.Caller, Origin)
	r.must(err)
	r.must(q.Users().AddPasskey(t.Context(), r.Caller, r.Create(prompt), "test", auth.Confirmation{SignedInAt: q.Store().Now().Add(-time.Second)}))
	return r
}

// Sign returns the reviewer's signed "yes" to an item as it stands or, given a
// patch, as edited. Pass it to Session.Modify, or its Verdict to Session.Approve.
func (r *Reviewer) Sign(item approval.Item, patch payload.Object) approval.Edit {
	r.t.Helper()
	edit := approval.Edit{Verdict: approval.Verdict{Ref: item.Ref(), Digest: item.Digest}, Patch: patch}
	prompt, err := r.Session.PasskeyPrompt(r.t.Context(), edit, Origin)
	r.must(err)
	edit.Passkey = r.Get(prompt)
	return edit
}

// Approve gives the reviewer's signed "yes" to an item as it stands.
func (r *Reviewer) Approve(item approval.Item) (approval.Answer, error) {
	r.t.Helper()
	return r.Session.Approve(r.t.Context(), r.Sign(item, "").Verdict)
}
