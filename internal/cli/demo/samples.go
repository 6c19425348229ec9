package demo

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
)

//go:embed samples.json
var samples []byte

// sample is a request and what has become of it so far.
type sample struct {
	Agent      string           `json:"agent"`
	DueInHours int              `json:"due_in_hours"`
	Request    approval.Request `json:"request"`
	// ApprovedBy and RejectedBy name a reviewer, who leaves Note.
	ApprovedBy string           `json:"approved_by"`
	RejectedBy string           `json:"rejected_by"`
	Note       approval.Note    `json:"note"`
	Report     *approval.Report `json:"report"`
}

func addSamples(ctx context.Context, q *queue.Queue) error {
	var all []sample
	if err := approval.Read(samples, &all); err != nil {
		return err
	}
	for _, s := range all {
		if err := s.add(ctx, q); err != nil {
			return fmt.Errorf("add the sample %q: %w", s.Request.Title, err)
		}
	}
	return addSimilarCalls(ctx, q)
}

// addSimilarCalls holds shell lines that one grant would cover, as a hook would. Nothing runs them.
func addSimilarCalls(ctx context.Context, q *queue.Queue) error {
	agent := q.As(approval.Identified("coding-agent", approval.RoleAgent, approval.AllTopics()))
	for _, pod := range []string{"worker-7f9c", "worker-b21d", "worker-e580"} {
		_, err := agent.Hold(ctx, approval.HoldRequest{
			Topic: "project/api", Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: "/srv/api", Shell: true},
			Args: payload.Build(payload.Member{Key: "command", Value: payload.String("kubectl --namespace staging delete pod " + pod)}),
		})
		if err != nil {
			return fmt.Errorf("hold a sample call: %w", err)
		}
	}
	return nil
}

func (s sample) add(ctx context.Context, q *queue.Queue) error {
	as := func(name string, role approval.Role) *queue.Session {
		return q.As(approval.Identified(name, role, approval.AllTopics()))
	}
	agent := as(s.Agent, approval.RoleAgent)
	if s.DueInHours != 0 {
		s.Request.Deadline = time.Now().Add(time.Duration(s.DueInHours) * time.Hour).Round(time.Hour).Format(time.RFC3339)
	}
	queued, err := agent.Enqueue(ctx, s.Request)
	if err != nil {
		return err
	}
	verdict := approval.Verdict{Ref: queued.Item.Ref(), Digest: queued.Item.Digest, Note: s.Note}
	switch {
	case s.ApprovedBy != "":
		_, err = as(s.ApprovedBy, approval.RoleReviewer).Approve(ctx, verdict)
	case s.RejectedBy != "":
		_, err = as(s.RejectedBy, approval.RoleReviewer).Reject(ctx, verdict)
	}
	if err != nil || s.Report == nil {
		return err
	}
	if _, err := agent.Claim(ctx, verdict.Ref); err != nil {
		return err
	}
	s.Report.Ref = verdict.Ref
	_, err = agent.Report(ctx, *s.Report)
	return err
}
