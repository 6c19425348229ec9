//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestCancelAndRevokeSayWhatIsLeftOfAGrant(t *testing.T) {
	t.Parallel()
	const line = "git push --force"
	home := testenv.NewHome(t)
	grant := func() string {
		token := heldLine(t, home, line)
		home.AtTerminal("approve", token, "--yes", "--for", "1h").Must()
		return token
	}
	cancelled := home.Run("", "cancel", grant())
	token := grant()
	cliEnded(t, cancelled, 0, "The grant that came with it has ended")

	wantWords(t, home.Must("grant", "revoke", token), "still approved", line, "countersign cancel "+token)
	screen := home.AtTerminal("grant", "revoke", token)
	screen.Answer("Cancel it now?", "y\r")
	screen.Must()

	token = grant()
	wantLine(t, home, line, true, "")
	cliEnded(t, home.Run("", "cancel", token), 3, "did not end the grant "+token)
}

func TestOneGrantReleasesEveryCallUnderHold(t *testing.T) {
	t.Parallel()
	const prefix = "kubectl delete namespace"
	home := testenv.NewHome(t)
	home.Configure("gate: {hold: 45s}")
	released := make(chan int, 1)
	go func() {
		released <- queuetest.Race(3, func(i int) bool {
			passed, _ := offerLine(home, fmt.Sprint(prefix, " n", i))
			return passed
		})
	}()
	var tokens []string
	testenv.Eventually(t, "three calls wait", func() bool {
		tokens = anyToken.FindAllString(home.Must("pending"), -1)
		return len(tokens) == 3
	})
	said := home.AtTerminal("approve", tokens[1], "--yes", "--prefix", prefix).Must()
	queuetest.Expect{TB: t}.Equal("3", <-released)
	wantWords(t, said, "It approved "+tokens[0], "It approved "+tokens[2])
}

func TestOneGrantRunsEveryCallThatWaitsInExecute(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent()
	unlike := a.hold(`{"n":0,"all":true}`)
	var tokens []string
	var waits []int
	for n := range 3 {
		tokens = append(tokens, a.hold(fmt.Sprintf(`{"n":%d}`, n)))
	}
	for _, token := range tokens {
		waits = append(waits, a.start("tools/call", gateCall("execute_approved_action", gateExecution(token, `"wait_seconds":300`))))
		a.until("notifications/progress")
	}
	b.wantCalls()

	b.AtTerminal("approve", tokens[1], "--yes", "--any", "n").Must()
	for n, wait := range waits {
		gateWant(t, a.AwaitTool(wait).Text, fmt.Sprintf(`done {"n":%d}`, n))
	}
	queuetest.Expect{TB: t}.Equal("3", len(b.notes("calls")))
	wantWords(t, b.Must("pending"), unlike)
}

func TestCancellingWhatAScriptWasToldOfSaysSo(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	id := cliAsk(home, "--idempotency-key", "march")
	home.Must("approve", id)
	cliEnded(t, home.Run("", cliAskArgs("--idempotency-key", "march", "--wait", "1m")...), 0)
	wantWords(t, home.Must("history"), "may have run")
	wantWords(t, home.Must("cancel", id), "may have acted")
	wantWords(t, home.Must("show", id), "cancelled, may have run")
	wantWords(t, home.Must("show", id, "--json"), `"told_at"`)
	cliEnded(t, home.Run("", "reject", id), 3, "may have acted")
	typed := fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","cwd":%q,"prompt":"Cancel %s"}`, home.Dir, id)
	cliEnded(t, home.Run(typed, "hook", "claude"), 0, "may have acted")
}

func TestAskClaimSucceedsOnce(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	claim := cliAskArgs("--idempotency-key", "march", "--claim", "--json")
	first := home.Run("", claim...)
	cliEnded(t, first, 4, "still pending")
	id := testenv.TextAt(payload.Object(first.Stdout), "item", "id")
	home.Must("approve", id)
	cliEnded(t, home.Run("", "report", id, "succeeded"), 1, "follows a claim")

	home.Must("pause", "--claims")
	cliEnded(t, home.Run("", claim...), 1, "paused")
	home.Must("resume")
	queuetest.Expect{TB: t}.Equal("1", queuetest.Race(3, func(int) bool { return home.Run("", claim...).Status != 3 }))
	cliEnded(t, home.Run("", "cancel", id), 3, "outcome is running")
	home.Must("report", id, "succeeded")
	cliWant(t, home, id, "outcome", `"succeeded"`)
}

func TestListsMaskSecretsAndShowDoesNot(t *testing.T) {
	t.Parallel()
	const secret = "Zq8xK2mN7pL4"
	home := testenv.NewHome(t)
	ids := []string{cliAsk(home, "--title", "Rotate API_KEY="+secret), heldLine(t, home, "API_KEY="+secret+" npm publish")}
	for _, command := range [][]string{{"pending"}, {"history"}, {"history", "--search", "api_key"}, {"__complete", "show", ""}} {
		listed := home.Must(command...)
		if wantWords(t, listed, ids...); strings.Contains(listed, secret) {
			t.Errorf("%s shows the secret:\n%s", command, listed)
		}
	}
	for _, id := range ids {
		wantWords(t, home.Must("show", id), secret)
	}
}

func TestListsShowWhatAnEditLeft(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	id := cliAsk(home, "--title", "Pay 500 euros", "--content", `{"amount":500,"bcc":"lee"}`)
	home.Must("modify", id, "--patch", `{"amount":250}`)
	if listed := home.Must("history"); !strings.Contains(listed, "amount: 250") || strings.Contains(listed, "Pay 500") {
		t.Errorf("the list does not say what will run:\n%s", listed)
	}
}

func TestVotesAndUsersChangeThroughAServer(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules: [{topic: '*', effect: ask, approvals: 2}]")
	server := home.Serve()
	admin := serverHome(t, server, strings.TrimSpace(home.Must("user", "rotate", "admin")))
	ana := serverHome(t, server, home.AddUser("ana", "reviewer", "*"))
	id := cliAsk(home, "--content", `{"to":"kim","bcc":"lee"}`, "--idempotency-key", "march")
	digest := func() string {
		return testenv.TextAt(payload.Object(home.Must("show", id, "--json")), "item", "digest")
	}

	ana.Must("modify", id, "--remove", "bcc", "--digest", digest())
	cliWant(t, home, id, "content", `{"to":"kim"}`)
	wantWords(t, ana.Must("withdraw-vote", id), "0 of 2")
	cliEnded(t, ana.Run("", "withdraw-vote", id), 1, "no vote")

	ana.Must("approve", id, "--digest", digest())
	cliEnded(t, ana.Run("", "user", "update", "ana", "--role", "admin"), 1, "forbidden")
	wantWords(t, admin.Must("user", "update", "Ana", "--topic", "a/*", "b", "--email", "ana@example.com"), "a reviewer in a/*, b", "ana@example.com")
	wantWords(t, home.Must("show", id), "0 of 2", "vote void: user:ana lost the role or the topic")

	ben := serverHome(t, server, home.AddUser("ben", "reviewer", "*"))
	ben.Must("approve", id, "--digest", digest())
	admin.Must("approve", id, "--digest", digest())
	cliEnded(t, ben.Run("", "withdraw-vote", id), 3, "countersign cancel")
	admin.Must("user", "remove", "ben")
	again := cliAskArgs("--content", `{"to":"kim","bcc":"lee"}`, "--idempotency-key", "march", "--wait", "1m")
	cliEnded(t, home.Run("", again...), 3, "user:ben, who approved it, was removed")
}

func TestAdminRecoversAtATerminal(t *testing.T) {
	t.Parallel()
	const fresh = "MFRGGZDFMZTWQ2LKNNWG23TPOBYXE43U"
	home := testenv.NewHome(t)
	home.With("ADMIN_TOTP_SECRET="+auditSecret, "REQUIRE_2FA=true").Must("pending")
	recovery := []string{"user", "totp", "--recover", "--secret-file", home.Write("secret.txt", fresh)}
	cliEnded(t, home.Run(userCode(t, home, fresh, false), recovery...), 1, "their own terminal")
	screen := home.AtTerminal(recovery...)
	screen.Answer("Code of the new secret", userCode(t, home, fresh, false)+"\r")
	screen.Must()
	home.Must("approve", cliAsk(home), "--totp", userCode(t, home, fresh, true))
}
