package review

import (
	"net/http"
	"strconv"
	"time"
)

// longestPoll is below the idle limit of common proxies. It also bounds how
// stale a page's "5 minutes ago" gets.
const longestPoll = 25 * time.Second

// settleTime is a pause after each wake-up. Any topic's event wakes a waiting page,
// and without the pause a busy store would cost a query for every one.
const settleTime = 50 * time.Millisecond

// awaitChange answers once the visitor's topics are past the version that the
// page shows, or after a while. The answer is empty: the script reloads the page.
func awaitChange(v *visit) error {
	changed, stop := v.queue.Watch("")
	defer stop()
	timeout := time.After(longestPoll)
	for waiting := true; waiting; {
		version, err := v.queue.Version(v.Ctx)
		if err != nil {
			return err
		}
		if strconv.FormatInt(version, 10) != v.Field("after") {
			break
		}
		select {
		case <-changed:
			time.Sleep(settleTime)
		case <-timeout:
			waiting = false
		case <-v.Ctx.Done():
			waiting = false
		}
	}
	v.Writer.WriteHeader(http.StatusNoContent)
	return nil
}
