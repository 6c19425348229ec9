package activity

import (
	"html/template"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// What one page shows of a call's changes. `countersign diff` has them all.
const (
	mostFiles      = 200
	mostPatchBytes = 512 << 10
)

type entryPage struct {
	*visit
	Row   row
	Files []undo.FileDiff
	// More counts the files that are not shown.
	More int
	// Preview is nil if the entry has nothing that can be undone, and Gone is then set if that is for want of its snapshot.
	Preview *undo.Preview
	Gone    bool
}

func (v *visit) entry() (*undo.Entry, error) {
	if err := v.admit(); err != nil {
		return nil, err
	}
	e, err := v.history.Find(v.Request.PathValue("id"))
	if approval.CodeOf(err) == approval.NotFound || err == nil && e.Project == "" {
		return nil, web.ErrNoPage
	}
	return e, err
}

func showEntry(v *visit) error {
	e, err := v.entry()
	if err != nil {
		return err
	}
	page := &entryPage{visit: v, Row: row{Entry: e}}
	if e.Changes() > 0 {
		if _, page.Files, err = v.history.Diff(v.Ctx, e.Project, e.ID); err == nil {
			page.Preview, err = v.history.Preview(v.Ctx, undo.Request{Entry: e.ID})
		}
		if page.Gone = approval.CodeOf(err) == approval.NotFound; err != nil && !page.Gone {
			return err
		}
	}
	page.Files, page.More = page.Files[:min(len(page.Files), mostFiles)], max(len(page.Files)-mostFiles, 0)
	room := mostPatchBytes
	for i := range page.Files {
		if room -= len(page.Files[i].Patch); room < 0 {
			page.Files[i].Patch = ""
		}
	}
	return v.Render("entry", page)
}

// Fate names what the call did to a file, as a key under "activity.".
func (*entryPage) Fate(file undo.FileDiff) string {
	switch snapshot.Absent {
	case file.Before.Kind:
		return "added"
	case file.After.Kind:
		return "removed"
	}
	return "edited"
}

// Lines returns a file's patch without its two lines of names, and with secrets masked.
func (*entryPage) Lines(file undo.FileDiff) template.HTML {
	_, hunks, _ := strings.Cut(file.Patch, "\n@@")
	return web.Diff(payload.MaskPatch("@@" + hunks))
}

// Unsaved lists the paths that matter and that no undo brings back.
func (p *entryPage) Unsaved() (paths []string) {
	for _, gap := range p.Preview.Left {
		if gap.Why.Matters() && len(paths) < mostFiles {
			paths = append(paths, undo.Relative(p.Preview.Project, gap.Path))
		}
	}
	return paths
}

// takeBack does only what the page showed, which the form's digest names.
func takeBack(v *visit) (web.Result, error) {
	e, err := v.entry()
	if err != nil {
		return web.Result{}, err
	}
	_, err = v.history.Revert(v.Ctx, undo.Request{Entry: e.ID, Force: v.Field("force") != ""}, v.Field("digest"))
	if approval.CodeOf(err) == approval.Conflict {
		err = web.Refuse(approval.Conflict, "activity.moved_on")
	}
	return web.Result{To: web.Address("/activity", "project", e.Project), Notice: v.Say("activity.undone")}, err
}
