package audit_test

import (
	"crypto"
	"crypto/x509"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// kept is what people held outside a store when it was saved, and what it showed them.
type kept struct {
	At                                      time.Time
	AuditKey, Token, Cookie, TOTPSecret     string
	PasskeyID, PasskeyHandle, PasskeySecret []byte
	// Keyed was queued with an idempotency key, and HalfSigned has one of its two votes.
	Keyed, HalfSigned, Approved, Granting approval.ID
	Shown                                 payload.Object
}

// formatFolder holds a store of that format version on each engine. Once released, it never changes.
func formatFolder(version int) string {
	return filepath.Join("testdata", fmt.Sprint("format", version))
}

func TestEveryStoredFormatOpensWhole(t *testing.T) {
	t.Parallel()
	var latest int
	o := newOffice(t, "")
	o.NoError(o.database().QueryRow("PRAGMA user_version").Scan(&latest))
	if _, err := os.Stat(formatFolder(latest)); err != nil {
		if !*testenv.Update {
			t.Fatalf("format %d has no fixture; run this package's tests with: -run %s -update", latest, t.Name())
		}
		o.saveFormat(formatFolder(latest))
	}
	for version := 1; version <= latest; version++ {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
				folder := formatFolder(version)
				o, k := restoreFormat(t, folder, newDB(t))
				o.Equal(newOffice(t, newDB(t)).schema(), o.schema())
				o.includes("", payload.Value(o.show()), payload.Value(k.Shown))
				o.continuesExports(folder, k)
				o.carriesOn(k)
				signIns, err := o.Queue.Users().UpstreamVault().Read(t.Context(), "billing")
				o.NoError(err)
				o.Equal(fmt.Sprint(version > 1), signIns["target"] == "tokens")
				o.countsItsItems()
				o.NoError(o.verify())
			})
		})
	}
}

// countsItsItems checks history's total before and after a search, which brings a migrated store's counts up to date.
func (o *office) countsItsItems() {
	for range 2 {
		o.ask("email", `{"n":1}`)
		var stored int
		o.NoError(o.database().QueryRow("SELECT count(*) FROM items").Scan(&stored))
		page, err := o.owner.History(o.Context(), approval.HistoryQuery{Limit: 1})
		o.NoError(err)
		o.Equal(fmt.Sprint(stored), page.Total)
		_, err = o.owner.History(o.Context(), approval.HistoryQuery{Search: "anything"})
		o.NoError(err)
	}
}

func (o *office) read(path ...string) string {
	o.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	o.NoError(err)
	return string(data)
}

func restoreFormat(t *testing.T, folder, db string) (*office, kept) {
	o, s := &office{Expect: queuetest.Expect{TB: t}}, config.In(t.TempDir())
	s.DB = db
	o.NoError(os.WriteFile(s.KeyFile, []byte(o.read(folder, "master.key")), 0o600))
	if store.IsPostgres(db) {
		empty, err := sql.Open("pgx", db)
		o.NoError(err)
		defer empty.Close()
		_, err = empty.Exec(o.read(folder, "postgres.sql"))
		o.NoError(err)
	} else {
		o.NoError(os.WriteFile(db, []byte(o.read(folder, "sqlite.db")), 0o600))
	}
	var k kept
	o.NoError(approval.Read([]byte(o.read(folder, "kept.json")), &k))
	o = officeOn(t, s)
	o.Advance(time.Until(k.At))
	return o, k
}

// schema lists the columns and indexes, which differ from a new store's if a released migration was edited.
func (o *office) schema() string {
	query := `SELECT t.name, c.name AS part, c.type || c."notnull" AS form FROM sqlite_schema t, pragma_table_info(t.name) c
		UNION SELECT tbl_name, name, sql FROM sqlite_schema WHERE type = 'index' ORDER BY 1, 2`
	if store.IsPostgres(o.Settings.DB) {
		query = `SELECT table_name::text AS name, column_name::text AS part, data_type || is_nullable AS form FROM information_schema.columns WHERE table_schema = 'public'
			UNION SELECT tablename, indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1, 2`
	}
	return strings.ReplaceAll(fmt.Sprint(o.rows(o.database(), query)), "\r", "")
}

// show reads everything in the store, as its users would.
func (o *office) show() payload.Object {
	o.Helper()
	ctx, shown := o.Context(), map[string]any{}
	note := func(name string) func(any, error) {
		return func(value any, err error) {
			o.NoError(err)
			shown[name] = value
		}
	}
	history, err := o.owner.History(ctx, approval.HistoryQuery{})
	o.NoError(err)
	for _, item := range history.Items {
		note(string(item.ID))(o.owner.Get(ctx, item.Ref()))
	}
	note("topics")(o.owner.Topics(ctx))
	note("grants")(o.owner.Grants(ctx, approval.GrantsQuery{}))
	note("users")(o.Queue.Users().As(approval.LocalUser("owner", true)).Users(ctx))
	note("servers")(o.Queue.Store().RunningServers(ctx))
	o.NoError(o.Queue.Store().ReadOutbox(ctx, "target", func(outbox *store.Outbox) error {
		note("unread")(outbox.Unread())
		note("notices")(outbox.Waiting())
		return nil
	}))
	return payload.Object(approval.MustEncode(shown))
}

// includes requires all that was shown, byte for byte, and allows new members.
func (o *office) includes(path string, now, then payload.Value) {
	o.Helper()
	var members map[string]payload.Value
	var list, listNow []payload.Value
	switch {
	case now == then:
	case strings.HasPrefix(string(now), "{") && approval.Read([]byte(then), &members) == nil && !strings.HasSuffix(path, "content"):
		for name, member := range members {
			o.includes(path+"."+name, payload.Object(now).Get(name), member)
		}
	case approval.Read([]byte(then), &list) == nil && approval.Read([]byte(now), &listNow) == nil && len(list) == len(listNow):
		for i := range list {
			o.includes(fmt.Sprint(path, ".", i), listNow[i], list[i])
		}
	default:
		o.Errorf("%s is %s, and was %s", path, now, then)
	}
}

func (o *office) continuesExports(folder string, k kept) {
	key, err := audit.ParseKey(k.AuditKey)
	o.NoError(err)
	for name, of := range map[string]approval.Topic{"topic.jsonl": topic, "admin.jsonl": approval.AdminTopic} {
		earlier, err := audit.VerifyFile(strings.NewReader(o.read(folder, name)), key, nil)
		o.NoError(err)
		_, err = audit.VerifyFile(strings.NewReader(o.export(audit.Request{Topic: of})), key, audit.Checkpoints{of: &earlier.Checkpoint})
		o.NoError(err)
	}
}

// carriesOn uses each credential and takes up each piece of unfinished work.
func (o *office) carriesOn(k kept) {
	ctx, users := o.Context(), o.Queue.Users()
	load := func(id approval.ID) approval.Item {
		record, err := o.owner.Get(ctx, approval.Ref{Topic: topic, ID: id})
		o.NoError(err)
		return record.Item
	}
	roster := users.NewRoster()
	o.NoError(roster.Refresh())
	credential, err := roster.Verify(k.Token)
	o.NoError(err)
	signIn, err := users.Recognize(ctx, k.Cookie)
	o.NoError(err)
	o.Equal("agent:bot user:ana", credential.Caller.Actor, signIn.Caller.Actor)

	o.Equal(string(k.Keyed), o.ask("email", `{"to":"han@example.com"}`, withKey).ID)
	o.Equal("totp", o.OK(o.ana.Approve(ctx, approval.Verdict{Ref: load(k.Keyed).Ref(), Code: o.code(k.TOTPSecret)})).Proof)

	cho := &passkeytest.Reviewer{Authenticator: passkeytest.New(o), Session: o.Queue.As(approval.Identified("cho", approval.RoleReviewer, approval.AllTopics()))}
	secret, err := x509.ParsePKCS8PrivateKey(k.PasskeySecret)
	o.NoError(err)
	cho.Key, cho.ID, cho.UserHandle = secret.(crypto.Signer), k.PasskeyID, k.PasskeyHandle
	o.Equal("approved", o.OK(cho.Approve(load(k.HalfSigned))).Status)

	approved := o.hold(`{"n":6}`, approval.Basis{})
	o.release(approved, approval.Basis{})
	o.Equal(string(k.Approved)+" running", approved.ID, load(approved.ID).Outcome)
	o.Equal(string(k.Granting), o.hold(`{"n":8,"to":"b"}`, approval.Basis{}).Grant)
	o.Equal("pending", o.hold(`{"n":8,"to":"c"}`, approval.Basis{}).Status)
}

func withKey(r *approval.Request) { r.IdempotencyKey = "kept" }

func (o *office) code(secret string) approval.OneTimeCode {
	code, err := totp.GenerateCode(secret, o.Now())
	o.NoError(err)
	return approval.OneTimeCode(code)
}
