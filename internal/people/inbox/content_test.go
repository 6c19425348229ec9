package inbox

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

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
