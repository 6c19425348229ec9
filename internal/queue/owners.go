package queue

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// withoutOwners names the people whom a ruling with not_owner keeps from
// approving: whoever owned the agent when it asked, and whoever owns it now. A
// name that a local client reports for itself has no owner.
func withoutOwners(r store.Reader, subject approval.Subject, ruling approval.Ruling) (approval.Ruling, error) {
	if !ruling.Bar.NotOwner || !subject.Origin.Authenticated {
		return ruling, nil
	}
	agent, _, err := r.User(subject.Requester.Name())
	for _, owner := range []string{subject.Origin.Owner, agent.Owner} {
		if owner != "" {
			ruling.Bar = ruling.Bar.Stricter(approval.Bar{Owners: []string{owner}})
		}
	}
	return ruling, err
}
