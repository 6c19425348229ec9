package gate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
)

// A rejection covers retries with the same aim, however they are worded. Some of
// those would pass, as deleting a folder file by file does, and a call that passes
// opens no store. So the gate keeps the aims of the calls that it held in a small
// file for each, and asks the queue only about one that a new call overlaps.

// longestMemory bounds how long the aims of a held call are kept.
const longestMemory = 7 * 24 * time.Hour

// aimsFolder is empty for a gate that has no machine of the agent's to keep them on.
func (g Gate) aimsFolder() string {
	if g.Via.OnServer() || g.Settings.Home == "" {
		return ""
	}
	return filepath.Join(g.Settings.Home, "held", payload.Digest("countersign/held/v1", string(g.Topic))[:16])
}

// rememberAims ignores failures: without the file, a retry is judged like any other call.
func (g Gate) rememberAims(item *approval.Item, aims []string) {
	if folder := g.aimsFolder(); folder != "" && aims != nil && item.Status == approval.Pending {
		_ = os.MkdirAll(folder, 0o700)
		_ = os.WriteFile(filepath.Join(folder, string(item.ID)), []byte(strings.Join(aims, "\x00")), 0o600)
	}
}

// rejectionOf finds a call that a human has lately rejected and whose aims overlap
// these. It is whole if they cover each of that call's. Otherwise nobody knows
// whether this part was the reason, and the human is asked again.
func (g Gate) rejectionOf(ctx context.Context, aims []string) (rejected *approval.Item, whole bool, err error) {
	if aims == nil {
		return nil, false, nil
	}
	folder := g.aimsFolder()
	if folder == "" {
		return nil, false, nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		file := filepath.Join(folder, entry.Name())
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) > longestMemory || g.Settings.StoreMissing() {
			_ = os.Remove(file)
			continue
		}
		text, _ := os.ReadFile(file)
		earlier := strings.Split(string(text), "\x00")
		untouched := slices.DeleteFunc(slices.Clone(earlier), func(old string) bool {
			return slices.ContainsFunc(aims, func(aim string) bool { return effects.Overlap(old, aim) })
		})
		if len(untouched) == len(earlier) {
			continue
		}
		switch item, err := g.heldItem(ctx, approval.ID(entry.Name())); {
		case err != nil:
			return nil, false, err
		case item.Status == approval.Pending:
		case !item.RefusesRepeats(time.Now()):
			_ = os.Remove(file)
		case len(untouched) == 0:
			return &item, true, nil
		default:
			rejected = &item
		}
	}
	return rejected, false, nil
}

// heldItem returns the zero item for one that is gone.
func (g Gate) heldItem(ctx context.Context, id approval.ID) (approval.Item, error) {
	queue, err := g.Queue(ctx)
	if err != nil {
		return approval.Item{}, err
	}
	record, err := queue.Get(ctx, approval.Ref{Topic: g.Topic, ID: id})
	if code := approval.CodeOf(err); code == approval.NotFound || code == approval.InvalidArgument {
		err = nil
	}
	return record.Item, err
}

func retried(rejected *approval.Item) string {
	return refusal(approval.Forbidden, "a human rejected %s, and this call has the same effect.%s\n%s Do not repeat the call. %s",
		rejected.ID, noted("Their note", rejected), notRun, noWorkaround)
}
