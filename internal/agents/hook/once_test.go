package hook

import (
	"context"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

// madeBy counts the objects that a function has allocated itself.
func madeBy(function string) (count int64) {
	runtime.GC()
	runtime.GC() // the profile lags by one collection
	size, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*size)
	size, _ = runtime.MemProfile(records, true)
	for _, record := range records[:size] {
		frames := runtime.CallersFrames(record.Stack())
		frame, more := frames.Next()
		for more && strings.HasPrefix(frame.Function, "runtime.") {
			frame, more = frames.Next()
		}
		if strings.HasSuffix(frame.Function, function) {
			count += record.AllocObjects
		}
	}
	return count
}

// The heap profile shows how many parsers and configurations were made.
func TestAHeldAndRepeatedCallIsReadOnce(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	store := queuetest.New(t, "rules: [{command: make clean, effect: ask}]")
	try := func(want int) {
		t.Helper()
		runtime.MemProfileRate = 1
		parsers, configs := madeBy("syntax.NewParser"), madeBy("config.defaults")
		status := Run(t.Context(), Options{
			Host: "claude", Settings: store.Settings, Stdout: io.Discard, Stderr: io.Discard,
			Stdin: strings.NewReader(strings.Replace(toolEvent, `"ls"`, `"make clean"`, 1)),
			Open: func(ctx context.Context, loaded *config.Source, caller approval.Caller) (gate.Queue, error) {
				backend, err := connect.Open(ctx, store.Settings, loaded)
				if err != nil {
					return nil, err
				}
				t.Cleanup(func() { _ = backend.Close() })
				return backend.As(caller), nil
			},
		})
		// One parser reads the rule's command, and one the call's line.
		parsers, configs = madeBy("syntax.NewParser")-parsers, madeBy("config.defaults")-configs
		if status != want || parsers != 2 || configs != 1 {
			t.Errorf("status %d with %d parsers and %d configurations; want %d, 2 and 1", status, parsers, configs, want)
		}
	}
	try(statusDeny)
	pending, err := store.Reviewer().Pending(t.Context(), approval.PendingQuery{})
	if err == nil {
		_, err = store.Reviewer().Approve(t.Context(), approval.Verdict{Ref: pending.Items[0].Ref()})
	}
	if err != nil {
		t.Fatal(err)
	}
	try(0)
}
