package passkey

import (
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Trail follows one item's events in order. Its zero value is before the first.
type Trail struct {
	topic approval.Topic
	id    approval.ID
	// shown is the hash of the event that gave the item its present content, or of a
	// later withdrawal of a vote, whose signature could otherwise be presented again.
	shown string
}

// TrailOf returns the trail after all of an item's events, which it does not check.
func TrailOf(events []approval.Event) (t Trail) {
	for i := range events {
		t.pass(&events[i])
	}
	return t
}

func (t *Trail) pass(e *approval.Event) {
	if e.Type == approval.EventQueued || e.Type == approval.EventEdited || e.Type == approval.EventVoteWithdrawn {
		*t = Trail{topic: e.Topic, id: e.ItemID, shown: e.Hash}
	}
}

// Challenge returns what a person signs to agree to the content with this
// digest, as it stands or as their edit leaves it. Every replica computes the
// same, and another person's vote does not change it. An edit does, even one
// that restores earlier content, and so does the withdrawal of a vote.
func (t *Trail) Challenge(by approval.Actor, edit bool, digest string) []byte {
	verdict := "approve"
	if edit {
		verdict = "modify"
	}
	challenge, _ := hex.DecodeString(payload.Digest("countersign/passkey/v1", string(t.topic), string(t.id), t.shown, string(by), verdict, digest))
	return challenge
}

// Check takes the item's next event. If its proof is [approval.ProofPasskey],
// it must be a "yes" that carries a valid assertion of just that verdict. Check
// reads no text, so it also holds for an erased item. It does not know whose
// key signed: the events of [approval.AdminTopic] say that.
func (t *Trail) Check(e *approval.Event) error {
	defer t.pass(e)
	if e.Proof != approval.ProofPasskey {
		return nil
	}
	edit := e.Type == approval.EventEdited || e.Type == approval.EventModified
	facts, err := e.ReadFacts()
	if err != nil || facts.Assertion == nil || facts.Digest == "" || !edit && e.Type != approval.EventVoted && e.Type != approval.EventApproved {
		return errors.New("it claims a passkey, but is no approval with an assertion")
	}
	client, err := readClientData(facts.Assertion)
	if err == nil {
		_, err = Verify(facts.Assertion, client.Origin, t.Challenge(e.Actor, edit, facts.Digest))
	}
	if err != nil {
		return fmt.Errorf("its passkey assertion is not valid: %w", err)
	}
	return nil
}
