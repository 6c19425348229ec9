package phrase

import (
	"slices"
	"testing"
)

func TestSimilarAndNotes(t *testing.T) {
	t.Parallel()
	const id = "ACT-A7B3F9"
	for prompt, want := range map[string]Verdict{
		"Approve ACT-A7B3F9 and similar.":                   {Intent: Approve, ID: id, Similar: true},
		"ACT-A7B3F9 비슷한 것도 승인":                              {Intent: Approve, ID: id, Similar: true},
		"ACT-A7B3F9と同様のものも承認":                               {Intent: Approve, ID: id, Similar: true},
		"Reject ACT-A7B3F9: Keep them.\nApprove ACT-B0B0B0": {Intent: Reject, ID: id, Note: "Keep them.\nApprove ACT-B0B0B0"},
		"Reject: ACT-A7B3F9: why: 123456":                   {Intent: Reject, ID: id, Note: "why: 123456"},
		"ACT-A7B3F9を却下：まだです":                                {Intent: Reject, ID: id, Note: "まだです"},
		"Approve ACT-A7B3F9: only if the tests pass":        {},
		"Approve ACT-A7B3F9 and similar?":                   {},
		"Approve ACT-A7B3F9 but not similar":                {},
		"Cancel ACT-A7B3F9 and similar":                     {},
	} {
		if got, _ := Parse(prompt); got != want {
			t.Errorf("%q is %+v, want %+v", prompt, got, want)
		}
		if want.Similar && !slices.Contains(Approvals("echo "+prompt), id) {
			t.Errorf("%q is not caught in a tool's arguments", prompt)
		}
	}
}
