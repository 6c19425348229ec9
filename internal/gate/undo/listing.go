package undo

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
)

const summaryLength = 240

// Listed is an entry as programs are shown it.
type Listed struct {
	ID       string           `json:"id"`
	At       time.Time        `json:"at"`
	Tool     string           `json:"tool"`
	Summary  string           `json:"summary"`
	Decision calllog.Decision `json:"decision"`
	// Observed is set on a call that ran all the same, because gate.mode is observe.
	Observed bool         `json:"observed,omitzero"`
	Item     *approval.ID `json:"item"`
	// Changed lists paths from the project's root.
	Changed []string `json:"changed"`
	// Unsaved says why the call has no snapshot of its project.
	Unsaved string         `json:"unsaved,omitzero"`
	Project string         `json:"project,omitzero"`
	Topic   approval.Topic `json:"topic,omitzero"`
	Agent   approval.Actor `json:"agent,omitzero"`
}

// Listing is a part of the log, newest first.
type Listing struct {
	Entries []Listed `json:"entries"`
}

// List returns an entry for programs, given the paths that it changed.
func List(e *Entry, changed []string) Listed {
	listed := Listed{
		ID: e.ID, At: e.At, Tool: e.Tool(), Summary: e.Summary(summaryLength), Decision: e.Decision, Observed: e.Observed,
		Changed: changed, Unsaved: e.Unsaved, Project: e.Project, Topic: e.Topic, Agent: e.Agent,
	}
	if e.Item != "" {
		listed.Item = &e.Item
	}
	return listed
}

// GatewayQuery selects calls that the gateway passed. An empty topic stands for all of the caller's.
type GatewayQuery struct {
	Topic approval.Topic `json:"topic,omitzero"`
	// Since and Until bound the time, both inclusive.
	Since  string `json:"since,omitzero"`
	Until  string `json:"until,omitzero"`
	Limit  int    `json:"limit,omitzero"`
	Offset int    `json:"offset,omitzero"`
}

// GatewayCalls lists the calls that the gateway passed in a caller's topics. An agent sees only its own.
func (h History) GatewayCalls(caller approval.Caller, query GatewayQuery) (listing Listing, err error) {
	checked := approval.HistoryQuery{Topic: query.Topic, Since: query.Since, Until: query.Until, Limit: query.Limit, Offset: query.Offset}
	if err := caller.Require(approval.MayRead); err != nil {
		return listing, err
	}
	period, err := checked.Check()
	if err != nil {
		return listing, err
	}
	err = h.Read(Query{Gateway: true, Since: period.Since}, func(e *Entry) bool {
		switch {
		case e.Decision != calllog.Passed, !period.Holds(e.At), checked.Topic != "" && e.Topic != checked.Topic:
		case !caller.Topics.Holds(e.Topic), caller.Role == approval.RoleAgent && e.Agent != caller.Actor:
		case checked.Offset > 0:
			checked.Offset--
		default:
			listing.Entries = append(listing.Entries, List(e, nil))
		}
		return len(listing.Entries) < checked.Limit
	})
	return listing, err
}
