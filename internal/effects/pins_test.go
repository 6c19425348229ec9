//go:build unix

package effects_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func run(t *testing.T, folder, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "EMAIL=test@example.com", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// drift holds a call in a prepared scratch folder, changes that, and says what moved.
func drift(t *testing.T, prepare, change string, args payload.Object, named ...string) string {
	t.Helper()
	call := approval.Call{Via: approval.ViaHook, Folder: t.TempDir(), Shell: named == nil}
	take := func(script string) approval.Basis {
		run(t, call.Folder, script)
		found, err := pinsOf(t, call, args, named)
		if err != nil {
			t.Fatal(err)
		}
		return approval.Basis{Pins: found}
	}
	held := take(prepare)
	if strings.Contains(approval.MustEncode(held), "hunter2") {
		t.Errorf("a credential is in %+v", held)
	}
	return held.Drift(take(change))
}

func line(text string) payload.Object {
	return payload.Build(payload.Member{Key: "command", Value: payload.String(text)})
}

func wantDrift(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("drift = %q, want %q", got, want)
	}
}

func TestFiles(t *testing.T) {
	t.Parallel()
	const prepare = "echo 1 >a; echo 1 >twin; ln -s a link; mkdir folder"
	for change, want := range map[string]string{
		"touch a; echo 1 >a; touch other": "",
		"echo 2 >a":                       "/a changed",
		"rm link":                         "/link was removed",
		"ln -sf twin link":                "/link changed",
		"touch new":                       "/new was created",
		"ln -s nowhere new":               "/new was created",
		"touch folder/x":                  "/folder changed",
	} {
		wantDrift(t, drift(t, prepare, change, `{"path":"a","more":["link","new","folder"],"unset":null}`, "path", "more", "unset", "missing"), want)
	}
}

func TestUnreadablePinFailsClosed(t *testing.T) {
	t.Parallel()
	call := approval.Call{Folder: t.TempDir()}
	run(t, call.Folder, "mkfifo pipe; ln -s loop loop")
	for _, args := range []payload.Object{`{"path":"pipe"}`, `{"path":"loop"}`, `{"path":5}`} {
		if found, err := pinsOf(t, call, args, []string{"path"}); err == nil {
			t.Errorf("%s was pinned as %v", args, found)
		}
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"bash ops/deploy.sh":                "deploy.sh changed",
		"cd ops && sudo ./deploy.sh prod":   "deploy.sh changed",
		"sh -c 'source ops/deploy.sh'":      "deploy.sh changed",
		"env A=1 python3 -u ops/deploy.sh":  "deploy.sh changed",
		"sh < ops/deploy.sh":                "deploy.sh changed",
		"wc -l ops/deploy.sh; sh /dev/null": "",
	} {
		t.Run(text, func(t *testing.T) {
			wantDrift(t, drift(t, "mkdir ops; echo true >ops/deploy.sh", "echo false >ops/deploy.sh", line(text)), want)
		})
	}
}

func TestPush(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	const (
		prepare = `git init -q -b main repo; cd repo; git commit -q --allow-empty -m 1; git branch side
			git remote add origin https://kim:hunter2@example.com/a.git`
		commit   = "cd repo; git commit -q --allow-empty -m 2"
		redirect = "cd repo; git remote set-url --push origin https://example.org/b.git"
	)
	for _, c := range []struct{ text, change, want string }{
		{"git -C repo push --force", "cd repo; touch x; git branch more; git remote add spare /nowhere", ""},
		{"git -C repo push --force", commit, "the commit of the push"},
		{"git -C repo push --force", "cd repo; git checkout -q side", "the commit of the push"},
		{"cd repo && git push -o x origin +main:prod", commit, "the commit of the push"},
		{"git --git-dir repo/.git push -f origin main", commit, "the commit of the push"},
		{"GIT_DIR=repo/.git git push -f origin main", commit, "the commit of the push"},
		{"cd repo && git push -f origin side :old", commit, ""},
		{"cd repo && git push --mirror", "cd repo; git tag v1", "the commit of the push"},
		{"cd repo && git push -f", redirect, "(https://example.com/a.git) changed to https://example.org/b.git"},
		{"cd repo && git push -f", "cd repo; git config url./elsewhere.pushInsteadOf https://", "the remote of the push"},
		{"git push -f", commit, ""},
		{"cd repo && git push -f origin main && git push origin side", "true", ""},
		{"cd repo && git push -f origin main && git push origin side", commit, "the commit of the push"},
		{"cd repo && git push origin && git push -f", "cd repo; git config remote.pushDefault /elsewhere", "changed to /elsewhere"},
	} {
		t.Run(c.text, func(t *testing.T) {
			t.Parallel()
			wantDrift(t, drift(t, prepare, c.change, line(c.text)), c.want)
		})
	}
}

func pinsOf(t *testing.T, call approval.Call, args payload.Object, named []string) ([]approval.Pin, error) {
	subject := approval.Subject{Call: &call, Args: args, Inspection: effects.Inspect(&call, args, effects.Place{})}
	return effects.Place{}.Survey(t.Context(), subject, nil).Pins(subject, named)
}
