package e2e

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func auditRead(t *testing.T, home *testenv.Home, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(home.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func auditWantFiles(t *testing.T, home *testenv.Home, pattern string, count int) {
	t.Helper()
	if files, _ := filepath.Glob(filepath.Join(home.Dir, pattern)); len(files) != count {
		t.Errorf("%s is %q, want %d files", pattern, files, count)
	}
}

func TestAuditorVerifiesWithTheKeyAlone(t *testing.T) {
	t.Parallel()
	firm, auditor := testenv.NewHome(t), testenv.NewHome(t)
	id := cliAsk(firm)
	firm.Must("modify", id, "--patch", `{"subject":"Invoice"}`)
	key := firm.Must("audit", "key")
	firm.Must("audit", "export", "--topic", "client/42", "-o", "first.jsonl")
	cliEnded(t, firm.Run("", "audit", "export", "--topic", "client/42", "-o", "first.jsonl"), 1, "exists already")
	first := auditor.Write("first.jsonl", auditRead(t, firm, "first.jsonl"))

	cliAsk(firm)
	remote := serverHome(t, firm.Serve(), firm.AddUser("cho", "auditor", "client/*"))
	second := remote.Must("audit", "export", "--topic", "client/42")
	if remote.Must("audit", "key") != key {
		t.Error("the server has another key")
	}
	remote.Must("audit", "export", "--topic", "client/42", "-o", "q3.CSV")
	wantWords(t, auditRead(t, remote, "q3.CSV"), "\ufefftime_utc,", "March invoice")
	cliEnded(t, remote.Run("", "audit", "export", "--topic", "*admin", "-o", "admin.jsonl"), 1, "outside the topics")
	auditWantFiles(t, remote, "admin*", 0)

	cliEnded(t, auditor.Run("", "audit", "verify", first, "--key", key), 0, "1 item and 2 events of client/42")
	cliEnded(t, auditor.Run(second, "audit", "verify", "-", "--key", auditor.Write("key.txt", "\ufeff"+key), "--checkpoint", first), 0, "2 items", "continues")
	cliEnded(t, auditor.Run("", "audit", "verify", first, "--key", key, "--checkpoint", auditor.Write("second.jsonl", second)), 1, "shortened")
	cliEnded(t, auditor.Run(strings.Replace(second, "Invioce", "Receipt", 1), "audit", "verify", "-", "--key", key), 1, "item "+id+" was changed")
	cliEnded(t, auditor.Run("", "audit", "verify", first), 1, "--key")
	auditWantFiles(t, auditor, ".countersign", 0)
	cliEnded(t, firm.Run("", "audit", "verify", "--checkpoint", first), 0, "The store verifies", "continues")
}

func TestTamperedStoreIsNeitherVerifiedNorCopied(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	// The first item fills the export's buffer, so that the server has begun to answer.
	cliAsk(home, "--content", "@"+home.Write("long.json", `{"body":"`+strings.Repeat("x", 200_000)+`"}`))
	id := cliAsk(home)
	remote := serverHome(t, home.Serve(), home.AddUser("cho", "auditor", "*"))
	db, err := sql.Open("sqlite", filepath.Join(home.State(), "approvals.db")+"?_pragma=busy_timeout(10000)")
	if err == nil {
		defer db.Close()
		_, err = db.Exec("UPDATE items SET status = 'approved' WHERE id = ?", id)
	}
	if err != nil {
		t.Fatal(err)
	}
	cliEnded(t, home.Run("", "audit", "verify"), 1, id, "status")
	cliEnded(t, home.Run("", "audit", "export", "--topic", "client/42", "-o", "copy.jsonl"), 1, id)
	cliEnded(t, remote.Run("", "audit", "export", "--topic", "client/42", "-o", "copy.jsonl"), 1, "cut short")
	cliEnded(t, home.Run("", "backup", "copy.db"), 1, id)
	auditWantFiles(t, home, "copy*", 0)
	auditWantFiles(t, remote, "copy*", 0)
}

func TestEraseAsksFirst(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	one, other, pending := cliAsk(home), cliAsk(home), cliAsk(home)
	home.Must("reject", one)
	home.Must("approve", other)
	cliEnded(t, home.Run("", "erase", one), 1, "--yes")
	cliEnded(t, home.Run("", "erase", "--yes"), 1, "--older-than")
	for answer, status := range []string{"n", "y"} {
		cliWant(t, home, one, "title", `"March invoice"`)
		person := home.AtTerminal("erase", one)
		person.Answer("March invoice", status+"\r")
		cliEnded(t, person.Wait(), 1-answer)
	}
	cliWant(t, home, one, "title", `"[erased]"`, "content", "{}", "status", `"rejected"`)
	wantWords(t, home.Must("show", one), "erased")
	wantWords(t, home.Must("erase", "--older-than", "30d", "--yes"), "0 items")
	wantWords(t, home.Must("erase", "--older-than", "0", "--yes"), "1 item")
	cliWant(t, home, pending, "content", cliEmail)
	home.Must("audit", "verify")
}

const auditSecret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"

func TestRestoreNeedsTheKeyAndRunsNothingAgain(t *testing.T) {
	t.Parallel()
	const line = "git push --force"
	home := testenv.NewHome(t)
	home.With("ADMIN_TOTP_SECRET=" + auditSecret).Must("pending")
	token := home.AddUser("ana", "reviewer", "*")
	home.Serve()
	id := cliAsk(home)
	home.Must("approve", heldLine(t, home, line), "--totp", userCode(t, home, auditSecret, false))
	wantWords(t, home.Must("backup", "saved.db"), "2 items", "saved.db.key")
	cliEnded(t, home.Run("", "backup", "saved.db"), 1, "exists already")
	auditWantFiles(t, home, "saved*", 2)
	wantLine(t, home, line, true, "")

	restored := home.With("COUNTERSIGN_HOME=" + filepath.Join(home.Dir, "restored"))
	home.Write("restored/approvals.db", auditRead(t, home, "saved.db"))
	code := userCode(t, home, auditSecret, true)
	cliEnded(t, restored.Run("", "approve", id, "--totp", code), 1, "master key")
	home.Write("restored/master.key", auditRead(t, home, "saved.db.key"))
	restored.Must("approve", id, "--totp", code)
	cliWant(t, restored, id, "content", cliEmail, "proof", `"totp"`)
	if restored.Must("audit", "key") != home.Must("audit", "key") {
		t.Error("the restored store signs with another key")
	}
	restored.Must("audit", "verify")
	wantLine(t, restored, line, false, "paused")
	wantWords(t, serverHome(t, restored.Serve(), token).Must("history"), id)
}

func TestMigrateToPostgres(t *testing.T) {
	t.Parallel()
	const line = "git push --force"
	url, home := testenv.Postgres(t), testenv.NewHome(t)
	home.With("ADMIN_TOTP_SECRET=" + auditSecret).Must("pending")
	token, id := home.AddUser("ana", "reviewer", "*"), cliAsk(home, "--title", "請求書")
	home.Must("approve", heldLine(t, home, line), "--totp", userCode(t, home, auditSecret, false))
	history := home.Must("history", "--json")
	checkpoint := home.Write("before.jsonl", home.Must("audit", "export", "--topic", "client/42"))

	cliEnded(t, home.Run("", "migrate"), 1, "postgres://")
	wantWords(t, home.Must("migrate", "--to", url), "2 items")
	cliEnded(t, home.Run("", "migrate", "--to", url), 1, "in use already")
	moved := home.With("COUNTERSIGN_DB=" + url)
	if got := moved.Must("history", "--json"); got != history {
		t.Errorf("got  %s\nwant %s", got, history)
	}
	wantLine(t, home, line, false, "paused")
	wantLine(t, moved, line, true, "")
	approved := serverHome(t, moved.Serve(), token).Must("approve", id, "--json")
	mcpExpect(t, payload.Object(approved), "item.decided_by", `"user:ana"`)
	moved.Must("audit", "verify", "--checkpoint", checkpoint)
	cliEnded(t, moved.Run("", "backup", "saved.db"), 1, "pg_dump")
	auditWantFiles(t, home, "saved*", 0)
}
