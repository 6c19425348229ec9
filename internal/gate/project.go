package gate

import (
	"cmp"
	"slices"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/policy"
)

// judge gives an inspected call its ruling, by the user's rules and its project's.
// A project's file that cannot be read denies, since nobody knows what it was meant to stop.
func (g Gate) judge(c *Checked) {
	rules := &g.Config.Policy
	var project *config.Project
	var err error
	if root := projectOf(c.Request); root != "" {
		project, err = config.ReadProject(root)
	}
	if project != nil {
		rules = project.AddTo(rules)
	}
	c.Ruling, c.Findings = rules.Explain(c.Subject)
	if err != nil {
		c.Ruling.Effect, c.Ruling.Rule, c.Ruling.Reason, c.Findings = approval.Deny, config.ProjectFile, err.Error()+"; ask the user to correct it", nil
	}
}

// projectOf returns the root of the project whose rules bind a call, or "" for a call that a server takes.
func projectOf(request Request) string {
	switch request.Call.Via {
	case approval.ViaHook:
		return cmp.Or(request.Project, request.Call.Folder)
	case approval.ViaProxy:
		return cmp.Or(request.Project, ownProject())
	}
	return ""
}

// ownProject is the project in which a host started this process.
var ownProject = sync.OnceValue(func() string { return effects.ProjectOf(ownFolder()) })

// floor tells the queue what the rules that it cannot read ask of a call.
func (c *Checked) floor() *approval.Floor {
	if !slices.ContainsFunc(c.Findings, func(f policy.Finding) bool { return f.Added }) {
		return nil
	}
	floor := &approval.Floor{Rule: c.Ruling.Rule, Holding: c.Ruling.Holding, ExpiresSeconds: c.Ruling.Expires.Seconds()}
	if slices.ContainsFunc(c.Findings, func(f policy.Finding) bool { return f.Raised }) {
		floor.Bar = &c.Ruling.Bar
	}
	return floor
}
