package web

import (
	"context"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Watcher is what every page needs of the queue, to stay current.
type Watcher interface {
	Version(context.Context) (int64, error)
	Watch(approval.Topic) (signal <-chan struct{}, stop func())
	Paused(context.Context) (approval.PauseState, error)
}

// longestPoll is below the idle limit of common proxies. It also bounds how
// stale a page's "5 minutes ago" gets.
const longestPoll = 25 * time.Second

// settleTime is a pause after each wake-up. Any topic's event wakes a waiting page,
// and without the pause a busy store would cost a query for every one.
const settleTime = 50 * time.Millisecond

// Follow makes the script refresh the page when any of the visitor's items changes.
// Call it before reading them, so that a change during the reads is not missed.
func (v *Visit) Follow() error {
	version, err := v.Site.watcher(v.Caller()).Version(v.Ctx)
	v.Version = strconv.FormatInt(version, 10)
	return err
}

func (v *Visit) readPause() (err error) {
	v.Pause, err = v.Site.watcher(v.Caller()).Paused(v.Ctx)
	return err
}

// PauseName says how much is paused: none, calls or all.
func (v *Visit) PauseName() string {
	switch {
	case v.Pause.Claims:
		return "all"
	case v.Pause.Paused:
		return "calls"
	}
	return "none"
}

// MayPause reports whether to offer the switch. The queue enforces the rule.
func (v *Visit) MayPause() bool { return v.MayManage() && v.Caller().Topics.Holds(approval.AdminTopic) }

// awaitChange answers once the pause, or the version if the page follows one,
// differs from what the page shows, or after a while. The answer is the bare layout.
func awaitChange(v *Visit) error {
	changed, stop := v.Site.watcher(v.Caller()).Watch("")
	defer stop()
	timeout := time.After(longestPoll)
	for {
		err := v.readPause()
		if err == nil && v.Request.Form.Has("after") {
			err = v.Follow()
		}
		if err != nil {
			return err
		}
		if shown := v.Field("pause"); v.Version != v.Field("after") || shown != "" && shown != v.PauseName() {
			return v.Render("live", v)
		}
		select {
		case <-changed:
			time.Sleep(settleTime)
		case <-timeout:
			return v.Render("live", v)
		case <-v.Ctx.Done():
			return nil
		}
	}
}
