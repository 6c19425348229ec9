package issuer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

// maxSubject is OpenID Connect's limit.
const maxSubject = 255

// claims are those of a token or of UserInfo. Issuers differ in the types that they use.
type claims map[string]any

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// verifiedEmail also takes Entra's word that the address's domain is verified.
func (c claims) verifiedEmail() string {
	if c["email_verified"] == true || c["email_verified"] == "true" || c["xms_edov"] == true {
		return c.text("email")
	}
	return ""
}

// groups returns nil where the claim is absent. A lone text is one group.
func (s *session) groups(c claims) ([]string, error) {
	if elsewhere, _ := c["_claim_names"].(map[string]any); elsewhere[s.GroupsClaim] != nil {
		return nil, errors.New("the person is in more groups than the issuer puts in a token; have it send only those that are assigned to this application")
	}
	stated, isList := c[s.GroupsClaim].([]any)
	if c[s.GroupsClaim] == nil {
		return nil, nil
	} else if !isList {
		stated = []any{c[s.GroupsClaim]}
	}
	known := []string{}
	for _, value := range stated {
		text, _ := value.(string)
		if name := s.storedName(text); name != "" {
			known = append(known, name)
		}
	}
	slices.Sort(known)
	return slices.Compact(known), nil
}

// storedName returns "" for a group that config.yaml does not mention. A mapped
// group must match exactly, since anyone may be able to make one that differs in case.
func (s *session) storedName(stated string) string {
	name, _ := approval.ParseGroup(stated) // one that is invalid is not mentioned
	if _, mapped := s.Groups[stated]; mapped {
		return name
	}
	if !slices.Contains(s.named, name) {
		return ""
	}
	if _, resembles := s.mapping()[name]; resembles {
		return ""
	}
	return name
}

func (s *session) mapping() map[string]auth.Rights {
	mapping := make(map[string]auth.Rights, len(s.Groups))
	for stated, rights := range s.Groups {
		name, _ := approval.ParseGroup(stated) // config has checked it
		mapping[name] = auth.Rights(rights)
	}
	return mapping
}

// statement reads claims that the issuer has signed or sent.
func (s *session) statement(c claims) (said auth.Statement, err error) {
	said = auth.Statement{
		Issuer: s.Issuer, Subject: c.text("sub"), Username: c.text("preferred_username"), Email: c.verifiedEmail(),
		Mapping: s.mapping(), Believed: s.Recheck,
	}
	if said.Subject == "" || len(said.Subject) > maxSubject || strings.ContainsRune(said.Subject, 0) {
		return said, errors.New("the token has no usable subject")
	}
	said.Groups, err = s.groups(c)
	return said, err
}

// ask returns what the issuer says of the person to whom it gave these tokens.
// accept checks the ID token, which a refresh need not bring. What that leaves
// out is taken from UserInfo.
func (s *session) ask(ctx context.Context, tokens *oauth2.Token, subject string, accept func(*oidc.IDToken) error) (auth.Statement, error) {
	stated := claims{"sub": subject}
	signed, _ := tokens.Extra("id_token").(string)
	if signed != "" || subject == "" {
		check := &oidc.Config{ClientID: s.ClientID, SupportedSigningAlgs: s.Algorithms, Now: s.client.now}
		token, err := oidc.NewVerifier(s.Issuer, s.keys, check).Verify(ctx, signed)
		if err == nil {
			err = errors.Join(accept(token), token.Claims(&stated))
		}
		if party := stated.text("azp"); err == nil && party != "" && party != s.ClientID {
			err = errors.New("it was issued to another client")
		}
		if err != nil {
			return auth.Statement{}, fmt.Errorf("the ID token: %w", err)
		}
	}
	said, err := s.statement(stated)
	if err == nil && (said.Groups == nil || stated["email"] == nil) && (signed == "" || s.provider.UserInfoEndpoint() != "") {
		err = s.complete(ctx, tokens, &said)
	}
	if said.Groups == nil {
		said.Groups = []string{}
	}
	return said, err
}

func (s *session) complete(ctx context.Context, tokens *oauth2.Token, said *auth.Statement) error {
	var stated claims
	info, err := s.provider.UserInfo(oidc.ClientContext(ctx, s.client.http), oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&stated)
	}
	if err != nil {
		return fmt.Errorf("UserInfo: %w", err)
	}
	more, err := s.statement(stated)
	if err != nil {
		return fmt.Errorf("UserInfo: %w", err)
	} else if more.Subject != said.Subject {
		return errors.New("UserInfo is about someone other than the ID token")
	}
	if said.Groups == nil {
		said.Groups = more.Groups
	}
	said.Username, said.Email = cmp.Or(said.Username, more.Username), cmp.Or(said.Email, more.Email)
	return nil
}
