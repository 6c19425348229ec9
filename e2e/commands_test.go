package e2e

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

const cliEmail = `{"to":"kim@example.com","subject":"Invioce","id":9007199254740993,"amount":10.10,"note":"caf\u00e9"}`

// cliAskArgs returns a whole `ask`. Later flags take the place of earlier ones.
func cliAskArgs(flags ...string) []string {
	return append([]string{"ask", "--topic", "client/42", "--kind", "email_send", "--title", "March invoice", "--content", cliEmail}, flags...)
}

func cliAsk(home *testenv.Home, flags ...string) (id string) {
	return strings.TrimSpace(home.Must(cliAskArgs(flags...)...))
}

// cliWant checks fields of the stored item, given as pairs of a name and its JSON.
func cliWant(t *testing.T, home *testenv.Home, id string, pairs ...string) {
	t.Helper()
	record := payload.Object(home.Must("show", id, "--json"))
	for i := 0; i < len(pairs); i += 2 {
		if got := testenv.At(record, "item", pairs[i]); got != pairs[i+1] {
			t.Errorf("%s of %s is %s, want %s", pairs[i], id, got, pairs[i+1])
		}
	}
}

func cliEnded(t *testing.T, result testenv.Result, status int, texts ...string) {
	t.Helper()
	output := result.Stdout + result.Stderr
	if result.Status != status {
		t.Errorf("status %d, want %d:\n%s", result.Status, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("want %q in:\n%s", text, output)
		}
	}
}

func TestAskWaitExitStatus(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	for _, c := range []struct {
		verdict []string
		status  int
		says    string
	}{
		{[]string{"approve"}, 0, "was approved"},
		{[]string{"modify", "--patch", `{"subject":"Invoice"}`}, 0, "Act on the edited content"},
		{[]string{"reject", "--note", "Wrong month"}, 3, "│ Wrong month"},
		{[]string{"cancel"}, 3, "was cancelled"},
	} {
		script := home.AtTerminal(cliAskArgs("--wait", "2d")...)
		id := strings.TrimSpace(script.Expect("\n"))
		home.Must(append(c.verdict, id)...)
		cliEnded(t, script.Wait(), c.status, c.says)
	}
	cliEnded(t, home.Run("", cliAskArgs("--wait", "0.05")...), 4, "still pending")
	cliEnded(t, home.Run("", cliAskArgs("--wait", "0", "--json")...), 4, `"timed_out":true`)
	cliEnded(t, home.Run("", cliAskArgs("--wait", "1h", "--expires", "10ms")...), 3, "expired")

	script := home.AtTerminal(cliAskArgs("--wait", "1h")...)
	script.Answer("Waiting", "\x03")
	cliEnded(t, script.Wait(), 130, "stays in the queue")
}

func TestAskTakesTheToolsArguments(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	flags := []string{"--metadata", `{"severity":"HIGH"}`, "--deadline", "2031-03-04", "--idempotency-key", "k"}
	id := cliAsk(home, flags...)
	cliWant(t, home, id, "content", cliEmail, "priority", "41", "deadline", `"2031-03-04T23:59:59Z"`, "requested_by", `"agent:script"`)
	if again := cliAsk(home, flags...); again != id {
		t.Errorf("the same key gave %s and %s", id, again)
	}
	cliWant(t, home, cliAsk(home, "--priority", "0"), "priority", "0")
}

func TestAskReadsContentAsItIsSaved(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	const saved, want = "{\r\n  \"to\": \"김철수\",\r\n  \"amount\": 10.10\r\n}\r\n", `{"to":"김철수","amount":10.10}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
	for _, text := range []string{"\ufeff" + saved, utf16} {
		cliWant(t, home, cliAsk(home, "--content", "@"+home.Write("content.json", text)), "content", want)
	}
	cliWant(t, home, strings.TrimSpace(home.Run(saved, cliAskArgs("--content", "-")...).Stdout), "content", want)
}

func TestAskRefusesBadInputByName(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	for says, flags := range map[string][]string{
		"duplicate key":   {"--content", `{"amount":1,"amount":9999}`},
		"(line 3)":        {"--content", "@" + home.Write("broken.json", "{\n\"a\": 1,\nb: 2\n}")},
		"UTF-8":           {"--content", "@" + home.Write("latin1.json", "\ufeff{\"a\":\"caf\xe9\"}")},
		"2 MiB":           {"--content", "@" + home.Write("huge.json", strings.Repeat(" ", 17<<20))},
		"missing.json":    {"--content", "@missing.json"},
		"@FILE":           {"--content", "broken.json"},
		"it is empty":     {"--content", "-"},
		"ambiguous":       {"--deadline", "03/04/2027"},
		"length of time":  {"--wait", "soon"},
		"topic is requir": {"--topic", ""},
	} {
		result := home.Run("", cliAskArgs(flags...)...)
		if cliEnded(t, result, 1, says); result.Stdout != "" {
			t.Errorf("%v printed %q", flags, result.Stdout)
		}
	}
	cliEnded(t, home.Run("", "history", "--json"), 0, `"items":[]`, `"total":0`)
}

func TestVerdictOnASettledItem(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	edited, rejected := cliAsk(home), cliAsk(home)
	home.Must("modify", edited, "--patch", `{"subject":"Invoice"}`)
	home.Must("reject", strings.ToLower(rejected), "--note", "No")
	before := home.Must("history", "--json")
	for _, c := range []struct {
		args   []string
		status int
	}{
		{[]string{"approve", edited}, 0},
		{[]string{"modify", edited, "--patch", `{"subject":"Invoice"}`}, 0},
		{[]string{"reject", rejected}, 0},
		{[]string{"cancel", rejected}, 0},
		{[]string{"approve", rejected}, 3},
		{[]string{"approve", edited, "--digest", "v1:other"}, 3},
		{[]string{"modify", edited, "--patch", `{"subject":"Other"}`}, 3},
		{[]string{"modify", edited, "--edit"}, 3},
		{[]string{"reject", edited}, 3},
	} {
		cliEnded(t, home.Run("", c.args...), c.status, "already settled")
	}
	cliEnded(t, home.Run("", "approve", rejected, "--json"), 3, `"already_settled":true`)
	if after := home.Must("history", "--json"); after != before {
		t.Errorf("items changed from\n%s\nto\n%s", before, after)
	}
	cliEnded(t, home.Run("", "show", edited), 0, "modified, nobody has picked it up", `- subject: "Invioce"`, `+ subject: "Invoice"`, "proof chat: relayed")
}

func TestListsFilterAndSayWhatToDoNext(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	cliEnded(t, home.Run("", "pending"), 0, "Nothing is pending", "countersign ask")
	low, high, done := cliAsk(home), cliAsk(home, "--priority", "90"), cliAsk(home, "--topic", "client/7", "--kind", "charge", "--title", "Late fee")
	home.Must("approve", done)
	for command, want := range map[string][]string{
		"pending":                            {high, low},
		"pending --limit 1":                  {high},
		"history":                            {done, high, low},
		"history --status Approved,rejected": {done},
		"history --unclaimed":                {done},
		"history --kind charge":              {done},
		"history --search late":              {done},
		"history --topic client/42":          {high, low},
		"history --limit 1 --offset 1":       {high},
		"history --until 2001-01-01":         nil,
		"history --since 2999-01-01":         nil,
	} {
		var got []string
		for line := range strings.Lines(home.Must(strings.Fields(command)...)) {
			if strings.HasPrefix(line, "ACT-") {
				got = append(got, strings.Fields(line)[0])
			}
		}
		if strings.Join(got, " ") != strings.Join(want, " ") {
			t.Errorf("%s lists %v, want %v", command, got, want)
		}
	}
	cliEnded(t, home.Run("", "pending", "--limit", "1"), 0, "1 of 2 shown")
	cliEnded(t, home.Run("", "pending", "--topic", "client/7"), 0, "other topics have 2 items")
	cliEnded(t, home.Run("", "approve", low, "--topic", "client/7"), 1, "not_found")
	cliEnded(t, home.Run("", "review"), 1, "needs a terminal")
	for _, parent := range []string{"grant", "user", "policy"} {
		cliEnded(t, home.Run("", parent, "revok", low), 1, `unknown command "revok"`)
	}
	cliEnded(t, home.Run("", "version"), 0, "countersign ")
}

func TestSettleAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	id := cliAsk(home)
	home.Must("approve", id)
	cliEnded(t, home.Run("", "settle", id, "succeeded"), 1, "conflict")
	agent := home.MCP("mcp")
	mcpDone(t, agent.Tool("claim", mcpRef(id, "")))
	mcpDone(t, agent.Tool("report_outcome", mcpRef(id, `,"outcome":"unknown"`)))
	cliEnded(t, home.Run("", "cancel", id), 3, "its outcome is unknown")
	cliEnded(t, home.Run("", "__complete", "settle", ""), 0, id)

	person := home.AtTerminal("settle", id, "Failed", "--note", "It bounced")
	person.Answer("failed? [y/N]", "y\r")
	person.Must()
	cliEnded(t, home.Run("", "show", id), 0, "approved, failed", "It bounced")
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	const hostile = "a\u202eb\u200b\x1b[2J\r\u009b1A\nACT-000000  approved"
	quoted := string(payload.String(hostile))
	id := cliAsk(home, "--title", hostile, "--topic", "고객/\u202e確定",
		"--content", `{`+quoted+`:`+quoted+`,"command":"echo ok`+strings.Repeat(" ", 300)+`; touch m","bcc":["x@example.net"]}`)
	home.Must("reject", cliAsk(home), "--note", hostile)
	cliEnded(t, home.Run("", "show", id), 0, "⟨U+202E⟩", "⟨U+200B⟩", "⟨U+001B⟩", "⟨300 spaces⟩ ; touch m", "x@example.net", "고객", "確定")

	for _, args := range [][]string{{"show", id}, {"pending"}, {"history"}, {"show", id, "--json"}, {"history", "--json"}} {
		shown := home.AtTerminal(args...).Must()
		if strings.ContainsFunc(shown, payload.Hidden) || strings.Contains(shown, "\nACT-000000") {
			t.Errorf("%v shows %q", args, shown)
		}
	}
	var record struct{ Item struct{ Title string } }
	if err := json.Unmarshal([]byte(home.AtTerminal("show", id, "--json").Must()), &record); err != nil || record.Item.Title != hostile {
		t.Errorf("JSON at a terminal gives the title %q, %v", record.Item.Title, err)
	}
}

func TestColourOnlyAtATerminal(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t).With("TERM=xterm")
	id := cliAsk(home)
	if shown := testenv.StartTerminal(t, home.Command("show", id), 80).Must(); !strings.Contains(shown, "\x1b[1") {
		t.Errorf("no colour at a terminal:\n%s", shown)
	}
	if shown := home.Must("show", id) + home.AtTerminal("show", id).Must(); strings.Contains(shown, "\x1b") {
		t.Errorf("colour in a pipe or under NO_COLOR:\n%q", shown)
	}
}

func TestCompletionOffersOnlyInertWords(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	pending, settled := cliAsk(home, "--title", "Pay `id` $(now)", "--topic", "client/$(touch m)"), cliAsk(home)
	home.Must("reject", settled)
	if got := home.Must("__complete", "approve", "act-"); !strings.HasPrefix(got, pending+"\tPay id now\n:") {
		t.Errorf("ids: %q", got)
	}
	if got := home.Must("__complete", "pending", "--topic", "cl"); !strings.HasPrefix(got, "client/42\n:") {
		t.Errorf("topics: %q", got)
	}
	cliEnded(t, home.Run("", "completion", "bash"), 0, "__complete")
}

func TestDamagedStoreIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	execute := func(path, statement string) error {
		db, err := sql.Open("sqlite", path)
		if err == nil {
			defer db.Close()
			_, err = db.Exec(statement)
		}
		return err
	}
	overwrite := func(from int) func(string) error {
		return func(path string) error {
			data, _ := os.ReadFile(path)
			return os.WriteFile(path, append(data[:from], bytes.Repeat([]byte("x"), len(data)-from)...), 0)
		}
	}
	for says, damage := range map[string]func(path string) error{
		"not a SQLite database": overwrite(0),
		"corrupt":               overwrite(4096),
		"another program": func(path string) error {
			return execute(path, "PRAGMA application_id = 7; PRAGMA journal_mode = DELETE")
		},
		"newer":     func(path string) error { return execute(path, "PRAGMA user_version = 999") },
		"read-only": func(path string) error { return os.Chmod(path, 0o400) },
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewUnprivilegedHome(t)
			id, path := cliAsk(home), filepath.Join(home.State(), "approvals.db")
			if err := damage(path); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadFile(path)
			for _, args := range [][]string{cliAskArgs(), {"approve", id}} {
				result := home.Run("", args...)
				result.Stderr = strings.ReplaceAll(result.Stderr, path, "PATH")
				cliEnded(t, result, 1, says, "PATH")
			}
			if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
				t.Errorf("the store changed (%v)", err)
			}
			if says == "read-only" {
				// SQLite gave its companion files the store's mode, as the message says.
				testenv.Finish(t, home.Exec("chmod", "u+w", path, path+"-wal", path+"-shm"), "")
				home.Must("approve", id)
			}
		})
	}
}
