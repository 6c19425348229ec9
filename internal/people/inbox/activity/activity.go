// Package activity holds the inbox's pages about what agents did on this machine: the log, one call's changes, and undo.
package activity

import (
	"embed"
	"path/filepath"
	"strconv"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

//go:embed pages
var files embed.FS

type visit struct {
	*web.Visit
	history undo.History
}

// Mount adds the pages to a site.
func Mount(site *web.Site, history func() undo.History) {
	s := web.Section[*visit]{Site: site, Files: files, Wrap: func(v *web.Visit) *visit { return &visit{v, history()} }}
	s.Page("GET /activity", showLog)
	s.Page("GET /activity/{id}", showEntry)
	s.Form("/activity/{id}/undo", takeBack)
}

// admit keeps the pages for the projects' owner, who is the built-in admin, and for other admins of every topic.
func (v *visit) admit() error {
	if !v.MayPause() {
		return web.Refuse(approval.Forbidden, "activity.who")
	}
	return nil
}

const (
	rowsOnPage    = 100
	summaryLength = 160
	// namedPaths is how many of a call's paths its row names.
	namedPaths = 5
)

type logPage struct {
	*visit
	Project  string
	Projects []*undo.Entry
	Rows     []*row
	// Older is the address of the next page, if there is one.
	Older string
}

// ProjectName leads with the project's own folder, since a narrow list cuts off the end of a path.
func (*logPage) ProjectName(root string) string {
	return filepath.Base(root) + " (" + filepath.Dir(root) + ")"
}

// row is one entry, or a run of calls that only read, of which it has the newest.
type row struct {
	*undo.Entry
	Reads int
}

// Line is what the call was given, with secrets masked.
func (r row) Line() string { return r.Summary(summaryLength) }

// Paths returns the first of those that the call changed.
func (r row) Paths() []string { return r.End.Changed[:min(len(r.End.Changed), namedPaths)] }

func showLog(v *visit) (err error) {
	if err := v.admit(); err != nil {
		return err
	}
	page := &logPage{visit: v}
	if page.Projects, err = v.history.Projects(); err != nil {
		return err
	}
	if len(page.Projects) == 0 {
		return v.Render("activity", page)
	}
	page.Project = page.Projects[0].Project
	for _, newest := range page.Projects {
		if newest.Project == v.Field("project") {
			page.Project = newest.Project
		}
	}
	_ = v.history.CatchUp(v.Ctx, page.Project) // the log is worth showing without the very latest changes
	skipped, _ := strconv.Atoi(v.Field("offset"))
	seen := 0
	err = v.history.Read(undo.Query{Project: page.Project}, func(e *undo.Entry) bool {
		last := len(page.Rows) - 1
		switch seen++; {
		case seen <= skipped:
		case e.OnlyRead() && last >= 0 && page.Rows[last].Reads > 0:
			page.Rows[last].Reads++
		case len(page.Rows) == rowsOnPage:
			page.Older = web.Address("/activity", "project", page.Project, "offset", strconv.Itoa(seen-1))
			return false
		case e.OnlyRead():
			page.Rows = append(page.Rows, &row{Entry: e, Reads: 1})
		default:
			page.Rows = append(page.Rows, &row{Entry: e})
		}
		return true
	})
	if err != nil {
		return err
	}
	return v.Render("activity", page)
}
