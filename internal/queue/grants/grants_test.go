package grants_test

import (
	"fmt"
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
	if want := "[2 {[] [kubectl delete pod]} 30 {[key] []}]"; fmt.Sprint(got) != want {
		t.Errorf("groups = %v, want %s", got, want)
	}
}
