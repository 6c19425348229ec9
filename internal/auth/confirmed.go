package auth

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// requireConfirmed refuses a user of the issuer whose groups give nothing, or
// were last confirmed too long ago to be believed. Every credential of theirs rests on it.
func requireConfirmed(user *store.User, now time.Time) error {
	if user.Issuer != "" && (user.Role == approval.RoleNone || !now.Before(user.ConfirmedUntil)) {
		return unconfirmed(user.Name)
	}
	return nil
}

func unconfirmed(name string) error {
	return approval.Because(approval.Unconfirmed, name).Refuse(approval.Unauthenticated,
		"the issuer has not confirmed the groups of %s lately; they must sign in to the inbox with single sign-on", name)
}
