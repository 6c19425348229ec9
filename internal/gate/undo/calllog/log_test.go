package calllog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
)

func newLog(t *testing.T) calllog.Log {
	t.Parallel()
	return calllog.Log{Dir: t.TempDir(), Keep: time.Hour}
}

func add(t *testing.T, log calllog.Log, e calllog.Entry) {
	if e.At.IsZero() {
		e.At = time.Now()
	}
	if err := log.Append(&e); err != nil {
		t.Error(err)
	}
}

func read(t *testing.T, log calllog.Log) (ids []string, entries []*calllog.Entry) {
	err := log.Read(log.Folders(), func(e *calllog.Entry) bool {
		ids, entries = append(ids, e.ID), append(entries, e)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return ids, entries
}

func TestEntriesComeNewestFirstWithTheirLastEnd(t *testing.T) {
	log := newLog(t)
	replica := log
	replica.Writer = "second"
	add(t, log, calllog.Entry{ID: "expired", Project: "/shop", At: time.Now().Add(-2 * time.Hour)})
	add(t, log, calllog.Entry{ID: "a", Project: "/shop"})
	add(t, replica, calllog.Entry{ID: "b"})
	add(t, log, calllog.Entry{ID: "c"})
	files, _ := filepath.Glob(log.Dir + "/shop*/*")
	whole, _ := os.ReadFile(files[0])
	_ = os.WriteFile(files[0], append(whole, "\n{\"id\":\"cut sh"...), 0o600)
	_ = log.End("/shop", "a", &calllog.End{Count: 1})
	_ = log.End("/shop", "a", &calllog.End{Count: 2})
	add(t, log, calllog.Entry{ID: "d", Project: "/shop"})
	if ids, entries := read(t, log); !slices.Equal(ids, []string{"d", "c", "b", "a"}) || entries[3].Changes() != 2 {
		t.Errorf("read %q", ids)
	}
}

func TestParallelWritersAndAnErasureLoseNothing(t *testing.T) {
	log := newLog(t)
	padding := payload.Build(payload.Member{Key: "text", Value: payload.String(strings.Repeat("x", 6000))})
	add(t, log, calllog.Entry{ID: "erased", Project: "/shop", Item: "ACT-1", Args: `{"to":"kim@example.org"}`})
	var writers sync.WaitGroup
	for w := range 8 {
		writers.Go(func() {
			for i := range 100 {
				add(t, log, calllog.Entry{ID: fmt.Sprint(w, "-", i), Project: "/shop", Args: padding})
			}
		})
	}
	if err := log.Erase(func(e *calllog.Entry) bool { return e.Item == "ACT-1" }); err != nil {
		t.Error(err)
	}
	writers.Wait()
	_, entries := read(t, log)
	erased := slices.DeleteFunc(slices.Clone(entries), func(e *calllog.Entry) bool { return !e.Erased })
	if len(entries) != 801 || len(erased) != 1 || erased[0].Item != "ACT-1" {
		t.Errorf("%d entries, %d erased", len(entries), len(erased))
	}
	files, _ := filepath.Glob(log.Dir + "/*/*")
	for _, file := range files {
		if text, _ := os.ReadFile(file); strings.Contains(string(text), "kim@") {
			t.Errorf("%s still has the address", file)
		}
	}
}

func TestTheLogIsBounded(t *testing.T) {
	log := newLog(t)
	add(t, log, calllog.Entry{ID: "old", Project: "/old"})
	files, _ := filepath.Glob(log.Dir + "/*/*")
	_ = os.Chtimes(files[0], time.Time{}, time.Now().Add(-2*time.Hour))
	add(t, log, calllog.Entry{ID: "quiet", Project: "/quiet"})
	for i := range 40 {
		add(t, log, calllog.Entry{ID: fmt.Sprint(i), Project: "/noisy", Rule: strings.Repeat("x", 1<<20)})
	}
	if used := snapshot.Usage(log.Dir); used > 34<<20 || log.Has("/old") || !log.Has("/quiet") {
		t.Errorf("%d bytes in %q", used, log.Folders())
	}
}

func TestArgumentsAreKeptWithoutSecretsOrContent(t *testing.T) {
	long := strings.Repeat("word ", 5000)
	for args, want := range map[payload.Object]string{
		`{"command":"make test","description":"why"}`:                       `{"command":"make test"}`,
		`{"command":"TOKEN=abc123 make"}`:                                   `{"command":"TOKEN=••• make"} partial`,
		`{"file_path":".env","content":"A=b","n":10.10,"password":{"a":1}}`: `{"file_path":".env","content":"…","n":10.10,"password":{"a":1}} partial`,
		payload.Object(`{"body":["` + long + `"]}`):                         `{"body":["` + long[:199] + `…"]} partial`,
	} {
		e := calllog.Entry{Call: approval.Call{Shell: true}}
		e.SetArgs(args)
		if got := string(e.Args) + map[bool]string{true: " partial"}[e.Partial]; got != want {
			t.Errorf("got %.300s, want %.300s", got, want)
		}
	}
	var e calllog.Entry
	if e.SetArgs(payload.Object(`{"a":[` + strings.Repeat("1,", 100_000) + `1]}`)); len(e.Args) > 20<<10 || !e.Partial {
		t.Errorf("kept %d bytes", len(e.Args))
	}
}
