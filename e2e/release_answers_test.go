package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// addAnswer adds the members of a JSON answer, with their types.
func (s surface) addAnswer(t *testing.T, name, answer string) payload.Object {
	t.Helper()
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case map[string]any:
			s.add(name, "object")
			for key, member := range value {
				add(name+"."+key, member)
			}
		case []any:
			s.add(name, "array")
			for _, element := range value {
				add(name+"[]", element)
			}
		case float64:
			s.add(name, "number")
		case nil:
			s.add(name)
		default:
			s.add(name, fmt.Sprintf("%T", value))
		}
	}
	var value any
	if err := json.Unmarshal([]byte(answer), &value); err != nil {
		t.Fatalf("%s answers %q: %v", name, answer, err)
	}
	add(name, value)
	return payload.Object(answer)
}

// describeAnswers lists the JSON that has no schema: that of the commands, the
// tools and the webhooks. It gives each only the arguments that it needs, so
// it also fails if one comes to need more.
func describeAnswers(t *testing.T, _ string, home *testenv.Home) surface {
	s, deliveries := surface{}, make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		deliveries <- string(body)
	}))
	t.Cleanup(receiver.Close)
	home.Configure(fmt.Sprintf("notify: [{type: webhook, url: %q, secret: whsec_%s}]", receiver.URL, strings.Repeat("A", 32)))
	run := func(as *testenv.Home, command string, args ...string) payload.Object {
		t.Helper()
		return s.addAnswer(t, command+" --json", as.Must(append(strings.Fields(command+" --json"), args...)...))
	}
	bearer := testenv.TextAt(run(home, "user add", "root", "--role", "admin", "--topic", "*"), "token")
	bot := home.AddUser("bot", "agent", "*")
	server := home.Serve()
	admin := home.With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN="+bearer)
	p := newHookPlayer(t, hookDialects[0])
	p.home = homeOfBinary(p.home, home.Binary).With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN="+bot)
	ask := func() string {
		return testenv.TextAt(run(p.home, "ask", "--topic", "t", "--kind", "k", "--title", "Pay", "--content", `{}`), "item", "id")
	}

	id := ask()
	run(admin, "pending")
	run(admin, "approve", id)
	for range 2 {
		select {
		case body := <-deliveries:
			s.addAnswer(t, "webhook "+testenv.TextAt(payload.Object(body), "type"), body)
		case <-time.After(testenv.Patience):
			t.Fatal("no webhook came")
		}
	}
	server.As(bot).Tool("/mcp", "claim", fmt.Sprintf(`{"topic":"t","id":%q}`, id))
	server.As(bot).Tool("/mcp", "report_outcome", fmt.Sprintf(`{"topic":"t","id":%q,"outcome":"unknown"}`, id))
	run(admin, "settle", id, "succeeded")
	id = ask()
	admin.Must("approve", id)
	server.As(bot).Tool("/mcp", "claim", fmt.Sprintf(`{"topic":"t","id":%q}`, id))
	run(p.home, "report", id, "succeeded")
	run(admin, "reject", ask())
	run(admin, "modify", ask(), "--patch", `{"a":1}`)
	run(admin, "cancel", ask())
	held := string(p.try(hookForcePush).token())
	granted := run(admin, "approve", held, "--for", "1h")
	run(admin, "show", held)
	run(admin, "history")
	run(admin, "grant list")
	run(admin, "grant revoke", testenv.TextAt(granted, "grant", "id"))
	run(p.home, "log", "--all")
	run(admin, "user update", "bot", "--topic", "t")
	run(admin, "user link", "root", "telegram")
	run(admin, "user rotate", "bot")
	run(admin, "user remove", "bot")
	for _, command := range []string{"pause", "resume", "user list", "login", "audit key", "audit verify", "policy check", "notify test", "doctor", "version"} {
		run(home, command)
	}
	run(home, "policy explain", hookForcePush)
	describeToolAnswers(t, s, home)

	home.Configure("rules: [{kind: k, effect: ask, approvals: 2}]")
	id = testenv.TextAt(payload.Object(home.Must("ask", "--json", "--topic", "t", "--kind", "k", "--title", "Pay", "--content", `{}`)), "item", "id")
	admin.Must("approve", id, "--digest", testenv.TextAt(run(admin, "show", id), "item", "digest"))
	run(admin, "withdraw-vote", id)

	// The command shows a new secret and then fails, since no code confirms it.
	s.addAnswer(t, "user totp --json", home.Run("", "user", "totp", "--json").Stdout)
	code, err := totp.GenerateCode(hookSecret, time.Now())
	queuetest.Expect{TB: t}.NoError(err)
	run(home.With("ADMIN_TOTP_SECRET="+hookSecret), "user totp", "--require=true", "--totp", code)
	return s
}

func describeToolAnswers(t *testing.T, s surface, home *testenv.Home) {
	session := home.MCP("mcp")
	defer session.Close()
	call := func(tool, arguments string) payload.Object {
		t.Helper()
		return s.addAnswer(t, "mcp "+tool, session.Tool(tool, "{"+arguments+"}").Text)
	}
	queue := func() string {
		return testenv.At(call("queue_for_approval", `"topic":"m","kind":"k","title":"Pay","content":{}`), "item", "id")
	}
	item := `"topic":"m","id":` + queue()
	call("get_pending", `"topic":"m"`)
	for _, tool := range []string{"approve", "approve", "wait_for_decision", "claim", "get_decision"} {
		call(tool, item)
	}
	call("report_outcome", item+`,"outcome":"succeeded"`)
	call("reject", `"topic":"m","id":`+queue())
	call("modify", `"topic":"m","patch":{"a":1},"id":`+queue())
	call("cancel_action", `"topic":"m","token":`+queue())
	call("list_history", `"topic":"m"`)

	p := newHookPlayer(t, hookDialects[0])
	p.home = home
	held := string(p.try("git reset --hard").token())
	p.say("Approve " + held)
	call("execute_approved_action", fmt.Sprintf(`"token":%q`, held))
}
