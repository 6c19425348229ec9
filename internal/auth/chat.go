package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// A linked chat account is stored as a sign-in that does not expire, so whatever
// signs a user out everywhere also unlinks them.

// The chat services.
const (
	Telegram = "telegram"
	Slack    = "slack"
)

// ChatCodeRequest names who is to link an account, and of which service.
type ChatCodeRequest struct {
	UserRef
	Service string `json:"service"`
}

// ChatCode links the account that sends it to the bot, once.
type ChatCode struct {
	Name      string    `json:"name"`
	Service   string    `json:"service"`
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`
}

// ChatAccount is a person as one bot knows them.
type ChatAccount struct {
	Service string `json:"service"`
	Bot     string `json:"bot"`
	ID      string `json:"id"`
	// Chat is the person's private chat with the bot.
	Chat     string `json:"chat"`
	Language string `json:"language,omitzero"`
}

// LinkedAccount is a chat account with the user whom it stands for.
type LinkedAccount struct {
	ChatAccount
	Caller   approval.Caller
	LinkedAt time.Time
	// Suspended is why the account may neither read nor decide for now, or nil.
	Suspended error
}

func hashChatAccount(bot, id string) string {
	return payload.Digest("countersign/chat-account/v1", bot, id)
}

// IssueChatCode returns a code for the caller or, from an administrator, for someone else.
func (a Accounts) IssueChatCode(ctx context.Context, request ChatCodeRequest) (code ChatCode, err error) {
	name, err := ParseName(request.Name)
	if err := cmp.Or(err, requireSelfOrManager(a.by, name)); err != nil {
		return ChatCode{}, err
	}
	service := strings.ToLower(strings.TrimSpace(request.Service))
	if service != Telegram && service != Slack {
		return ChatCode{}, approval.Refuse(approval.InvalidArgument, "the service must be telegram or slack, not %.40q", request.Service)
	}
	change := changeTo(name, ActionChat)
	change.Service = service
	err = a.directory.administer(ctx, a.by, change, onUser(a.by, name, func(tx *store.Tx, user *store.User) error {
		if !user.Role.Has(approval.MayDecide) {
			return approval.Refuse(approval.Forbidden, "%s has the role %q, which decides nothing; link a reviewer or an admin", name, user.Role)
		}
		code = ChatCode{Name: name, Service: service, Code: rand.Text(), ExpiresAt: tx.Now().Add(LinkLife)}
		err := tx.AddSignIn(store.SignIn{
			Hash: hashSignIn(code.Code), Kind: store.SignInChatCode, User: name, Device: service, CreatedAt: tx.Now(), ExpiresAt: code.ExpiresAt,
		})
		if err != nil {
			return err
		}
		return audit(tx, a.by, approval.EventLinkIssued, approval.Change{Name: name, Value: service})
	}))
	if err != nil {
		return ChatCode{}, err
	}
	return code, nil
}

// LinkChat spends a code and returns its user's name. The account replaces any that
// the user had with this bot, and stops standing for anyone else.
func (d *Directory) LinkChat(ctx context.Context, code string, account ChatAccount) (name string, err error) {
	const forever = 100 * 365 * 24 * time.Hour
	err = d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		spent, user, err := holderOf(tx.Reader, store.SignInChatCode, strings.ToUpper(code), tx.Now())
		if err != nil {
			return err
		}
		if spent.Device != account.Service {
			return approval.Refuse(approval.Unauthenticated, "this code is for %s", spent.Device)
		}
		err = unlinkChats(tx, func(old LinkedAccount) bool {
			return old.Bot == account.Bot && (old.ID == account.ID || old.Caller.Actor.Name() == user.Name)
		})
		if err := cmp.Or(err, tx.RemoveSignIn(spent.Hash)); err != nil {
			return err
		}
		name = user.Name
		err = tx.AddSignIn(store.SignIn{
			Hash: hashChatAccount(account.Bot, account.ID), Kind: store.SignInChat, User: name,
			Device: approval.MustEncode(account), CreatedAt: tx.Now(), ExpiresAt: tx.Now().Add(forever),
		})
		if err != nil {
			return err
		}
		return audit(tx, callerOf(&user, ""), approval.EventChatLinked, approval.Change{Name: name, Value: account.Service})
	})
	return name, err
}

// UnlinkChat ends an account's link, if it has one.
func (d *Directory) UnlinkChat(ctx context.Context, bot, id string) error {
	return d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		return unlinkChats(tx, func(linked LinkedAccount) bool { return linked.Bot == bot && linked.ID == id })
	})
}

func unlinkChats(tx *store.Tx, ends func(LinkedAccount) bool) error {
	all, err := linkedAccounts(tx.Reader, tx.Now())
	for i := 0; err == nil && i < len(all); i++ {
		if linked := all[i]; ends(linked) {
			change := approval.Change{Name: linked.Caller.Actor.Name(), Value: linked.Service}
			err = cmp.Or(tx.RemoveSignIn(linked.Caller.Credential), audit(tx, linked.Caller, approval.EventChatUnlinked, change))
		}
	}
	return err
}

// LinkedAccounts lists the accounts of every bot, with their users' roles and topics as they are now.
func (d *Directory) LinkedAccounts(ctx context.Context) (all []LinkedAccount, err error) {
	err = d.store.Read(ctx, func(r store.Reader) error {
		all, err = linkedAccounts(r, d.store.Now())
		return err
	})
	return all, err
}

func linkedAccounts(r store.Reader, now time.Time) (all []LinkedAccount, err error) {
	signIns, err := r.AllSignIns(store.SignInChat, now)
	if err != nil {
		return nil, err
	}
	for _, signIn := range signIns {
		linked := LinkedAccount{LinkedAt: signIn.CreatedAt}
		user, found, err := r.User(signIn.User)
		if err := cmp.Or(err, approval.Read([]byte(signIn.Device), &linked.ChatAccount)); err != nil {
			return nil, err
		}
		if found {
			linked.Caller = callerOf(&user, signIn.Hash)
			linked.Caller.Service, linked.Suspended = linked.Service, cmp.Or(requireConfirmed(&user, now), linked.Caller.Require(approval.MayDecide))
			all = append(all, linked)
		}
	}
	return all, nil
}

// signInKindOf returns what a caller's credential is, if it is not a token.
func signInKindOf(caller approval.Caller) store.SignInKind {
	if caller.Service != "" {
		return store.SignInChat
	}
	return store.SignInCookie
}

// endLinks removes the unused sign-in links and chat codes that ends selects.
func endLinks(tx *store.Tx, ends func(issued) bool) error {
	return cmp.Or(endIssued(tx, store.SignInLink, ends), endIssued(tx, store.SignInChatCode, ends))
}
