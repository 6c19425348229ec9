package server

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func scrape(s *site, as testenv.HTTP) map[string]float64 {
	samples := map[string]float64{}
	for line := range strings.Lines(string(as.Do("GET", "/metrics", "").Body)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), "} "); name[0] != '#' {
			number, err := strconv.ParseFloat(value, 64)
			s.NoError(err)
			samples[strings.TrimPrefix(name, "countersign_")+"}"] = number
		}
	}
	return samples
}

func TestMetricsCountTheStore(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		at := config.In(t.TempDir())
		at.DB = newDB(t)
		f := queuetest.On(t, at, "")
		s := serve(t, f, Options{Queue: f.Queue})
		monitor, agent := s.user("monitor", approval.RoleAuditor, "*"), s.Agent("local")
		quick, slow := s.pending(), s.pending()
		s.pending()
		s.OK(s.Reviewer().Reject(t.Context(), queuetest.Yes(quick)))
		s.Equal("2", scrape(s, monitor)[`pending_items{topic="client/42"}`])

		s.Advance(time.Hour)
		s.OK(s.Reviewer().Approve(t.Context(), queuetest.Yes(slow)))
		s.OK(agent.Claim(t.Context(), slow.Ref()))
		s.OK(agent.Report(t.Context(), approval.Report{Ref: slow.Ref(), Outcome: approval.Failed}))
		odd := queuetest.Request(`{}`)
		odd.Topic = `a"b\c`
		s.OK(agent.Enqueue(t.Context(), odd))

		// A replica that has just started gives the same figures.
		fresh := serve(t, f, Options{Queue: f.Reopen()}).with(monitor.Token)
		for _, samples := range []map[string]float64{scrape(s, monitor), scrape(s, fresh)} {
			for name, want := range map[string]string{
				`pending_items{topic="client/42"}`:                             "1",
				`pending_items{topic="a\"b\\c"}`:                               "1",
				`queued_total{topic="client/42"}`:                              "3",
				`decisions_total{topic="client/42",decision="approved"}`:       "1",
				`decisions_total{topic="client/42",decision="rejected"}`:       "1",
				`outcomes_total{topic="client/42",outcome="failed"}`:           "1",
				`time_to_decision_seconds_bucket{topic="client/42",le="1800"}`: "1",
				`time_to_decision_seconds_bucket{topic="client/42",le="7200"}`: "2",
				`time_to_decision_seconds_count{topic="client/42"}`:            "2",
			} {
				s.Equal(name+" "+want, name, samples[name])
			}
			hours := func(name string) int { return int(samples[name+`{topic="client/42"}`] / 3600) }
			s.Equal("1 1", hours("oldest_pending_age_seconds"), hours("time_to_decision_seconds_sum"))
		}
	})
}
