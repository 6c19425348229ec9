package e2e

import (
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestHookDeniesWhatItCannotRead(t *testing.T) {
	forEachHookHost(t, func(t *testing.T, p *hookPlayer) {
		good := p.event(p.before, p.line("ls"))
		for _, bad := range [][2]string{
			{"", "unreadable"}, {"not JSON", "unreadable"}, {"[]", "unreadable"}, {good[:len(good)-9], "unreadable"}, {good + good, "unreadable"},
			{"{}", "hook_event_name"},
			{strings.Replace(good, `"command":"ls"`, `"command":"ls","command":"rm -rf d"`, 1), "duplicate"},
			{strings.Replace(good, `"ls"`, "\"l\xffs\"", 1), "UTF-8"},
			{p.event(p.before), "tool_name"},
			{p.event(p.before, p.line("ls"), hookJSON{"tool_input": 7}), "object"},
			{p.event("beforeShellExecution", hookJSON{"command": "ls"}), "countersign setup"},
		} {
			hookAnswer{p.home.Run(bad[0], "hook", p.host), t}.denies(bad[1], "has not run")
		}
		hookAnswer{p.home.Run("\ufeff"+good+"\r\n", "hook", p.host), t}.isSilent()
		p.wantNoStore()
		p.try(hookForcePush + " # " + strings.Repeat("x", 3<<20)).denies("too_large")
	})
}

// The built binary reads this much many times faster than a test does under the race detector.
func TestHookStopsAToolAndNotAPromptPastItsLimit(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[0])
	const cause = "over the limit of 64 MiB"
	padding := strings.Repeat("\x00", 64<<20+1)
	for _, start := range []string{"", p.event(p.before, p.line("ls"))} {
		hookAnswer{p.home.Run(start+padding, "hook", p.host), t}.denies(cause)
	}
	hookAnswer{p.home.Run(p.event(p.prompt, hookJSON{"prompt": "Go on"})+padding, "hook", p.host), t}.passes().says(cause)
}

func TestHookFaultsStopToolsAndNeverPrompts(t *testing.T) {
	forEachHookHost(t, func(t *testing.T, p *hookPlayer) {
		check := func(home *testenv.Home, command, cause string, args ...string) {
			t.Helper()
			args = append([]string{"hook"}, args...)
			hookAnswer{home.Run(p.event(p.before, p.line(command)), args...), t}.denies(cause)
			hookAnswer{home.Run(p.event(p.prompt, hookJSON{"prompt": "Approve ACT-A7B3F9"}), args...), t}.passes()
			hookAnswer{home.Run(p.event(p.after, p.line(command), p.succeeded), args...), t}.passes()
		}
		check(p.home, "ls", "unknown flag", p.host, "--bogus")
		check(p.home, "ls", "one host", "notepad")
		check(p.home, "ls", "topic", p.host, "--topic", "a/*")
		check(p.home.With("REQUIRE_2FA=perhaps"), "ls", "REQUIRE_2FA", p.host)

		foreign := p.home.With("COUNTERSIGN_DB=" + p.home.Write("notes.txt", strings.Repeat("not a store\n", 100)))
		check(foreign, hookForcePush, "notes.txt", p.host)
		check(foreign, "echo Approve ACT-A7B3F9", "notes.txt", p.host)
		hookAnswer{foreign.Run(p.event(p.before, p.line("ls")), "hook", p.host), t}.isSilent()
		hookAnswer{p.home.Run(strings.Replace(p.event(p.prompt, hookJSON{"prompt": "@"}), "@", `\ud83d`, 1), "hook", p.host), t}.isSilent()

		p.home.Configure("gate: {prooof: chat}")
		check(p.home, "ls", "prooof", p.host)
	})
}

func TestHookDeniesWhetherOrNotItCanRecord(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[0])
	store := openHookStore(t, p.home, "rules: [{name: no deploys, command: make deploy, effect: deny}]")
	p.try("make deploy").denies("no deploys", "No approval can release it")
	page, err := store.Reviewer().History(t.Context(), approval.HistoryQuery{Topic: "project/shop"})
	if err != nil || len(page.Items) != 1 || !page.Items[0].Denied() {
		t.Fatalf("history: %+v, %v", page, err)
	}
	p.home = p.home.With("COUNTERSIGN_DB=" + t.TempDir())
	p.try("make deploy").denies("no deploys", "could not be recorded")
}

func TestHookNeedsTheStoreOnlyToHold(t *testing.T) {
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	p := newHookPlayer(t, hookDialects[2])
	p.home = p.home.With("COUNTERSIGN_DB=postgres://test@" + silent.Addr().String() + "/test?sslmode=disable&connect_timeout=600")
	p.try("ls").isSilent()
	p.say("Go on").isSilent()
	silent.Close()
	if answer := p.try(hookForcePush).denies("could not check this call"); answer.Status != 2 {
		t.Errorf("exit status %d", answer.Status)
	}
}

func TestHookDeniesWhenInterrupted(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		p := newHookPlayer(t, hookDialects[2])
		store := openHookStore(t, p.home, "gate: {hold: 10m}")
		var reply, reason strings.Builder
		command := p.home.Command("hook", p.host)
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(p.event(p.before, p.line(hookForcePush))), &reply, &reason
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		held := awaitHookItems(t, store, 1)
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = command.Wait() // the status is checked below
		hookAnswer{testenv.Result{Stdout: reply.String(), Stderr: reason.String(), Status: command.ProcessState.ExitCode()}, t}.denies("has not run")
		if status := hookItem(t, store, held.ID).Status; status != approval.Pending {
			t.Errorf("after %v the item is %s", signal, status)
		}
	}
}

func TestASignalWhileTheHookReadsNeverLetsTheCallRun(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		for _, eventEnds := range []bool{true, false} {
			p := newHookPlayer(t, hookDialects[2])
			var reply, reason strings.Builder
			command := p.home.Command("hook", p.host)
			command.Stdout, command.Stderr = &reply, &reason
			input, _ := command.StdinPipe()
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			// This is more than a pipe holds, so the hook has begun to read.
			_, _ = io.WriteString(input, strings.Repeat(" ", 128<<10))
			_ = command.Process.Signal(signal)
			if eventEnds {
				_, _ = io.WriteString(input, p.event(p.before, p.line(hookForcePush)))
				input.Close()
			} else {
				go func() {
					for command.Process.Signal(signal) == nil {
						time.Sleep(time.Millisecond)
					}
				}()
			}
			_ = command.Wait() // the status is checked below
			answer := hookAnswer{testenv.Result{Stdout: reply.String(), Stderr: reason.String(), Status: command.ProcessState.ExitCode()}, t}
			if eventEnds {
				answer.denies("has not run")
			} else if answer.Status != 2 || !strings.Contains(answer.Stderr, "interrupted") {
				t.Errorf("after %v: %+v", signal, answer.Result)
			}
		}
	}
}

// awaitHookItems returns the newest item once there are count of them.
func awaitHookItems(t *testing.T, store *queuetest.Fixture, count int) approval.Ref {
	t.Helper()
	changed, stop := store.Reviewer().Watch("")
	defer stop()
	for ; ; <-changed {
		page, err := store.Reviewer().History(t.Context(), approval.HistoryQuery{})
		if err != nil {
			t.Fatal(err)
		}
		if page.Total == count {
			return page.Items[0].Ref()
		}
	}
}
