package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

const reviewPrompt = "[q]uit "

// reviewEditor returns the home with an editor that is a shell script, set with
// an argument of its own. The script's file is "$2", and drafts stay in the home.
func reviewEditor(home *testenv.Home, script string) *testenv.Home {
	path := home.Write("my editor.sh", `[ "$1" = --wait ] || exit 9`+"\n"+script)
	return home.With(`VISUAL=sh "`+path+`" --wait`, "EDITOR=false", "TMPDIR="+home.Dir)
}

// reviewSed is an editor's script that saves as Notepad would: with a byte-order mark and CRLF.
func reviewSed(expression string) string {
	return `text=$(sed '` + expression + `' "$2" | awk '{printf "%s\r\n", $0}'); printf '\357\273\277%s\n' "$text" > "$2"`
}

func reviewDrafts(home *testenv.Home) (texts []string) {
	paths, _ := filepath.Glob(filepath.Join(home.Dir, "countersign-ACT-*"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		texts = append(texts, string(text))
	}
	return texts
}

func TestReviewerFixesTheSubjectWhileTheAgentWaits(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	agent := home.MCP("mcp")
	id := mcpQueue(t, agent, `"content":`+cliEmail)
	waiting := agent.StartTool("wait_for_decision", mcpRef(id, `,"timeout_seconds":600`))

	person := home.AtTerminal("review")
	person.Expect(`"Invioce"`)
	person.Answer(reviewPrompt, "f")
	person.Answer("Which field", "subject\r")
	person.Answer("New subject: Invioce", "\x7f\x7f\x7f\x7foice\r")
	person.Expect(`+ subject: "Invoice"`)
	person.Answer("[a]pprove as edited", "a")

	result := mcpDone(t, agent.AwaitTool(waiting))
	mcpExpect(t, result, "timed_out", "false")
	mcpExpect(t, result, "item.status", `"modified"`)
	mcpExpect(t, result, "item.proof", `"reviewer"`)
	mcpExpect(t, result, "item.content", strings.Replace(cliEmail, "Invioce", "Invoice", 1))
	cliEnded(t, person.Wait(), 0, "Nothing is pending")
}

func TestReviewTakesOneKeyForEachItem(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	first, second, third := cliAsk(home), cliAsk(home), cliAsk(home)
	person := home.AtTerminal("review")
	person.Expect(reviewPrompt)
	late := cliAsk(home)
	person.Type("Ａ")
	person.Expect(second)
	person.Answer(reviewPrompt, "r")
	person.Answer("Note for the agent", "\x1b")
	person.Answer(reviewPrompt, "r")
	person.Answer("Note for the agent", "금액이 틀려요\r")
	person.Expect(third)
	person.Answer(reviewPrompt, "s")
	person.Expect(late)
	person.Answer(reviewPrompt, "s")
	cliEnded(t, person.Wait(), 0, "Still pending: 2 items")
	cliWant(t, home, first, "status", `"approved"`)
	cliWant(t, home, second, "status", `"rejected"`, "reviewer_note", `"금액이 틀려요"`)
	cliWant(t, home, third, "status", `"pending"`)
}

func TestTypeAheadAnswersNothing(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	id := cliAsk(home)
	// The shell starts the command only once the keys are already waiting.
	typedEarly := func(keys string, args ...string) *testenv.Terminal {
		person := testenv.StartTerminal(t, home.Exec("sh", append([]string{"-c", `read -r go; exec "$@"`, "sh", home.Binary}, args...)...), 100)
		person.Type("\r" + keys)
		return person
	}
	person := typedEarly("y\r", "approve", id)
	person.Answer("[y/N]", "\r")
	cliEnded(t, person.Wait(), 1, "not confirmed")

	person = typedEarly("a", "review")
	person.Answer(reviewPrompt, "q")
	person.Must()

	// Neither the Up key, which ends in A, nor a paste is a verdict.
	for _, keys := range []string{"\x1b[A", "a pasted line\r"} {
		person = home.AtTerminal("review")
		person.Answer(reviewPrompt, keys)
		time.Sleep(100 * time.Millisecond) // usually lets it read them apart from the Ctrl-C
		person.Type("\x03")
		cliEnded(t, person.Wait(), 130)
	}
	cliWant(t, home, id, "status", `"pending"`)
}

func TestReviewWatchesForNewItemsThroughAnOutage(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	address, _ := url.Parse(home.Serve().URL)
	var outage atomic.Int32 // how many more requests fail
	balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if outage.Add(-1) >= 0 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(address).ServeHTTP(w, r)
	}))
	defer balancer.Close()
	person := home.With("COUNTERSIGN_URL="+balancer.URL, "COUNTERSIGN_TOKEN="+home.AddUser("ana", "reviewer", "*")).AtTerminal("review", "--watch")
	person.Expect("Waiting for the next item")
	outage.Store(5) // more than the client's own retries
	id := cliAsk(home)
	person.Expect(id)
	person.Answer(reviewPrompt, "a")
	person.Answer("Waiting for the next item", "q")
	person.Must()
	cliWant(t, home, id, "status", `"approved"`)
}

func TestReviewRestoresTheTerminalAndKeepsTheEditWhenStopped(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home = home.With("TMPDIR=" + home.Dir)
	id := cliAsk(home)
	person := home.AtTerminal("review")
	person.Answer(reviewPrompt, "f")
	person.Answer("Which field", "４\r")
	person.Answer("New amount", "\x155,000\r")
	person.Expect("not text")
	person.Answer("New amount", "\x155000.00\r")
	person.Expect(reviewPrompt)
	if err := person.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	result := person.Wait()
	cliEnded(t, result, 130)
	cliWant(t, home, id, "status", `"pending"`)

	_, hint, _ := strings.Cut(result.Stdout, "saved for: countersign ")
	home.Must(strings.Fields(hint)...)
	cliWant(t, home, id, "content", strings.Replace(cliEmail, "10.10", "5000.00", 1))
}

func TestVerdictBindsToWhatWasShown(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules: [{when: args.amount > 1000, effect: ask, approvals: 2}]")
	id := cliAsk(home, "--content", `{"amount":50}`)
	approving, reviewing := home.AtTerminal("approve", id), home.AtTerminal("review", "--reviewer", "ana")
	approving.Expect("[y/N]")
	reviewing.Expect(reviewPrompt)
	cliEnded(t, home.Run("", "modify", id, "--patch", `{"amount":50000}`), 0, "of 2 approvals")

	approving.Type("y\r")
	cliEnded(t, approving.Wait(), 1, "conflict")
	reviewing.Type("a")
	reviewing.Answer("One-time code", "000000\r")
	reviewing.Expect("conflict")
	reviewing.Expect("+ amount: 50000")
	reviewing.Answer(reviewPrompt, "q")
	reviewing.Must()
	cliWant(t, home, id, "status", `"pending"`)
}

func TestOnlyAPersonAtATerminalProvesReviewer(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules: [{kind: email_send, effect: ask, proof: reviewer}]")
	id := cliAsk(home)
	cliEnded(t, home.Run("y\n", "approve", id, "--yes"), 1, "proof_required")
	for _, variable := range []string{"CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT"} {
		cliEnded(t, home.With(variable+"=1").AtTerminal("approve", id).Wait(), 1, "proof_required", variable)
	}
	unseen := testenv.StartTerminal(t, home.Exec("sh", "-c", `"$0" approve "$1" >out 2>&1`, home.Binary, id), 80)
	cliEnded(t, unseen.Wait(), 1)
	cliWant(t, home, id, "status", `"pending"`)

	person := home.AtTerminal("approve", id, "--note", "Checked")
	person.Expect("9007199254740993")
	person.Answer("[y/N]", "Yes\r")
	person.Must()
	cliWant(t, home, id, "status", `"approved"`, "proof", `"reviewer"`, "reviewer_note", `"Checked"`)
}

func TestTerminalAsksForACode(t *testing.T) {
	t.Parallel()
	const secret = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
	home := testenv.NewHome(t).With("ADMIN_TOTP_SECRET="+secret, "REQUIRE_2FA=true")
	id := cliAsk(home)
	cliEnded(t, home.AtTerminal("approve", id, "--yes").Wait(), 1, "proof_required", "--totp")

	person := home.AtTerminal("review")
	person.Answer(reviewPrompt, "a")
	person.Answer("One-time code", "12345\r")
	person.Expect("6 digits")
	cliWant(t, home, id, "status", `"pending"`)
	person.Expect("One-time code")
	code, err := totp.GenerateCode(secret, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	person.Type(code[:3] + " " + code[3:] + "\r")
	person.Must()
	cliWant(t, home, id, "status", `"approved"`, "proof", `"totp"`)
}

func TestEditorChangesOnlyWhatWasEdited(t *testing.T) {
	t.Parallel()
	home := reviewEditor(testenv.NewHome(t), reviewSed(`s/Invioce/Invoice/; s/\\u00e9/é/`))
	id := cliAsk(home)
	person := home.AtTerminal("modify", id, "--edit")
	person.Expect(`+ subject: "Invoice"`)
	person.Answer("[y/N]", "y\r")
	person.Must()
	cliWant(t, home, id, "content", strings.Replace(cliEmail, "Invioce", "Invoice", 1))

	id = cliAsk(home, "--content", `{"mail":{"body":"Hi,\nInvioce attached","n":1.50}}`)
	person = home.AtTerminal("review")
	person.Answer(reviewPrompt, "f")
	person.Answer("Which field", "1\r")
	person.Expect("+Invoice attached")
	person.Answer(reviewPrompt, "a")
	person.Must()
	cliWant(t, home, id, "content", `{"mail":{"body":"Hi,\nInvoice attached","n":1.50}}`)
	if drafts := reviewDrafts(home); len(drafts) > 0 {
		t.Errorf("drafts were left: %q", drafts)
	}
}

func TestUnusableEditDecidesNothingAndIsKept(t *testing.T) {
	t.Parallel()
	for says, c := range map[string]struct {
		script string
		kept   int
	}{
		"nothing was edited": {"true", 0},
		"not valid JSON":     {reviewSed(`s/"Invioce"/My words/`), 1},
		"exit status 1":      {reviewSed(`s/Invioce/My words/`) + "; exit 1", 1},
	} {
		home := reviewEditor(testenv.NewHome(t), c.script)
		id := cliAsk(home)
		cliEnded(t, home.Run("", "modify", id, "--edit"), 1, says)
		cliWant(t, home, id, "status", `"pending"`)
		if drafts := reviewDrafts(home); len(drafts) != c.kept || strings.Count(strings.Join(drafts, ""), "My words") != c.kept {
			t.Errorf("%s: the drafts are %q", says, drafts)
		}
	}
}

func TestFieldDeletedInTheEditorIsRemoved(t *testing.T) {
	t.Parallel()
	home := reviewEditor(testenv.NewHome(t), reviewSed(`/"b c"/d`))
	id := cliAsk(home, "--content", `{"b c":"lee","to":"kim"}`)
	cliEnded(t, home.Run("", "modify", id, "--edit", "--digest", "another"), 1, "modify "+id+" --remove 'b c' --patch @")
	home.Must("modify", id, "--edit")
	cliWant(t, home, id, "content", `{"to":"kim"}`)
}

func TestBrokenEditReturnsToTheEditor(t *testing.T) {
	t.Parallel()
	home := reviewEditor(testenv.NewHome(t), `sed 's/Half done/"Done"/; s/"Invioce"/Half done/' "$2" > next && cat next > "$2"`)
	id := cliAsk(home)
	person := home.AtTerminal("review")
	person.Answer(reviewPrompt, "e")
	person.Answer("[e]dit again", "e")
	person.Answer("[a]pprove as edited", "a")
	person.Must()
	if got := testenv.TextAt(payload.Object(home.Must("show", id, "--json")), "item", "content", "subject"); got != "Done" {
		t.Errorf("the subject is %q", got)
	}
}
