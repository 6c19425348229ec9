package inbox

import (
	"net/http"
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func TestPeoplePageSetsGroupsAndOwners(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.addUser("bot", approval.RoleAgent, "*")
	admin := d.signIn("admin")
	admin.get("/people").submit("/people", "name", "ana", "role", "reviewer", "topics", "*", "groups", "Sales EU, finance").expect(http.StatusOK)
	admin.get("/people").expect(http.StatusOK, "group:finance", "group:sales eu")
	admin.get("/people/edit?name=ana").submit("/people/update", "role", "reviewer", "topics", "*", "groups", "").expect(http.StatusOK, "Changed ana").lacks("group:sales eu")
	admin.get("/people").submit("/people/owner", "owner", "anna").expect(http.StatusBadRequest, "no person named anna")
	admin.get("/people").submit("/people/owner", "owner", "Ana").expect(http.StatusOK, "Changed bot")
	if bot := must(d.accounts().Users(t.Context())).Users[2]; bot.Owner != "ana" {
		t.Errorf("the agent is %+v", bot)
	}
}

func TestChangeIsCarriedOutOnceASecondAdminAgrees(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "second_admin: true")
	d.addUser("boss", approval.RoleAdmin, "client/*")
	boss, admin := d.signIn("boss"), d.signIn("admin")
	carryOut := func(asked shown, words string) shown {
		asked.expect(http.StatusOK, "Nothing has changed yet", words, "Waiting for approval").lacks("Carry out")
		item := must(d.Reviewer().Pending(t.Context(), approval.PendingQuery{})).Items[0]
		admin.get(itemPath(item.ID)).expect(http.StatusOK, "Change to a user", "ana").submit(itemPath(item.ID) + "/approve")
		page := boss.get("/people")
		done := page.submit("/people/carry-out")
		page.submit("/people/carry-out", "once", "again").expect(http.StatusNotFound, "has been carried out")
		d.holds(item, "queued approved claimed succeeded")
		return done
	}
	asked := boss.get("/people").submit("/people", "name", "ana", "role", "reviewer", "topics", "client/1", "groups", "finance", "email", "ana@example.com")
	carryOut(asked, "Add ana").expect(http.StatusOK, "Sign-in link for ana")
	carryOut(boss.get("/people/edit?name=ana").submit("/people/update", "role", "reviewer", "topics", "client/1", "groups", ""), "Change ana").expect(http.StatusOK, "Changed ana")
	carryOut(boss.get("/people").submit("/people/link", "name", "ana"), "Sign-in link for ana").expect(http.StatusOK, "token=")
	remove := boss.get("/people").form("/people/link", "name", "ana", "confirmed", "1")
	carryOut(boss.send(http.MethodPost, "/people/reset", remove), "Reset ana").expect(http.StatusOK, "token=")
	carryOut(boss.send(http.MethodPost, "/people/remove", remove), "Remove ana").expect(http.StatusOK).lacks("ana@example.com")
}
