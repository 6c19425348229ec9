package audit_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/testenv"
)

// bookkeeping is the columns of an item that change without an event. docs/audit.md lists them.
var bookkeeping = []string{"repeat_key", "fingerprint", "lease_until", "delivered_at", "announced_at", "due_at", "indexed_seq"}

// altered returns a value that differs as little as possible, and is still JSON if it was.
func altered(value any) any {
	switch value := value.(type) {
	case int64:
		return value + 1
	case string:
		if at := strings.LastIndexAny(value, "abcd012345678ABCD"); at >= 0 {
			return value[:at] + string(value[at]+1) + value[at+1:]
		}
		return value + "x"
	}
	return int64(1)
}

func TestChangingAnyStoredFieldFails(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o := newOffice(t, newDB(t))
		o.story()
		o.NoError(o.verify())
		db := o.database()
		for table, key := range map[string][]string{"items": {"id"}, "events": {"topic", "seq"}, "grants": {"id"}, "topics": {"topic"}} {
			// Every column is tried once empty and once filled: at its first and last such row.
			rows, tried := o.rows(db, "SELECT * FROM "+table+" ORDER BY "+strings.Join(key, ", ")), map[string]int{}
			backward := slices.Clone(rows)
			slices.Reverse(backward)
			for n, r := range slices.Concat(rows, backward) {
				for _, column := range slices.Sorted(maps.Keys(r)) {
					class := fmt.Sprint(column, r[column] == nil || r[column] == "", n < len(rows))
					if tried[class]++; tried[class] > 1 || slices.Contains(bookkeeping, column) {
						continue
					}
					update := func(from row, value any) {
						statement, values := "UPDATE "+table+" SET "+column+" = $1 WHERE 1 = 1", []any{value}
						for _, name := range key {
							values = append(values, from[name])
							statement += fmt.Sprintf(" AND %s = $%d", name, len(values))
						}
						_, err := db.Exec(statement, values...)
						o.NoError(err)
					}
					changed := maps.Clone(r)
					if changed[column] = altered(r[column]); table == "events" && column == "seq" {
						changed[column] = 1000
					}
					update(r, changed[column])
					if err := o.verify(); !errors.As(err, new(*audit.Mismatch)) {
						t.Errorf("%s.%s changed from %v to %v: %v", table, column, r[column], changed[column], err)
					}
					update(changed, r[column])
				}
			}
		}
		o.NoError(o.verify())
	})
}

func TestNamesWhatWasTamperedWith(t *testing.T) {
	t.Parallel()
	const here = " topic = 'client/42' "
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		for statement, want := range map[string]string{
			"UPDATE events SET actor = 'user:ben' WHERE seq = 3":   "event 3 of item FIRST was changed",
			"UPDATE events SET note = 'no' WHERE seq = 3":          "the text of event 3 of item FIRST was changed",
			"UPDATE events SET note = '', salt = '' WHERE seq = 3": "the text of event 3 of item FIRST was changed",
			"DELETE FROM events WHERE seq = 2":                     "event 2 was removed",
			"DELETE FROM events WHERE seq = 4":                     "event 4 was removed",
			"UPDATE events SET seq = 5 WHERE seq = 3":              "event 3 was removed or is out of order",
			"UPDATE events SET seq = -1 WHERE seq = 3":             "event 3 was removed",
			"UPDATE items SET content = '{\"n\":9}' WHERE seq = 1": "item FIRST was changed",
			"UPDATE items SET status = 'approved' WHERE seq = 2":   "item SECOND was changed: its status",
			"DELETE FROM items WHERE seq = 2":                      "item SECOND was removed",
			"DELETE FROM topics WHERE" + here:                      "in no chain",
			"UPDATE topics SET seq = 3 WHERE" + here:               "event 3, the last, was changed",
			"INSERT INTO events SELECT topic, 5, item_id, type, at, actor, proof, facts, text_digest, hash, salt, note, patch, result FROM events WHERE seq = 4": "event 5",
		} {
			o := newOffice(t, newDB(t))
			first, second := o.ask("email", `{"n":1}`), o.ask("email", `{"n":2}`)
			o.approved(first)
			o.OK(o.ana.Reject(t.Context(), noted(second, "")))
			_, err := o.database().Exec(statement)
			o.NoError(err)
			o.mismatch(o.verify(), strings.NewReplacer("FIRST", string(first.ID), "SECOND", string(second.ID)).Replace(want))
			if err := o.owner.Export(t.Context(), audit.Request{Topic: topic}, io.Discard, nil); err == nil {
				t.Errorf("it was exported and signed after: %s", statement)
			}
		}
	})
}

func TestFindsAnItemThatIsInNoChain(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o := newOffice(t, newDB(t))
		o.approved(o.ask("email", `{"n":1}`))
		o.NoError(o.verify())
		db := o.database()
		columns := strings.Join(slices.DeleteFunc(slices.Collect(maps.Keys(o.rows(db, "SELECT * FROM items")[0])), func(name string) bool { return name == "id" }), ", ")
		_, err := db.Exec("INSERT INTO items (id, " + columns + ") SELECT 'ACT-ZZZZZZ', " + columns + " FROM items")
		o.NoError(err)
		o.mismatch(o.verify(), "item ACT-ZZZZZZ was inserted or changed: it is in no chain")
		if err := o.owner.Export(t.Context(), audit.Request{Topic: topic}, io.Discard, nil); !strings.Contains(fmt.Sprint(err), "item ACT-ZZZZZZ") {
			t.Errorf("the export gave %v", err)
		}
	})
}

// The verdicts fill more than a page, so the walk passes over them and must pick the chain up behind.
func TestALongRunOfVerdictsIsVerified(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o := newOffice(t, newDB(t))
		var items []approval.Item
		for range 260 {
			items = append(items, o.ask("email", `{}`))
		}
		for _, item := range items {
			o.approved(item)
		}
		o.ask("email", `{}`)
		for _, since := range []string{"", "2001-01-01"} {
			report, err := audit.VerifyFile(strings.NewReader(o.export(audit.Request{Topic: topic, Since: since})), o.key(), nil)
			o.NoError(err)
			o.Equal("261 521", report.Items, report.Events)
		}
		// Without the key, a second event 515 can hide in the run.
		for _, statement := range []string{
			"CREATE TABLE unkeyed AS SELECT * FROM events", "DROP TABLE events", "ALTER TABLE unkeyed RENAME TO events",
			"INSERT INTO events SELECT topic, 515, '', type, at, actor, proof, facts, text_digest, hash, salt, note, patch, result FROM events WHERE seq = 515",
		} {
			_, err := o.database().Exec(statement)
			o.NoError(err)
		}
		o.mismatch(o.verify(), "event 515")
		if o.owner.Export(t.Context(), audit.Request{Topic: topic}, io.Discard, nil) == nil {
			t.Error("it was exported and signed with an inserted event")
		}
		for _, change := range [][2]string{
			{"UPDATE events SET actor = 'user:ben' WHERE seq = 512", "event 512 of"},
			{"UPDATE events SET item_id = 'ACT-ZZZZZZ' WHERE seq = 510", "event 510 of"},
			{"DELETE FROM events WHERE seq = 505", "event 505 was removed"},
		} {
			_, err := o.database().Exec(change[0])
			o.NoError(err)
			o.mismatch(o.verify(), change[1])
		}
	})
}

func TestEarlierCheckpointFindsAnotherHistory(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "")
	first := o.ask("email", `{"n":1}`)
	copied := o.Settings
	copied.DB += ".copy"
	_, err := o.owner.Backup(t.Context(), copied.DB, nil)
	o.NoError(err)
	o.approved(first)
	earlier, err := audit.ReadCheckpoints(strings.NewReader(o.export(audit.Request{Topic: topic})), o.key())
	o.NoError(err)

	both := func(o *office) (stored, exported error) {
		_, stored = o.owner.Verify(t.Context(), earlier, nil)
		_, exported = audit.VerifyFile(strings.NewReader(o.export(audit.Request{Topic: topic})), o.key(), earlier)
		return stored, exported
	}
	o.ask("email", `{"n":2}`)
	o.NoError(errors.Join(both(o)))

	// Whoever holds the key goes back to the copy. It is sound by itself.
	forged := officeOn(t, copied)
	o.NoError(forged.verify())
	stored, exported := both(forged)
	o.mismatch(stored, "shortened")
	o.mismatch(exported, "shortened")
	o.OK(forged.ana.Reject(t.Context(), noted(first, "")))
	stored, exported = both(forged)
	o.mismatch(stored, "rewritten")
	o.mismatch(exported, "rewritten")

	_, err = newOffice(t, "").owner.Verify(t.Context(), earlier, nil)
	o.mismatch(err, "history was removed")
	_, err = audit.ReadCheckpoints(strings.NewReader(o.export(audit.Request{Topic: topic})), newOffice(t, "").key())
	o.mismatch(err, "not one that this key signed")
}

func TestVerifiesAndExportsWhileOthersWrite(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o := newOffice(t, newDB(t))
		var items []approval.Item
		for range 40 {
			items = append(items, o.ask("email", `{"n":1}`))
		}
		done := make(chan struct{})
		var writer sync.WaitGroup
		defer writer.Wait()
		writer.Go(func() {
			defer close(done)
			for _, item := range items {
				if _, err := o.ana.Modify(t.Context(), approval.Edit{Verdict: noted(item, "x"), Patch: `{"n":2}`}); err != nil {
					t.Error(err)
				}
			}
		})
		for writing := true; writing; {
			select {
			case <-done:
				writing = false
			default:
			}
			o.NoError(o.verify())
			_, err := audit.VerifyFile(strings.NewReader(o.export(audit.Request{Topic: topic})), o.key(), nil)
			o.NoError(err)
		}
	})
}
