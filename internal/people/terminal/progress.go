package terminal

import (
	"fmt"
	"time"
)

// progressInterval is how often a job's line is redrawn. A shorter job shows none.
const progressInterval = 200 * time.Millisecond

// Progress returns a function that keeps one line up to date about a long job,
// whose total is zero if unknown, and one that clears the line. Neither writes to a pipe.
func (o Output) Progress(doing string) (say func(done, total int64), finish func()) {
	last, width := time.Now(), 0
	draw := func(line string) {
		fmt.Fprintf(o, "\r%-*s\r", width, line)
		last, width = time.Now(), len(line)
	}
	say = func(done, total int64) {
		switch {
		case o.Width == 0 || time.Since(last) < progressInterval:
		case total > 0:
			draw(fmt.Sprintf("%s: %d%%", doing, 100*done/total))
		default:
			draw(fmt.Sprintf("%s: %d", doing, done))
		}
	}
	return say, func() {
		if width > 0 {
			draw("")
		}
	}
}
