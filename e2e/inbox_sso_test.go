package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

// askThroughOAuth has the official MCP client sign in as someone, queue an item, and try to approve it.
func (o *inboxOffice) askThroughOAuth(idp *testenv.Issuer, subject string) (item approval.Item) {
	client := testenv.NewHome(o.TB).Exec("node", filepath.Join(testenv.NodeDir(o.TB), "oauth-client.mjs"), o.url+"/mcp", o.url+"/agent")
	var complaints strings.Builder
	client.Stderr = &complaints
	stdin, err := client.StdinPipe()
	o.NoError(err)
	stdout, err := client.StdoutPipe()
	o.NoError(err)
	o.NoError(client.Start())
	lines := bufio.NewScanner(stdout)
	if lines.Scan() {
		fmt.Fprintln(stdin, idp.Authorize(lines.Text(), subject))
	}
	o.NoError(stdin.Close())
	lines.Scan()
	saw := payload.Object(lines.Text())
	if err := client.Wait(); err != nil || !strings.Contains(testenv.TextAt(saw, "refusal"), "carries no verdict") {
		o.Fatalf("the client ended with %v: %s\n%s", err, saw, &complaints)
	}
	o.NoError(approval.Read([]byte(saw.Get("item")), &item))
	return item
}

func signInAtIssuer(tab *browser.Tab, address, subject string) {
	tab.Visit(address)
	tab.Click("#sso")
	tab.Fill("[name=sub]", subject)
	tab.Click("button")
}

func TestInboxSignsInThroughAnIssuerOnTwoReplicas(t *testing.T) {
	t.Parallel()
	idp := testenv.StartIssuer(t)
	rules := `rules: [{kind: payment, effect: ask, reviewers: ["group:finance"], not_owner: true, proof: passkey}]`
	o := openInboxOffice(t, browser.New(t), testenv.Postgres(t), rules+idp.Config(`mcp: {scopes: mcp}, groups: {finance: {role: reviewer, topic: "client/*"}}`),
		"COUNTERSIGN_KEY_FILE="+filepath.Join(t.TempDir(), "master.key"))
	idp.Register(o.url)
	for _, name := range []string{"ana", "ben"} {
		idp.SetAccount(name, `{"email":"`+name+`@example.com","email_verified":true,"groups":["finance"]}`)
	}
	ana := browser.New(t)
	signInAtIssuer(ana, o.url+"/account", "ana")
	ana.Await(".settings", "ana@example.com", "Reviewer", "group:finance")
	item := o.askThroughOAuth(idp, "ana")
	ana.Visit(o.url + inboxPath(item))
	ana.Await("#item", "ana@example.com+mcp", "Your own agent asked for this")

	signInAtIssuer(o.Tab, o.url, "ben")
	enrolPasskey(o.Tab)
	o.open(inboxPath(item))
	o.Click("[data-key=a]")
	o.Await("#notice", "Approved")
	approved := o.story(item, "queued refused approved")
	o.Equal("user:ben@example.com passkey [finance]", approved.DecidedBy, approved.Proof, approved.Votes[0].Groups)

	// He leaves the group, and it is time for a replica to ask the issuer again.
	idp.SetAccount("ben", `{"groups":[]}`)
	o.NoError(o.store.Queue.Store().Write(t.Context(), approval.AdminTopic, func(tx *store.Tx) error {
		ben, _, err := tx.LockUser("ben@example.com")
		ben.RecheckAt = time.Unix(1, 0)
		return cmp.Or(err, tx.SaveUser(ben))
	}))
	testenv.Eventually(t, "his sign-in to end", func() bool {
		return browser.Eval[bool](o.Tab, `fetch("/account").then(answer => answer.redirected)`)
	})
	o.Refused(approval.Conflict, "left a group")(o.agent().Claim(t.Context(), item.Ref()))
	o.open("/login")
	o.Click(`[action="/login/passkey"] button`)
	o.Await("#notice", "must first sign in")
	o.CheckAccessibility()
	_, err := o.store.Reviewer().Verify(t.Context(), nil, nil)
	o.NoError(err)
}
