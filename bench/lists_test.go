package bench

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/testenv"
)

// prepare lets add fill the store in this process.
func (s *stocked) prepare(add func(agent, reviewer approval.Queue)) *stocked {
	q, err := queue.Open(context.Background(), queue.Options{Settings: s.settings})
	check(s.b, err)
	add(q.As(approval.LocalAgent("bot", approval.AllTopics())), q.As(approval.LocalUser("owner", true)))
	check(s.b, q.Close())
	return s
}

// BenchmarkGroupedInbox times the inbox over held calls of 40 lines each, which
// it tries to group. Either all are alike, or each has a first line of its own.
func BenchmarkGroupedInbox(b *testing.B) {
	for _, alike := range []bool{true, false} {
		for _, calls := range []int{50, 500} {
			b.Run(fmt.Sprintf("alike=%t/calls=%d", alike, calls), func(b *testing.B) {
				s := newStocked(b, "").prepare(func(agent, _ approval.Queue) {
					for n := range calls {
						_, err := agent.Hold(b.Context(), longCall(n, alike))
						check(b, err)
					}
				})
				s.server = s.home.Serve()
				expected := "kubectl"
				if alike {
					expected = fmt.Sprint(calls, " similar calls")
				}
				fetch := s.inboxPage(fmt.Sprint("/?limit=", calls), expected)
				var took []time.Duration
				before := processorTime(b, s.server.Process.Pid)
				for b.Loop() {
					took = append(took, timed(b, fetch))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(percentileMs(took, 50), "ms")
				b.ReportMetric((processorTime(b, s.server.Process.Pid)-before).Seconds()*1000/float64(len(took)), "cpu-ms")
			})
		}
	}
}

func longCall(n int, alike bool) approval.HoldRequest {
	var lines []string
	for line := range 40 {
		lines = append(lines, fmt.Sprintf("kubectl delete pod web-%d-%d --namespace shop", n, line))
	}
	if !alike {
		lines[0] = fmt.Sprint("rm -rf release-", n)
	}
	return approval.HoldRequest{
		Topic: "bench/0", Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: "/srv/shop", Shell: true},
		Args: payload.Build(payload.Member{Key: "command", Value: payload.String(strings.Join(lines, "\n"))}),
	}
}

// BenchmarkManyRecipients times `pending --limit 500` over items that have 200
// recipients each, in a topic that has approved 1,000. The recipients are those,
// or 100,000 new ones at as many domains, or those as payees with an account each.
func BenchmarkManyRecipients(b *testing.B) {
	address := func(n int) string { return fmt.Sprintf(`"kim%d@firm-%x.example"`, n, uint32(n)*2654435761) }
	known := func(n int) string { return address(n % 1000) }
	payee := func(n int) string {
		return fmt.Sprintf(`{"payee":%s,"iban":"DE%020d","amount":%d}`, known(n), n%1000, 100+n%900)
	}
	for _, c := range []struct {
		name      string
		recipient func(n int) string
	}{{"known", known}, {"new", address}, {"payees", payee}} {
		b.Run(c.name, func(b *testing.B) {
			onEachEngine(b, func(b *testing.B, newStore func() *stocked) {
				s := newStore().prepare(func(agent, reviewer approval.Queue) {
					for n := range 505 {
						answer, err := agent.Enqueue(b.Context(), circular(n, c.recipient))
						if err == nil && n < 5 {
							_, err = reviewer.Approve(b.Context(), approval.Verdict{Ref: answer.Item.Ref()})
						}
						check(b, err)
					}
				})
				var took, used []time.Duration
				for b.Loop() {
					command, start := s.home.Command("pending", "--limit", "500"), time.Now()
					if listed := testenv.Finish(b, command, ""); strings.Count(listed.Stdout, "Circular") != 500 {
						b.Fatalf("pending gave %.300s%s", listed.Stdout, listed.Stderr)
					}
					took = append(took, time.Since(start))
					used = append(used, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(percentileMs(took, 50), "ms")
				b.ReportMetric(percentileMs(used, 50), "cpu-ms")
			})
		})
	}
}

func circular(n int, recipient func(n int) string) approval.Request {
	recipients := make([]string, 200)
	for i := range recipients {
		recipients[i] = recipient(n*len(recipients) + i)
	}
	content := fmt.Sprintf(`{"recipients":[%s],"subject":"Issue %d"}`, strings.Join(recipients, ","), n)
	return approval.Request{Topic: "bench/0", Kind: "email_send", Title: "Circular", Content: payload.Object(content)}
}

// BenchmarkLargeHistory reports the server's peak memory while it sends 300 items of 1 MB.
func BenchmarkLargeHistory(b *testing.B) {
	onEachEngine(b, func(b *testing.B, newStore func() *stocked) {
		content := payload.Build(payload.Member{Key: "text", Value: payload.String(strings.Repeat("x", 1_000_000))})
		s := newStore().prepare(func(agent, _ approval.Queue) {
			for range 300 {
				_, err := agent.Enqueue(b.Context(), approval.Request{Topic: "bench/0", Kind: "file", Title: "Large", Content: content})
				check(b, err)
			}
		})
		s.server = s.home.Serve()
		for b.Loop() {
			response, err := s.server.As(s.token).Open("GET", "/v1/history?limit=500", "")
			check(b, err)
			if size, err := io.Copy(io.Discard, response.Body); err != nil || size < 300_000_000 {
				b.Fatalf("%d bytes arrived: %v", size, err)
			}
			check(b, response.Body.Close())
		}
		b.ReportMetric(peakResidentMB(b, s.server.Process.Pid), "peak-MB")
	})
}

// BenchmarkSearch times searches of 100,000 items, for a text that one has, that all have and that none has.
func BenchmarkSearch(b *testing.B) {
	onEachEngine(b, func(b *testing.B, newStore func() *stocked) {
		s := newStore().fill(100_000, 10, nil)
		took := map[string][]time.Duration{}
		for b.Loop() {
			for name, text := range map[string]string{"one": "BILLING77777%40", "all": "supplier", "none": "m%C3%BCller"} {
				took[name] = append(took[name], s.time("GET /v1/history?search="+text, ""))
			}
		}
		b.ReportMetric(0, "ns/op")
		for name, times := range took {
			b.ReportMetric(percentileMs(times, 50), name+"-ms")
		}
	})
}
