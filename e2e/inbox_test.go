package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

// openInbox is a server with a browser in which admin is signed in.
type openInbox struct {
	*browser.Tab
	t      *testing.T
	home   *testenv.Home
	server *testenv.Server
	agent  testenv.HTTP
}

func signInToInbox(t *testing.T, config string) *openInbox {
	t.Helper()
	in := &openInbox{t: t, home: testenv.NewHome(t), Tab: browser.New(t)}
	in.home.Configure(config)
	in.server = in.home.Serve()
	in.agent = in.server.As(in.home.AddUser("bot", "agent", "*"))
	in.SignIn(strings.TrimSpace(in.home.Must("login")))
	return in
}

// ask queues an item and returns its id once the list shows it.
func (in *openInbox) ask(title string, priority int, content string) string {
	in.t.Helper()
	body := fmt.Sprintf(`{"topic":"client/42","kind":"task","title":%q,"priority":%d,"content":%s}`, title, priority, content)
	id := testenv.TextAt(in.agent.Do(http.MethodPost, "/v1/items", body).Body, "item", "id")
	in.Await("#row-" + id)
	return id
}

func (in *openInbox) expect(id, status string) payload.Object {
	in.t.Helper()
	item := payload.Object(testenv.At(in.agent.Do(http.MethodGet, "/v1/items/"+id, "").Body, "item"))
	if testenv.TextAt(item, "status") != status {
		in.t.Fatalf("want %s: %.500s", status, item)
	}
	return item
}

func (in *openInbox) awaitOpen(id string) {
	in.t.Helper()
	in.Await(fmt.Sprintf("#pane:not([inert]) #item[data-id=%q]", id))
}

func TestInboxEditReachesTheWaitingMCPClient(t *testing.T) {
	t.Parallel()
	in := signInToInbox(t, "")
	in.Await("#list", "Nothing is waiting")
	client := in.home.MCP("mcp")
	const body = `"body":"\nHello,\r\nsee you.\n","id":9007199254740993,"fee":10.10`
	client.Tool("queue_for_approval", `{"topic":"client/42","kind":"email_send","title":"Note to Bob","content":{"to":"bob@example.com",`+body+`}}`)
	in.Await(".row", "Note to Bob")
	id := strings.TrimPrefix(browser.Eval[string](in.Tab, `document.querySelector(".row").id`), "row-")
	waiting := client.StartTool("wait_for_decision", fmt.Sprintf(`{"topic":"client/42","id":%q,"timeout_seconds":600}`, id))

	in.Click(".row .edit")
	in.Fill("#field0", "robert@example.com"+kb.Enter)
	in.Await(".changes", "bob@example.com", "robert@example.com")
	in.Fill("[name=note]", "His new address")
	in.Click("[data-key=a]")
	in.Await("#notice", "Approved with changes")

	item := payload.Object(testenv.At(payload.Object(client.AwaitTool(waiting).Text), "item"))
	if testenv.At(item, "content") != `{"to":"robert@example.com",`+body+`}` || testenv.TextAt(item, "status") != "modified" ||
		testenv.TextAt(item, "reviewer_note") != "His new address" || testenv.TextAt(item, "decided_by") != "user:admin" {
		t.Errorf("the client got %s", item)
	}
}

func TestInboxArrivalsAndCompositionLeaveTheSelectionAlone(t *testing.T) {
	t.Parallel()
	in := signInToInbox(t, "")
	first, second := in.ask("First", 50, `{"n":1}`), in.ask("Second", 40, `{"n":2}`)
	in.awaitOpen(first)
	in.Press("j")
	in.awaitOpen(second)
	in.Press("x")
	in.Click("[name=note]")
	compose := input.ImeSetCompositionParams{Text: "확인", SelectionStart: 2, SelectionEnd: 2}
	if _, err := chromedp.Call(in.Context, input.ImeSetComposition, compose); err != nil {
		t.Fatal(err)
	}
	urgent := in.ask("Urgent", 90, `{"n":3}`)
	_, err := chromedp.Call(in.Context, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: 229})
	if err == nil {
		_, err = chromedp.Call(in.Context, input.InsertText, input.InsertTextParams{Text: "확인"})
	}
	if err != nil {
		t.Fatal(err)
	}
	in.Press(" a" + kb.Enter + "r")
	if typed := browser.Eval[string](in.Tab, "document.activeElement.value ?? document.activeElement.tagName"); typed != "확인 a\nr" {
		t.Fatalf("the focus is on %q", typed)
	}
	in.Await("#row-" + second + "[aria-current] :checked")
	in.awaitOpen(second)
	for _, id := range []string{first, second, urgent} {
		in.expect(id, "pending")
	}

	in.Press(kb.Escape + "xa")
	in.expect(second, "pending")
	in.Press(kb.Enter)
	in.Await("#notice", "Approved: Second")
	if note := testenv.TextAt(in.expect(second, "approved"), "reviewer_note"); note != "확인 a\nr" {
		t.Errorf("the note is %q", note)
	}
	in.expect(urgent, "pending")
}

func TestInboxNeverSwapsContentUnderItsReader(t *testing.T) {
	t.Parallel()
	in := signInToInbox(t, "rules: [{kind: task, effect: ask, approvals: 2}]")
	ana := in.server.As(in.home.AddUser("ana", "reviewer", "*"))
	id := in.ask("Pay", 50, `{"amount":50,"token":"hunter2"}`)
	in.Click(".row-main")
	in.awaitOpen(id)
	digest := testenv.TextAt(in.expect(id, "pending"), "digest")
	ana.Do(http.MethodPost, "/v1/items/"+id+"/modify", fmt.Sprintf(`{"patch":{"amount":50000},"digest":%q}`, digest))
	in.Await("#item-changed")
	if shown := browser.Eval[string](in.Tab, `document.querySelector(".proposal .number").innerText`); shown != "50" {
		t.Fatalf("the amount became %s", shown)
	}
	in.Click("[data-key=a]")
	in.Await("#notice", "Someone edited this item")
	in.expect(id, "pending")

	in.Click("[data-key=a]")
	in.Await("#notice", "Approved with changes")
	in.Click("#notice a")
	in.Await("#item-standing", "nobody has picked it up")
	in.agent.Do(http.MethodPost, "/v1/items/"+id+"/claim", "{}")
	in.agent.Do(http.MethodPost, "/v1/items/"+id+"/outcome", `{"outcome":"failed","result":{"error":"no funds"}}`)
	in.Await("#item-standing", "it failed", "no funds")

	if status := in.server.Stop(os.Interrupt); status != 0 {
		t.Errorf("the server ended with %d while a page was waiting", status)
	}
	in.Await("#offline")
	if log := in.server.Log(); !strings.Contains(log, "409") || strings.Contains(log, "hunter2") {
		t.Errorf("the log lacks the refused verdict, or holds content:\n%s", log)
	}
}

func TestInboxOnAPhoneShowsAllOfACommandAndLoadsNothing(t *testing.T) {
	t.Parallel()
	in := signInToInbox(t, "")
	in.Resize(360, 740)
	command := "echo ok" + strings.Repeat(" ", 300) + "; touch m " + strings.Repeat("x", 200)
	padded := in.ask("Harmless", 50, fmt.Sprintf(`{"command":%q,"html":"<img src=/pixel><script>document.title='x'</script>"}`, command))
	other, kept := in.ask("Other", 40, `{"n":1}`), in.ask("Kept", 30, `{"n":2}`)
	in.Click("#row-" + padded + " .approve")
	in.Await("dialog .command", "echo ok", "300 spaces", "; touch m")
	in.Await("dialog", "<img src=/pixel>")
	if browser.Eval[bool](in.Tab, `[...document.querySelectorAll("dialog, dialog *")].some(part => part.scrollWidth > part.clientWidth + 1 && part.clientWidth > 0)`) {
		t.Error("something is cut off at the side")
	}
	if browser.Eval[bool](in.Tab, `performance.getEntries().some(entry => entry.name.includes("pixel"))`) {
		t.Error("the item's image was loaded")
	}
	in.Click("[data-close]")

	in.Click("#pick-all")
	in.Click("#row-" + kept + " input")
	in.Click(".bulk [value=reject]")
	in.Click("#review-confirm")
	in.Await("#notice", "You rejected 2 items")
	in.expect(padded, "rejected")
	in.expect(other, "rejected")
	in.expect(kept, "pending")

	large := in.ask("Large", 90, fmt.Sprintf(`{"text":"%sthe end"}`, strings.Repeat(`Some words on a line of their own.\n`, 58_000)))
	in.Click("#row-" + large + " .row-main")
	in.Click(".page [data-key=a]")
	in.Await("#notice", "Approved: Large")
}

func TestLoginSaysWhenNoServerRuns(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	if result := home.Run("", "login"); result.Status != 0 || !strings.Contains(result.Stderr, "No server is running") {
		t.Errorf("without a server: %+v", result)
	}
	home.Serve()
	if result := home.Run("", "login"); result.Status != 0 || strings.Contains(result.Stderr, "No server") {
		t.Errorf("with a server: %+v", result)
	}
}

func TestLinksComeFromLoginAndUserAdd(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	server := home.Serve("--public-url", "https://approvals.example.com")
	added := payload.Object(home.Must("user", "add", "ana", "--role", "reviewer", "--topic", "*", "--json"))
	remote := home.With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN="+testenv.TextAt(added, "token"))
	for link, owner := range map[string]string{
		testenv.TextAt(added, "sign_in", "url"): "ana", home.Must("login"): "admin", home.Must("login", "Ana"): "ana", remote.Must("login"): "ana",
	} {
		path, public := strings.CutPrefix(strings.TrimSpace(link), "https://approvals.example.com")
		if !public || !strings.Contains(string(server.As("").Do(http.MethodGet, path, "").Body), "Sign in as "+owner) {
			t.Errorf("%s does not sign %s in", link, owner)
		}
	}
	if result := remote.Run("", "login", "admin"); result.Status == 0 || result.Stdout != "" {
		t.Errorf("a reviewer got a link for admin: %+v", result)
	}
	if agent := home.Must("user", "add", "bot", "--role", "agent", "--topic", "*", "--json"); strings.Contains(agent, "/login") {
		t.Errorf("an agent got a link: %s", agent)
	}
}
