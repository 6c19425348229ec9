package inbox

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
)

func TestAuditorDownloadsTheRecord(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.ask(`{"to":"김@example.com"}`)
	d.addUser("cho", approval.RoleAuditor, "client/*")
	d.addUser("dan", approval.RoleAuditor, "other/*")
	auditor := d.signIn("cho")
	page := auditor.get("/export").expect(http.StatusOK, deskTopic).lacks(string(approval.AdminTopic))
	key, err := audit.ParseKey(regexp.MustCompile(`countersign\+\S+`).FindString(page.text()))
	d.check(err)

	const address = "/export/file?since=2001-02-03&until=&topic=" + deskTopic
	file := auditor.get(address + "&format=jsonl")
	report, err := audit.VerifyFile(strings.NewReader(file.source), key, nil)
	if name := file.response.Get("Content-Disposition"); err != nil || report.Items != 1 || !regexp.MustCompile(`=countersign-client-42-from-2001-02-03-\d{8}T\d{6}Z.jsonl$`).MatchString(name) {
		t.Fatalf("%s has %d items: %v", name, report.Items, err)
	}
	auditor.get(address+"&format=csv").expect(http.StatusOK, "김@example.com")

	for _, other := range []*guest{d.signIn("dan"), d.reviewer("ana")} {
		other.get(address).expect(http.StatusForbidden).lacks("example.com")
	}
	d.stranger().get(address).lacks("김")
	auditor.get("/export/file?topic=*admin").expect(http.StatusForbidden)
}
