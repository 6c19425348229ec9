// Package demo sets the stage for `countersign demo`: a throwaway store with
// sample items, and a real tool behind the gate.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue"
)

// demoConfig takes the address of the file tool.
const demoConfig = `gate: {expires: 24h}
rules:
  - {name: large payments, kind: payment, when: args.amount > 10000, effect: ask, approvals: 2}
  - {name: cluster changes, command: kubectl delete, effect: ask, expires: 24h}
upstreams:
  files: {url: %q}
`

// Stage is a store in a temporary folder. It reads nothing of the user's own settings.
type Stage struct {
	Queue *queue.Queue
	// Files is the only folder in which the gated tool can write.
	Files string
	// Project is where a coding agent has been at work, and Held is the call of its that waits.
	Project string
	Held    approval.Item

	home string
	tool *http.Server
}

// Open makes the store and fills it. Close removes it.
func Open(ctx context.Context) (*Stage, error) {
	home, err := os.MkdirTemp("", "countersign-demo-")
	if err != nil {
		return nil, err
	}
	s := &Stage{home: home, Files: filepath.Join(home, "files"), Project: filepath.Join(home, "shop")}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Stage) prepare(ctx context.Context) error {
	scratch := config.In(filepath.Join(s.home, "state"))
	if err := errors.Join(os.Mkdir(s.Files, 0o700), os.Mkdir(scratch.Home, 0o700)); err != nil {
		return err
	}
	url, err := s.startTool(ctx)
	if err != nil {
		return err
	}
	if err := os.WriteFile(scratch.ConfigFile(), fmt.Appendf(nil, demoConfig, url), 0o600); err != nil {
		return err
	}
	if s.Queue, err = queue.Open(ctx, queue.Options{Settings: scratch}); err != nil {
		return err
	}
	return cmp.Or(addSamples(ctx, s.Queue), s.playCodingAgent(ctx))
}

// Close stops the tool and removes the folder.
func (s *Stage) Close() (err error) {
	if s.tool != nil {
		err = s.tool.Close()
	}
	if s.Queue != nil {
		err = errors.Join(err, s.Queue.Close())
	}
	return errors.Join(err, os.RemoveAll(s.home))
}

func (s *Stage) owner() approval.Caller { return approval.LocalUser(config.Login(), false) }

const (
	gateTopic = "gate/files"
	call      = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"write_file","arguments":` +
		`{"path":"hello.txt","content":"This file exists because a human approved it.\nEdit this text first, and your version is what gets written.\n"}}}`
)

// MakeCall acts as an agent that calls the tool through the server at url, and returns the item that holds the call.
func (s *Stage) MakeCall(ctx context.Context, url string) (approval.Item, error) {
	agent := auth.NewUser{Role: approval.RoleAgent, Topics: []string{gateTopic}}
	agent.Name = "demo-agent"
	issued, err := s.Queue.Users().As(s.owner()).AddUser(ctx, agent)
	if err != nil {
		return approval.Item{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/mcp/files", strings.NewReader(call))
	if err != nil {
		return approval.Item{}, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + issued.Token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return approval.Item{}, err
	}
	defer response.Body.Close()
	var answer strings.Builder
	if err := response.Write(&answer); err != nil {
		return approval.Item{}, err
	}
	held, err := s.Queue.As(s.owner()).Pending(ctx, approval.PendingQuery{Topic: gateTopic})
	if err != nil || len(held.Items) == 0 {
		return approval.Item{}, errors.Join(err, fmt.Errorf("the gate did not hold the sample call: %s", &answer))
	}
	return held.Items[0], nil
}

// Await returns a held call once it has run, or can no longer run.
func (s *Stage) Await(ctx context.Context, ref approval.Ref) (approval.Item, error) {
	session := s.Queue.As(s.owner())
	changed, stop := session.Watch(ref.Topic)
	defer stop()
	for {
		record, err := session.Get(ctx, ref)
		if item := record.Item; err != nil || item.Status != approval.Pending && !item.Unclaimed() && item.Outcome != approval.Running {
			return item, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
