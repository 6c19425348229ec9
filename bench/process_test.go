package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
)

// procFile returns what Linux says about a process.
func procFile(b *testing.B, pid int, name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	if err != nil {
		b.Skip("memory and processor time are read from Linux's /proc")
	}
	return string(text)
}

// peakResidentMB is zero for a process that has ended and has not been waited for.
func peakResidentMB(b *testing.B, pid int) float64 {
	_, peak, _ := strings.Cut(procFile(b, pid, "status"), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(peak, &kibibytes)
	return kibibytes * 1024 / 1e6
}

// runForPeakMB looks at a command's peak memory until it ends. The figure that Linux
// gives for an ended process would be no lower than that of its parent.
func runForPeakMB(b *testing.B, command *exec.Cmd, every time.Duration) (peak float64, output string) {
	var written strings.Builder
	command.Stdout, command.Stderr = &written, &written
	check(b, command.Start())
	for now := 1.0; now > 0; time.Sleep(every) {
		now = peakResidentMB(b, command.Process.Pid)
		peak = max(peak, now)
	}
	if err := command.Wait(); err != nil {
		b.Fatal(err, written.String())
	}
	return peak, written.String()
}

// processorTime adds up a process's user and system time, which Linux counts in hundredths of a second.
func processorTime(b *testing.B, pid int) (total time.Duration) {
	_, afterName, _ := strings.Cut(procFile(b, pid, "stat"), ") ")
	for _, field := range strings.Fields(afterName)[11:13] {
		ticks, err := strconv.Atoi(field)
		check(b, err)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}
