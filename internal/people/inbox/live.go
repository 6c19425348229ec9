package inbox

import (
	"net/http"
	"strconv"
	"time"
)

// longestPoll is below the idle limit of common proxies. It also bounds how
// stale a page's "5 minutes ago" gets.
const longestPoll = 25 * time.Second

// settleTime keeps busy topics that the visitor cannot see from costing a query for each event.
const settleTime = 50 * time.Millisecond

// awaitChange answers once the visitor's topics are past the version that the
// page shows, or after a while. The answer is empty: the script reloads the page.
func awaitChange(v *visit) error {
	changed, stop := v.session.Watch("")
	defer stop()
	timeout := time.After(longestPoll)
	for waiting := true; waiting; {
		version, err := v.session.Version(v.ctx)
		if err != nil {
			return err
		}
		if strconv.FormatInt(version, 10) != v.field("after") {
			break
		}
		select {
		case <-changed:
			time.Sleep(settleTime)
		case <-timeout:
			waiting = false
		case <-v.ctx.Done():
			waiting = false
		}
	}
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}
