// Package auth knows who people and agents are: users, their credentials, and
// the master key that protects those.
package auth

import (
	"context"
	"sync/atomic"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// Directory holds a store's users. Every change to one is an event in
// [approval.AdminTopic], committed with the change.
type Directory struct {
	store   *store.Store
	keyFile string
	second  SecondAdmin
	keys    atomic.Pointer[Keyring]
}

// NewDirectory returns the directory of a store. It reads the key file only when that is needed.
func NewDirectory(s *store.Store, keyFile string) *Directory {
	return &Directory{store: s, keyFile: keyFile}
}

// changeUser runs fn on a locked user, none of whose topics may lie beyond the
// caller's. A refusal from fn still commits what fn wrote, so that a wrong code
// is counted.
func (d *Directory) changeUser(ctx context.Context, by approval.Caller, name string, fn func(*store.Tx, *store.User) error) error {
	return d.store.Attempt(ctx, approval.AdminTopic, onUser(by, name, fn))
}

// onUser returns the transaction of [Directory.changeUser].
func onUser(by approval.Caller, name string, fn func(*store.Tx, *store.User) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		reach, err := currentTopics(tx, by)
		if err != nil {
			return err
		}
		user, found, err := tx.LockUser(name)
		if err != nil {
			return err
		}
		if !found || !covers(reach, user.Topics) {
			return approval.Because(approval.NoSuchUser).Refuse(approval.NotFound,
				"there is no user %.64q; see countersign user list", name)
		}
		return fn(tx, &user)
	}
}

// currentTopics returns the topics that a caller has now. It refuses one who
// was admitted as an administrator and is none any more.
func currentTopics(tx *store.Tx, by approval.Caller) (approval.Scope, error) {
	current, err := Current(tx, by)
	if err == nil && by.Role.Has(approval.MayManage) {
		err = current.Require(approval.MayManage)
	}
	return current.Topics, err
}
