package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// wantFault runs doctor, and requires one fault that has all the words.
func wantFault(t *testing.T, home *testenv.Home, words ...string) {
	t.Helper()
	result := home.Run("", "doctor")
	for line := range strings.Lines(result.Stdout) {
		found := strings.HasPrefix(line, "fault") && result.Status == 1
		for _, word := range words {
			found = found && strings.Contains(line, word)
		}
		if found {
			return
		}
	}
	t.Fatalf("want a fault with %q, got %+v", words, result)
}

// hookOn presents a shell line to the hook, as Claude Code does.
func hookOn(home *testenv.Home, line string) testenv.Result {
	event := `{"hook_event_name":"PreToolUse","tool_name":"Bash","cwd":` + payload.String(home.Dir) + `,"tool_input":{"command":` + payload.String(line) + `}}`
	return home.Run(string(event), "hook", "claude")
}

func TestLosingThePolicyNeverLoosensIt(t *testing.T) {
	t.Parallel()
	const rules = "rules:\n- {command: echo forbidden, effect: deny}\n- {server: bank, effect: deny}\n- {kind: payment, effect: ask, approvals: 2}\n"
	for name, c := range map[string]struct {
		lose  func(path string) error
		cause string
	}{
		"deleted":  {os.Remove, "missing or empty"},
		"emptied":  {func(path string) error { return os.Truncate(path, 0) }, "missing or empty"},
		"blank":    {func(path string) error { return os.WriteFile(path, []byte("\ufeff\r\n"), 0o600) }, "missing or empty"},
		"renamed":  {func(path string) error { return os.Rename(path, strings.TrimSuffix(path, "aml")+"ml") }, "config.yml is not read"},
		"dangling": {func(path string) error { return errors.Join(os.Remove(path), os.Symlink("elsewhere", path)) }, "is a link to"},
		"huge":     {func(path string) error { return os.Truncate(path, 1<<30) }, "above the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed, expect := newGateBed(t), queuetest.Expect{TB: t}
			bed.Configure(rules)
			server, agent := bed.Serve(), bed.agent()
			bot := server.As(bed.AddUser("bot", "agent", "*"))
			approvals := func() string {
				return testenv.At(bot.Do("POST", "/v1/items", `{"topic":"t","kind":"payment","title":"x","content":{}}`).Body, "item", "approvals_required")
			}
			path := filepath.Join(bed.State(), "config.yaml")
			expect.NoError(c.lose(path))

			expect.Equal("2", approvals())
			gateWant(t, server.Log(), "last good policy")
			gateWant(t, agent.call("balance", `{}`).Text, "denie")
			bed.wantCalls()
			expect.Equal("2", hookOn(bed.Home, "echo forbidden").Status)
			wantFault(t, bed.Home, c.cause)

			expect.NoError(os.RemoveAll(path))
			bed.Configure("rules: []")
			expect.Equal("1 0", approvals(), hookOn(bed.Home, "echo forbidden").Status)
			bed.Must("doctor")
		})
	}
}

func TestSetupAndTheCopyOfThePolicy(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Must("setup", "claude", "--away")
	home.Must("policy", "check")
	home.Must("setup", "claude", "--remove")
	// The longer clocks went with the file that setup had made.
	gateWant(t, home.Must("doctor"), "the built-in rules apply")

	home.Configure("rules: [{command: ls, effect: deny}]")
	home.Must("policy", "check")
	home.Configure("")
	cliEnded(t, home.Run("", "setup", "claude", "--away"), 1, "config.last-good")
}

func TestAnEmptiedEnvFileSelectsNoOtherStore(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	cliEnded(t, home.Run("", "pending", "--env-file", home.Write("claude.env", "\n")), 1, "is empty")
	cliEnded(t, home.Run("", "pending", "--env-file", home.Write("long.env", strings.Repeat("#\n", 1<<20))), 1, "above the limit")
	if _, err := os.Stat(home.State()); err == nil {
		t.Error("the default store was made")
	}
}

func TestDoctorChecksTheMasterKey(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		home, expect := testenv.NewHome(t).With("COUNTERSIGN_DB="+newDB(t)), queuetest.Expect{TB: t}
		home.Must("audit", "key")
		gateWant(t, home.Must("doctor"), "is this store's key")
		gateWant(t, home.With("COUNTERSIGN_DB="+newDB(t)).Must("doctor"), "made anew")

		key := home.Write(".countersign/master.key", strings.Repeat("ab", 32))
		wantFault(t, home, "is not the one that this store uses")
		expect.NoError(os.Truncate(key, 0))
		wantFault(t, home, "hexadecimal digits")
		expect.NoError(os.Remove(key))
		wantFault(t, home, "master.key is missing")
	})
}

func TestOutputThatIsLostFailsTheCommand(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	home := testenv.NewHome(t)
	for _, line := range []string{
		"user add bot --role agent --topic t", "user rotate bot", "user list", "audit key", "audit verify",
		"pending", "pending --json", "history", "grant list", "policy check", "doctor", "version", "--help",
	} {
		var stderr strings.Builder
		command := home.Command(strings.Fields(line)...)
		command.Stdout, command.Stderr = full, &stderr
		if _ = command.Run(); command.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s ended with %v: %s", line, command.ProcessState, &stderr)
		}
	}
}

func TestAConnectionStringIsNeverAFileName(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	for _, db := range []string{
		"host=127.0.0.1 password=hunter2 dbname=d", "password = 'hunter2' host = db", "Server=db;Pwd=hunter2",
		"ana:hunter2@db/approvals", "postgres:/ana:hunter2@db/approvals", "postgresql//ana:hunter2@db/approvals",
		"jdbc:postgresql://db/approvals?password=hunter2",
	} {
		for _, command := range []string{"pending", "doctor"} {
			result := home.With("COUNTERSIGN_DB="+db).Run("", command)
			if said := result.Stdout + result.Stderr; result.Status != 1 || !strings.Contains(said, "postgres://") || strings.Contains(said, "hunter2") {
				t.Errorf("%s on %s: %+v", command, db, result)
			}
		}
	}
	if files, _ := os.ReadDir(home.Dir); len(files) > 0 {
		t.Errorf("%v was made", files)
	}
	home.Must("pending", "--db", "ana@work/host=a b.db")
}
