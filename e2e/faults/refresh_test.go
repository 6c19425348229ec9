package faults

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// signedSite has a gateway and a proxy that share one sign-in. Each has a topic
// of its own, so neither runs the other's calls.
type signedSite struct {
	*site
	queuetest.Expect
	issuer *issuer
	queue  *queue.Queue
	starts [2]func() door
	gates  [2]door
	held   []*signedCall
}

type signedCall struct {
	item               approval.Item
	gate               int
	approved, returned bool
}

func newSignedSite(base *site) *signedSite {
	s := &signedSite{site: base, Expect: queuetest.Expect{TB: base.t}, issuer: startIssuer(base.t, base.upstream)}
	s.configure(fmt.Sprintf("upstreams: {bank: {url: %q, oauth: {client_id: gate}}}", s.issuer.url))
	s.queue = s.open(0)
	s.login()
	s.starts = [2]func() door{s.serve, func() door { return s.stdio("proxy", "--name", "bank", "--topic", "gate/proxy", "--url", s.issuer.url) }}
	for gate, start := range s.starts {
		s.gates[gate] = start()
		s.hold(gate) // nobody approves this one
	}
	return s
}

func (s *signedSite) login() {
	command := s.Command("upstream", "login", "bank")
	out, err := command.StdoutPipe()
	s.NoError(err)
	s.NoError(command.Start())
	page, err := bufio.NewReader(out).ReadString('\n')
	s.NoError(err)
	s.Equal("200", testenv.HTTP{T: s.t, URL: s.redirectOf(strings.TrimSpace(page))}.Do(http.MethodGet, "", "").Status)
	s.NoError(command.Wait())
}

func (s *signedSite) redirectOf(page string) string {
	return testenv.HTTP{T: s.t, URL: page}.Do(http.MethodGet, "", "").Header.Get("Location")
}

func (s *signedSite) hold(gate int) *signedCall {
	result, err := s.gates[gate].send(s.Context(), "pay", object(`{"mark":"%d"}`, len(s.held)))
	held := heldCall.FindStringSubmatch(result.Text)
	if held == nil {
		s.Fatalf("the call was not held: %v %v", result, err)
	}
	c := &signedCall{item: approval.Item{ID: approval.ID(held[1])}, gate: gate}
	s.held = append(s.held, c)
	s.reread(c)
	return c
}

func (s *signedSite) reread(c *signedCall) approval.Item {
	record, err := s.queue.As(owner).Get(s.Context(), c.item.Ref())
	s.NoError(err)
	c.item = record.Item
	return c.item
}

func (s *signedSite) approve(c *signedCall) {
	s.OK(s.queue.As(owner).Approve(s.Context(), queuetest.Yes(c.item)))
	c.approved = true
}

// execute returns the gate's answer, or "" if none came.
func (s *signedSite) execute(c *signedCall) string {
	result, err := s.gates[c.gate].send(s.Context(), "execute_approved_action", object(`{"token":%q}`, c.item.ID))
	if err != nil {
		return ""
	}
	c.returned = c.returned || strings.Contains(result.Text, "done "+string(c.item.Content))
	return result.Text
}

// changeLease returns who holds the lease on the renewal, and ends it if that is the dead one.
func (s *signedSite) changeLease(dead string) (holder string) {
	vault := s.queue.Users().UpstreamVault()
	stored, err := vault.Read(s.Context(), "bank")
	s.Equal("1 <nil>", len(stored), err)
	for target := range stored {
		s.NoError(vault.Change(s.Context(), "bank", target, nil, func(text string, _ time.Time) string {
			var record map[string]json.RawMessage
			holder = testenv.TextAt(payload.Object(text), "holder")
			if holder != dead || json.Unmarshal([]byte(text), &record) != nil {
				return text
			}
			delete(record, "free_at")
			ended, _ := json.Marshal(record)
			return string(ended)
		}))
	}
	return holder
}

// killDuringRefresh kills one gate while it renews the sign-in for an approved call,
// and the other waits with a call of its own. It reports whether the victim died
// with the lease, and whether the issuer's new tokens died with it.
func (s *signedSite) killDuringRefresh(d dice) (landed, lost bool) {
	victim := d.IntN(2)
	own, other := s.hold(victim), s.hold(1-victim)
	// The kill comes before the issuer has the request, or at some moment after.
	early := d.IntN(2) == 0
	arrived, proceed := make(chan struct{}), make(chan struct{})
	s.issuer.arrived.Store(new(func() bool {
		close(arrived)
		select {
		case <-proceed:
		case <-s.Context().Done():
		}
		return early
	}))
	before := s.issuer.expire()
	var executing sync.WaitGroup
	s.approve(own)
	executing.Go(func() { s.execute(own) })
	select {
	case <-arrived:
	case <-time.After(testenv.Patience):
		s.Fatal("the gate did not renew its token")
	}
	holder := s.changeLease("nobody")
	var answer string
	s.approve(other)
	executing.Go(func() { answer = s.execute(other) })

	if !early {
		close(proceed)
	}
	d.sleepWithin(3 * issuerDelay)
	s.gates[victim].kill()
	if early {
		close(proceed)
	}
	if landed = s.changeLease("nobody") == holder; landed {
		testenv.Eventually(s.t, "the issuer to finish", func() bool { return s.issuer.refreshing.Load() == 0 })
		lost = s.issuer.since(before).rotated == 1
		s.changeLease(holder)
	}
	executing.Wait()

	if lost {
		s.Equal("{1 1}", s.issuer.since(before))
		s.wantLoginAsked(answer, own, other)
		s.login()
	} else {
		s.Equal("{1 0} true", s.issuer.since(before), other.returned)
	}
	// A victim that saved its renewal may have died after its claim.
	due := []*signedCall{other}
	if landed || s.reread(own).Outcome != approval.Running {
		due = append(due, own)
	}
	s.gates[victim] = s.starts[victim]()
	for _, c := range due {
		if answer := s.execute(c); !c.returned && (landed || c == other) {
			s.Fatalf("%s did not run: %s", c.item.ID, answer)
		}
	}
	return landed, lost
}

// wantLoginAsked requires that a lost sign-in has stopped the calls and spent no approval.
func (s *signedSite) wantLoginAsked(answer string, stopped ...*signedCall) {
	if !strings.Contains(answer, "upstream login bank") || !strings.Contains(answer, "is still approved") {
		s.Fatalf("after the sign-in was lost, the gate answered %q", answer)
	}
	calls := s.calls()
	for _, c := range stopped {
		s.Equal("true false", new(s.reread(c)).Unclaimed(), slices.Contains(calls, c.item.Content))
	}
}

// audit requires that only approved calls ran, once each, and that each result came from a run.
func (s *signedSite) audit() string {
	for _, gate := range s.gates {
		gate.kill()
	}
	calls, runs := s.calls(), map[payload.Object]int{}
	for _, call := range calls {
		runs[call]++
	}
	for _, c := range s.held {
		item := s.reread(c)
		if ran := runs[item.Content]; ran > 1 || ran == 1 && (!c.approved || item.Unclaimed()) || ran == 0 && c.returned {
			s.Errorf("%s ran %d times, and is %s/%s", item.ID, ran, item.Status, item.Outcome)
		}
	}
	s.Must("audit", "verify")
	return fmt.Sprintf("%d calls ran", len(calls))
}

func TestKillsAmongRefreshes(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s, d := newSignedSite(newSite(t, newDB(t))), newDice(0)
		var kept, lost, missed int
		for !t.Failed() && (kept+lost < *refreshes || kept == 0 || lost == 0) {
			switch landed, gone := s.killDuringRefresh(d); {
			case gone:
				lost++
			case landed:
				kept++
			default:
				missed++
			}
		}
		t.Logf("%d kills interrupted a renewal, and %d more did not; the other gate renewed after %d, and %d needed a login; %s", kept+lost, missed, kept, lost, s.audit())
	})
}

// TestRacesForARefresh has both gates find, for several approved calls at once, that their token has ended.
func TestRacesForARefresh(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := newSignedSite(newSite(t, newDB(t)))
		for range *contests {
			calls := []*signedCall{s.hold(0), s.hold(1), s.hold(0), s.hold(1)}
			before := s.issuer.expire()
			ran := queuetest.Race(len(calls), func(i int) bool {
				s.approve(calls[i])
				s.execute(calls[i])
				return calls[i].returned
			})
			s.Equal("4 {1 0}", ran, s.issuer.since(before))
		}
		t.Logf("%d races, with one refresh each; %s", *contests, s.audit())
	})
}
