package audit_test

import (
	"bytes"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	topic = queuetest.Topic
	rules = `
rules:
  - {name: two people, kind: wire, effect: ask, approvals: 2}
  - {name: never, tool: drop, effect: deny}
  - {name: signed, kind: payroll, effect: ask, approvals: 2, proof: passkey}
`
	// secret is in every kind of text of the items that [office.secrets] makes, and in nothing else.
	secret = "xylophone"
)

// office is a store with ways to fill, export and tamper with it.
type office struct {
	*queuetest.Fixture
	queuetest.Expect
	bot, ana, ben, owner *queue.Session
}

func newOffice(t testing.TB, db string) *office {
	s := config.In(t.TempDir())
	if db != "" {
		s.DB = db
	}
	return officeOn(t, s)
}

func officeOn(t testing.TB, s config.Settings) *office {
	o := &office{Fixture: queuetest.On(t, s, rules), Expect: queuetest.Expect{TB: t}}
	person := func(name string) *queue.Session {
		return o.Queue.As(approval.Identified(name, approval.RoleReviewer, approval.AllTopics()))
	}
	o.bot, o.ana, o.ben, o.owner = o.Agent("bot"), person("ana"), person("ben"), o.Reviewer()
	return o
}

func (o *office) ask(kind string, content payload.Object, change ...func(*approval.Request)) approval.Item {
	o.Helper()
	request := queuetest.Request(content)
	request.Kind = kind
	for _, apply := range change {
		apply(&request)
	}
	return o.OK(o.bot.Enqueue(o.Context(), request))
}

func noted(item approval.Item, note approval.Note) approval.Verdict {
	verdict := queuetest.Yes(item)
	verdict.Note = note
	return verdict
}

func (o *office) approved(item approval.Item) approval.Item {
	o.Helper()
	return o.OK(o.ana.Approve(o.Context(), noted(item, "fine")))
}

func (o *office) hold(args payload.Object, basis approval.Basis) approval.Item {
	o.Helper()
	call := queuetest.Refund(args)
	call.Basis = basis
	return o.OK(o.bot.Hold(o.Context(), call))
}

func (o *office) release(item approval.Item, basis approval.Basis) {
	o.Helper()
	o.OK(o.bot.Release(o.Context(), approval.Release{Ref: item.Ref(), Call: *item.Call, Basis: basis, CallID: "call-1"}))
}

// story fills the store with every type of an item's event, interleaved.
func (o *office) story() {
	o.Helper()
	ctx := o.Context()
	user := auth.NewUser{Role: approval.RoleReviewer, Topics: []string{"*"}, Email: "ana@example.com"}
	user.Name = "ana"
	_, err := o.Queue.Users().As(approval.LocalUser("owner", true)).AddUser(ctx, user)
	o.NoError(err)

	wire := o.ask("wire", `{"payee":"한빛상사","id":9007199254740993,"amount":10.10}`, func(r *approval.Request) {
		r.Title, r.Metadata, r.Deadline, r.IdempotencyKey = "請求書 \u202e<b>", `{"severity":"high"}`, "2020-01-02", "wire-1"
	})
	o.ask("email", `{"to":"kim@example.com"}`, func(r *approval.Request) { r.ExpiresInSeconds = new(60.0) })
	o.approved(wire)
	o.OK(o.ben.Reject(ctx, noted(o.ask("email", `{"to":"lee@example.com"}`), "wrong\naddress")))
	wire = o.OK(o.ben.Modify(ctx, approval.Edit{Verdict: noted(wire, "less"), Patch: `{"amount":9.90}`}))
	o.approved(wire)
	o.OK(o.bot.Claim(ctx, wire.Ref()))
	o.OK(o.bot.Cancel(ctx, approval.Cancellation{Ref: o.approved(o.ask("email", `{}`)).Ref()}))
	o.OK(o.bot.Report(ctx, approval.Report{Ref: wire.Ref(), Outcome: approval.Succeeded, Result: `{"ref":1.50}`}))

	pinned := approval.Basis{Definition: "d1", Pins: []approval.Pin{{Kind: approval.PinFile, Name: "/srv/a", State: "s1"}}}
	stale := o.hold(`{"n":1}`, pinned)
	o.Refused(approval.ProofRequired)(o.bot.Approve(ctx, queuetest.Yes(stale)))
	o.release(o.approved(stale), approval.Basis{Definition: "d2"})
	o.approved(o.hold(`{"n":2}`, pinned))
	lost := o.approved(o.hold(`{"n":3}`, pinned))
	o.release(lost, pinned)
	denied := queuetest.Refund(`{"table":"users"}`)
	denied.Call.Tool = "drop"
	o.OK(o.bot.Hold(ctx, denied))

	granting := o.hold(`{"n":4,"to":"a"}`, approval.Basis{})
	_, err = o.ana.Grant(ctx, approval.GrantRequest{Verdict: queuetest.Yes(granting), Reach: approval.Reach{Any: []string{"n"}}})
	o.NoError(err)
	o.hold(`{"n":5,"to":"a"}`, approval.Basis{})
	_, err = o.ana.Revoke(ctx, granting.Ref())
	o.NoError(err)

	erased := o.ask("email", `{"to":"park@example.com"}`)
	o.OK(o.ana.Modify(ctx, approval.Edit{Verdict: noted(erased, "copy me"), Patch: `{"cc":"ana@example.com"}`}))
	o.OK(o.owner.Erase(ctx, erased.Ref()))

	o.Advance(2 * time.Hour)
	o.OK(o.ana.Settle(ctx, approval.Settlement{Ref: lost.Ref(), Outcome: approval.Failed, Note: "not in the ledger"}))
	o.ask("email", `{"to":"choi@example.com"}`, func(r *approval.Request) { r.Priority = new(70.0) })
	o.ask("email", `{}`, func(r *approval.Request) { r.Topic = "client/7" })
	o.NoError(o.Queue.Sweep(ctx, approval.AllTopics()))
}

func (o *office) export(request audit.Request) string {
	o.Helper()
	var file bytes.Buffer
	o.NoError(o.owner.Export(o.Context(), request, &file, nil))
	return file.String()
}

func (o *office) key() audit.Key {
	o.Helper()
	public, err := o.owner.AuditKey(o.Context())
	o.NoError(err)
	key, err := audit.ParseKey(public.Key)
	o.NoError(err)
	return key
}

func (o *office) verify() error {
	_, err := o.owner.Verify(o.Context(), nil, nil)
	return err
}

// database opens the store as someone with its password would.
func (o *office) database() *sql.DB {
	driver, address := "sqlite", o.Settings.DB+"?_pragma=synchronous(0)&_pragma=busy_timeout(10000)"
	if store.IsPostgres(o.Settings.DB) {
		driver, address = "pgx", o.Settings.DB
	}
	db, err := sql.Open(driver, address)
	o.NoError(err)
	o.Cleanup(func() { _ = db.Close() })
	return db
}

type row map[string]any

func (o *office) rows(db *sql.DB, query string) (all []row) {
	o.Helper()
	rows, err := db.Query(query)
	o.NoError(err)
	defer rows.Close()
	names, err := rows.Columns()
	o.NoError(err)
	for rows.Next() {
		values, cells, r := make([]any, len(names)), make([]any, len(names)), row{}
		for i := range cells {
			cells[i] = &values[i]
		}
		o.NoError(rows.Scan(cells...))
		for i, name := range names {
			r[name] = values[i]
		}
		all = append(all, r)
	}
	o.NoError(rows.Err())
	return all
}

func (o *office) tables(db *sql.DB) (names []string) {
	query := "SELECT name FROM sqlite_schema WHERE type = 'table'"
	if store.IsPostgres(o.Settings.DB) {
		query = "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema()"
	}
	for _, r := range o.rows(db, query+" ORDER BY name") {
		names = append(names, r["name"].(string))
	}
	return names
}

// mismatch requires a failed verification whose message has all the words.
func (o *office) mismatch(err error, words ...string) {
	o.Helper()
	if _, ok := errors.AsType[*audit.Mismatch](err); !ok {
		o.Fatalf("got %v, want a mismatch that mentions %q", err, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			o.Fatalf("%q does not mention %q", err, word)
		}
	}
}
