package cli

import (
	"context"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/notify"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

// diagnoseServer says nothing of a store that has never had a server and needs none.
func diagnoseServer(ctx context.Context, q *queue.Queue) (found []diagnosis.Finding) {
	const start = "Start `countersign serve`, best as a service: see \"On a phone\" in docs/inbox.md."
	inbox, err := inboxURL(ctx, q)
	var running int
	if err == nil {
		running, err = q.Store().RunningServers(ctx)
	}
	switch {
	case err != nil:
		return []diagnosis.Finding{diagnosis.Fail("Correct that, and run doctor again.", "%v", err)}
	case running > 0:
		found = append(found, diagnosis.Pass("%s running on this store", payload.Count(running, "server")))
	case hasTarget(q, func(t config.Target) bool { return t.Type != config.Desktop }):
		found = append(found, diagnosis.Fail(start, "the server is not running, so no notification is sent; they wait for it"))
	case inbox != "":
		found = append(found, diagnosis.Warn(start, "the server is not running, so the inbox does not open"))
	}
	if inbox != "" {
		found = append(found, diagnoseLinks(inbox))
	}
	return found
}

func diagnoseLinks(inbox string) diagnosis.Finding {
	const fix = "For a phone, start serve with an HTTPS --public-url: see \"On a phone\" in docs/inbox.md."
	address, err := url.Parse(inbox)
	switch {
	case err != nil:
		return diagnosis.Fail("Start the server again.", "the store's record of the public URL is damaged")
	case strings.HasSuffix("."+address.Hostname(), ".localhost"), net.ParseIP(address.Hostname()).IsLoopback(), net.ParseIP(address.Hostname()).IsUnspecified():
		return diagnosis.Warn(fix, "links point at %s, a loopback address that only this machine can open", inbox)
	case address.Scheme != "https":
		return diagnosis.Warn(fix, "links point at %s, where sign-ins travel unencrypted and passkeys do not work", inbox)
	}
	return diagnosis.Pass("links point at %s", inbox)
}

// diagnoseTargets reports what servers have met. It sends nothing, and needs none of their variables.
func diagnoseTargets(ctx context.Context, q *queue.Queue) (found []diagnosis.Finding) {
	const try = "Correct that, and run `countersign notify test` with the server's variables."
	targets, err := notify.Check(ctx, q)
	if err != nil {
		return []diagnosis.Finding{diagnosis.Fail("Correct that, and run doctor again.", "%v", err)}
	}
	for _, t := range targets {
		switch name := describeTarget(t.Target); {
		case t.Target.Type == config.Desktop:
			found = append(found, diagnoseDesktop(ctx, t.Target))
		case t.Target.Type.IsBot() && t.Problem != "":
			found = append(found, diagnosis.Fail("Correct that. The server keeps trying, and then sends what is still pending.", "%s began failing %s: %s",
				name, terminal.Relative(t.ProblemSince, time.Now()), t.Problem))
		case !t.DisabledAt.IsZero():
			const turnOn = "Remove it from config.yaml. Or, once it takes requests again, turn it on with `countersign notify test`, run with the server's variables."
			found = append(found, diagnosis.Fail(turnOn, "%s was disabled %s because it answered 410 Gone; %d waiting",
				name, terminal.Relative(t.DisabledAt, time.Now()), t.Waiting))
		case t.Problem != "":
			found = append(found, diagnosis.Fail(try, "%s began failing %s, with %d waiting: %s",
				name, terminal.Relative(t.ProblemSince, time.Now()), t.Waiting, t.Problem))
		case t.Sent == 0:
			found = append(found, diagnosis.Pass("%s has been sent nothing yet; `countersign notify test` tries it", name))
		default:
			found = append(found, diagnosis.Pass("%s works: %d sent, %d waiting, %d given up", name, t.Sent, t.Waiting, t.Dropped))
		}
	}
	return found
}
