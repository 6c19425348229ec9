package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/terminal"
)

func TestAWaiterIsNoWarningToWhoeverJustApproved(t *testing.T) {
	for _, c := range []struct {
		status         approval.Status
		settled, warns bool
	}{{approval.Approved, false, false}, {approval.Approved, true, true}, {approval.Cancelled, false, true}} {
		answer := approval.Answer{AlreadySettled: c.settled}
		answer.Item.Status, answer.Item.ToldAt = c.status, time.Now()
		var said strings.Builder
		if sayAnswer(terminal.For(&said), answer); strings.Contains(said.String(), "may have acted") != c.warns {
			t.Errorf("%+v: %s", c, &said)
		}
	}
}
