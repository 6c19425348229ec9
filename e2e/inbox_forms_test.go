package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

// inboxForm is a form to be sent carelessly.
type inboxForm struct {
	// fill leads to the form and fills it in.
	fill func()
	// button sends it, the page then says shows, and the record gains these events.
	button, shows, events string
	// lasts is what a reload must still show, if anything.
	lasts string
}

// inboxForms lists every form, in an order in which each finds what it needs.
func inboxForms(o *inboxOffice, mail mailpitService, passkeys bool) []inboxForm {
	on := func(path string, clicks ...string) func() {
		return func() {
			o.open(path)
			for _, selector := range clicks {
				o.Loads(func() { o.Click(selector) })
			}
		}
	}
	task := func(kind string) approval.Item { return o.ask(kind, "Pay", 50, `{"amount":5}`) }
	edited, pair, waiting := task("task"), task("pair"), o.approved(task("task"))
	editor := func() {
		o.open(inboxPath(edited) + "/edit")
		o.Fill("#field0", "7")
	}
	joint := "/review?verdict=approve&item=" + string(task("task").ID) + "&item=" + string(task("task").ID)
	o.granted(o.holdCommand("git push --force origin a"))
	o.granted(o.holdCommand("git push --force origin b"))
	otherBrowser := o.hire("boss", approval.RoleAdmin, "boss@example.com")
	_, err := o.store.Queue.Users().SpendLink(o.TB.Context(), strings.Split(otherBrowser, "=")[1], "a phone")
	o.NoError(err)
	agent := auth.NewUser{Role: approval.RoleAgent, Topics: []string{"*"}}
	agent.Name = "mailer"
	_, err = o.accounts().AddUser(o.TB.Context(), agent)
	o.NoError(err)
	var secret string
	wipe, _ := o.loggedWipe()

	forms := []inboxForm{
		{fill: func() { o.open(inboxPath(pair)); o.Fill("[name=email]", "boss@example.com") },
			button: `[action="/login/email"] button`, shows: "on its way", events: "link_issued"},
		{fill: func() {
			letter, letters := mail.await(o.TB.(*testing.T), 1)
			o.Equal("1", letters)
			o.Visit(regexp.MustCompile(`http\S+`).FindString(letter.Text))
		}, button: `[action="/login"] button`, shows: "0 of 2 approvals", lasts: "0 of 2 approvals", events: "signed_in"},

		{fill: on(inboxPath(pair)), button: "[data-key=a]", shows: "another is needed", events: "voted"},
		{fill: on(inboxPath(pair)), button: `[formaction$="/withdraw"]`, shows: "You have withdrawn", events: "vote_withdrawn"},
		{fill: on(inboxPath(pair)), button: "[data-key=r]", shows: "Rejected: Pay", events: "rejected"},
		{fill: editor, button: ".editor .primary", shows: "Your changes", lasts: "Your changes"},
		{fill: func() { editor(); o.Loads(func() { o.Click(".editor .primary") }) }, button: "[data-key=a]", shows: "Approved with changes: Pay", events: "modified"},
		{fill: on(joint), button: "#review-confirm", shows: "You approved 2 items", events: "approved approved"},
		{fill: func() { o.open(inboxPath(waiting)); o.Click(".undo summary") }, button: ".undo button", shows: "Cancelled: Pay", events: "cancelled"},
		{fill: on(inboxPath(o.unreported(task("task")))), button: "[value=failed]", shows: "Recorded as failed", events: "failed"},
		{fill: on("/grants"), button: ".records button", shows: "Revoked: ", events: "revoked"},
		{fill: on(inboxPath(o.holdCommand("make stage"))), button: "[data-key=s]", shows: "this same command", events: "approved granted"},
		{fill: on(wipe), button: ".verdict button", shows: "The files are put back", lasts: "An undo"},
		{fill: on("/pause"), button: "#pause button", shows: "Paused: no held call", lasts: "Paused: no held call", events: "setting_changed"},
		{fill: on("/pause"), button: "#resume button", shows: "Resumed", events: "setting_changed"},
		{fill: func() { o.open("/history"); o.Click(".menu summary") }, button: "[name=theme][value=dark]", shows: "History"},

		{fill: func() { o.open("/people"); o.Fill("[name=name]", "ana"); o.Fill("[name=topics]", "a/*") },
			button: ".invite button", shows: "token=", lasts: "token=", events: "link_issued user_added"},
		{fill: func() { o.open("/people/edit?name=ana"); o.Fill("[name=topics]", "b/*") }, button: ".invite button", shows: "Changed ana", events: "user_updated"},
		{fill: func() { o.open("/people"); o.Fill("[name=owner]", "boss") }, button: "#agents button", shows: "Changed mailer", events: "user_updated"},
		{fill: on("/people"), button: "[data-name=ana] button", shows: "token=", lasts: "token=", events: "link_issued"},
		{fill: on("/people", `[data-name=ana] [formaction$=reset]`), button: "#guard button", shows: "ana has been reset", lasts: "token=", events: "link_issued user_reset"},
		{fill: on("/people", `[data-name=ana] [formaction$=remove]`), button: "#guard button", shows: "Removed ana", events: "user_removed"},
		{fill: on("/account"), button: `[action="/account/link"] button`, shows: "token=", lasts: "token=", events: "link_issued"},
		{fill: on("/account"), button: `[action="/account/revoke"] button`, shows: "is signed out", events: "signed_out"},

		{fill: func() { o.open("/account/codes"); secret = o.text(".secret"); o.Fill("[name=first]", "1") },
			button: ".signin button", shows: "does not come from the key", lasts: "Scan this"},
		{fill: func() {
			o.open("/account/codes")
			o.Equal(secret, o.text(".secret"))
			o.Fill("[name=first]", o.codeFor(secret, 0))
		}, button: ".signin button", shows: "Codes are on", events: "totp_enrolled"},
		{fill: func() {
			on("/account", `[action="/account/codes/remove"] button`)()
			o.Await("#guard", "your last passkey or code")
			o.Fill("[name=code]", o.codeFor(secret, 30*time.Second))
		}, button: "#guard button", shows: "Codes are off", events: "totp_removed"},
	}
	signOut := inboxForm{fill: func() { o.open("/"); o.Click(".menu summary") }, button: `[action="/logout"] button`, shows: "You have signed out", events: "signed_out"}
	if !passkeys {
		return append(forms, signOut)
	}
	return append(forms,
		inboxForm{fill: on("/account"), button: "#passkeys header button", shows: "The passkey is added", events: "passkey_added"},
		signOut,
		inboxForm{fill: on("/login"), button: `[action="/login/passkey"] button`, shows: "waiting", events: "signed_in"},
		inboxForm{fill: on("/account", "#passkeys li button"), button: "#guard button", shows: "The passkey is removed", events: "passkey_removed"},
	)
}

// eventsSince returns the sorted types of the events after those that seen has counted, and counts them.
func (o *inboxOffice) eventsSince(seen map[approval.Topic]int64) string {
	var types []string
	o.NoError(o.store.Queue.Store().Read(o.TB.Context(), func(r store.Reader) error {
		for _, topic := range []approval.Topic{o.topic, approval.AdminTopic} {
			events, err := r.Events(topic, seen[topic], approval.MaxLimit)
			o.NoError(err)
			for _, event := range events {
				types, seen[topic] = append(types, string(event.Type)), event.Seq
			}
		}
		return nil
	}))
	slices.Sort(types)
	return strings.Join(types, " ")
}

// The answer to a form takes 200 ms, so a second click after 120 ms sends it again,
// to the other replica. With the script, one after 300 ms can meet the next page.
func TestEveryFormActsOnceOnTwoReplicas(t *testing.T) {
	t.Parallel()
	for _, scripts := range testenv.Variants(true, false) {
		t.Run(fmt.Sprint("scripts=", scripts), func(t *testing.T) {
			t.Parallel()
			mail := startMailpit(t, "--smtp-require-starttls")
			yaml := fmt.Sprintf(`{rules: [{kind: pair, effect: ask, approvals: 2}], notify: [{type: smtp, url: "smtp://kim@%s", secret: HUSH, from: a@example.com}]}`, mail.smtp)
			o := openInboxOffice(t, browser.New(t), testenv.Postgres(t), yaml, "SSL_CERT_FILE="+mail.certificate)
			o.Resize(1000, 640) // the desktop layout, with half as much to paint on each of some 200 pages
			gap := 120 * time.Millisecond
			if scripts {
				gap = 300 * time.Millisecond
				o.AddAuthenticator()
			} else {
				o.DisableScripts()
			}
			seen := map[approval.Topic]int64{}
			for _, form := range inboxForms(o, mail, scripts) {
				form.fill()
				o.eventsSince(seen)
				o.lag.Store(int64(200 * time.Millisecond))
				o.Loads(func() { o.DoubleClick(form.button, gap) })
				o.lag.Store(0)
				o.Await("body", form.shows)
				o.Reload()
				o.Await("body", form.lasts)
				o.wantNoError(form.button + ", reloaded")
				o.Back()
				o.wantNoError(form.button + ", after Back")
				if got := o.eventsSince(seen); got != form.events {
					t.Fatalf("%s, for %q, recorded %q and not %q", form.button, form.shows, got, form.events)
				}
			}
			if scripts {
				o.wantEveryFormSent()
			}
		})
	}
}

func (o *inboxOffice) wantNoError(when string) {
	o.Helper()
	if !browser.Eval[bool](o.Tab, `!!document.querySelector(".top") && !document.querySelector(".refused, [data-page=error]")`) {
		o.Fatalf("%s: the page reads\n%s", when, o.text("body"))
	}
}

// wantEveryFormSent fails for a form in the inbox's source that the table lacks.
func (o *inboxOffice) wantEveryFormSent() {
	// This form exists only under second_admin, which would hold up the others. The inbox's own tests send it.
	sent := map[string]bool{"/people/carry-out": true}
	for path := range o.posted.Range {
		sent[regexp.MustCompile(`^(/items|/grants|/activity)/[^/]+`).ReplaceAllString(path.(string), "$1/{id}")] = true
	}
	paths := inboxSourceMatches(o.TB, "*/*.go", `(?:\.Form\(|\.mount\(s, )"(/[^"]*)"`)
	for _, path := range paths {
		if !sent[path] {
			o.Errorf("no test sends the form %s", path)
		}
	}
	if len(paths) < 20 {
		o.Errorf("the source has only the forms %v", paths)
	}
}

// inboxSourceMatches returns the pattern's group wherever it matches in the inbox's files.
func inboxSourceMatches(t testing.TB, glob, pattern string) (found []string) {
	files, _ := filepath.Glob(filepath.Join(testenv.Root(), "internal", "people", "inbox", glob))
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(source, -1) {
			found = append(found, string(match[1]))
		}
	}
	return found
}
