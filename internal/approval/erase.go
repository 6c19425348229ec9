package approval

import "github.com/countersign/countersign/internal/payload"

// erasedTitle is what every surface shows for an erased item.
const erasedTitle = "[erased]"

// Erased reports whether the item's text is gone.
func (i *Item) Erased() bool { return !i.ErasedAt.IsZero() }

// Erasable reports whether nothing more is due to happen to the item. The
// approval of a queued item never lapses and need not be claimed, so it counts
// as settled; erasure ends it.
func (i *Item) Erasable() bool {
	waitsToRun := i.Unclaimed() && i.Call != nil
	return !i.Erased() && i.Status != "" && i.Status != Pending && !waitsToRun && i.Outcome != Running && i.Outcome != Unknown
}

// ProposeErased is [Propose] for an item whose text is gone. Its events then
// supply the digests that can no longer be computed.
func ProposeErased() Item {
	item := Item{textless: true}
	item.dropText()
	return item
}

func (i *Item) dropText() {
	i.Title, i.Content, i.Metadata = erasedTitle, payload.Empty, payload.Empty
	i.Salt, i.Basis, i.Pins, i.ReviewerNote, i.Result, i.Key, i.Fingerprint = "", "", nil, "", "", "", ""
	i.Effects, i.Offer, i.Schema = nil, nil, ""
	if i.WasModified {
		i.OriginalContent = payload.Empty
	}
}
