package browser

import (
	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"
)

// Authenticator is Chromium's virtual one. It answers every request at once.
type Authenticator struct {
	tab *Tab
	id  webauthn.AuthenticatorID
}

// AddAuthenticator gives the tab a built-in authenticator that verifies its user.
func (tab *Tab) AddAuthenticator() *Authenticator {
	tab.t.Helper()
	if _, err := chromedp.Call(tab.Context, webauthn.Enable, webauthn.EnableParams{}); err != nil {
		tab.t.Fatal(err)
	}
	added, err := chromedp.Call(tab.Context, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{
		Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol: webauthn.AuthenticatorProtocolCtap2, Transport: webauthn.AuthenticatorTransportInternal,
			HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
		},
	})
	if err != nil {
		tab.t.Fatal(err)
	}
	return &Authenticator{tab: tab, id: added.AuthenticatorID}
}

// Spoil makes the following assertions have a wrong signature, or say that the user was not verified.
func (a *Authenticator) Spoil(signature, verification bool) {
	a.tab.t.Helper()
	bits := webauthn.SetResponseOverrideBitsParams{AuthenticatorID: a.id, IsBogusSignature: &signature, IsBadUV: &verification}
	if _, err := chromedp.Call(a.tab.Context, webauthn.SetResponseOverrideBits, bits); err != nil {
		a.tab.t.Fatal(err)
	}
}
