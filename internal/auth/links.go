package auth

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// Link signs a person in to the inbox, once.
type Link struct {
	Name      string    `json:"name"`
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// LinkRequest names whose link is wanted. An empty name stands for the caller.
type LinkRequest struct {
	Name string `json:"name,omitzero"`
}

// SetInboxURL records where people reach the inbox, so that any process can make links to it.
func (d *Directory) SetInboxURL(ctx context.Context, url string) error {
	return d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error { return tx.Set(store.InboxURL, url) })
}

func addLink(tx *store.Tx, by approval.Caller, user *store.User, life time.Duration) (Link, error) {
	base, err := tx.Setting(store.InboxURL)
	if err != nil {
		return Link{}, err
	}
	link := store.SignIn{Kind: store.SignInLink}
	if by.Actor == approval.System {
		link.Device = byMail
	}
	secret, err := addSignIn(tx, by, user, issued{SignIn: link}, life)
	if err != nil {
		return Link{}, err
	}
	return Link{Name: user.Name, URL: cmp.Or(base, defaultInboxURL) + linkPath + secret, ExpiresAt: tx.Now().Add(life)}, nil
}

// IssueLink returns a link for the caller or, from an administrator, for
// someone else, who is given longer to open it.
func (a Accounts) IssueLink(ctx context.Context, request LinkRequest) (link Link, err error) {
	self := a.by.Actor.Person()
	name, err := ParseName(cmp.Or(request.Name, self))
	if err := cmp.Or(err, requireSelfOrManager(a.by, name)); err != nil {
		return Link{}, err
	}
	life := invitationLife
	if name == self {
		life = LinkLife
	}
	err = a.directory.administer(ctx, a.by, changeTo(name, ActionLink), onUser(a.by, name, func(tx *store.Tx, user *store.User) error {
		link, err = addLink(tx, a.by, user, life)
		return err
	}))
	return linkUnless(link, err)
}

// linkUnless drops a link whose transaction was rolled back.
func linkUnless(link Link, err error) (Link, error) {
	if err != nil {
		return Link{}, err
	}
	return link, nil
}

// MailedLink is a link to send to the address that the store holds for its user.
type MailedLink struct {
	Link
	Email string
}

// IssueLinksTo issues a link for each person with this address, in any letter
// case. It passes over anyone to whom [MostMailedLinks] have been mailed that still work.
func (d *Directory) IssueLinksTo(ctx context.Context, email string) (links []MailedLink, err error) {
	err = d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		users, err := tx.Users()
		if err != nil {
			return err
		}
		for _, user := range users {
			if user.Email == "" || user.Role == approval.RoleAgent || !strings.EqualFold(user.Email, email) || requireConfirmed(&user, tx.Now()) != nil {
				continue
			}
			open, err := tx.SignIns(store.SignInLink, user.Name, tx.Now())
			if err != nil {
				return err
			}
			mailed := slices.DeleteFunc(open, func(link store.SignIn) bool { return link.Device != byMail })
			if len(mailed) >= MostMailedLinks {
				continue
			}
			link, err := addLink(tx, approval.Caller{Actor: approval.System}, &user, LinkLife)
			if err != nil {
				return err
			}
			links = append(links, MailedLink{Link: link, Email: user.Email})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return links, nil
}

// DropLink ends a link that could not be mailed, so that it does not count as sent.
func (d *Directory) DropLink(ctx context.Context, link MailedLink) error {
	_, secret, _ := strings.Cut(link.URL, linkPath)
	return d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error { return tx.RemoveSignIn(hashSignIn(secret)) })
}

// LinkOwner names the person whom a link would sign in. It spends nothing.
func (d *Directory) LinkOwner(ctx context.Context, secret string) (name string, err error) {
	err = d.store.Read(ctx, func(r store.Reader) error {
		_, user, err := holderOf(r, store.SignInLink, secret, d.store.Now())
		if err == nil {
			name = user.Name
		}
		return err
	})
	return name, err
}

// SpendLink exchanges a link for a cookie, once across all processes.
func (d *Directory) SpendLink(ctx context.Context, secret, device string) (cookie string, err error) {
	err = d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		link, user, err := holderOf(tx.Reader, store.SignInLink, secret, tx.Now())
		if err == nil {
			err = tx.RemoveSignIn(link.Hash)
		}
		if err == nil {
			cookie, err = startSignIn(tx, &user, device, "")
		}
		return err
	})
	return cookie, err
}
