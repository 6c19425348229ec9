package policy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func TestPathBranchAndExact(t *testing.T) {
	t.Parallel()
	// A call is a shell line, or a file tool and its path. The rule must decide those that fit, and no others.
	for rule, c := range map[string]struct{ fit, others string }{
		`{path: [".env*", "~/.ssh/**"], access: read, effect: deny}`: {
			"Read .env|Read api/.ENV.local|cat .e*|cd ~ && base64 .ssh/config|source .env|wc < ../shop/.env|Read /home/kim/.ssh/config",
			"Write .env|echo A=1 >> .env|rm .env|cat *|cat src/env.go|grep .env README.md",
		},
		`{path: db/migrations, access: write, effect: deny}`: {
			"Write db/migrations/1.sql|sed -i s/a/b/ db/migrations/*|cd db && mv migrations old|rm -rf db|mv db /tmp/db|echo > db/migrations/2.sql",
			"Read db/migrations/1.sql|cat db/migrations/1.sql|Write api/db/migrations/1.sql|Write db/seed.sql|mv seed.sql db",
		},
		`{path: "src/**/*.pem", effect: deny}`: {"cat src/a.pem|Write src/x/y/a.pem", "cat a.pem|cat src/a.go"},
		`{path: "scratch/", effect: allow}`: {
			"rm -rf scratch|rm -r scratch/a scratch/*|Write scratch/a",
			"rm -rf scratch src|rm -rf scratch/../src|rm -rf scratch/$X|rm -rf ../scratch|cp .env scratch/|./run scratch|rm -rf s*|" +
				"rm -rf scratch/.*/src|rm -rf scratch/*/|cd scratch; xargs rm -rf < list",
		},
		`{command: git push, branch: [main, "release/*"], effect: deny}`: {
			"git push origin main|git push origin topic:refs/heads/release/1|git push origin a +main|git push origin HEAD:heads/main|git push -fo ci.skip origin main|git switch main && git push origin HEAD",
			"git push origin main:topic|git push main topic|git log main",
		},
		`{command: git push, branch: "kim/*", effect: allow}`: {"git push -f origin kim/a", "git push -f origin kim/a main|git push -f|git push -f origin $B|" +
			"git push -f --tags origin kim/a|git push --prune origin kim/a|git -c remote.origin.push=kim/a:main push -f origin kim/a"},
		`{command: rm -rf uploads, exact: true, effect: allow}`: {"rm -rf uploads|rm -rf uploads 2>/dev/null", "rm -rf uploads src|rm -rf uploads $X|rm -rf uploads > ~/.bashrc|" +
			"cd ~ && rm -rf uploads|cd $D && rm -rf uploads|ssh prod rm -rf uploads|PATH=. rm -rf uploads"},
		`{command: git push -f, exact: true, effect: allow}`: {"cd src && git push -f", "git -C ../other push -f|git -c remote.origin.mirror=true push -f"},
	} {
		p := mustParse(t, "rules: ["+rule+"]")
		for i, text := range strings.Split(c.fit+"|"+c.others, "|") {
			subject := shellCall(text)
			if tool, file, _ := strings.Cut(text, " "); tool == "Read" || tool == "Write" {
				subject.Call.Tool, subject.Call.Shell, subject.Args = tool, false, payload.Build(payload.Member{Key: "file_path", Value: payload.String(file)})
			}
			subject.Call.Folder = "/home/kim/shop"
			subject.Inspection = effects.Inspect(subject.Call, subject.Args, effects.Place{Home: "/home/kim"})
			ruling := p.Judge(subject)
			if decided := ruling.Rule == "rule 1" && ruling.Effect == p.Rules[0].Effect; decided != (i <= strings.Count(c.fit, "|")) {
				t.Errorf("%s and %s: %s by %q", rule, text, ruling.Effect, ruling.Rule)
			}
		}
	}
	if ruling := mustParse(t, "rules: [{branch: main, effect: deny}]").Judge(shellCall("git push origin $B")); ruling.Effect != approval.Ask {
		t.Errorf("a push to an unknown branch: %s", ruling.Effect)
	}
}

func TestPathRulesFollowLinksAndFailedChangesOfFolder(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for _, err := range []error{
		os.MkdirAll(home+"/real/scratch/own", 0o700), os.WriteFile(home+"/real/.env", nil, 0o600), os.Symlink("real", home+"/shop"),
		os.Symlink(home, home+"/real/scratch/home"), os.Symlink(".env", home+"/real/settings"), os.Symlink("real/scratch", home+"/short"),
	} {
		if err != nil {
			testenv.Skip(t, "links cannot be made here")
		}
	}
	p := mustParse(t, "rules: [{path: .env, effect: deny}, {path: [scratch/, ~/short], effect: allow}]")
	for line, want := range map[string]approval.Effect{
		"rm -rf scratch/own": approval.Allow, "cd scratch/own; rm -rf *": approval.Allow, "rm -rf ~/short/own": approval.Allow, "cat settings": approval.Deny,
		"rm -rf scratch/home/Documents": approval.Ask, "rm -rf scratch/home/../x": approval.Ask, "cd scratch/missing; rm -rf *": approval.Ask,
	} {
		subject := shellCall(line)
		subject.Call.Folder = home + "/shop"
		subject.Inspection = effects.Inspect(subject.Call, subject.Args, effects.Place{Home: home, OnDisk: true})
		if got := p.Judge(subject).Effect; got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}

func TestAPathRuleAllowsOnlyToolsForFiles(t *testing.T) {
	t.Parallel()
	p := mustParse(t, "rules: [{server: site, path: docs/, effect: allow}, {path: docs/, effect: allow}]")
	for tool, want := range map[string]approval.Effect{
		"files:write_file": approval.Allow, "site:render": approval.Allow, "github:update_file": approval.Ask, "mail:send_email": approval.Ask,
	} {
		server, name, _ := strings.Cut(tool, ":")
		subject := approval.Subject{Call: &approval.Call{Via: approval.ViaProxy, Upstream: server, Tool: name, Folder: "/srv/shop"}, Args: `{"path":"docs/a.md"}`}
		subject.Inspection = effects.Inspect(subject.Call, subject.Args, effects.Place{})
		if got := p.Judge(subject).Effect; got != want {
			t.Errorf("%s: %s, want %s", tool, got, want)
		}
	}
}

func TestWarningsNameWhatARuleReallyDoes(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]string{
		"{command: git push, effect: allow}":                    "also allows `git push --force`",
		"{command: kubectl, effect: allow}":                     "also allows `kubectl delete",
		"{command: rm -rf uploads, effect: allow}":              "also allows `rm -rf uploads ~",
		"{tool: Bash, effect: allow}":                           "allows every shell line",
		"{when: args.amount > 5, effect: ask}":                  "would stop every call",
		"{command: git push, exact: true, effect: allow}":       "",
		"{command: [git status, go test], effect: allow}":       "",
		"{tool: refund, when: args.amount > 5, effect: ask}":    "",
		"{when: has(args.cc) && args.cc != 'kim', effect: ask}": "",
	} {
		got := strings.Join(gate.Warnings(&mustParse(t, "rules: ["+rule+"]").Policy), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: %q, want %q", rule, got, want)
		}
	}
}
