package auth

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// RecheckLease is how long one server has a refresh token to itself. An issuer
// revokes a token that is used twice. It is also the pause after a failure.
const RecheckLease = time.Minute

// Recheck is the right to ask the issuer about one person, for [RecheckLease].
type Recheck struct {
	Name, Subject, RefreshToken string

	issuer, sealed string
}

func refreshOwner(person *store.User) string { return "the sign-in of " + person.Name }

// NextRecheck takes the lease on a person who is due, or returns nil if nobody is.
func (d *Directory) NextRecheck(ctx context.Context, issuer string) (*Recheck, error) {
	var person store.User
	var due bool
	err := d.store.Read(ctx, func(r store.Reader) (err error) {
		person, due, err = r.DueForRecheck(issuer, d.store.Now())
		return err
	})
	if !due {
		return nil, err
	}
	keys, err := d.Keys(ctx)
	if err != nil {
		return nil, err
	}
	err = d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) (err error) {
		person, _, err = tx.LockAtIssuer(issuer, person.Subject)
		if due = person.RefreshToken != "" && !tx.Now().Before(person.RecheckAt); !due {
			return err
		}
		person.RecheckAt = tx.Now().Add(RecheckLease)
		return tx.SaveUser(person)
	})
	if !due || err != nil {
		return nil, err
	}
	token, err := keys.open(refreshOwner(&person), person.RefreshToken)
	if err != nil {
		return nil, err
	}
	return &Recheck{Name: person.Name, Subject: person.Subject, RefreshToken: token, issuer: issuer, sealed: person.RefreshToken}, nil
}

// FinishRecheck stores the refresh token to use next, which is empty if there is none,
// and applies the issuer's statement if it made one. A sign-in or a removal that came
// in the meantime prevails.
func (d *Directory) FinishRecheck(ctx context.Context, recheck *Recheck, refreshToken string, said *Statement) error {
	keys, err := d.Keys(ctx)
	if err != nil {
		return err
	}
	return d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		person, agent, err := tx.LockAtIssuer(recheck.issuer, recheck.Subject)
		if err != nil || person.RefreshToken != recheck.sealed {
			return err
		}
		if person.RefreshToken = ""; refreshToken != "" {
			person.RefreshToken = keys.seal(refreshOwner(&person), refreshToken)
		}
		if said == nil {
			return tx.SaveUser(person)
		}
		return believe(tx, said, &person, &agent)
	})
}
