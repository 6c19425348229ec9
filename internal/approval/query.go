package approval

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Defaults and limits of lists and waits.
const (
	DefaultPendingLimit = 32
	DefaultHistoryLimit = 100
	MaxLimit            = 500
	DefaultWait         = 30 * time.Second
	MaxWait             = time.Hour
)

// PendingQuery selects pending items. An empty topic stands for all of the caller's.
type PendingQuery struct {
	Topic Topic `json:"topic,omitzero"`
	Limit int   `json:"limit,omitzero"`
	// MaxBytes is as in [HistoryQuery].
	MaxBytes int `json:"-"`
}

// Check validates the query and fills in its defaults.
func (q *PendingQuery) Check() error {
	return firstError(q.Topic.checkOptional(), checkLimit(&q.Limit, DefaultPendingLimit))
}

// HistoryQuery selects items. An empty topic stands for all of the caller's.
type HistoryQuery struct {
	Topic    Topic    `json:"topic,omitzero"`
	Statuses []Status `json:"status_filter,omitzero"`
	// Since and Until bound the time of creation, both inclusive. A date alone
	// covers that whole day in UTC.
	Since string `json:"since,omitzero"`
	Until string `json:"until,omitzero"`
	// Unclaimed selects approved work that nobody has picked up.
	Unclaimed bool   `json:"unclaimed,omitzero"`
	Kind      string `json:"kind,omitzero"`
	// Search selects the items whose [Item.SearchText] contains it, in any case, width or normal form.
	Search string `json:"search,omitzero"`
	Limit  int    `json:"limit,omitzero"`
	Offset int    `json:"offset,omitzero"`
	// MaxBytes, if set, refuses a page with more text than this as [TooLarge], without reading it all.
	MaxBytes int `json:"-"`
}

// Period is a span of time with both ends included. A zero end is open.
type Period struct{ Since, Until time.Time }

// Holds reports whether a time lies in the period.
func (p Period) Holds(at time.Time) bool {
	return !at.Before(p.Since) && (p.Until.IsZero() || !at.After(p.Until))
}

// ParsePeriod reads the two ends of a period, either of which may be empty.
func ParsePeriod(since, until string) (period Period, err error) {
	if period.Since, err = ParseTime("since", since, false); err != nil {
		return Period{}, err
	}
	if period.Until, err = ParseTime("until", until, true); err != nil {
		return Period{}, err
	}
	if period.Until.IsZero() {
		return period, nil
	}
	// An end given in whole seconds includes that second.
	if period.Until.Nanosecond() == 0 {
		period.Until = period.Until.Add(time.Second - time.Microsecond)
	}
	if period.Until.Before(period.Since) {
		return Period{}, Because(PeriodReversed).Refuse(InvalidArgument,
			"until is before since; swap them")
	}
	return period, nil
}

// Check validates the query, fills in its defaults and returns its period.
func (q *HistoryQuery) Check() (Period, error) {
	var statuses []Status
	for _, given := range q.Statuses {
		for name := range strings.SplitSeq(string(given), ",") {
			status, err := parseStatusFilter(name)
			if err != nil {
				return Period{}, err
			}
			if !slices.Contains(statuses, status) {
				statuses = append(statuses, status)
			}
		}
	}
	q.Statuses = statuses
	if q.Offset < 0 {
		return Period{}, Refuse(InvalidArgument, "offset cannot be negative")
	}
	period, err := ParsePeriod(q.Since, q.Until)
	return period, firstError(q.Topic.checkOptional(), err, checkLimit(&q.Limit, DefaultHistoryLimit),
		checkText("kind", q.Kind, MaxKind), checkText("search", q.Search, MaxTitle))
}

func checkLimit(limit *int, fallback int) error {
	if *limit < 0 {
		return Refuse(InvalidArgument, "limit cannot be negative; use 1 to %d", MaxLimit)
	}
	*limit = min(cmp.Or(*limit, fallback), MaxLimit)
	return nil
}

// OpenCallsQuery selects the caller's gated calls in one topic.
type OpenCallsQuery struct {
	Topic Topic `json:"topic"`
}

// Check validates the query.
func (q *OpenCallsQuery) Check() error { return q.Topic.check() }

// WaitRequest waits for an item.
type WaitRequest struct {
	Ref
	// TimeoutSeconds is 30 if nil. More than an hour is lowered to an hour.
	TimeoutSeconds *float64 `json:"timeout_seconds,omitzero"`
	// ForOutcome also waits while the item's outcome is [Running].
	ForOutcome bool `json:"for_outcome,omitzero"`
}

// WaitFor returns the request that waits for ref's verdict up to timeout.
func WaitFor(ref Ref, timeout time.Duration) WaitRequest {
	return WaitRequest{Ref: ref, TimeoutSeconds: new(max(timeout, 0).Seconds())}
}

// Check validates the request.
func (w *WaitRequest) Check() error {
	if w.TimeoutSeconds != nil && !(*w.TimeoutSeconds >= 0) {
		return Refuse(InvalidArgument, "timeout_seconds cannot be negative; use 0 to %.0f", MaxWait.Seconds())
	}
	return w.Ref.Check()
}

// Timeout returns how long to wait.
func (w *WaitRequest) Timeout() time.Duration {
	if w.TimeoutSeconds == nil {
		return DefaultWait
	}
	return seconds(min(*w.TimeoutSeconds, MaxWait.Seconds()))
}

// Over reports whether item is in the state that the request waits for.
func (w *WaitRequest) Over(item *Item) bool {
	return item.Status != Pending && (!w.ForOutcome || item.Outcome != Running)
}
