package inbox

import (
	"net/http"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func TestTheEditorFollowsTheSchema(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	request := approval.Request{
		Content: `{"currency":"EUR","seats":3,"zip":null,"fee":null,"urgent":null,"tip":2}`,
		Schema: `{"required":["seats"],"properties":{"currency":{"enum":["EUR","KRW","<b>"]},"seats":{"type":"integer","maximum":10},` +
			`"zip":{"type":["string","null"]},"fee":{"type":["number","null"]},"urgent":{"type":["boolean","null"]},"tip":{"type":["number","null"]}}}`,
	}
	item := d.enqueue(request)
	path := itemPath(item.ID)
	editor := d.reviewer("ana").get(path+"/edit").expect(http.StatusOK, "KRW", "<b>").lacks("has no value now")
	for _, c := range [][3]string{
		{"field0", `"USD"`, "not allowed here"}, {"field1", "2.5", "whole number"}, {"field1", "11", "maximum"},
		{"drop_field1", "on", "cannot be removed"}, {"field3", "free", "Enter a number"},
	} {
		page := editor.submit(path+"/edit", c[0], c[1]).expect(http.StatusBadRequest, c[2])
		if marked := strings.TrimPrefix(c[0], "drop_") + "-problem"; strings.Count(page.source, "aria-invalid") != 1 || !strings.Contains(page.source, marked) {
			t.Errorf("%s=%s does not mark that input alone", c[0], c[1])
		}
	}
	editor.submit(path+"/edit", "as", "json").submit(path+"/edit", "json", `{"currency":"USD"}`).expect(http.StatusBadRequest, "not allowed: currency, seats")
	confirmation := editor.submit(path+"/edit", "field0", `"KRW"`, "field2", "12345", "field3", "1.50", "field4", "true", "field5", "")
	confirmation.submit(path+"/modify", "patch", `{"seats":11}`).expect(http.StatusBadRequest, "not allowed: seats")
	d.holds(item, "queued")
	confirmation.submit(path+"/modify").expect(http.StatusOK, "Changed by a reviewer")
	expect := queuetest.Expect{TB: t}
	expect.Equal(`{"currency":"KRW","seats":3,"zip":"12345","fee":1.50,"urgent":true,"tip":null}`, d.holds(item, "queued modified").Content)
}
