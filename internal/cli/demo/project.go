package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// playCodingAgent takes two calls through the gate, in a small project. One is
// held. The other passes and deletes a file, which can then be put back.
func (s *Stage) playCodingAgent(ctx context.Context) error {
	for name, text := range map[string]string{
		"uploads/logo.svg": "<svg></svg>\n", "uploads/contract.txt": "Signed on 3 March.\n", "notes.md": "# Notes\n\nThe only copy of a week's ideas.\n",
	} {
		file := filepath.Join(s.Project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	agent := approval.LocalAgent("claude", approval.AllTopics())
	g := gate.Gate{
		Queue: gate.Using(s.Queue.As(agent)), Config: s.Queue.Policy().Current(), Settings: s.Queue.Settings(),
		Caller: agent, Topic: approval.Topic(gate.ProjectTopic(s.Project)), Via: approval.ViaHook,
	}
	request := func(line string) gate.Request {
		return gate.Request{
			Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: s.Project, Shell: true},
			Args: payload.Build(payload.Member{Key: "command", Value: payload.String(line)}),
		}
	}
	held, tidy := g.Admit(ctx, request("rm -rf uploads")), request("./tidy")
	if passed := g.Admit(ctx, tidy); held.Item.Status != approval.Pending || passed.Next != gate.Run {
		return fmt.Errorf("the gate did not take the sample calls: %s %s", held.Message, passed.Message)
	}
	s.Held = held.Item
	if err := os.Remove(filepath.Join(s.Project, "notes.md")); err != nil {
		return err
	}
	_, err := g.Finish(ctx, tidy, approval.Report{})
	return err
}
