package approval

import (
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

var (
	clockLayouts  = []string{"2006-01-02T15:04:05", "2006-01-02T15:04"}
	offsetLayouts = []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", ""}
)

// ParseTime reads an RFC 3339 time, also with a space for the T, without
// seconds, or without an offset, which means UTC. A date alone is the start of
// that day in UTC or, with endOfDay, its last second. Empty text gives zero.
func ParseTime(field, text string, endOfDay bool) (time.Time, error) {
	clean := strings.ToUpper(strings.TrimSpace(norm.NFKC.String(text)))
	if clean == "" {
		return time.Time{}, nil
	}
	date := len(time.DateOnly)
	switch {
	case len(clean) == date && endOfDay:
		clean += "T23:59:59"
	case len(clean) == date:
		clean += "T00:00"
	case len(clean) > date && clean[date] == ' ':
		clean = clean[:date] + "T" + clean[date+1:]
	}
	for _, clock := range clockLayouts {
		for _, offset := range offsetLayouts {
			if at, err := time.Parse(clock+offset, clean); err == nil {
				if year := at.UTC().Year(); year <= 1970 || year > 9999 {
					return time.Time{}, Because(BadDate, text).Refuse(InvalidArgument,
						"%s %.40q is outside the years 1971 to 9999", field, text)
				}
				return at.Truncate(time.Microsecond), nil
			}
		}
	}
	problem := "is not a valid date or time"
	if lead := strings.IndexAny(clean, "/.-"); lead == 1 || lead == 2 {
		problem = "is ambiguous, since day and month could be in either order"
	} else if _, offset, _ := strings.Cut(clean, " "); len(offset) == len("09:00") && offset[2] == ':' {
		problem = "has an offset with no sign, as when a URL has + in place of %2B"
	}
	return time.Time{}, Because(BadDate, text).Refuse(InvalidArgument,
		"%s %.40q %s; write it as 2027-03-04 or 2027-03-04T17:00:00+09:00", field, text, problem)
}
