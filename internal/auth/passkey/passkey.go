// Package passkey verifies WebAuthn responses, and defines what a passkey signs
// when it gives a verdict. It does no I/O.
//
// It follows the relying party's steps in Web Authentication, sections 7.1 and
// 7.2, with user verification required and no attestation. Without attestation
// nothing vouches for a new key, so it is taken as the browser's getPublicKey()
// gives it, and no CBOR is read.
package passkey

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
)

// The layout of authenticator data: the relying party's hash, flags and a
// counter, then for a new passkey its model, the length of its id, and the id.
const (
	flagsAt    = sha256.Size
	counterAt  = flagsAt + 1
	headerSize = counterAt + 4
	idLengthAt = headerSize + 16
	idAt       = idLengthAt + 2
)

const (
	userPresent    = 1 << 0
	userVerified   = 1 << 2
	backupEligible = 1 << 3
	backedUp       = 1 << 4
	hasCredential  = 1 << 6
)

const (
	maxID = 1023
	// maxSigned bounds each part that an event keeps for ever.
	maxSigned  = 1024
	minRSABits = 2048
	maxRSABits = 8192
)

// RelyingParty returns the name to which the passkeys of an origin belong. It
// is empty where browsers allow none: at an IP address, or on plain HTTP other
// than localhost.
func RelyingParty(origin string) string {
	address, err := url.Parse(origin)
	if err != nil {
		return ""
	}
	host := address.Hostname()
	local := host == "localhost" || strings.HasSuffix(host, ".localhost")
	if _, err := netip.ParseAddr(host); err == nil || address.Scheme != "https" && !local {
		return ""
	}
	return host
}

// clientData is what the browser says about the request.
type clientData struct {
	Type        string `json:"type"`
	Challenge   string `json:"challenge"`
	Origin      string `json:"origin"`
	CrossOrigin bool   `json:"crossOrigin"`
	TopOrigin   string `json:"topOrigin"`
}

func readClientData(a *approval.Assertion) (client clientData, err error) {
	if len(a.ClientData) > maxSigned || approval.Read(a.ClientData, &client) != nil {
		return clientData{}, errors.New("its client data cannot be read")
	}
	return client, nil
}

// ClaimedChallenge returns the challenge that a response says it answers, or nil.
func ClaimedChallenge(a *approval.Assertion) []byte {
	client, _ := readClientData(a)
	challenge, _ := base64.RawURLEncoding.DecodeString(client.Challenge)
	return challenge
}

// checkCeremony takes the steps that making and using a passkey share.
func checkCeremony(a *approval.Assertion, ceremony, origin string, challenge []byte) error {
	client, err := readClientData(a)
	if err != nil {
		return err
	}
	data, party := a.AuthenticatorData, RelyingParty(origin)
	partyHash := sha256.Sum256([]byte(party))
	switch {
	case client.Type != ceremony:
		return fmt.Errorf("its type is not %s", ceremony)
	case len(challenge) == 0 || client.Challenge != base64.RawURLEncoding.EncodeToString(challenge):
		return errors.New("it answers another request")
	case party == "" || client.Origin != origin || client.CrossOrigin || client.TopOrigin != "":
		return fmt.Errorf("it was not made on a page of %.100q", origin)
	case len(data) < headerSize || data[flagsAt]&(backupEligible|backedUp) == backedUp:
		return errors.New("its authenticator data cannot be read")
	case !bytes.Equal(data[:flagsAt], partyHash[:]):
		return errors.New("it belongs to another site")
	case data[flagsAt]&(userPresent|userVerified) != userPresent|userVerified:
		return errors.New("the authenticator did not verify its user with a PIN, a fingerprint or a face")
	}
	return nil
}

func counterOf(a *approval.Assertion) int64 {
	return int64(binary.BigEndian.Uint32(a.AuthenticatorData[counterAt:]))
}

// VerifyNew checks the response that made a passkey, and returns its signature counter.
func VerifyNew(r *approval.PasskeyResponse, challenge []byte) (counter int64, err error) {
	if err := checkCeremony(&r.Assertion, "webauthn.create", r.Origin, challenge); err != nil {
		return 0, err
	}
	data := r.AuthenticatorData
	if len(r.ID) == 0 || len(r.ID) > maxID || len(data) < idAt || data[flagsAt]&hasCredential == 0 ||
		int(binary.BigEndian.Uint16(data[idLengthAt:])) != len(r.ID) || !bytes.HasPrefix(data[idAt:], r.ID) {
		return 0, errors.New("its id is not the one that the authenticator made")
	}
	if _, err := verifierOf(r.PublicKey); err != nil {
		return 0, err
	}
	return counterOf(&r.Assertion), nil
}

// Verify checks that the assertion's key signed this challenge on a page of
// origin, and returns its signature counter. The caller must know whose key it is.
func Verify(a *approval.Assertion, origin string, challenge []byte) (counter int64, err error) {
	if err := checkCeremony(a, "webauthn.get", origin, challenge); err != nil {
		return 0, err
	}
	verify, err := verifierOf(a.PublicKey)
	if err != nil {
		return 0, err
	}
	clientHash := sha256.Sum256(a.ClientData)
	if len(a.AuthenticatorData) > maxSigned || !verify(slices.Concat(a.AuthenticatorData, clientHash[:]), a.Signature) {
		return 0, errors.New("its signature is wrong")
	}
	return counterOf(a), nil
}

// verifierOf lets the key's type choose among ES256, EdDSA and RS256.
func verifierOf(publicKey []byte) (func(message, signature []byte) bool, error) {
	parsed, _ := x509.ParsePKIXPublicKey(publicKey)
	switch key := parsed.(type) {
	case *ecdsa.PublicKey:
		if key.Curve == elliptic.P256() {
			return func(message, signature []byte) bool {
				hash := sha256.Sum256(message)
				return ecdsa.VerifyASN1(key, hash[:], signature)
			}, nil
		}
	case ed25519.PublicKey:
		return func(message, signature []byte) bool { return ed25519.Verify(key, message, signature) }, nil
	case *rsa.PublicKey:
		if bits := key.N.BitLen(); bits >= minRSABits && bits <= maxRSABits {
			return func(message, signature []byte) bool {
				hash := sha256.Sum256(message)
				return rsa.VerifyPKCS1v15(key, crypto.SHA256, hash[:], signature) == nil
			}, nil
		}
	}
	return nil, errors.New("its key is not P-256, Ed25519 or RSA of 2048 to 8192 bits")
}

// Prompt is what a browser needs in order to ask an authenticator.
type Prompt struct {
	Challenge    []byte `json:"challenge"`
	RelyingParty string `json:"relying_party"`
	// IDs lists the person's passkeys. It is empty when anyone may sign in.
	IDs [][]byte `json:"ids"`
	// UserName and UserHandle are for making a passkey.
	UserName   string `json:"user_name,omitzero"`
	UserHandle []byte `json:"user_handle,omitzero"`
}
