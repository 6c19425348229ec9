package faults

import (
	"slices"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

func TestKills(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		l, d := startLoad(newSite(t, newDB(t)), ""), newDice(0)
		var landed, missed int
		var byPhase [phases]int
		byProgram := map[string]int{}
		for !t.Failed() && (landed < *kills || slices.Contains(byPhase[:], 0)) {
			victim := pick(d, l.processes()...)
			hit := victim.killDuring(t, d, pick(d, victim.serves...))
			if len(hit) == 0 {
				missed++
				continue
			}
			landed++
			byProgram[victim.name]++
			for _, during := range hit {
				byPhase[during]++
			}
		}
		t.Logf("%d kills left a request unanswered, and %d more did not; by program %v; %d interrupted queueing, %d deciding and %d running",
			landed, missed, byProgram, byPhase[queueing], byPhase[deciding], byPhase[running])
		l.awaitProgress()
		l.audit()
	})
}

func TestPostgresCrashes(t *testing.T) {
	t.Parallel()
	cluster := testenv.StartPostgres(t)
	l := startLoad(newSite(t, cluster.NewDatabase(t)), "the PostgreSQL store")
	cluster.Crash(t)
	testenv.Eventually(t, "refusals", func() bool { return l.excused.Load() >= 10 })
	cluster.Start(t)
	l.awaitProgress()
	l.audit()
}
