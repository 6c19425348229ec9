//go:build unix

package undo_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/testenv"
)

// victimVariable makes the test binary work on the bed in that folder, to be killed.
const victimVariable = "UNDO_TEST_VICTIM"

func beVictim(dir, work string) {
	b, ctx := bedIn(nil, dir), context.Background()
	if work == "snapshot" {
		_ = b.Maintain(ctx, b.root)
	} else if preview, err := b.Preview(ctx, undo.Request{Project: b.root}); err == nil {
		_, _ = b.Revert(ctx, undo.Request{Project: b.root}, preview.Digest)
	}
	os.Exit(0)
}

// killWhen starts a victim, kills it as soon as a file matches, and reports whether it was still at work.
func (b *bed) killWhen(work, pattern string) bool {
	victim := exec.Command(os.Args[0], work)
	victim.Env = append(os.Environ(), victimVariable+"="+b.dir)
	b.check(victim.Start())
	for start := time.Now(); time.Since(start) < testenv.Patience; runtime.Gosched() {
		if found, _ := filepath.Glob(pattern); found != nil {
			break
		}
	}
	_ = victim.Process.Kill()
	return victim.Wait() != nil
}

func TestAKilledUndoLosesNothingAndGoesOn(t *testing.T) {
	b := newBed(t, repository)
	for i := range 600 {
		b.noise(fmt.Sprintf("d%d/%03d", i/100, i), 5000)
	}
	whole := b.picture()
	b.call("rm -rf d? .git; echo new > a.txt; echo made > made.txt")
	wiped := b.picture()
	killed := 0
	for _, reached := range []string{"d0", "d1/120", "d3/350"} {
		if b.killWhen("undo", b.root+"/"+reached) {
			killed++
		} else {
			break
		}
	}
	if killed == 0 {
		t.Skip("the undo ended before it could be killed")
	}
	if preview, err := b.Preview(t.Context(), undo.Request{Project: b.root}); err == nil && preview.Interrupted != nil {
		b.undo("")
	}
	b.looksLike(whole)
	b.undo("")
	b.looksLike(wiped)
}

func TestAKilledSnapshotLeavesNoLockAndNoLitter(t *testing.T) {
	b := newBed(t, "")
	b.noise("large", 20<<20)
	b.killWhen("snapshot", b.Dir()+"/snapshots/*/1.pack")
	whole := b.picture()
	b.call("rm large")
	b.undo("")
	b.looksLike(whole)
	b.check(b.Maintain(t.Context(), b.root))
	if used := snapshot.Usage(b.Dir()); used > 21<<20 {
		t.Errorf("20 MiB take %d bytes", used)
	}
}

// fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left *atomic.Int64
}

func (f fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func (fuse) Value(any) any { return nil }

func TestAnUndoStoppedAtEveryStepGoesOn(t *testing.T) {
	b := newBed(t, "mkdir -p folder/inner; echo a > folder/inner/a; echo f > file; echo k > kept; ln -s kept link; chmod 750 folder")
	before := b.picture()
	b.call("rm -r folder file link; echo f > folder; mkdir file link; echo a > file/a; echo more >> kept")
	after := b.picture()
	var stops []int
	for asked := int64(0); ; asked++ {
		request := undo.Request{Project: b.root}
		preview, err := b.Preview(t.Context(), request)
		b.check(err)
		short := fuse{t.Context(), new(atomic.Int64)}
		short.left.Store(asked)
		e, err := b.Revert(short, request, preview.Digest)
		if err == nil {
			break
		}
		if e != nil {
			stops = append(stops, len(b.undo("").Steps))
			b.looksLike(before)
			b.undo("")
		}
		b.looksLike(after)
	}
	b.looksLike(before)
	if len(slices.Compact(stops)) < 5 {
		t.Errorf("it was stopped only with %v steps to go", stops)
	}
}
