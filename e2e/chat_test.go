//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/chat/chattest"
	"github.com/countersign/countersign/internal/testenv"
)

// chatHome has only the given shell scripts on its PATH, so that no real service manager or desktop is reached.
func chatHome(t *testing.T, scripts map[string]string) *testenv.Home {
	home := testenv.NewHome(t)
	for name, script := range scripts {
		if err := os.Chmod(home.Write("bin/"+name, "#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return home.With("PATH=" + filepath.Join(home.Dir, "bin"))
}

func chatFile(home *testenv.Home, name string) string {
	text, _ := os.ReadFile(filepath.Join(home.Dir, name))
	return string(text)
}

func chatWant(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("%q is not in:\n%s", word, text)
		}
	}
}

func chatHook(home *testenv.Home, command string) testenv.Result {
	return home.Run(approval.MustEncode(hookJSON{
		"hook_event_name": "PreToolUse", "session_id": "s", "cwd": home.Dir, "tool_name": "Bash", "tool_input": hookJSON{"command": command},
	}), "hook", "claude")
}

func TestFromABotTokenToADecisionOnThePhone(t *testing.T) {
	t.Parallel()
	home, telegram := chatHome(t, nil), chattest.NewTelegram(t, time.Now)
	home.Write(".countersign/serve.env", `SERVE_FLAGS="--listen 127.0.0.1:0"`)
	t.Cleanup(func() {
		for _, started := range regexp.MustCompile(`as process (\d+)`).FindAllStringSubmatch(chatFile(home, ".countersign/serve.log"), -1) {
			id, _ := strconv.Atoi(started[1])
			_ = syscall.Kill(id, syscall.SIGKILL)
		}
	})
	refused := home.Run("1:wrong\n", "setup", "telegram", "--url", telegram.URL)
	if chatWant(t, refused.Stderr, "does not know the token", "nothing was changed"); chatFile(home, ".countersign/config.yaml") != "" {
		t.Fatal("a wrong token was configured")
	}

	setup := home.AtTerminal("setup", "telegram", "--url", telegram.URL)
	setup.Answer("Paste the token: ", chattest.TelegramToken+"\r")
	shown := setup.Expect("Waiting for your phone")
	chatWant(t, shown, "no service manager looks after it", "https://t.me/standin_bot?start=")
	chatWant(t, telegram.Say(7, regexp.MustCompile(`/start \w+`).FindString(shown)), "You decide here as admin")
	setup.Expect("Linked.")
	setup.Must()

	const publish = "npm publish --tag next"
	chatWant(t, chatHook(home, publish).Stderr, "ACT-")
	card := telegram.AwaitMessage("Approval needed", publish, "Would: ")
	chatWant(t, telegram.Tap(8, card, card.Data("Approve")), "not linked")
	chatWant(t, chatHook(home, publish).Stderr, "ACT-")
	chatWant(t, telegram.Tap(7, card, card.Data("Approve")), "Approved")
	chatWant(t, chatHook(home, publish).Stdout, `"allow"`)
	telegram.AwaitMessage("Approved by admin", "Running")
	chatWant(t, home.Must("show", regexp.MustCompile(`ACT-\w+`).FindString(card.Text)), "approved by user:admin (proof reviewer) in telegram")

	config := chatFile(home, ".countersign/config.yaml")
	again := home.Must("setup", "telegram")
	chatWant(t, home.Must("notify", "test"), "sent    telegram-1")
	doctor := home.Run("", "doctor").Stdout
	chatWant(t, doctor, "1 server running", "telegram-1 (line 2) works", "linked in telegram: admin")
	chatWant(t, home.Must("user", "link", "admin", "slack", "--json"), `"code"`)
	home.Must("audit", "verify")
	if chatFile(home, ".countersign/config.yaml") != config || strings.Contains(shown+again+config+doctor+chatFile(home, ".countersign/serve.log"), "HUSH") {
		t.Error("a second setup changed config.yaml, or the token was shown")
	}
}

func TestSetupTelegramInstallsAUserService(t *testing.T) {
	t.Parallel()
	home, telegram := chatHome(t, map[string]string{"systemctl": `echo "$@" >> "$HOME/calls"`}), chattest.NewTelegram(t, time.Now)
	home.Serve()
	printed := home.With("TELEGRAM_BOT_TOKEN="+chattest.TelegramToken).Must("setup", "telegram", "--url", telegram.URL)
	chatWant(t, printed, "systemd starts it at each login")
	chatWant(t, chatFile(home, "calls"), "--user enable countersign")
	chatWant(t, chatFile(home, ".config/systemd/user/countersign.service"), `ExecStart="`+home.Binary+`" serve --env-file`, "Restart=on-failure")
	// The server that was already running finds the token without a restart, and no second one is started.
	chatWant(t, telegram.Say(7, regexp.MustCompile(`/start \w+`).FindString(printed)), "Linked")
	if strings.Contains(chatFile(home, "calls"), "start") {
		t.Error("a second server was started")
	}
}

func TestTheDesktopIsToldOnceOfAHeldCall(t *testing.T) {
	t.Parallel()
	home := chatHome(t, map[string]string{"notify-send": `echo "$@" >> "$HOME/raised"`})
	home.Configure("notify: [{type: desktop}]")
	for _, command := range []string{"ls", "npm publish --tag HUSH", "npm publish --tag HUSH"} {
		chatHook(home, command)
	}
	testenv.Eventually(t, "a notification", func() bool { return strings.Contains(chatFile(home, "raised"), "Approval needed ACT-") })
	home.Must("notify", "test")
	if raised := chatFile(home, "raised"); strings.Count(raised, "\n") != 2 || strings.Contains(raised, "HUSH") {
		t.Errorf("raised:\n%s", raised)
	}
	if doctor := home.Run("", "doctor").Stdout; strings.Contains(doctor, "server is not running") || !strings.Contains(doctor, "needs no server") {
		t.Error(doctor)
	}
	without := home.With("PATH=" + home.Dir)
	chatWant(t, chatHook(without, "npm publish").Stderr, "ACT-")
	chatWant(t, without.Run("", "doctor").Stdout, "notify-send is not on the PATH")
}
