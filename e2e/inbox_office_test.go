package e2e

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

// inboxOffice is a browser in front of real servers, with the store open beside
// them so that a test can act as agents and colleagues do.
type inboxOffice struct {
	*browser.Tab
	queuetest.Expect
	store *queuetest.Fixture
	// url is that of a proxy, which gives each request to the next server in turn.
	url   string
	topic approval.Topic
	// lag delays the answer to each form, in nanoseconds.
	lag atomic.Int64
	// posted holds the path of each form that was sent.
	posted sync.Map
}

// openInboxOffice starts one server on SQLite or, given a PostgreSQL database, two replicas.
func openInboxOffice(t *testing.T, tab *browser.Tab, database, yaml string, variables ...string) *inboxOffice {
	home := testenv.NewHome(t).With(variables...)
	settings := config.In(home.State())
	settings.DB = cmp.Or(database, settings.DB)
	home.Configure(yaml)
	o := &inboxOffice{Tab: tab, Expect: queuetest.Expect{TB: t}, store: queuetest.On(t, settings, yaml), topic: "client/42"}

	var servers []*httputil.ReverseProxy
	var turn atomic.Int64
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		servers[turn.Add(1)%int64(len(servers))].ServeHTTP(w, r)
	}))
	o.url = "http://" + strings.Replace(front.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	starting := []func() *testenv.Server{home.With("COUNTERSIGN_DB="+settings.DB).StartServer("--public-url", o.url)}
	if database != "" {
		starting = append(starting, home.With("COUNTERSIGN_DB="+database).StartServer("--public-url", o.url))
	}
	for _, listening := range starting {
		address, err := url.Parse(listening().URL)
		o.NoError(err)
		proxy := httputil.NewSingleHostReverseProxy(address)
		proxy.ModifyResponse = o.delayForms
		proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
		servers = append(servers, proxy)
	}
	front.Start()
	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})
	return o
}

func (o *inboxOffice) delayForms(answer *http.Response) error {
	if answer.Request.Method == http.MethodPost {
		o.posted.Store(answer.Request.URL.Path, true)
		time.Sleep(time.Duration(o.lag.Load()))
	}
	return nil
}

func (o *inboxOffice) open(path string) {
	o.Helper()
	o.Visit(o.url + path)
}

func (o *inboxOffice) accounts() auth.Accounts {
	return o.store.Queue.Users().As(approval.LocalUser("owner", true))
}

// hire adds a person of all topics, and returns the address of their sign-in link.
func (o *inboxOffice) hire(name string, role approval.Role, email string) string {
	o.Helper()
	user := auth.NewUser{Role: role, Topics: []string{"*"}, Email: email}
	user.Name = name
	link, err := o.accounts().Invite(o.TB.Context(), user)
	o.NoError(err)
	return link.URL
}

func (o *inboxOffice) colleague(name string) approval.Queue {
	o.hire(name, approval.RoleReviewer, "")
	return o.store.Queue.As(approval.Identified(name, approval.RoleReviewer, approval.AllTopics()))
}

func (o *inboxOffice) agent() approval.Queue { return o.store.Agent("bot") }

func (o *inboxOffice) ask(kind, title string, priority float64, content payload.Object) approval.Item {
	o.Helper()
	request := approval.Request{Topic: o.topic, Kind: kind, Title: title, Priority: &priority, Content: content}
	return o.OK(o.agent().Enqueue(o.TB.Context(), request))
}

func (o *inboxOffice) holdCommand(line string) approval.Item {
	o.Helper()
	return o.OK(o.agent().Hold(o.TB.Context(), approval.HoldRequest{
		Topic: o.topic, Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: "/project", Shell: true},
		Args: payload.Build(payload.Member{Key: "command", Value: payload.String(line)}),
		Basis: approval.Basis{Effects: []approval.Impact{
			{Type: approval.ImpactRun, Text: "run " + line, Values: map[string]string{"command": line, "hazard": "remote-history"}},
			{Type: approval.ImpactDelete, Text: "delete 2 files", Values: map[string]string{"in": "자료/", "files": "2", "bytes": "2000", "sole": "1", "names": "메모"}},
		}},
	}))
}

// loggedWipe logs a call that deletes the one file of a new project, and returns its page.
func (o *inboxOffice) loggedWipe() (page, file string) {
	history := undo.History{Settings: o.store.Queue.Settings(), Undo: config.DefaultUndo()}
	root := snapshot.Resolve(o.TempDir())
	file = filepath.Join(root, "메모")
	o.NoError(os.WriteFile(file, []byte("초안\n"), 0o600))
	entry := &undo.Entry{Project: root, Call: approval.Call{Via: approval.ViaHook, Tool: "Bash", Shell: true}, Effect: "allow", Decision: "passed"}
	entry.SetArgs(`{"command":"./tidy"}`)
	history.Begin(o.TB.Context(), undo.Call{Entry: entry, Key: root})
	o.NoError(os.Remove(file))
	history.End(o.TB.Context(), root)
	return "/activity/" + entry.ID, file
}

func (o *inboxOffice) approved(item approval.Item) approval.Item {
	o.Helper()
	return o.OK(o.store.Reviewer().Approve(o.TB.Context(), queuetest.Yes(item)))
}

func (o *inboxOffice) granted(call approval.Item) {
	o.Helper()
	_, err := o.store.Reviewer().Grant(o.TB.Context(), approval.GrantRequest{Verdict: queuetest.Yes(call)})
	o.NoError(err)
}

// unreported takes an item to the outcome "unknown".
func (o *inboxOffice) unreported(item approval.Item) approval.Item {
	o.Helper()
	o.OK(o.agent().Claim(o.TB.Context(), o.approved(item).Ref()))
	return o.OK(o.agent().Report(o.TB.Context(), approval.Report{Ref: item.Ref(), Outcome: approval.Unknown}))
}

// story fails the test unless the item's events are of these types, and returns the item as it now is.
func (o *inboxOffice) story(item approval.Item, want string) approval.Item {
	o.Helper()
	return o.Story(o.store.Reviewer(), item, want).Item
}

// text returns the text of an element, or the value of a field.
func (o *inboxOffice) text(selector string) string {
	o.Helper()
	return browser.Eval[string](o.Tab, `(element => element.value ?? element.innerText)(document.querySelector(`+approval.MustEncode(selector)+`))`)
}

func (o *inboxOffice) codeFor(secret string, later time.Duration) string {
	o.Helper()
	code, err := totp.GenerateCode(secret, time.Now().Add(later))
	o.NoError(err)
	return code
}

func inboxPath(item approval.Item) string { return "/items/" + string(item.ID) }

func inboxRow(item approval.Item) string { return "#row-" + string(item.ID) }
