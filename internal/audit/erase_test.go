package audit_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// secrets makes settled items that have [secret] in every kind of text.
func (o *office) secrets() []approval.Item {
	ctx := o.Context()
	text := func(format string) payload.Object { return payload.Object(strings.ReplaceAll(format, "S", secret)) }
	mail := o.ask("email", text(`{"to":"S@S.example","payee":"S","iban":"S","body":"`+strings.Repeat("S ", 5000)+`"}`), func(r *approval.Request) {
		r.Title, r.Metadata, r.IdempotencyKey = secret, text(`{"S":1}`), secret
	})
	o.OK(o.ana.Modify(ctx, approval.Edit{Verdict: noted(mail, secret), Patch: text(`{"cc":"S@example.com"}`)}))
	o.OK(o.bot.Claim(ctx, mail.Ref()))
	o.OK(o.bot.Report(ctx, approval.Report{Ref: mail.Ref(), Outcome: approval.Failed, Result: payload.Value(text(`"S"`))}))

	basis := approval.Basis{Pins: []approval.Pin{{Kind: approval.PinFile, Name: secret, State: "s"}}}
	call := o.hold(text(`{"S":1}`), basis)
	_, err := o.ana.Grant(ctx, approval.GrantRequest{Verdict: noted(call, secret), Reach: approval.Reach{Any: []string{secret}}})
	o.NoError(err)
	o.release(call, approval.Basis{})
	return []approval.Item{mail, call}
}

// traces lists the tables and files that hold any of the texts.
func (o *office) traces(texts ...string) (places []string) {
	contents, db := map[string][]byte{}, o.database()
	for _, table := range o.tables(db) {
		contents[table] = fmt.Append(nil, o.rows(db, "SELECT * FROM "+table))
	}
	if !store.IsPostgres(o.Settings.DB) {
		files, err := filepath.Glob(o.Settings.DB + "*")
		o.NoError(err)
		for _, file := range files {
			contents[file], err = os.ReadFile(file)
			o.NoError(err)
		}
	}
	for place, content := range contents {
		for _, text := range texts {
			if bytes.Contains(content, []byte(text)) {
				places = append(places, place)
			}
		}
	}
	return places
}

func TestErasureLeavesNoTextAndStillVerifies(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o := newOffice(t, newDB(t))
		items := o.secrets()
		o.approved(o.ask("email", `{"kept":"marimba"}`))
		o.Reopen()
		earlier, err := audit.ReadCheckpoints(strings.NewReader(o.export(audit.Request{Topic: topic})), o.key())
		o.NoError(err)

		o.Refused(approval.Forbidden)(o.ana.Erase(t.Context(), items[0].Ref()))
		o.Equal("true", len(o.traces(secret)) >= 4)
		for _, item := range items {
			o.Equal("[erased] {}", o.OK(o.owner.Erase(t.Context(), item.Ref())).Title, o.OK(o.owner.Erase(t.Context(), item.Ref())).Content)
		}
		o.Equal("[] true", o.traces(secret, items[0].Salt, items[1].Salt, items[0].Key, items[0].Fingerprint, items[1].Key), len(o.traces("marimba")) > 0)
		record := o.Story(o.ana, items[0], "queued modified claimed failed erased")
		o.Equal("modified user:ana failed local:owner", record.Item.Status, record.Item.DecidedBy, record.Item.Outcome, record.Events[4].Actor)

		_, err = o.owner.Verify(t.Context(), earlier, nil)
		o.NoError(err)
		_, err = audit.VerifyFile(strings.NewReader(o.export(audit.Request{Topic: topic})), o.key(), earlier)
		o.NoError(err)
		// The grant went with its call.
		o.Equal("pending", o.hold(`{"`+secret+`":2}`, approval.Basis{}).Status)
	})
}

func TestOnlySettledItemsAreErased(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o, ctx := newOffice(t, newDB(t)), t.Context()
		old := o.approved(o.ask("email", `{"n":1}`))
		elsewhere := o.approved(o.ask("email", `{"n":2}`, func(r *approval.Request) { r.Topic = "client/7" }))
		pending, unknown := o.ask("email", `{"n":3}`), o.approved(o.ask("email", `{"n":4}`))
		o.OK(o.bot.Claim(ctx, unknown.Ref()))
		o.Advance(48 * time.Hour)
		recent, waiting := o.approved(o.ask("email", `{"n":5}`)), o.approved(o.hold(`{"n":6}`, approval.Basis{}))
		for _, item := range []approval.Item{pending, unknown, waiting} {
			o.Refused(approval.Conflict, "not settled")(o.owner.Erase(ctx, item.Ref()))
		}

		erased, err := o.owner.EraseOlder(ctx, topic, 24*time.Hour, nil)
		o.NoError(err)
		o.Equal("1", erased)
		for _, item := range []approval.Item{elsewhere, pending, unknown, recent, waiting} {
			record, err := o.ana.Get(ctx, item.Ref())
			o.NoError(err)
			o.Equal(string(item.Content), record.Item.Content)
		}
		// Nobody may act on an approval whose content is gone.
		o.Refused(approval.Conflict, "erased")(o.bot.Claim(ctx, old.Ref()))
		page, err := o.bot.History(ctx, approval.HistoryQuery{Topic: queuetest.Topic, Unclaimed: true})
		o.NoError(err)
		for _, item := range page.Items {
			o.Equal("false", item.ID == old.ID)
		}
		erased, err = o.owner.EraseOlder(ctx, "", 24*time.Hour, nil)
		o.NoError(err)
		o.Equal("1", erased)
		o.NoError(o.verify())
	})
}
