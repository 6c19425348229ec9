package auth

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// UpstreamVault keeps the gate's sign-ins to upstreams, encrypted. It does not look inside them.
type UpstreamVault struct{ directory *Directory }

// UpstreamVault returns the store's vault.
func (d *Directory) UpstreamVault() UpstreamVault { return UpstreamVault{d} }

// Read returns the sign-ins to the upstreams of one name, by target.
func (v UpstreamVault) Read(ctx context.Context, name string) (map[string]string, error) {
	var rows []store.UpstreamSignIn
	err := v.directory.store.Read(ctx, func(r store.Reader) (err error) {
		rows, err = r.UpstreamSignIns(name)
		return err
	})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	keys, err := v.directory.Keys(ctx)
	if err != nil {
		return nil, err
	}
	return keys.openSignIns(rows), nil
}

// Change replaces one sign-in with what change makes of it, while no other process
// can. An empty one is absent. If by is not nil, the change is recorded as that caller's.
func (v UpstreamVault) Change(ctx context.Context, name, target string, by *approval.Caller, change func(stored string, now time.Time) string) error {
	keys, err := v.directory.Keys(ctx)
	if err != nil {
		return err
	}
	return v.directory.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		rows, err := tx.UpstreamSignIns(name)
		if err != nil {
			return err
		}
		before := keys.openSignIns(rows)[target]
		after := change(before, tx.Now())
		if after == before {
			return nil
		}
		row, deed := store.UpstreamSignIn{Name: name, Target: target}, "signed out"
		if after != "" {
			row.Sealed, deed = keys.seal(signInOwner(row), after), "signed in"
		}
		if err := tx.SaveUpstreamSignIn(row); err != nil || by == nil {
			return err
		}
		event := approval.Event{Type: approval.EventSettingChanged, Actor: by.Actor, Proof: by.Proof}
		return tx.Append(event.With(approval.Facts{Change: &approval.Change{Name: "upstream:" + name, Value: deed}}))
	})
}

func signInOwner(row store.UpstreamSignIn) string { return "upstream:" + row.Target + ":" + row.Name }

// openSignIns leaves out one that does not open, which a new login then replaces.
func (k *Keyring) openSignIns(rows []store.UpstreamSignIn) map[string]string {
	opened := map[string]string{}
	for _, row := range rows {
		if secret, err := k.open(signInOwner(row), row.Sealed); err == nil {
			opened[row.Target] = secret
		}
	}
	return opened
}
