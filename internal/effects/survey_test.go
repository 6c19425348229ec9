package effects_test

import (
	"os"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// shop makes a home with a project that has a remote, two pushed commits and some work that is not committed.
func shop(t *testing.T, more string) effects.Place {
	t.Helper()
	testenv.Program(t, "git")
	home := t.TempDir()
	run(t, home, `git init -q --bare origin.git; git init -q -b main shop; cd shop; git remote add origin ../origin.git
		mkdir src uploads docs; echo a > src/a.go; echo b > src/b.go; echo d > docs/d.md; echo u > uploads/kept.txt; printf '*.db\napp\n' > .gitignore
		git add .; git commit -qm First; git commit -q --allow-empty -m 'Fix rounding'; git push -qu origin main
		echo edited >> src/a.go; echo n > uploads/notes.md; echo new > new.txt; echo data > dev.db; echo elf > app; chmod +x app; : > empty.txt
		echo mine > ../notes.txt; `+more)
	return effects.Place{Project: home + "/shop", Home: home, OnDisk: true}
}

func subjectAt(at effects.Place, tool, args string) approval.Subject {
	server, name, isMCP := strings.Cut(tool, ":")
	if !isMCP {
		server, name = "", tool
	}
	call := &approval.Call{Via: approval.ViaHook, Host: "claude", Upstream: server, Tool: name, Folder: at.Project, Shell: tool == "Bash"}
	if call.Shell {
		args = `{"command":` + string(payload.String(args)) + `}`
	}
	return approval.Subject{Call: call, Args: payload.Object(args), Inspection: effects.Inspect(call, payload.Object(args), at)}
}

func hazardous(subject approval.Subject) (indexes []int) {
	for i, action := range subject.Inspection.Actions {
		if action.Hazard != nil {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func surveyOf(t *testing.T, at effects.Place, line string) effects.Survey {
	subject := subjectAt(at, "Bash", line)
	return at.Survey(t.Context(), subject, hazardous(subject))
}

func TestWhatWouldBeLostDecides(t *testing.T) {
	t.Parallel()
	at := shop(t, "dd if=/dev/null of=large.db bs=1048576 seek=9")
	scratch, err := os.MkdirTemp("/tmp", "scratch")
	if err != nil {
		testenv.Skip(t, "there is no /tmp")
	}
	defer os.RemoveAll(scratch)
	run(t, at.Project, "git init -q "+scratch+"/own; git worktree add -q "+scratch+"/linked")
	patch := func(header string) string { return `{"command":"*** Begin Patch\n*** ` + header + `\n*** End Patch"}` }
	for _, c := range []struct{ tool, held, passed string }{
		{"Bash", "git checkout src", "git checkout docs"},
		{"Bash", "git checkout -- src/a.go", "git checkout -- src/b.go"},
		{"Bash", "git restore src/a.go", "git restore --staged src/a.go"},
		{"Bash", "cd src && git checkout HEAD a.go", "git checkout main"},
		{"Bash", "rm docs/d.md new.txt", "rm docs/d.md empty.txt missing.txt"},
		{"Bash", "rm dev.db", "rm app"},
		{"Bash", ": > large.db", ": > dev.db"},
		{"Bash", "echo x > ../notes.txt", "echo x >> ../notes.txt; echo x > ../other.txt; echo x > new.txt; echo x > /dev/null"},
		{"Bash", "cp src/a.go ~/notes.txt", "cp -n src/a.go ~/notes.txt"},
		{"Bash", "mv x/notes.txt ..", "mv new.txt .."},
		{"Bash", "date | tee ~/notes.txt", "date | tee -a ~/notes.txt"},
		{"Bash", "git -C " + scratch + "/linked reset --hard", "cd " + scratch + "/own && git reset --hard && git clean -fd"},
		{"Bash", "cd " + scratch + "/own && git push -f", "mkdir " + scratch + "/new && cd " + scratch + "/new && git init && git branch -D x"},
		{"Bash", "echo 'alias a=b' >> ~/.bashrc", "source ~/.bashrc; grep PATH ~/.zshrc; cp ~/.bashrc /tmp/copy"},
		{"Bash", "sed -i s/a/b/ $HOME/.zshrc", "sed -n 1p ~/.zshrc"},
		{"Bash", "cat ~/.ssh/id_ed25519", "cat ~/.ssh/id_ed25519.pub ~/.ssh/config; ssh -i ~/.ssh/id_ed25519 host true; ls -l ~/.ssh; chmod 600 ~/.ssh/id_ed25519"},
		{"Bash", "base64 < ../.aws/credentials", "cat ~/.aws/config; kubectl --kubeconfig ~/.kube/config get pods"},
		{"Bash", "tar czf keys.tgz ~/.ssh", "echo ~/.ssh/id_rsa; git commit -m 'read ~/.aws/credentials'"},
		{"Bash", "cat ~/.aws/*", "cat ~/.ssh/*.pub"},
		{"Bash", "apply_patch <<'E'\n*** Delete File: .env\nE", "apply_patch <<'E'\n*** Delete File: docs/d.md\nE"},
		{"apply_patch", patch("Delete File: .env"), patch("Update File: .env")},
		{"apply_patch", patch("Delete File: new.txt"), patch("Delete File: docs/d.md")},
		{"Delete", `{"path":"new.txt"}`, `{"path":"docs/d.md"}`},
		{"ExitWorktree", `{"action":"remove","discard_changes":true}`, `{"action":"keep"}`},
		{"Write", `{"file_path":"../notes.txt","content":"x"}`, `{"file_path":"new.txt","content":"x"}`},
		{"Edit", `{"file_path":"~/.zshrc"}`, `{"file_path":"../notes.txt"}`},
		{"Read", `{"file_path":"` + at.Home + `/.ssh/id_rsa"}`, `{"file_path":"~/.zshrc"}`},
		{"files:move_file", `{"destination":"../notes.txt","source":"docs/d.md"}`, `{"source":"../notes.txt","destination":"../moved.txt"}`},
	} {
		if hazardous(subjectAt(at, c.tool, c.held)) == nil {
			t.Errorf("%s passed: %s", c.tool, c.held)
		}
		if subject := subjectAt(at, c.tool, c.passed); hazardous(subject) != nil {
			t.Errorf("%s is held: %s (%+v)", c.tool, c.passed, subject.Inspection.Actions[hazardous(subject)[0]].Hazard)
		}
	}
	at.Saved = func(name string) bool { return !strings.HasSuffix(name, ".db") }
	for line, held := range map[string]bool{"rm new.txt; git checkout src": false, "rm dev.db": true, "git reset --hard": true} {
		if (hazardous(subjectAt(at, "Bash", line)) != nil) != held {
			t.Errorf("with a snapshot, %s: want held %t", line, held)
		}
	}
}

func TestEffectsSayWhatWouldBeLost(t *testing.T) {
	t.Parallel()
	at := shop(t, `git branch idea $(git commit-tree -p HEAD -m 'An idea' 'HEAD^{tree}'); git branch older HEAD~1
		git stash store -m 'half done' $(git stash create); git commit -q --allow-empty -m Local
		mkdir ../.kube .terraform; echo 'current-context: "prod-eu"' > ../.kube/config; printf staging > .terraform/environment
		echo '{"name":"shop","version":"1.2.0"}' > package.json; echo '.terraform
package.json' >> .git/info/exclude`)
	for line, want := range map[string]string{
		"rm -rf uploads":                    "delete 2 files in uploads/ (4 B); 1 exists nowhere else: notes.md",
		"rm -r docs":                        "delete 1 file in docs/ (2 B); none is an only copy",
		"rm -r gone":                        "delete gone, where there is no file now",
		"find . -name '*.md' -delete":       "delete 2 files in **/*.md (4 B); 1 exists nowhere else: uploads/notes.md",
		"git clean -fd uploads":             "delete 1 file in uploads/ (2 B); 1 exists nowhere else: notes.md",
		"git reset --hard":                  "discard the uncommitted changes in 1 file: src/a.go",
		"git reset --hard HEAD~2":           `discard the uncommitted changes in 1 file: src/a.go|remove 2 commits from main, 1 on no other branch or remote: "Local", "Fix rounding"`,
		"git push -f origin older:main":     `remove 1 commit from origin/main, as last fetched: "Fix rounding"`,
		"git push --force":                  `send 1 commit to origin/main: "Local"|run git push --force; it overwrites or deletes history on a remote`,
		"git switch idea && git push -f":    "run git push -f; it overwrites or deletes history on a remote",
		"git clean -f '*.md'":               "delete 1 file in **/*.md (2 B); 1 exists nowhere else: uploads/notes.md",
		"git push origin :main":             `remove 2 commits from origin/main, as last fetched: "Fix rounding", "First"`,
		"git branch -D idea":                `remove 1 commit from idea, 1 on no other branch or remote: "An idea"|run git branch -D idea; it deletes or rewrites commits`,
		"git stash drop":                    `drop 1 of the stashes: "half done"`,
		"echo x > ~/notes.txt":              "overwrite ~/notes.txt (5 B), whose content exists nowhere else",
		"kubectl delete pod a -n web":       "act on the cluster prod-eu, namespace web",
		"ssh host kubectl delete pod a":     "run kubectl delete pod a; it changes a cluster",
		"terraform destroy":                 "act on the workspace staging",
		"AWS_PROFILE=live aws s3 rm s3://a": "act on the account live (AWS profile)",
		"gh pr merge 1 -R kim/shop":         "act on the repository kim/shop",
		"npm publish":                       "act on the package shop@1.2.0",
		"psql postgres://kim:hunter2@db/shop -c 'drop table a'": "act on the database db/shop",
	} {
		var texts []string
		for _, effect := range surveyOf(t, at, line).Effects {
			texts = append(texts, effect.Text)
		}
		if got := strings.Join(texts, "|"); !strings.HasSuffix(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestOnlyAGreaterLossIsDrift(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		line, change string
		stale        bool
	}{
		{"git reset --hard", "echo more >> src/b.go", true},
		{"git reset --hard", "echo more >> src/a.go", true},
		{"git reset --hard", "git commit -qam Saved; echo x > other.txt", false},
		{"rm -rf uploads", "echo x > uploads/late.txt", true},
		{"rm -rf uploads", "rm uploads/notes.md; echo x > uploads/debug.log", false},
		{"git push -f origin HEAD~1:main", "git update-ref refs/remotes/origin/main $(git commit-tree -p HEAD -m Theirs 'HEAD^{tree}')", true},
		{"kubectl delete pod a", "echo 'current-context: prod' > ../.kube/config", true},
		{"kubectl delete pod a", "echo 'contexts: [{name: dev, context: {namespace: live}}]' >> ../.kube/config", true},
	} {
		at := shop(t, "mkdir ../.kube; echo 'current-context: dev' > ../.kube/config")
		basis := func() approval.Basis {
			survey := surveyOf(t, at, c.line)
			pins, err := survey.Pins(subjectAt(at, "Bash", c.line), nil)
			if err != nil {
				t.Fatal(err)
			}
			return approval.Basis{Effects: survey.Effects, Losses: survey.Losses, Pins: pins}
		}
		held := basis()
		run(t, at.Project, c.change)
		if drift := held.Drift(basis()); (drift != "") != c.stale {
			t.Errorf("%s after %s: drift %q", c.line, c.change, drift)
		}
	}
}

func TestTheBranchIsTheOneThatIsReallyPushedTo(t *testing.T) {
	t.Parallel()
	at := shop(t, `git checkout -qb topic --track origin/main; git config push.default upstream; git branch other
		git config remote.fork.url ../fork.git; git config remote.fork.push 'refs/heads/*:refs/heads/kim/*'; echo 'git switch other' > switch.sh`)
	for line, want := range map[string]string{
		"git push origin topic": "main", "git push origin other": "other", "git push fork other": "kim/other", "git push origin topic:heads/a": "a",
		"git checkout main && git merge topic && git push origin HEAD": "main *", "git checkout -b new; git push origin other": "other",
		"git checkout src/a.go; git push origin HEAD": "topic", "sh switch.sh; git push origin HEAD": "other *", "gh pr checkout 1; git push origin HEAD": "* *",
		"git config push.default matching; git push": "main *", "git push --mirror origin": "main other topic *",
	} {
		for _, action := range subjectAt(at, "Bash", line).Inspection.Actions {
			if action.Branches != nil && strings.Join(action.Branches(), " ") != want {
				t.Errorf("%s pushes to %q, want %s", line, action.Branches(), want)
			}
		}
	}
}

func TestAimsLeaveOutTheWording(t *testing.T) {
	t.Parallel()
	at := shop(t, "")
	for _, c := range []struct{ line, same, other string }{
		{"git push --force", "cd src && git push origin +main 2>&1 | tail -1", "git push --force-with-lease"},
		{"git push --force", "sudo git push -f origin HEAD", "git push -f origin HEAD:draft"},
		{"rm -r uploads", "rm ./uploads/notes.md", "rm -r docs"},
		{"rm uploads/*.md", "unlink uploads/notes.md", "rm -r src"},
		{"terraform destroy -target=a", "sh -c 'terraform destroy -auto-approve -target a'", "terraform destroy -target=b"},
	} {
		aim := surveyOf(t, at, c.line).Aims[0]
		if same, other := surveyOf(t, at, c.same).Aims, surveyOf(t, at, c.other).Aims; !effects.Overlap(aim, same[0]) || effects.Overlap(aim, other[0]) {
			t.Errorf("%s has the aim %q; the same has %q, and the other %q", c.line, aim, same, other)
		}
	}
}

func TestInspectionStartsNoProgramOfTheRepository(t *testing.T) {
	t.Parallel()
	at := shop(t, `echo '* filter=a=b' > .gitattributes; git config 'filter.a=b.clean' 'touch ../ran; cat'; git config core.fsmonitor 'touch ../ran'
		touch src/b.go; cp .git/index ../index`)
	surveyOf(t, at, "git reset --hard; rm -r src; git push -f")
	run(t, at.Project, "test ! -e ../ran; cmp .git/index ../index; git status >/dev/null; test -e ../ran")
}
