package audit_test

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/testenv"
)

// The votes and grants of format 1 do not say where the chain of *admin stood.
func TestWhatFormat1RecordedEndsWithItsUser(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		o, k := restoreFormat(t, formatFolder(1), newDB(t))
		signed := approval.Item{Topic: topic, ID: k.HalfSigned}
		remove := func(name string) {
			_, err := o.Queue.Users().As(approval.LocalUser("owner", true)).RemoveUser(t.Context(), auth.UserRef{Name: name})
			o.NoError(err)
		}
		remove("ana")
		o.Equal("stale pending", o.hold(`{"n":6}`, approval.Basis{}).Outcome, o.hold(`{"n":8,"to":"b"}`, approval.Basis{}).Status)
		o.Story(o.owner, signed, "queued voted")
		remove("dan")
		o.Story(o.owner, signed, "queued voted vote_withdrawn")
		o.NoError(o.verify())
		o.continuesExports(formatFolder(1), k)
	})
}
