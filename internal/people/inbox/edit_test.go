package inbox

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
)

func TestAnEditChangesOnlyWhatWasTouched(t *testing.T) {
	t.Parallel()
	const untouched = `"id":9007199254740993,"amount":10.10,"b\u006fdy":"\na\r\nb\rc\n\u0000\u202e","none":null,"empty":[]`
	for name, c := range map[string]struct {
		content, want payload.Object
		typed         []string
	}{
		"a text":              {`{"to":"a",` + untouched + `}`, `{"to":"b",` + untouched + `}`, []string{"field0", "b"}},
		"a nested number":     {`{"x":[{"n":1.50,"m":2.50},"\u00e9"]}`, `{"x":[{"n":1200.00,"m":2.50},"\u00e9"]}`, []string{"field0", " １２００．００ "}},
		"digits in a text":    {`{"zip":"01234"}`, `{"zip":"04321"}`, []string{"field0", "04321"}},
		"lines":               {`{"t":"a\nb"}`, `{"t":"a\nc"}`, []string{"field0", "a\r\nc"}},
		"lines that had CRs":  {`{"t":"a\r\nb"}`, `{"t":"a\r\nc"}`, []string{"field0", "a\r\nc"}},
		"a number for a null": {`{"fee":null,"zip":null}`, `{"fee":120.50,"zip":"12345"}`, []string{"field0", "120.50", "field1", `"12345"`}},
		"an amount in a text": {`{"amount":"10.00"}`, `{"amount":"12.50"}`, []string{"field0", " １２.５０"}},
		"removals":            {`{"to":["a","b"],"bcc":["x"],"n":1}`, `{"to":["b"],"n":1}`, []string{"drop_field0", "on", "drop_field2", "on"}},
		"a flag and a null":   {`{"f":true,"n":null}`, `{"f":false,"n":"x"}`, []string{"field0", "false", "field1", "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "")
			item := d.ask(c.content)
			path := itemPath(item.ID)
			editor := d.reviewer("ana").get(path + "/edit")
			editor.submit(path+"/edit").expect(http.StatusBadRequest, "You have not changed anything")
			confirmation := editor.submit(path+"/edit", c.typed...).expect(http.StatusOK, "Your changes")
			d.holds(item, "queued")
			confirmation.submit(path+"/modify").expect(http.StatusOK, "Changed by a reviewer")
			if got := d.holds(item, "queued modified"); got.Content != c.want || got.OriginalContent != c.content {
				t.Errorf("got  %s\nwant %s", got.Content, c.want)
			}
		})
	}
}

func TestAnEditOfTheWrongTypeIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item := d.ask(payload.Object(`{"amount":"10.00","count":3,"fee":null,"price":"1,200 won","subject":"` + strings.Repeat("Long ", 20) + `"}`))
	path := itemPath(item.ID)
	editor := d.reviewer("ana").get(path + "/edit")
	for _, c := range [][3]string{
		{"field0", "abc", "Enter a number"}, {"field1", "1e999", "Enter a number"}, {"field2", "1,200", "Enter a number"},
		{"field3", "free", "Enter a number"}, {"field4", "One\r\nTwo", "holds one line"},
	} {
		page := editor.submit(path+"/edit", c[0], c[1]).expect(http.StatusBadRequest, c[2])
		if kept := page.get(page.address).expect(http.StatusOK, c[2]).form(path + "/edit").Get(c[0]); kept != c[1] {
			t.Errorf("after a reload %s holds %q", c[0], kept)
		}
	}
	editor.submit(path+"/edit", "field1", "4", "as", "json").expect(http.StatusOK, `"count": 4`).
		submit(path+"/edit", "as", "fields").submit(path+"/edit").expect(http.StatusOK, "Before3 After4")
	d.holds(item, "queued")
}

func TestAnEditSurvivesMistakesAndSecondThoughts(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "rules: [{kind: task, when: args.amount > 9000, effect: deny}]")
	item := d.ask(`{"to":"a@example.com","amount":50}`)
	path := itemPath(item.ID)
	page := d.reviewer("ana").get(path+"/edit").submit(path+"/edit", "field0", "b@example.com", "field1", "1,200").expect(http.StatusBadRequest, "without commas")
	page = page.submit(path+"/edit", "field1", "9999").expect(http.StatusOK, "Beforea@example.com", "Afterb@example.com", "After9999")
	page = page.submit(path+"/modify", "note", "my note").expect(http.StatusForbidden, "After9999", "my note")
	page.submit(path+"/edit", "step", "resume").submit(path+"/edit", "field1", "1200").submit(path + "/modify")
	if got := d.holds(item, "queued refused modified"); got.Content != `{"to":"b@example.com","amount":1200}` || got.ReviewerNote != "my note" {
		t.Errorf("got %+v", got)
	}
}

func TestAnEditAsJSON(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item := d.ask(`{"id":9007199254740993,"to":["a"]}`)
	path := itemPath(item.ID)
	editor := d.reviewer("ana").get(path + "/edit?as=json")
	for typed, want := range map[string]string{`{"id":1e999}`: "in id is too large", "{\"id\":1,\n\"id\":2}": "line 2", `{"to": oops`: "oops", "[]": "line 1"} {
		editor.submit(path+"/edit", "json", typed).expect(http.StatusBadRequest, want)
	}
	editor.submit(path+"/edit", "json", "\ufeff{\"id\": 9007199254740993,\r\n\"to\": [\"a\", \"b\"]}").expect(http.StatusOK, "To › 2 Afterb").submit(path + "/modify")
	if got := d.holds(item, "queued modified"); got.Content != `{"id":9007199254740993,"to":["a","b"]}` {
		t.Errorf("got %s", got.Content)
	}
}

func TestAnEditThatIsOvertakenIsShownAndNotSaved(t *testing.T) {
	t.Parallel()
	d := newDesk(t, twoPeople)
	item := d.ask(`{"to":"first"}`)
	path := itemPath(item.ID)
	editor := d.reviewer("ana").get(path + "/edit")
	confirmation := editor.submit(path+"/edit", "field0", "ana’s")
	d.reviewer("ben").get(path+"/edit").submit(path+"/edit", "field0", "ben’s").submit(path + "/modify")
	for _, page := range []shown{editor.submit(path+"/edit", "field0", "ana’s"), confirmation.submit(path + "/modify")} {
		page.expect(http.StatusConflict, "Someone edited", "not saved To Beforefirst Afterana’s", "ben’s")
	}
	d.holds(item, "queued edited")
}

func TestTheLargestItemsCanBeReadAndEdited(t *testing.T) {
	t.Parallel()
	var fields strings.Builder
	for n := range 4000 {
		fmt.Fprintf(&fields, `"k%d":%d,`, n, n)
	}
	for name, content := range map[string]string{
		"one text":    `"t":"` + strings.Repeat("한", payload.MaxBytes/3-20) + `",`,
		"many fields": fields.String(),
		"deep":        `"d":` + strings.Repeat("[", 60) + `"x"` + strings.Repeat("]", 60) + `,`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "")
			item := d.ask(payload.Object(`{` + content + `"last":"the end"}`))
			path, g := itemPath(item.ID), d.reviewer("ana")
			if !strings.Contains(strings.Split(g.get(path).source, `class="raw"`)[0], "the end") {
				t.Fatal("the last field is not shown")
			}
			editor := g.get(path + "/edit")
			form := editor.form(path + "/edit")
			for field, values := range form {
				form.Set(field, strings.Replace(values[0], "the end", "finis", 1))
			}
			g.send(http.MethodPost, path+"/edit", form).submit(path + "/modify")
			if got := d.holds(item, "queued modified"); got.Content != payload.Object(`{`+content+`"last":"finis"}`) {
				t.Errorf("got %.200s", got.Content)
			}
		})
	}
}
