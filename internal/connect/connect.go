// Package connect opens the queue that the settings select.
package connect

import (
	"context"
	"io"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/client"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/queue"
)

// Backend is an open queue: a local store or a server.
type Backend struct {
	local  *queue.Queue
	remote *client.Client
}

// Accounts manages users, as [auth.Accounts] describes.
type Accounts interface {
	Users(ctx context.Context) (auth.UserList, error)
	AddUser(ctx context.Context, user auth.NewUser) (auth.Issued, error)
	UpdateUser(ctx context.Context, update auth.UserUpdate) (auth.User, error)
	RotateToken(ctx context.Context, request auth.TokenRequest) (auth.Issued, error)
	RemoveUser(ctx context.Context, ref auth.UserRef) (auth.User, error)
	IssueLink(ctx context.Context, request auth.LinkRequest) (auth.Link, error)
	IssueChatCode(ctx context.Context, request auth.ChatCodeRequest) (auth.ChatCode, error)
}

// Records gives out the audit record, as [queue.Session] describes.
type Records interface {
	AuditKey(ctx context.Context) (audit.PublicKey, error)
	Export(ctx context.Context, request audit.Request, to io.Writer, progress audit.Progress) error
}

// Open opens the local store, or prepares to use a server without contacting it.
// A process that has opened config.yaml already passes it as loaded; others pass nil.
func Open(ctx context.Context, s config.Settings, loaded *config.Source) (*Backend, error) {
	var b Backend
	var err error
	if s.Remote() {
		b.remote, err = client.New(s.URL, s.Token)
	} else {
		b.local, err = queue.Open(ctx, queue.Options{Settings: s, Config: loaded})
	}
	if err != nil {
		return nil, err
	}
	return &b, nil
}

// As returns the queue as the caller sees it. A server goes by its token instead.
func (b *Backend) As(caller approval.Caller) approval.Queue {
	if b.remote != nil {
		return b.remote
	}
	return b.local.As(caller)
}

// AccountsAs is [Backend.As] for the users.
func (b *Backend) AccountsAs(caller approval.Caller) Accounts {
	if b.remote != nil {
		return b.remote
	}
	return b.local.Users().As(caller)
}

// RecordsAs is [Backend.As] for the audit record.
func (b *Backend) RecordsAs(caller approval.Caller) Records {
	if b.remote != nil {
		return b.remote
	}
	return b.local.As(caller)
}

// AppGateAs is [Backend.As] for an application's calls. A local one judges by the policy of this moment.
func (b *Backend) AppGateAs(caller approval.Caller) approval.AppGate {
	if b.remote != nil {
		return b.remote.AppGate()
	}
	return gate.App{Queue: b.local.As(caller), Config: b.local.Policy().Current(), Settings: b.local.Settings()}
}

// LacksServer reports whether this is a store on which no server is known to run.
func (b *Backend) LacksServer(ctx context.Context) bool {
	if b.local == nil {
		return false
	}
	running, err := b.local.Store().RunningServers(ctx)
	return err == nil && running == 0
}

// Close releases the queue.
func (b *Backend) Close() error {
	if b.remote != nil {
		return b.remote.Close()
	}
	return b.local.Close()
}

// Obey makes a source follow the policy of the settings' server, if they name one. It contacts nothing yet.
func Obey(source *config.Source, s config.Settings) {
	if !s.Remote() {
		return
	}
	source.Obey(s, func(ctx context.Context, etag string) (config.Shared, error) {
		server, err := client.New(s.URL, s.Token)
		if err != nil {
			return config.Shared{}, err
		}
		defer server.Close()
		return server.Policy(ctx, etag)
	})
}
