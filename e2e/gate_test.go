package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func TestGateRunsAnApprovedCallOnce(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent()
	const args = `{"id":9007199254740993,"to":"kim","amount":10.10}`
	held := a.call("pay", args).Text
	token := gateToken(t, held)
	gateWant(t, held, "Summary: bank: pay (to: kim, amount: 10.10, id: 9007199254740993)", "has not run", "gate/bank", "expires at")
	if strings.Contains(held, "countersign approve") {
		t.Fatalf("the agent was told how to approve:\n%s", held)
	}
	if again := a.hold(`{"amount":10.10,"to":"kim","id":9007199254740993,"wait_for_previous":true}`); again != token {
		t.Fatalf("a repeat got %s, want %s", again, token)
	}
	a.wantRefusal(a.execute(token), approval.ProofRequired, "has not run")
	a.wantRefusal(a.execute(token, `"wait_seconds":"0.05"`), approval.ProofRequired)
	b.wantCalls()
	if refused := strings.Count(string(b.show(token)), `"type":"refused"`); refused != 1 {
		t.Fatalf("%d refusals on record, want the attempt but not the wait", refused)
	}

	b.decide("approve", token)
	b.awaitCalls(1) // with no word from the agent
	for range 2 {
		if result := a.execute(strings.ToLower(token)); result.IsError || result.Text != "done "+args || result.Structured != args {
			t.Fatalf("%+v", result)
		}
	}
	b.wantState(token, "approved", "succeeded")
	if a.hold(args) == token {
		t.Fatal("a repeat after delivery must be a new request")
	}
	b.wantCalls("pay " + args)
}

func TestGateHoldWaitsForTheVerdict(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	b.Configure("gate: {hold: 5m}")
	a := b.agent()
	id := a.StartTool("pay", `{"amount":1}`)
	var items []payload.Value
	testenv.Eventually(t, "the held call", func() bool {
		items = payload.Object(b.Must("pending", "--json")).Get("items").Elements()
		return len(items) == 1
	})
	b.wantCalls()
	b.decide("approve", testenv.TextAt(payload.Object(items[0]), "id"))
	gateWant(t, a.AwaitTool(id).Text, `done {"amount":1}`)
	b.wantCalls(`pay {"amount":1}`)
}

func TestGateTwoExecutorsShareOneRun(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	first, second := b.agent(), b.agent()
	token := first.hold(`{"then":"wait"}`)
	waiting := gateExecution(token, `"wait_seconds":300`)
	ids := map[*gateAgent]int{first: first.StartTool("execute_approved_action", waiting), second: second.StartTool("execute_approved_action", waiting)}
	b.decide("approve", token)
	b.awaitCalls(1)
	b.Write("go", "")
	for a, id := range ids {
		gateWant(t, a.AwaitTool(id).Text, `done {"then":"wait"}`)
	}
	b.wantCalls(`pay {"then":"wait"}`)
}

func TestGateNextProxyRunsWhatWasApproved(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent()
	token := a.hold(`{"amount":1}`)
	a.Close()
	b.decide("approve", token)

	stranger := b.connect("legacy", "stranger", `{}`)
	stranger.wantRefusal(stranger.execute(token), approval.Forbidden, "another agent")
	stranger.wantRefusal(stranger.call("cancel_action", gateExecution(token)), approval.Forbidden)
	otherFolder := b.With()
	otherFolder.Dir = t.TempDir()
	for _, other := range []*gateBed{
		{Home: b.Home, t: t, upstream: append(append([]string{}, b.upstream...), "another-command")},
		{Home: otherFolder, t: t, upstream: b.upstream},
	} {
		twin := other.agent()
		twin.wantRefusal(twin.execute(token), approval.Conflict, "another gate")
	}
	elsewhere := b.agent("--topic", "gate/other")
	elsewhere.wantRefusal(elsewhere.execute(token), approval.NotFound, "the gate that issued it")
	b.wantCalls()

	next := b.agent()
	b.awaitCalls(1)
	gateWant(t, next.call("pay", `{"amount":1}`).Text, `done {"amount":1}`)
	b.wantCalls(`pay {"amount":1}`)
}

func TestGateLostAnswerIsUnknown(t *testing.T) {
	t.Parallel()
	for then, flags := range map[string][]string{"crash": nil, "drop": {"-http"}, "stall": {"-modern"}} {
		t.Run(then, func(t *testing.T) {
			t.Parallel()
			b, args := newGateBed(t, flags...), `{"then":"`+then+`"}`
			a := b.agent("--proof", "chat")
			token := a.hold(args)
			a.wantRefusal(a.execute(token), approval.Conflict, "unknown", "may or may not")
			a.wantRefusal(a.execute(token), approval.Conflict, "unknown")
			a.wantRefusal(a.call("pay", args), approval.Conflict, "unknown")
			b.wantState(token, "approved", "unknown")
			b.decide("settle", token, "succeeded")
			gateWant(t, a.execute(token).Text, "ran once and succeeded")
			b.wantCalls("pay " + args)
		})
	}
}

func TestGateLeaseEndsOnlyWithItsGate(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	living, doomed := b.connect("legacy", "living", `{}`, "--proof", "chat"), b.agent("--proof", "chat")
	kept, lost := living.hold(`{"then":"wait","amount":1}`), doomed.hold(`{"then":"wait"}`)
	id := living.StartTool("execute_approved_action", gateExecution(kept))
	b.awaitCalls(1)
	doomed.StartTool("execute_approved_action", gateExecution(lost))
	b.awaitCalls(2)
	if err := doomed.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	store := openHookStore(t, b.Home, "")
	lease := func(token string) time.Time { return hookItem(t, store, approval.ID(token)).LeaseUntil }
	testenv.Eventually(t, "a renewal", func() bool { return lease(kept).Sub(lease(lost)) > 2*time.Second })
	// Only a read by this clock is needed, since it commits the end of the lease.
	store.Advance(time.Until(lease(lost)) + time.Millisecond)
	if outcome := hookItem(t, store, approval.ID(lost)).Outcome; outcome != approval.Unknown {
		t.Fatalf("the killed gate's call is %q", outcome)
	}
	next := b.agent()
	next.wantRefusal(next.execute(lost), approval.Conflict, "unknown")
	b.wantState(kept, "approved", "running")
	b.Write("go", "")
	gateWant(t, living.AwaitTool(id).Text, "done")
	b.wantCalls(`pay {"then":"wait","amount":1}`, `pay {"then":"wait"}`)
}

func TestGateRunOutlivesItsAgent(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent("--proof", "chat")
	token := a.hold(`{"then":"wait"}`)
	id := a.start("tools/call", gateCall("execute_approved_action", gateExecution(token)))
	gateWant(t, string(a.until("notifications/progress")), `"progressToken":"p"`)
	a.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
	a.Request("ping", `{}`)
	closed := make(chan testenv.Result)
	go func() { closed <- a.Close() }()
	b.wantState(token, "approved", "running")
	b.Write("go", "")
	if result := <-closed; result.Status != 0 {
		t.Fatalf("%+v", result)
	}
	b.wantState(token, "approved", "succeeded")
	gateWant(t, b.agent().call("pay", `{"then":"wait"}`).Text, "done")
	b.wantCalls(`pay {"then":"wait"}`)
}

func TestGateKeepsEveryKindOfResult(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent("--proof", "chat")
	for _, test := range []struct{ then, outcome, first, stored string }{
		{"fail", "failed", "done", "done"},
		{"refuse", "failed", "error -32000", "error -32000"},
		{"flood", "succeeded", strings.Repeat("x", 9<<20), "not kept whole"},
		{"garble", "succeeded", `"cut":"\ud83d","twice":1,"twice":2`, "not kept whole"},
	} {
		token := a.hold(`{"then":"` + test.then + `"}`)
		a.start("tools/call", gateCall("execute_approved_action", gateExecution(token)))
		if first := string(a.Next()); !strings.Contains(first, test.first) {
			t.Fatalf("%s: %.300s", test.then, first)
		}
		later := a.execute(token)
		if gateWant(t, later.Text, test.stored); later.IsError != (test.outcome == "failed") {
			t.Fatalf("%s: isError is %t", test.then, later.IsError)
		}
		b.wantState(token, "approved", test.outcome)
	}
	b.wantCalls(`pay {"then":"fail"}`, `pay {"then":"refuse"}`, `pay {"then":"flood"}`, `pay {"then":"garble"}`)
}

func TestGateRunsTheEditAndNeverTheOriginal(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent()
	const original, edited = `{"id":9007199254740993,"to":"eve","amount":10.10}`, `{"id":9007199254740993,"to":"kim","amount":10.10}`
	token := a.hold(original)
	if misfit := b.AtTerminal("modify", token, "--patch", `{"to":7}`, "--yes").Wait(); misfit.Status == 0 {
		t.Fatalf("an edit outside the tool's schema was accepted: %+v", misfit)
	}
	b.decide("modify", token, "--patch", `{"to":"kim"}`, "--note", "wrong payee")
	gateWant(t, a.call("pay", original).Text, "done "+edited, `{"to":"kim"}`, "wrong payee")
	a.wantRefusal(a.call("pay", original), approval.Forbidden, "original has not run", `{"to":"kim"}`)
	gateWant(t, string(a.execute(token).Structured), "The human modified")
	b.wantCalls("pay " + edited)
}

func TestGateAppliesPolicy(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	b.Configure(`rules:
  - {name: no eve, tool: pay, when: args.to == "eve", effect: deny}
  - {tool: pay, when: args.amount > 1000, effect: ask, approvals: 2}
  - {tool: pay, when: args.amount > 10, effect: ask}
  - {tool: "*", effect: allow}`)
	a := b.agent()
	gateWant(t, a.call("pay", `{"to":"kim","amount":5}`).Text, "done")
	a.wantRefusal(a.call("pay", `{"to":"eve","amount":5}`), approval.Forbidden, "no eve")
	gateWant(t, a.call("pay", `{"to":"kim","amount":"5000"}`).Text, "Action requires approval", "2 people must agree")
	gateWant(t, a.call("pay", `{"to":"kim","amount":5,"AMOUNT":5000}`).Text, "Action requires approval", "2 people must agree")
	a.wantRefusal(a.call("Pay ", `{"to":"eve","amount":5}`), approval.Forbidden)
	a.hold(`"{\"to\":\"kim\",\"amount\":5000}"`)

	b.Configure("upstreams: {bank: {ignore_annotations: true}}")
	gateToken(t, a.call("read", `{}`).Text)
	b.wantCalls(`pay {"to":"kim","amount":5}`)
}

func TestGateJudgesAnEditAgainAndVoidsEarlierVotes(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	store := openHookStore(t, b.Home, `rules:
  - {tool: pay, when: args.amount > 1000, effect: ask, approvals: 2}
  - {tool: pay, effect: ask}`)
	as := func(name string) approval.Queue {
		return store.Queue.As(approval.Caller{Actor: approval.User(name), Role: approval.RoleReviewer,
			Topics: approval.AllTopics(), Proof: approval.ProofReviewer, Authenticated: true})
	}
	a := b.agent()
	token := a.hold(`{"amount":50}`)
	verdict := func() approval.Verdict {
		item := hookItem(t, store, approval.ID(token))
		return approval.Verdict{Ref: item.Ref(), Digest: item.Digest}
	}
	// Were Ana's vote kept, Ben's edit would be the second.
	for _, edit := range [][2]string{{"ana", `{"amount":50000}`}, {"ben", `{"amount":60000}`}} {
		if _, err := as(edit[0]).Modify(t.Context(), approval.Edit{Verdict: verdict(), Patch: payload.Object(edit[1])}); err != nil {
			t.Fatal(err)
		}
		a.wantRefusal(a.execute(token), approval.ProofRequired, "2 people must agree; 1 so far")
	}
	b.wantCalls()
	if _, err := as("ana").Approve(t.Context(), verdict()); err != nil {
		t.Fatal(err)
	}
	gateWant(t, a.execute(token).Text, "done")
	b.wantCalls(`pay {"amount":60000}`)
}

func TestGateDeadTokensRunNothing(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	b.Configure("rules: [{tool: pay, when: args.amount == 3, effect: ask, expires: 1s}]")
	a := b.agent()
	rejected, cancelled, expired := a.hold(`{"amount":1}`), a.hold(`{"amount":2}`), a.hold(`{"amount":3}`)
	b.decide("reject", rejected, "--note", "not this month")
	a.wantRefusal(a.execute(rejected), approval.Forbidden, "not this month")
	a.wantRefusal(a.call("pay", `{"amount":1}`), approval.Forbidden, "not this month")
	gateWant(t, string(a.call("cancel_action", gateExecution(cancelled)).Structured), `"status":"cancelled"`)
	a.wantRefusal(a.execute(cancelled), approval.Conflict, "cancelled", "new token")
	a.wantRefusal(a.execute(expired, `"wait_seconds":60`), approval.Conflict, "expired", "new token")
	a.wantRefusal(a.execute("ACT-000000"), approval.NotFound)
	a.wantRefusal(a.execute("yes"), approval.InvalidArgument)
	a.wantRefusal(a.call("execute_approved_action", `{}`), approval.InvalidArgument, "token is required")
	b.wantCalls()
}

func TestGateChangedToolIsStale(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent("--proof", "chat")
	token := a.hold(`{"amount":1}`)
	b.Write("changed", "") // and the upstream does not announce it
	a.wantRefusal(a.execute(token), approval.Conflict, "stale", "definition changed")
	b.wantState(token, "approved", "stale")
	if a.hold(`{"amount":1}`) == token {
		t.Fatal("a repeat of a stale call must be a new request")
	}
	b.wantCalls()
}

func TestGateUpstreamDownKeepsTheApproval(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent("--proof", "chat")
	token := a.hold(`{"amount":1}`)
	b.Write("down", "")
	gateWant(t, testenv.TextAt(a.Await(a.StartTool("read", `{"then":"crash"}`)), "error", "message"), "unavailable", "exit status 1")
	a.wantRefusal(a.execute(token), approval.Unavailable, "exit status 3", "still approved")
	b.wantState(token, "approved", "")
	b.remove("down")
	gateWant(t, a.execute(token).Text, "done")
	b.wantCalls(`read {"then":"crash"}`, `pay {"amount":1}`)
}

func TestGateWithTheStoreDown(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	b.Write("volume", "a file where the store's folder should be")
	b.Home = b.With("COUNTERSIGN_DB=" + b.Dir + "/volume/approvals.db")
	a := b.agent()
	gateWant(t, a.call("read", `{}`).Text, "done")
	a.wantRefusal(a.call("pay", `{}`), approval.Unavailable, "has not run")
	b.remove("volume")
	a.hold(`{}`)
	b.wantCalls("read {}")
}

func TestGateJudgesEverySpellingOfACall(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent()
	const pay = `"params":{"name":"pay","arguments":{}}`
	a.Send(`{"jsonrpc":"2.0","method":"tools/call",` + pay + `}`)
	a.Send(`{"jsonrpc":"2.0","id":null,"method":"tools/call",` + pay + `}`)
	a.Send(`{"jsonrpc":"2.0","id":"x","result":{},"Method":"tools/call",` + pay + `}`)
	for members, want := range map[string]string{
		`"method":"Tools/Call",` + pay:                                                             "not a method",
		`"method":" tools/call",` + pay:                                                            "not a method",
		`"method":"tools\/c\u0061ll",` + pay:                                                       "requires approval",
		`"method":"x/y","method":"tools/call",` + pay:                                              "requires approval",
		`"method":"x/y","METHOD":"tools/call",` + pay:                                              `"method":"x/y"`,
		`"method":"tools/call","params":{"name":"read"},` + pay:                                    "requires approval",
		`"method":"tools/call","params":{"name":"pay","name":"read"}`:                              "twice",
		`"method":"tools/call","params":{"name":"read","NAME":"pay"}`:                              "letter case",
		`"method":"tools/call","params":{"name":"read","argumentſ":{}}`:                            "letter case",
		`"method":"tools/call","params":["pay",{}]`:                                                "name is required",
		`"method":"tools/call","params":{"name":"READ"}`:                                           "requires approval",
		`"method":"tools/call","params":{"name":"unlisted"}`:                                       "requires approval",
		`"method":"tools/call","params":{"name":"pay","task":{}}`:                                  "requires approval",
		`"method":"tools/call","params":{"name":"pay","requestState":"asked","inputResponses":{}}`: "requires approval",
		`"method":"tools/call","params":{"name":"read","arguments":{"a":1,"a":2}}`:                 "duplicate key",
	} {
		a.Send(`{"jsonrpc":"2.0","id":7,` + members + `}`)
		if got := string(a.Next()); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s\nwant %s", members, got, want)
		}
	}
	a.Send(`[{"jsonrpc":"2.0","id":7,"method":"tools/call",` + pay + `}]`)
	gateWant(t, string(a.Next()), "batches")
	a.Send(`{"jsonrpc":`)
	gateWant(t, string(a.Next()), "-32700")
	gateWant(t, a.call("read", `{}`).Text, "done")
	b.wantCalls("read {}")
}

func TestGateTakesCodes(t *testing.T) {
	t.Parallel()
	const secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	oathtool := testenv.Program(t, "oathtool")
	b := newGateBed(t)
	if start := b.With("REQUIRE_2FA=true").Run("", append([]string{"proxy"}, b.upstream...)...); start.Status == 0 || !strings.Contains(start.Stderr, "no secret") {
		t.Fatalf("%+v", start)
	}
	b.Home = b.With("ADMIN_TOTP_SECRET="+secret, "REQUIRE_2FA=true", "COUNTERSIGN_TOKEN=private", "OTHER=kept")
	a := b.connect("legacy", "test", `{"elicitation":{}}`, "--proof", "chat")
	gateWant(t, a.call("pay", `{"amount":1}`).Text, "\" and your 6-digit code\n")
	first, second := a.hold(`{"amount":1}`), a.hold(`{"amount":2}`)
	codeAt := func(when string) string {
		return strings.TrimSpace(testenv.Finish(t, b.Exec(oathtool, "--totp", "-b", "-N", when, secret), "").Stdout)
	}
	a.wantRefusal(a.execute(first), approval.ProofRequired, first, "6-digit code")
	a.wantRefusal(a.execute(first, `"totp_code":"`+codeAt("10 minutes ago")+`"`), approval.ProofRequired, first, "6-digit code")
	b.wantCalls()
	code := codeAt("now")
	gateWant(t, a.execute(first, `"totp_code":"`+code[:3]+" "+code[3:]+`"`).Text, "done")
	other := b.agent()
	other.wantRefusal(other.execute(second, `"totp_code":"`+code+`"`), approval.ProofRequired)
	b.wantState(second, "pending", "")
	b.wantCalls(`pay {"amount":1}`)
	gateWant(t, string(b.show(first)), `"proof":"totp"`)

	environment := a.call("read", `{"then":"environment"}`).Text
	gateWant(t, environment, "OTHER=kept")
	if seen := environment + a.Close().Stderr; strings.Contains(seen, secret) || strings.Contains(seen, "private") {
		t.Fatalf("a secret leaked:\n%s", seen)
	}
}

func TestGateDialog(t *testing.T) {
	t.Parallel()
	const yes = `{"action":"accept","content":{"decision":"approve"}}`
	for _, era := range []string{"legacy", "modern"} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			b := newGateBed(t)
			a := b.connect(era, "test", `{"elicitation":{"form":{}}}`)
			const args = `{"to":"kim","note":{"bcc":"eve\u202e"}}`
			gateWant(t, a.call("pay", args).Text, "In a dialog")
			token := a.hold(args)
			for _, nobody := range []string{`{"action":"cancel"}`, `{"action":"decline"}`, `{"action":"accept","content":{}}`} {
				question, result := a.answering("execute_approved_action", gateExecution(token), nobody)
				gateWant(t, string(question), "to: kim", "note.bcc: eve⟨U+202E⟩", `"required":["decision"]`)
				a.wantRefusal(result, approval.ProofRequired)
			}
			forged := gateCall("execute_approved_action", gateExecution(token)) + `"requestState":"countersign:form:X","inputResponses":{"countersign":` + yes + `},`
			a.wantRefusal(a.AwaitTool(a.start("tools/call", forged)), approval.ProofRequired)
			b.wantState(token, "pending", "")

			long := a.hold(`{"to":"` + strings.Repeat("long ", 1000) + `"}`)
			a.wantRefusal(a.execute(long), approval.ProofRequired, "shortened")
			_, result := a.answering("execute_approved_action", gateExecution(a.hold(`{}`)), `{"action":"accept","content":{"decision":"reject","note":"why?"}}`)
			a.wantRefusal(result, approval.Forbidden, "why?")
			b.wantCalls()

			_, result = a.answering("execute_approved_action", gateExecution(token), yes)
			gateWant(t, result.Text, "done")
			gateWant(t, string(b.show(token)), `"proof":"host"`)
			b.wantCalls("pay " + args)
		})
	}
}
