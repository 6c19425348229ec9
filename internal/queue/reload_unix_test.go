//go:build unix

package queue_test

import (
	"context"
	"os"
	"syscall"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// A named pipe stands for a config.yaml that is slow to read.
func TestThePolicyIsReloadedOutsideTheWriteLock(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		settings, want := config.In(t.TempDir()), queuetest.Expect{TB: t}
		settings.DB = newDB(t)
		f := queuetest.On(t, settings, "")
		other := f.Reopen().Store()
		want.NoError(os.Remove(settings.ConfigFile()))
		want.NoError(syscall.Mkfifo(settings.ConfigFile(), 0o600))

		held := make(chan approval.Item, 1)
		go func() {
			answer, _ := f.Agent("bot").Hold(t.Context(), queuetest.Refund(`{}`))
			held <- answer.Item
		}()
		pipe, err := os.OpenFile(settings.ConfigFile(), os.O_WRONLY, 0) // returns once the queue is reading
		want.NoError(err)
		defer pipe.Close()
		ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
		defer cancel()
		want.NoError(other.Write(ctx, queuetest.Topic, func(*store.Tx) error { return nil }))

		_, err = pipe.WriteString("rules: [{server: billing, effect: ask, approvals: 2}]")
		want.NoError(err)
		want.NoError(pipe.Close())
		want.Equal("2", (<-held).Approvals)
	})
}
