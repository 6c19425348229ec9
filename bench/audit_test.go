package bench

import (
	"bytes"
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
		var output bytes.Buffer
		command, start, peak := home.Command(append([]string{"audit"}, args...)...), time.Now(), 0.0
		command.Stdout, command.Stderr = &output, &output
		check(b, command.Start())
		for now := 1.0; now > 0; time.Sleep(10 * time.Millisecond) {
			now = peakResidentMB(b, command.Process.Pid)
			peak = max(peak, now)
		}
		if err := command.Wait(); err != nil || !strings.Contains(output.String(), says) {
			b.Fatal(err, output.String())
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
