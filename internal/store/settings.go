package store

import "github.com/countersign/countersign/internal/approval"

// Setting names a value that binds every process on the store.
type Setting string

// The settings.
const (
	// KeyFingerprint identifies the master key.
	KeyFingerprint Setting = "key_fingerprint"
	// Require2FA is "true" when every approval needs a second factor.
	Require2FA Setting = "require_2fa"
	// InboxURL is where the last server to start said that people reach it.
	InboxURL Setting = "inbox_url"
	// Paused is "true" while no gated call is released.
	Paused Setting = "paused"
	// ClaimsPaused is "true" while the pause also stops queued items.
	ClaimsPaused Setting = "claims_paused"
	// LastConfirmation changes whenever the issuer confirms a user, which is no event.
	LastConfirmation Setting = "last_confirmation"
	// WithdrawalsDue is the number of the last change to a user whose effects on
	// items and grants have yet to be recorded, or empty.
	WithdrawalsDue Setting = "withdrawals_due"
)

// Setting returns a setting's value, which is empty if it was never set.
func (r Reader) Setting(name Setting) (string, error) {
	if r.settings != nil {
		return r.settings[name], nil
	}
	layout := func(value *string) columns { return columns{text("value", value)} }
	value, _, err := selectOne(r.run, layout, "FROM settings WHERE name = $1", string(name))
	return value, err
}

// prefetchSettings returns a map that holds all settings once the next query has run.
func prefetchSettings(run runner) (map[Setting]string, error) {
	settings := map[Setting]string{}
	return settings, run.prefetch("SELECT name, value FROM settings", nil, func(from row) error {
		var name Setting
		var value string
		err := columns{text("name", &name), text("value", &value)}.scan(from)
		settings[name] = value
		return err
	})
}

// Set stores a setting's value.
func (tx *Tx) Set(name Setting, value string) error {
	if tx.settings != nil {
		tx.settings[name] = value
	}
	return tx.run.exec("INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value", string(name), value)
}

// ChangeSetting is [Tx.Set] with an event that says who changed it.
func (tx *Tx) ChangeSetting(by approval.Caller, name Setting, value string) error {
	if err := tx.Set(name, value); err != nil {
		return err
	}
	event := approval.Event{Type: approval.EventSettingChanged, Actor: by.Actor, Proof: by.Proof}
	return tx.Append(event.With(approval.Facts{Change: &approval.Change{Name: string(name), Value: value}}))
}
