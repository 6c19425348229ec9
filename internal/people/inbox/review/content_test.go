package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/people/words"
)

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
	if err := web.Template(files, words.English, "item").ExecuteTemplate(&html, "sheet", layout{words.English}.sheet(content)); err != nil {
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
		text := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(renderSheet(t, content), "")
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
		view := itemView{visit: &visit{Visit: &web.Visit{Language: words.English}}, Item: &approval.Item{Call: &approval.Call{}, Result: result}}
		if body := view.Result().Body; (body != nil && body.Text == "done") != plain {
			t.Errorf("%s is shown as %+v", result, view.Result())
		}
	}
}
