package inbox

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

func TestAnEmailShowsItsHiddenCopyAndWhoseWordsTheTitleIs(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item := d.enqueue(approval.Request{Title: "Note to Bob", Content: `{"to":"bob@example.com","subject":"Hi","body":"Hello","bcc":["outsider@example.net"],"Bcc":"another"}`})
	g := d.reviewer("ana")
	for _, address := range []string{"/", itemPath(item.ID), reviewOf("approve", item)} {
		g.get(address).expect(http.StatusOK, "Note to Bob Title in the agent’s own words", "Bcc (hidden copy)outsider@example.net", "Bccanother")
	}
}

func TestTextFromAgentsStaysVisibleText(t *testing.T) {
	t.Parallel()
	const tag, hidden, marks = `<img src=//example.com/x>`, "\u202e\u200b\x1b\r", "⟨U+202E⟩⟨U+200B⟩⟨U+001B⟩⟨U+000D⟩"
	text := payload.String(tag + hidden + "한국어と日本語")
	d := newDesk(t, "")
	item := d.enqueue(approval.Request{
		Topic: "client/" + tag + "\u202e", Kind: tag + "\u202e", Title: tag + hidden + "한국어と日本語", Metadata: payload.Object(fmt.Sprintf(`{%s:%[1]s}`, text)),
		Content: payload.Object(fmt.Sprintf(`{%s:%[1]s,"amount":%[1]s,"currency":%[1]s,"command":%[1]s,"rows":[{%[1]s:%[1]s},{%[1]s:1}],"diff":%s}`,
			text, payload.String("@@ -1 +1 @@\n-a "+tag+hidden+"\n+a b"+tag+hidden))),
	})
	g, path := d.reviewer("ana"), itemPath(item.ID)
	confirmation := g.get(path+"/edit").lacks("<img src=//").submit(path+"/edit", "field3", tag+"\u202e")
	pages := []shown{g.get("/"), g.get(path), g.get("/history"), g.get(reviewOf("reject", item)), confirmation, confirmation.submit(path+"/modify", "note", tag+"\u202e")}
	for _, page := range pages {
		page.expect(http.StatusOK, tag+marks+"한국어と日本語").lacks("<img src=//")
		if strings.ContainsAny(page.text(), hidden) {
			t.Errorf("%s shows an invisible character as it is", page.address)
		}
	}
}

func TestShapes(t *testing.T) {
	t.Parallel()
	for content, want := range map[payload.Value]string{
		`{"amount":-1234567.50,"currency":"EUR"}`:            `<span>-1</span><span>234</span><span>567.50</span>`,
		`{"command":"ls -l"}`:                                `<code class="code command">ls -l</code>`,
		`{"patch":"@@ -1 +1 @@\n-pay 5 now\n+pay 50 now\n"}`: `<span class="added"><i>+</i>pay <b>50 </b>now`,
		`{"old_string":"a","new_string":"b"}`:                `<span class="removed"><i>-</i>a`,
		`{"lines":[{"unitPrice":1},{"unitPrice":2}]}`:        `class="number-cell"><bdi>Unit price</bdi></th>`,
		`{"due_date":"a","dueDate":"b"}`:                     `&#34;due_date&#34;`,
		`{"vat_id":"a"}`:                                     `VAT ID`,
		`{"a":null}`:                                         `<em class="word">none</em>`,
	} {
		if got := renderSheet(t, content); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", content, want, got)
		}
	}
}

func renderSheet(t interface{ Fatal(...any) }, content payload.Value) string {
	var html strings.Builder
	if err := english.template("item").ExecuteTemplate(&html, "sheet", english.sheet(content)); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

// Keys that select a shape must not let any value drop out of it.
func TestEveryValueIsShownWhateverTheShape(t *testing.T) {
	t.Parallel()
	keys := []string{"to", "subject", "body", "text", "html", "amount", "currency", "command", "old_string", "new_string", "", "To"}
	rapid.Check(t, func(t *rapid.T) {
		var leaves []string
		var draw func(depth, form int) payload.Value
		draw = func(depth, form int) payload.Value {
			child := func() payload.Value { return draw(depth+1, rapid.IntRange(0, 5).Draw(t, "form")) }
			switch {
			case form == 0 && depth < 7:
				var members []payload.Member
				for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom(keys), 0, max(6-2*depth, 2), rapid.ID).Draw(t, "keys") {
					members = append(members, payload.Member{Key: key, Value: child()})
				}
				return payload.Value(payload.Build(members...))
			case form == 1 && depth < 7:
				return "[" + child() + "," + child() + "]"
			}
			leaves = append(leaves, fmt.Sprintf("7%05d7", len(leaves)))
			if form == 2 {
				return payload.Value(leaves[len(leaves)-1])
			}
			return payload.String(leaves[len(leaves)-1])
		}
		content := draw(0, 0)
		text := shown{source: renderSheet(t, content)}.text()
		if at := slices.IndexFunc(leaves, func(leaf string) bool { return !strings.Contains(text, leaf) }); at >= 0 {
			t.Fatalf("%s of %s is missing from %s", leaves[at], content, text)
		}
	})
}

func TestAToolsResultIsShownAsItsTextOnlyIfThatIsAll(t *testing.T) {
	t.Parallel()
	for result, plain := range map[payload.Value]bool{
		`{"content":[{"type":"text","text":"done"}],"isError":false}`:             true,
		`{"content":[{"type":"text","text":"done"}],"structuredContent":{"a":1}}`: false,
		`{"content":[{"type":"text","text":"done"},{"type":"text","text":"b"}]}`:  false,
	} {
		view := itemView{visit: &visit{Language: english}, Item: &approval.Item{Call: &approval.Call{}, Result: result}}
		if body := view.Result().Body; (body != nil && body.Text == "done") != plain {
			t.Errorf("%s is shown as %+v", result, view.Result())
		}
	}
}
