package queue_test

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

const teamRules = `rules:
  - {kind: wire, effect: ask, approvals: 2}
  - {kind: coded, effect: ask, approvals: 2, proof: totp}
  - {kind: signed, effect: ask, approvals: 2, proof: passkey}`

// team is a store with real users: the agent bot, and the reviewers ana and ben.
type team struct {
	queuetest.Expect
	*queuetest.Fixture
	ctx           context.Context
	bot, ana, ben *queue.Session
}

// withTeam runs a test on both engines. Its record must then verify, in the store and as an export.
func withTeam(t *testing.T, test func(*team)) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB = newDB(t)
		m := &team{Expect: queuetest.Expect{TB: t}, Fixture: queuetest.On(t, s, teamRules), ctx: t.Context()}
		m.bot = m.Queue.As(m.add("bot", approval.RoleAgent))
		m.ana = m.Queue.As(m.add("ana", approval.RoleReviewer))
		m.ben = m.Queue.As(m.add("ben", approval.RoleReviewer))
		test(m)
		m.verify()
	})
}

func (m *team) verify() {
	m.must(m.Reviewer().Verify(m.ctx, nil, nil))
	public, err := m.Reviewer().AuditKey(m.ctx)
	m.NoError(err)
	key, err := audit.ParseKey(public.Key)
	m.NoError(err)
	topics, err := m.Reviewer().Topics(m.ctx)
	m.NoError(err)
	for _, each := range append(topics.Topics, approval.TopicCount{Topic: approval.AdminTopic}) {
		var file bytes.Buffer
		m.NoError(m.Reviewer().Export(m.ctx, audit.Request{Topic: each.Topic}, &file, nil))
		m.must(audit.VerifyFile(&file, key, nil))
	}
}

func (m *team) must(_ any, err error) {
	m.Helper()
	m.NoError(err)
}

func owner() approval.Caller { return approval.LocalUser("owner", true) }

func (m *team) accounts() auth.Accounts { return m.Queue.Users().As(owner()) }

func named(name string) auth.TokenRequest {
	return auth.TokenRequest{UserRef: auth.UserRef{Name: name}}
}

// add makes a user of all topics, and returns them as a server admits their token.
func (m *team) add(name string, role approval.Role) approval.Caller {
	m.Helper()
	issued, err := m.accounts().AddUser(m.ctx, auth.NewUser{TokenRequest: named(name), Role: role, Topics: []string{"*"}})
	m.NoError(err)
	credential, err := m.Queue.Users().NewRoster().Verify(issued.Token)
	m.NoError(err)
	return credential.Caller
}

func (m *team) remove(name string) {
	m.Helper()
	m.must(m.accounts().RemoveUser(m.ctx, auth.UserRef{Name: name}))
}

func (m *team) reset(name string) {
	m.Helper()
	m.must(m.Queue.Users().ResetFactors(m.ctx, owner(), name, auth.Confirmation{}))
}

func (m *team) ask(kind string, content payload.Object) approval.Item {
	m.Helper()
	request := queuetest.Request(content)
	request.Kind = kind
	return m.OK(m.bot.Enqueue(m.ctx, request))
}

func (m *team) yes(by *queue.Session, item approval.Item) approval.Item {
	m.Helper()
	return m.OK(by.Approve(m.ctx, queuetest.Yes(item)))
}

func (m *team) cancel(by *queue.Session, item approval.Item) approval.Item {
	m.Helper()
	return m.OK(by.Cancel(m.ctx, approval.Cancellation{Ref: item.Ref()}))
}

func (m *team) wait(by *queue.Session, item approval.Item) approval.Item {
	m.Helper()
	waited, err := by.Wait(m.ctx, approval.WaitFor(item.Ref(), 0))
	m.NoError(err)
	return waited.Item
}

// listed returns an item as lists show it.
func (m *team) listed(item approval.Item) approval.Item {
	m.Helper()
	page, err := m.Reviewer().History(m.ctx, approval.HistoryQuery{})
	m.NoError(err)
	for _, listed := range page.Items {
		if listed.ID == item.ID {
			return listed
		}
	}
	m.Fatalf("%s is not listed", item.ID)
	return approval.Item{}
}

func (m *team) refund(order int) approval.Item {
	m.Helper()
	return m.OK(m.bot.Hold(m.ctx, queuetest.Refund(payload.Object(fmt.Sprintf(`{"order":%d}`, order)))))
}

// grant approves a refund, and this many more of any order.
func (m *team) grant(by *queue.Session, call approval.Item, uses int) approval.Granted {
	m.Helper()
	request := approval.GrantRequest{Verdict: queuetest.Yes(call), Reach: approval.Reach{Any: []string{"order"}}, Uses: &uses}
	granted, err := by.Grant(m.ctx, request)
	m.NoError(err)
	return granted
}

func (m *team) grants() int {
	m.Helper()
	list, err := m.Reviewer().Grants(m.ctx, approval.GrantsQuery{})
	m.NoError(err)
	return len(list.Grants)
}

func (m *team) runs(call approval.Item) bool {
	m.Helper()
	return m.Answer(m.bot.Release(m.ctx, approval.Release{Ref: call.Ref(), Call: *call.Call})).Released
}

// link returns the secret of a new sign-in link.
func (m *team) link(by approval.Caller, name string) string {
	m.Helper()
	link, err := m.Queue.Users().As(by).IssueLink(m.ctx, auth.LinkRequest{Name: name})
	m.NoError(err)
	address, err := url.Parse(link.URL)
	m.NoError(err)
	return address.Query().Get("token")
}

// signIn returns the cookie for a link, or "" if the link is refused.
func (m *team) signIn(link string) string {
	cookie, _ := m.Queue.Users().SpendLink(m.ctx, link, "a phone")
	return cookie
}

func (m *team) signedIn(cookie string) bool {
	_, err := m.Queue.Users().Recognize(m.ctx, cookie)
	return err == nil
}

func (m *team) browser(cookie string) auth.SignIn {
	m.Helper()
	signIn, err := m.Queue.Users().Recognize(m.ctx, cookie)
	m.NoError(err)
	return signIn
}

func (m *team) adminRecord() string {
	m.Helper()
	var file bytes.Buffer
	m.NoError(m.Reviewer().Export(m.ctx, audit.Request{Topic: approval.AdminTopic}, &file, nil))
	return file.String()
}
