package grants_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/grants"
)

func call(tool string, args payload.Object) approval.Item {
	return approval.Item{
		Status: approval.Pending, Bar: approval.Bar{Proof: approval.ProofHost}, Content: args,
		Call: &approval.Call{Via: approval.ViaHook, Host: "claude", Tool: tool, Folder: "/project", Shell: tool == "Bash"},
	}
}

func line(text string) approval.Item {
	return call("Bash", payload.Build(payload.Member{Key: "command", Value: payload.String(text)}))
}

func TestPrefixCoversOnlyCommandsThatStartWithIt(t *testing.T) {
	given, reach := line("cd app && git push --force origin a"), approval.Reach{Prefix: strings.Fields("git push --force origin")}
	for text, want := range map[string]bool{
		"cd app && git push --force origin b":                               true,
		"cd app; git  'push' --force origin b; git push --force origin c":   true,
		"git push --force origin b":                                         false,
		"cd ../other && git push --force origin b":                          false,
		"cd app && git push --force origin2 b":                              false,
		"cd app && git push --force $REMOTE b":                              false,
		"cd app && git push --force origin b && rm -rf src":                 false,
		"cd app && git push --force origin $(rm -rf src)":                   false,
		"cd app && git push --force origin b > ~/.bashrc":                   false,
		"cd app && GIT_SSH_COMMAND=./x git push --force origin b":           false,
		"cd app && export GIT_SSH_COMMAND=./x && git push --force origin b": false,
		"cd app && sudo git push --force origin b":                          false,
		"cd app && ./git push --force origin b":                             false,
		"cd app && git push --force origin 'b":                              false,
		"":                                                                  false,
	} {
		if later := line(text); grants.Covers(reach, &given, &later) != want {
			t.Errorf("covers %q: %t", text, !want)
		}
	}
	for _, wide := range []approval.Reach{{Any: []string{"command"}}, {Prefix: []string{"git", "reset"}}, {Prefix: []string{"gi"}}} {
		if grants.Check(wide, &given) == nil {
			t.Errorf("%+v was accepted", wide)
		}
	}
}

func TestGrantDoesNotCoverAChangedScript(t *testing.T) {
	pinned := func(text, state string) approval.Item {
		item := line(text)
		item.Basis = payload.Object(approval.MustEncode(approval.Basis{Pins: []approval.Pin{{Kind: approval.PinScript, Name: "/project/deploy.sh", State: state}}}))
		return item
	}
	given, same, changed := pinned("bash deploy.sh a", "1"), pinned("bash deploy.sh b", "1"), pinned("bash deploy.sh a", "2")
	reach := approval.Reach{Prefix: []string{"bash", "deploy.sh"}}
	if !grants.Covers(reach, &given, &same) || grants.Covers(reach, &given, &changed) {
		t.Error("the grant must cover the script only while it is unchanged")
	}
}

func TestGrantDoesNotCoverAPushToAnotherAddress(t *testing.T) {
	push := func(commit, address string) *approval.Item {
		item := line("git push --force origin")
		item.Basis = payload.Object(approval.MustEncode(approval.Basis{Pins: []approval.Pin{
			{Kind: approval.PinCommit, Name: "/project", State: commit, Detail: commit},
			{Kind: approval.PinRemote, Name: "/project", State: address + commit, Detail: address},
		}}))
		return &item
	}
	given := push("1", "git@example.com:api")
	if !grants.Covers(approval.Reach{}, given, push("2", "git@example.com:api")) || grants.Covers(approval.Reach{}, given, push("1", "git@example.net:api")) {
		t.Error("the grant must cover new commits, and only to the approved address")
	}
}

func TestGroups(t *testing.T) {
	strict := call("delete", `{"bucket":"logs","key":"x"}`)
	strict.Approvals = 2
	items := []approval.Item{line("kubectl delete pod a"), call("delete", `{"bucket":"photos","key":"y"}`), strict, line("kubectl apply -f x")}
	for i := range 30 {
		items = append(items, call("delete", payload.Object(fmt.Sprintf(`{"bucket":"logs","key":"%d"}`, i))))
	}
	items = append(items, line("kubectl delete pod b"), line("kubectl delete pod c && rm -rf src"))
	var got []string
	for _, group := range grants.Groups(items) {
		got = append(got, fmt.Sprint(len(group.Items), group.Reach))
	}
	if want := "[2 {[] [kubectl delete pod] false} 30 {[key] [] false}]"; fmt.Sprint(got) != want {
		t.Errorf("groups = %v, want %s", got, want)
	}
}

func TestTheFirstCallOfAGroupCoversTheOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	grouped := 0
	for range 30 {
		items := make([]approval.Item, 40)
		for i := range items {
			items[i] = line(pick("", "", "cd app; ", "X=1 ", "$X; ") + pick("kubectl delete pod ", "kubectl delete job ", "sh run.sh ") + pick("a", "b", "", "c > d"))
			if i%3 == 0 {
				items[i] = call(pick("put", "delete"), payload.Object(fmt.Sprintf(`{"a":%s,%s:%s}`, pick("1", "2"), pick(`"b"`, `"c"`), pick("1", "2"))))
			}
			pin := approval.Pin{Kind: approval.PinKind(pick("script", "remote", "file")), Name: "run.sh", State: pick("1", "2"), Detail: pick("x", "y")}
			items[i].Basis = payload.Object(pick("", "", "", approval.MustEncode(approval.Basis{Pins: []approval.Pin{pin}})))
			items[i].ID, items[i].RequestedBy = approval.ID(fmt.Sprint(i)), approval.Agent(pick("a", "a", "a", "b"))
		}
		seen := map[approval.ID]bool{}
		for _, group := range grants.Groups(items) {
			for _, member := range group.Items {
				first := &group.Items[0]
				if seen[member.ID] || grants.Check(group.Reach, first) != nil || !grants.Covers(group.Reach, first, &member) {
					t.Fatalf("%+v with %s does not cover %s, or that is in two groups", group.Reach, first.Content, member.Content)
				}
				seen[member.ID] = true
			}
		}
		grouped += len(seen)
	}
	if grouped < 100 {
		t.Errorf("only %d calls were grouped", grouped)
	}
}

// Allocations stand for work here, since they do not depend on the machine's load.
func TestGroupingIsLinear(t *testing.T) {
	work := func(calls int) float64 {
		return testing.AllocsPerRun(1, func() {
			items := make([]approval.Item, calls)
			for i := range items {
				items[i] = line(fmt.Sprintf("rm -r x%d\nkubectl delete pod a\nkubectl delete pod b%[1]d", i))
			}
			grants.Groups(items)
		})
	}
	if few, many := work(10), work(40); many > 5*few {
		t.Errorf("four times the calls take %.1f times the work", many/few)
	}
}
