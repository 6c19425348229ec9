package approval

import (
	"cmp"

	"github.com/countersign/countersign/internal/payload"
)

// Edit is a "yes" to changed content. It takes a patch, keys to remove, or both.
type Edit struct {
	Verdict
	// Patch is applied as [payload.Object.Patch] describes.
	Patch payload.Object `json:"patch,omitzero"`
	// Remove names top-level keys to take out, which a patch cannot do.
	Remove []string `json:"remove,omitempty"`
}

// EditBetween returns the edit that turns before into after, without a verdict.
func EditBetween(before, after payload.Object) Edit {
	patch, removed := before.Changes(after)
	return Edit{Patch: patch, Remove: removed}
}

// Empty reports whether the edit names nothing to change.
func (e *Edit) Empty() bool {
	return cmp.Or(e.Patch, payload.Empty) == payload.Empty && len(e.Remove) == 0
}

// Check validates the edit.
func (e *Edit) Check() error {
	if len(e.Remove) > 0 {
		e.Patch = cmp.Or(e.Patch, payload.Empty)
	}
	if err := firstError(e.Verdict.Check(), checkObject("patch", &e.Patch)); err != nil {
		return err
	}
	if e.Empty() {
		return Refuse(InvalidArgument, "patch is empty; give the fields to change or to remove, or approve the item as it is")
	}
	patched := keysOf(e.Patch)
	for _, key := range e.Remove {
		if patched[key] {
			return Refuse(InvalidArgument, "%.60q is both in patch and in remove; leave it out of one", key)
		}
	}
	return nil
}

// Applied returns content as the edit leaves it, without any check.
func (e *Edit) Applied(content payload.Object) payload.Object {
	return content.Patch(e.Patch).Without(e.Remove...)
}

// Patched is [Edit.Applied] for an edit that is about to be recorded. It refuses
// a result beyond the limits, and the removal of a key that is not there, since
// a misspelt key would leave the unwanted field in.
func (e *Edit) Patched(content payload.Object) (payload.Object, error) {
	present := keysOf(content)
	for _, key := range e.Remove {
		if !present[key] {
			return "", Refuse(InvalidArgument,
				"the content has no top-level field %.60q to remove; check its spelling, or replace the object that holds it with a patch", key)
		}
	}
	content = e.Applied(content)
	err := checkObject("content with the patch applied", &content)
	return content, err
}

func keysOf(object payload.Object) map[string]bool {
	keys := map[string]bool{}
	for _, member := range object.Members() {
		keys[member.Key] = true
	}
	return keys
}

// removal is the result of an event whose edit removes keys. Keys are an
// agent's text, so they cannot be among the facts, which are never erased.
type removal struct {
	Removed []string `json:"removed"`
}

// WithEdit returns the event carrying the edit's changes.
func (e Event) WithEdit(edit *Edit) Event {
	e.Patch = edit.Patch
	if len(edit.Remove) > 0 {
		e.Result = payload.Value(MustEncode(removal{Removed: edit.Remove}))
	}
	return e
}

// Edit returns the changes that the event made to the content. It is empty for
// an event that made none, and once the item is erased.
func (e *Event) Edit() Edit {
	if !e.isEdit() {
		return Edit{}
	}
	var result removal
	if e.Result != "" {
		_ = Read([]byte(e.Result), &result) // with a damaged result, the event's digest will not match
	}
	return Edit{Patch: e.Patch, Remove: result.Removed}
}

func (e *Event) isEdit() bool { return e.Type == EventEdited || e.Type == EventModified }
