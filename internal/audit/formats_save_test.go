package audit_test

import (
	"crypto/x509"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// saveFormat fills every table and writes the store, on both engines, to a new folder.
func (o *office) saveFormat(folder string) {
	ctx, db := o.Context(), o.Queue.Store()
	o.NoError(db.Enlist(ctx, store.Enlistment{Keys: []string{"target"}, Since: o.Now(), ForgetAfter: time.Hour}))
	o.story()
	var k kept
	o.leaveCredentials(&k)
	o.leaveWork(&k)
	o.leaveNotices()
	o.leaveChat(k.HalfSigned)
	o.NoError(db.Beat(ctx, "server"))
	_, err := db.BeginSubmission(ctx, "form", time.Hour)
	o.NoError(err)
	for _, table := range o.tables(o.database()) {
		if len(o.rows(o.database(), "SELECT * FROM "+table)) == 0 {
			o.Fatalf("the fixture has nothing in %s", table)
		}
	}
	public, err := o.owner.AuditKey(ctx)
	o.NoError(err)
	k.At, k.AuditKey, k.Shown = o.Now(), public.Key, o.show()

	files := map[string]string{
		"kept.json": approval.MustEncode(k) + "\n", "master.key": o.read(o.Settings.KeyFile), "postgres.sql": o.dumpAsPostgres(),
		"topic.jsonl": o.export(audit.Request{Topic: topic}), "admin.jsonl": o.export(audit.Request{Topic: approval.AdminTopic}),
	}
	o.NoError(os.MkdirAll(folder, 0o755))
	for name, text := range files {
		o.NoError(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	o.NoError(db.Backup(ctx, filepath.Join(folder, "sqlite.db")))
}

func (o *office) leaveCredentials(k *kept) {
	ctx, users, owner := o.Context(), o.Queue.Users(), approval.LocalUser("owner", true)
	bot := auth.NewUser{Role: approval.RoleAgent, Topics: []string{"client/*"}}
	bot.Name = "bot"
	issued, err := users.As(owner).AddUser(ctx, bot)
	o.NoError(err)
	k.Token, k.TOTPSecret = issued.Token, auth.NewSecret()
	o.NoError(users.EnrolTOTP(ctx, owner, auth.Enrolment{Name: "ana", Secret: k.TOTPSecret, First: o.code(k.TOTPSecret)}))
	o.Advance(time.Minute) // that code is spent

	o.NoError(users.UpstreamVault().Change(ctx, "billing", "target", &owner, func(string, time.Time) string { return "tokens" }))

	o.NoError(users.SetInboxURL(ctx, passkeytest.Origin))
	link, err := users.As(owner).IssueLink(ctx, auth.LinkRequest{Name: "ana"})
	o.NoError(err)
	address, err := url.Parse(link.URL)
	o.NoError(err)
	k.Cookie, err = users.SpendLink(ctx, address.Query().Get("token"), "a phone")
	o.NoError(err)
}

func (o *office) leaveWork(k *kept) {
	ctx := o.Context()
	cho, dan := passkeytest.NewReviewer(o, o.Queue, "cho"), passkeytest.NewReviewer(o, o.Queue, "dan")
	secret, err := x509.MarshalPKCS8PrivateKey(cho.Key)
	o.NoError(err)
	k.PasskeyID, k.PasskeyHandle, k.PasskeySecret = cho.ID, cho.UserHandle, secret
	signed := o.OK(cho.Session.Modify(ctx, cho.Sign(o.ask("payroll", `{"amount":100.00}`), `{"amount":90.00,"memo":"\u00e9"}`)))
	o.OK(dan.Approve(signed))
	k.HalfSigned = o.OK(dan.Approve(o.ask("payroll", `{"amount":7}`))).ID

	k.Keyed = o.ask("email", `{"to":"han@example.com"}`, withKey).ID
	k.Approved = o.approved(o.hold(`{"n":6}`, approval.Basis{})).ID
	granting := o.hold(`{"n":7,"to":"b"}`, approval.Basis{})
	_, err = o.ana.Grant(ctx, approval.GrantRequest{Verdict: queuetest.Yes(granting), Reach: approval.Reach{Any: []string{"n"}}})
	o.NoError(err)
	k.Granting = granting.ID
}

// leaveNotices stands for a target that has fallen behind in one topic and is failing in another.
func (o *office) leaveNotices() {
	o.NoError(o.Queue.Store().ChangeOutbox(o.Context(), "target", func(outbox *store.Outbox) error {
		unread, err := outbox.Unread()
		o.NoError(err)
		notices, err := outbox.Events(unread[0])
		o.NoError(err)
		notices[0].DueAt, notices[0].GiveUpAt = outbox.Now, outbox.Now.Add(time.Hour)
		outbox.Failures, outbox.Problem, outbox.ProblemSince = 1, "it answered 503", outbox.Now
		return outbox.Take(unread[0], notices[:1])
	}))
}

// leaveChat stands for a bot that has shown an item and asked for a note.
func (o *office) leaveChat(item approval.ID) {
	o.NoError(o.Queue.Store().ChangeChats(o.Context(), "telegram:1", func(c store.Chats) error {
		_, err := c.Lease("server", time.Minute)
		o.NoError(err)
		o.NoError(c.SaveCopy(store.Copy{Chat: "7", Item: item, Occasion: store.OnQueueing, Form: store.Whole, Message: "1", CreatedAt: c.Now}))
		return c.Ask(store.Question{Chat: "7", Prompt: "2", Message: "1", Button: "note", ExpiresAt: c.Now.Add(time.Minute)})
	}))
}

// dumpAsPostgres returns plain SQL, without psql's commands and the settings of one version of PostgreSQL.
func (o *office) dumpAsPostgres() string {
	ctx, cluster := o.Context(), testenv.StartPostgres(o)
	address := cluster.NewDatabase(o)
	target, err := store.Open(ctx, store.Options{DB: address})
	o.NoError(err)
	defer target.Close()
	o.NoError(o.Queue.Store().Write(ctx, topic, func(tx *store.Tx) error { return tx.CopyTo(ctx, target, func() {}) }))
	dump, err := exec.CommandContext(ctx, filepath.Join(cluster.Bin, "pg_dump"), "--inserts", "--no-owner", address).Output()
	o.NoError(err)
	return regexp.MustCompile(`(?m)^((--|\\|SET |SELECT pg_catalog).*)?\n`).ReplaceAllString(string(dump), "")
}
