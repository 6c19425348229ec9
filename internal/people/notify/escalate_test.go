package notify

import (
	"os"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

// escalate is [bed.aim] under a rule that escalates everything.
func (b *bed) escalate(target string) {
	b.Configure("rules: [{effect: ask, escalate: {after: 30m, to: [cho, dan, eve, nobody]}}]\nnotify: [{url: '" + b.url + "', " + target + "}]")
	b.NoError(os.Chtimes(b.Settings.ConfigFile(), b.Now(), b.Now()))
}

func TestAnEscalationIsSentOnceAmongServers(t *testing.T) {
	onEngines(t, "", func(b *bed) {
		b.escalate(webhook + ", min_priority: 99")
		waiting, answered := b.ask("waiting"), b.ask("answered")
		other := b.Reopen()
		b.NoError(b.serve(other))
		b.Equal("[]", story(b.after(29*time.Minute)))
		b.OK(b.Reviewer().Reject(b.Context(), queuetest.Yes(answered)))
		sent := b.one(b.after(time.Minute), `"escalate_to":["cho","dan","eve","nobody"]`)
		b.Equal("item.escalated waiting pending", sent.at("type"), sent.at("data", "title"), sent.at("data", "status"))
		b.NoError(b.serve(other))
		b.Equal("[]", story(b.after(time.Hour)))
		b.Story(b.Reviewer(), waiting, "queued")
	})
}

func TestAnEscalationIsMailedToThoseWhoHaveTheTopic(t *testing.T) {
	b := onSQLite(t, "")
	var s mailServer
	b.serveMail(s.handle)
	b.escalate("type: smtp, from: gate@example.com, to: ana@example.com")
	for name, user := range map[string]auth.NewUser{
		"cho": {Role: approval.RoleReviewer, Topics: []string{"client/*"}},
		"dan": {Role: approval.RoleReviewer, Topics: []string{"other/*"}},
		"eve": {Role: approval.RoleAgent, Topics: []string{"*"}},
	} {
		user.Name, user.Email = name, name+"@example.com"
		_, err := b.Queue.Users().As(approval.LocalUser("owner", true)).AddUser(b.Context(), user)
		b.NoError(err)
	}
	b.ask("a")
	b.ask("b", func(r *approval.Request) { r.Topic = "third/1" })
	b.Equal("[ana:ab]", s.after(b, time.Minute, nil))
	b.Equal("[cho:a]", s.after(b, 30*time.Minute, nil))
	b.Equal("[]", s.after(b, time.Hour, nil))
}
