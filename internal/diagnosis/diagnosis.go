// Package diagnosis is the vocabulary of `countersign doctor`. Any package can
// offer a [Check]; the command lists them.
package diagnosis

import (
	"context"
	"fmt"
	"slices"
)

// Verdict says how a check came out.
type Verdict string

// Only a fault makes the command fail.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Fault   Verdict = "fault"
)

// Finding is one thing that a check saw.
type Finding struct {
	Check   string  `json:"check"`
	Verdict Verdict `json:"verdict"`
	Message string  `json:"message"`
	// Fix says what to do. It is empty if nothing is wrong.
	Fix string `json:"fix,omitzero"`
}

// Pass reports that something is as it should be.
func Pass(format string, args ...any) Finding {
	return Finding{Verdict: OK, Message: fmt.Sprintf(format, args...)}
}

// Warn reports something that leaves the gate working.
func Warn(fix, format string, args ...any) Finding {
	return Finding{Verdict: Warning, Message: fmt.Sprintf(format, args...), Fix: fix}
}

// Fail reports something that breaks or weakens the gate, or keeps notifications from its reviewers.
func Fail(fix, format string, args ...any) Finding {
	return Finding{Verdict: Fault, Message: fmt.Sprintf(format, args...), Fix: fix}
}

// Check looks at one thing. Run returns nothing if the check does not apply.
type Check struct {
	Name string
	Run  func(context.Context) []Finding
}

// Report is the result of all checks.
type Report struct {
	// OK is set if there is no fault.
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// Run runs checks in order, whatever the earlier ones find.
func Run(ctx context.Context, checks []Check) Report {
	var report Report
	for _, check := range checks {
		for _, finding := range check.Run(ctx) {
			finding.Check = check.Name
			report.Findings = append(report.Findings, finding)
		}
	}
	report.OK = !slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Verdict == Fault })
	return report
}
