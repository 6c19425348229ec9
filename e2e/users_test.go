package e2e

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// userCode returns oathtool's code for a secret: this step's, or the next one's.
func userCode(t *testing.T, home *testenv.Home, secret string, next bool) string {
	when := map[bool]string{false: "now", true: "now + 30 seconds"}[next]
	return strings.TrimSpace(testenv.Finish(t, home.Exec(testenv.Program(t, "oathtool"), "--totp", "--base32", "--now", when, secret), "").Stdout)
}

func TestUsersAreManagedLocallyAndThroughAServer(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	server := home.Serve()
	admin := serverHome(t, server, strings.TrimSpace(home.Must("user", "rotate", "admin")))

	token := strings.TrimSpace(admin.Must("user", "add", "Ana", "--role", "Reviewer", "--topic", "a,b", "client/*", "--email", "ana@example.com", "--expires", "90d"))
	queuetest.Expect{TB: t}.Equal(`["a,b","client/*"]`, testenv.At(server.As(token).Do("GET", "/v1/whoami", "").Body, "topics"))
	for _, h := range []*testenv.Home{home, admin} {
		cliEnded(t, h.Run("", "user", "list"), 0, "ana", "reviewer", "expires in", "ana@example.com")
		if listed := h.Must("user", "list", "--json"); strings.Contains(listed, token) || strings.Contains(listed, "hash") {
			t.Errorf("the list shows a credential: %s", listed)
		}
		cliEnded(t, h.Run("", "user", "add", "ana", "--role", "admin", "--topic", "*"), 1, "conflict")
		cliEnded(t, h.Run("", "user", "add", "ben", "--role", "reviewer"), 1, "--topic")
		cliEnded(t, h.Run("", "user", "remove", "admin"), 1, "built-in")
		cliEnded(t, h.Run("", "user", "rotate", "nobody"), 1, "not_found")
	}
	cliEnded(t, admin.Run("", "user", "add", "bot", "--role", "agent", "--topic", "*", "--owner", "anna"), 1, "not a person here")
	cliEnded(t, admin.Run("", "user", "add", "bot", "--role", "agent", "--topic", "*", "--owner", "Ana"), 0, "owned by ana")
	cliEnded(t, admin.Run("", "user", "update", "ana", "--group", "Legal", "--group", "finance"), 0, "a member of finance, legal")
	cliEnded(t, admin.Run("", "user", "update", "ana", "--group", ""), 0, "client/*, with ana@example.com")
	cliEnded(t, admin.Run("", "user", "update", "bot", "--owner", ""), 0, "an agent in *, with")
	ana := serverHome(t, server, token)
	cliEnded(t, ana.Run("", "user", "add", "ben", "--role", "admin", "--topic", "client/*"), 1, "forbidden")
	cliEnded(t, admin.Run("", "user", "totp", "ana"), 1, "COUNTERSIGN_URL")
	cliEnded(t, admin.Run("", "serve"), 1, "COUNTERSIGN_URL")
	admin.Must("user", "remove", "ANA")
	testenv.Eventually(t, "the token to end", func() bool { return server.As(token).Do("GET", "/v1/whoami", "").Status == 401 })
}

func TestUserEnrolsCodesAtATerminal(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules: [{topic: '*', effect: ask, proof: totp}]")
	home.AddUser("ana", "reviewer", "*")
	id := cliAsk(home)

	terminal := home.AtTerminal("user", "totp", "Ana")
	terminal.Expect("█▄▄▄█")
	terminal.Expect("Secret: ")
	secret := terminal.Expect("otpauth://")[:32]
	terminal.Answer("Code of the new secret", "12345\r")
	terminal.Expect("does not belong")
	cliEnded(t, home.Run("", "approve", id, "--reviewer", "ana", "--totp", userCode(t, home, secret, true)), 1, "no one-time codes")
	terminal.Answer("Code of the new secret", userCode(t, home, secret, false)+"\r")
	terminal.Must()
	home.Must("approve", id, "--reviewer", "ana", "--totp", userCode(t, home, secret, true))
	cliWant(t, home, id, "decided_by", `"user:ana"`, "proof", `"totp"`)
}

func TestUserEnrolsCodesFromAScript(t *testing.T) {
	t.Parallel()
	home, expect := testenv.NewHome(t), queuetest.Expect{TB: t}
	cliEnded(t, home.Run("", "user", "totp"), 1, "nothing was changed")
	home.AddUser("bot", "agent", "*")
	cliEnded(t, home.Run("", "user", "totp", "bot"), 1, "no reviewer")

	command := home.Command("user", "totp", "--json")
	in, err := command.StdinPipe()
	expect.NoError(err)
	out, err := command.StdoutPipe()
	expect.NoError(err)
	expect.NoError(command.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	first := testenv.TextAt(payload.Object(line), "secret")
	fmt.Fprintf(in, "%s\r\n", userCode(t, home, first, false))
	expect.NoError(command.Wait())

	const second = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
	replace := []string{"user", "totp", "--secret-file", home.Write("secret.txt", "\ufeff"+strings.ToLower(second)+"\r\n")}
	cliEnded(t, home.Run(userCode(t, home, second, false), replace...), 1, "current code")
	cliEnded(t, home.Run(userCode(t, home, second, false), append(replace, "--totp", userCode(t, home, second, false))...), 1, "nothing was enrolled")
	cliEnded(t, home.Run(userCode(t, home, second, false), append(replace, "--totp", userCode(t, home, first, true))...), 0)

	cliWant(t, home, cliAsk(home.With("REQUIRE_2FA=true")), "proof_required", `"totp"`)
	cliEnded(t, home.Run("", "user", "totp", "--require=false"), 1, "current code")
	cliEnded(t, home.Run("", "user", "totp", "--require=false", "--totp", userCode(t, home, first, true)), 1, "wrong")
	cliWant(t, home, cliAsk(home), "proof_required", `"totp"`)
	home.Must("user", "totp", "--require=false", "--totp", userCode(t, home, second, true))
	cliWant(t, home, cliAsk(home), "proof_required", `"chat"`)
}

func TestDoctorNamesRulesWithTooFewReviewers(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules:\n- {name: filings, topic: 'client/*', effect: ask, approvals: 2, reviewers: [ana, ben, bot, cho]}")
	home.AddUser("ana", "reviewer", "*/tax")
	home.AddUser("ben", "reviewer", "project/*")
	home.AddUser("bot", "agent", "*")
	cliEnded(t, home.Run("", "doctor"), 1, `"filings" (line 2) has too few reviewers`, `["ana"]`)
	home.AddUser("cho", "admin", "client/42")
	cliEnded(t, home.Run("", "doctor"), 0, "names bot, who is no reviewer")
}
