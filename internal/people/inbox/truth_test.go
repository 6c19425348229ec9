package inbox

import (
	"database/sql"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func (d *desk) command(line string) approval.Item {
	d.t.Helper()
	held, err := d.Agent("bot").Hold(d.t.Context(), approval.HoldRequest{
		Topic: deskTopic, Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: "/project", Shell: true},
		Args: payload.Build(payload.Member{Key: "command", Value: payload.String(line)}),
	})
	d.check(err)
	return held.Item
}

// follow goes to the first link whose text starts with these words.
func (p shown) follow(text string) shown {
	p.t.Helper()
	link := regexp.MustCompile(`<a [^>]*href="([^"]+)"[^>]*>(?:<\w+>)?` + regexp.QuoteMeta(text)).FindStringSubmatch(p.source)
	if link == nil {
		p.t.Fatalf("%s has no link %q:\n%s", p.address, text, p.text())
	}
	return p.get(html.UnescapeString(link[1]))
}

func TestAJointApprovalGivesNarrowGrantsAndNamesThem(t *testing.T) {
	t.Parallel()
	d, want := newDesk(t, ""), queuetest.Expect{TB: t}
	var calls []approval.Item
	for _, object := range []string{"pod a", "pod b", "job x", "job y", "job z"} {
		calls = append(calls, d.command("kubectl delete "+object))
	}
	page := d.reviewer("ana").get("/").follow("Review 5 similar calls")
	page = page.submit("/review", "grant", "1", "for", "900", "prefix1", "helm", "note", "my note").expect(http.StatusBadRequest, "does not start with “helm”", "my note")
	want.Equal("helm", page.form("/review").Get("prefix1"))
	d.holds(calls[0], "queued")

	page = page.submit("/review", "grant", "1", "for", "900", "prefix1", "kubectl delete job").
		expect(http.StatusOK, "You approved 5 items", "starting with kubectl delete pod. Until", "starting with kubectl delete job. Until")
	want.Equal("my note", d.holds(calls[4], "queued approved").ReviewerNote)
	page.get("/grants").expect(http.StatusOK, "Command: kubectl delete pod a", "Command: kubectl delete job x", "0 of 20")
	want.Equal("approved pending", d.command("kubectl delete pod c").Status, d.command("kubectl delete namespace prod").Status)
}

func TestAJointVerdictNamesWhatStillWaits(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "rules: [{kind: pair, effect: ask, approvals: 2}]")
	pair := func(title string) approval.Item {
		return d.enqueue(approval.Request{Kind: "pair", Title: title, Content: `{}`})
	}
	plain, rent, wages := d.ask(`{}`), pair("Rent"), pair("Wages")
	d.reviewer("ana").get(reviewOf("approve", plain, rent, wages)).submit("/review", "note-"+string(rent.ID), "Own", "note", "Joint").
		expect(http.StatusOK, "2 of them still need someone else", "Rent: Waiting for another", "Wages: Waiting for another").lacks("You approved 3").
		get(itemPath(rent.ID)).expect(http.StatusOK, "Own Joint")
}

func TestRevokingOffersToCancelTheCallThatHasNotRun(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	call, g := d.command("git push --force origin a"), d.reviewer("ana")
	g.get(reviewOf("approve", call)+"&grant=1").submit("/review", "grant", "1", "for", "900").expect(http.StatusOK, "Allowed: ", "with the same arguments")
	g.get("/grants").submit("/grants/"+string(call.ID)+"/revoke").expect(http.StatusOK, "is still approved").
		submit(itemPath(call.ID)+"/cancel").expect(http.StatusOK, "Cancelled: ").lacks("is still approved")
	d.holds(call, "queued approved granted revoked cancelled")
}

func TestNoPageSaysThatWorkDidNotRunOnceAWaiterWasTold(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	item, g := d.ask(`{"a":1}`), d.reviewer("ana")
	path := itemPath(item.ID)
	g.get(path).submit(path + "/approve")
	must(d.Agent("bot").Wait(t.Context(), approval.WaitFor(item.Ref(), 0)))
	g.get(path).expect(http.StatusOK, "may have acted", "may come too late").lacks("nobody has picked it up").
		submit(path+"/cancel").expect(http.StatusOK, "Cancelled, but the agent had heard", "may have acted").lacks("before anyone picked")
}

func TestAPauseIsOnEveryPageAndSaysWhatStillRuns(t *testing.T) {
	t.Parallel()
	d, want := newDesk(t, ""), queuetest.Expect{TB: t}
	call, payment, admin := d.refund(1, 5), d.ask(`{}`), d.signIn("admin")
	want.OK(d.Reviewer().Approve(t.Context(), queuetest.Yes(payment)))
	paused := admin.get("/").follow("Pause").submit("/pause")
	for _, address := range []string{"/", "/history", "/account", "/nowhere", itemPath(call.ID) + "/edit"} {
		if text := admin.get(address).text(); !strings.Contains(text, "Paused: no held call runs. Agents can still pick up") {
			t.Errorf("%s reads %s", address, text)
		}
	}
	admin.get(itemPath(call.ID)).expect(http.StatusOK, "Does not run while").lacks("Runs when")
	paused.submit("/pause", "claims", "true").expect(http.StatusOK, "No queued item can be picked up")
	if _, err := d.Agent("bot").Claim(t.Context(), payment.Ref()); err == nil {
		t.Error("the payment was claimed")
	}
}

func TestSecretsAreMaskedEverywhereButInTheFullView(t *testing.T) {
	t.Parallel()
	const secret = "Zq8xK2mN7pL4vB9cR3tY"
	d := newDesk(t, "")
	line := "curl -H 'Authorization: Bearer " + secret + "' -X DELETE https://example.com/"
	first, second, g := d.command(line+"1"), d.command(line+"2"), d.reviewer("ana")
	titled := d.enqueue(approval.Request{Title: line, Priority: new(1.0), Content: `{}`})
	d.enqueue(approval.Request{Title: "On top", Priority: new(99.0), Content: `{}`})
	g.get(itemPath(titled.ID)).expect(http.StatusOK, secret)
	g.get("/").expect(http.StatusOK, "curl -H", "similar calls").lacks(secret)
	g.get("/history").expect(http.StatusOK, "curl -H").lacks(secret)
	g.get(reviewOf("approve", first, second)+"&grant=1").expect(http.StatusOK, secret).
		submit("/review", "grant", "1", "for", "900").expect(http.StatusOK, "Allowed: ").lacks(secret)
	g.get("/grants").expect(http.StatusOK, "curl -H").lacks(secret).submit("/grants/" + string(first.ID) + "/revoke").lacks(secret)
}

func TestAnExportThatCannotBeMadeSaysWhyAndKeepsTheForm(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	// The fault lies past the first bytes that a download would have sent.
	d.ask(payload.Object(`{"a":"` + strings.Repeat("x", 200<<10) + `"}`))
	altered, admin := d.ask(`{"amount":5}`), d.signIn("admin")
	page := admin.get("/export/file?topic="+deskTopic+"&since=2027-02-02&until=2027-01-01").expect(http.StatusBadRequest, "Swap the two dates")
	if !strings.Contains(page.source, `value="2027-02-02"`) {
		t.Error("the dates are gone")
	}
	db := must(sql.Open("sqlite", d.Settings.DB))
	defer db.Close()
	must(db.Exec(`UPDATE items SET content = '{"amount":9}' WHERE id = $1`, altered.ID))
	admin.get("/export/file?topic="+deskTopic).expect(http.StatusConflict, "fails verification")
}

func TestCodesAreRefusedInWordsForAPerson(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "rules: [{kind: task, when: args.amount > 100, effect: ask, proof: passkey}, {kind: task, effect: ask, proof: totp}]")
	item, g := d.ask(`{"amount":5}`), d.reviewer("ana")
	g.cookies["countersign_zone"] = "Asia%2FSeoul"
	codes := g.get("/account/codes")
	secret := codes.form("/account/codes").Get("secret")
	if !strings.Contains(codes.source, `href="otpauth://totp/`) {
		t.Error("no link opens an app")
	}
	used := d.nextCode(secret)
	codes.submit("/account/codes", "first", used).get("/account/codes").lacks(secret)

	path := itemPath(item.ID)
	g.get(path+"/edit").submit(path+"/edit", "field0", "900").submit(path+"/modify", "code", "000000").
		expect(http.StatusForbidden, "this takes your passkey", "you have none for this site").lacks(`name="code"`)
	refused := func(code string, status int, want string) {
		t.Helper()
		g.get(path).submit(path+"/approve", "code", code).expect(status, want).lacks("the human", "totp_code")
	}
	refused("12", http.StatusForbidden, "A code has 6 digits")
	refused(used, http.StatusForbidden, "has been used. Wait for your app")
	for range 5 {
		refused("000000", http.StatusForbidden, "That code is not right")
	}
	refused(d.nextCode(secret), http.StatusTooManyRequests, " KST.")
}

func TestPeopleAreChangedAndResetWithoutBeingRemoved(t *testing.T) {
	t.Parallel()
	d, want := newDesk(t, ""), queuetest.Expect{TB: t}
	ana, admin := d.reviewer("ana"), d.signIn("admin")
	user := func() auth.User { return must(d.accounts().Users(t.Context())).Users[1] }
	for typed, topics := range map[string]string{
		"client/a/*, client/b/*": "client/a/*|client/b/*", `"client/a/*" 'client/b/*'`: "client/a/*|client/b/*", "“가/*”、나": "가/*|나",
		"a/* b/*": "a/*|b/*", "project/a b\r\n\r\nit's": "project/a b|it's", `"Smith, Jones", c`: "Smith, Jones|c",
	} {
		admin.get("/people/edit?name=ana").submit("/people/update", "role", "auditor", "topics", typed).expect(http.StatusOK, "Changed ana")
		admin.get("/people/edit?name=ana").submit("/people/update", "role", "auditor")
		want.Equal("auditor "+topics, user().Role, strings.Join(user().Topics, "|"))
	}
	ana.get("/account").expect(http.StatusOK, "Auditor")
	ana.get("/people/edit?name=ana").expect(http.StatusForbidden)
	admin.get("/people/edit?name=ana").submit("/people/update", "role", "admin", "email", "two words").expect(http.StatusBadRequest, "Enter one email address")
	want.Equal("auditor", user().Role)

	admin.get("/people").submit("/people/reset", "name", "ana").submit("/people/reset").link()
	ana.get("/").lacks("Sign out")

	admin.firstPasskey()
	form := admin.get("/people").submit("/people", "name", "cho", "role", "reviewer", "topics", "x, y").follow("Go back").form("/people")
	want.Equal("cho x, y", form.Get("name"), form.Get("topics"))
}

func TestPasskeysHaveNamesOfTheirOwn(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	g := d.reviewer("ana")
	g.header.Set("User-Agent", "Firefox on Linux")
	first := g.firstPasskey()
	g.get("/account").submit("/account/passkeys/remove").expect(http.StatusOK, "“Firefox, Linux · Added", "your last passkey or code")
	d.Advance(time.Second)
	g.get("/account").expect(http.StatusOK, "on another device").sign(d.authenticator(), "/account/passkeys").expect(http.StatusOK, "set up codes on that device").
		sign(first, "/account/passkeys").expect(http.StatusOK, "Firefox, Linux (2)").submit("/account/passkeys/remove").lacks("your last passkey")
}

func TestAnItemFromTheHistoryLeadsBackThere(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.ask(`{"body":"One\r\nTwo\r\n"}`)
	page := d.reviewer("ana").get("/history?topic=client%2F42").lacks("U+000D").follow("A request").expect(http.StatusOK, "One Two").lacks("⟨U+000D")
	queuetest.Expect{TB: t}.Equal("/history?topic=client%2F42", page.follow("Back to the history").address)
}
