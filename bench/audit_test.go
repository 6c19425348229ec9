package bench

import (
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
)

// BenchmarkMillionEvents exports and verifies one topic of 500,000 approved
// items, and reports each command's time and peak memory. PostgreSQL gets them by migrate.
func BenchmarkMillionEvents(b *testing.B) {
	filled := newStocked(b, "").fill(500_000, 1, func(int) bool { return true }).home
	b.Run("SQLite", func(b *testing.B) { exportAndVerify(b, filled) })
	b.Run("PostgreSQL", func(b *testing.B) {
		address := testenv.StartPostgres(b).NewDatabase(b)
		filled.Must("migrate", "--to", address)
		exportAndVerify(b, filled.With("COUNTERSIGN_DB="+address))
	})
}

func exportAndVerify(b *testing.B, home *testenv.Home) {
	measure := func(name, says string, args ...string) {
		start := time.Now()
		peak, output := runForPeakMB(b, home.Command(append([]string{"audit"}, args...)...), 10*time.Millisecond)
		if !strings.Contains(output, says) {
			b.Fatal(output)
		}
		b.ReportMetric(time.Since(start).Seconds(), name+"-s")
		b.ReportMetric(peak, name+"-MB")
	}
	for b.Loop() {
		file := b.TempDir() + "/export.jsonl"
		measure("export", "", "export", "--topic", "bench/0", "--output", file)
		measure("verify-file", "1000000 events", "verify", file, "--key", home.Must("audit", "key"))
		measure("verify-store", "500000 items", "verify")
	}
	b.ReportMetric(0, "ns/op")
}
