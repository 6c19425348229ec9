package e2e

import (
	"os"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv/browser"
)

func TestOnlyAnAdminUndoesFromTheInboxAndOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	o := openInboxOffice(t, browser.New(t), "", "rules: []")
	page, file := o.loggedWipe()
	holds := func(want string) {
		t.Helper()
		text, _ := os.ReadFile(file)
		o.Equal(want, string(text))
	}
	o.SignIn(o.hire("ana", approval.RoleReviewer, ""))
	for _, path := range []string{"/activity", page} {
		o.open(path)
		o.Await("#notice", "Only an admin")
	}

	o.SignIn(o.hire("boss", approval.RoleAdmin, ""))
	o.open("/activity")
	o.Await(".records", "./tidy")
	o.Loads(func() { o.Click(".records a") })
	o.Await(".panel", "-초안")
	o.NoError(os.WriteFile(file, []byte("later"), 0o600))
	o.Loads(func() { o.Click(".verdict button") })
	o.Await("#notice", "nothing was undone")
	holds("later")
	o.Click("[name=force]")
	o.Loads(func() { o.Click(".verdict button") })
	o.Await("#notice", "put back")
	holds("초안\n")
}
