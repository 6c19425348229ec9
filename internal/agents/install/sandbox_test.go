package install

import (
	"strings"
	"testing"
)

func TestCodexSandboxMergesAndIsRestored(t *testing.T) {
	t.Parallel()
	const file = ".codex/config.toml"
	files := forms("# mine\ndefault_permissions = 'mine'\n\n[features]\nnetwork_proxy = false # slow\n\n[permissions.mine]\nextends = ':workspace'\n")
	for name, text := range files {
		f := newFixture(t, map[string]string{file: text})
		f.roundTrip("codex", Options{Sandbox: true}, func() {
			f.want(name+f.get(file, "permissions", "countersign", "extends"), name+`"mine"`)
			f.want(f.get(file, "features"), `{"network_proxy":true}`)
		})
	}
	for _, text := range []string{"", "[features]\n", "[tui]\nx = 1\n", "features.apps = false\n", "features = {apps = false}\n[features2.x]\n"} {
		f := newFixture(t, map[string]string{file: text})
		f.roundTrip("codex", Options{Sandbox: true, Domains: []string{"*.example.com"}}, func() {
			f.want(f.get(file, "default_permissions"), `"countersign"`)
			f.want(f.get(file, "features", "network_proxy"), "true")
			f.want(f.get(file, "permissions", "countersign", "filesystem", "~/.countersign"), `"deny"`)
			f.want(f.get(file, "permissions", "countersign", "network", "domains", "*.example.com"), `"allow"`)
		})
	}
}

func TestClaudeSandboxMergesAndKeepsLaterChanges(t *testing.T) {
	t.Parallel()
	const file = ".claude/settings.json"
	own := `{"sandbox": {"enabled": false, "autoAllowBashIfSandboxed": false, "network": {"allowedDomains": ["pypi.org", "mine.test"]}}}` + "\n"
	f := newFixture(t, map[string]string{file: own})
	f.OS = "darwin" // which needs no further program
	f.roundTrip("claude", Options{Sandbox: true}, func() {
		f.want(f.get(file, "sandbox", "enabled")+f.get(file, "sandbox", "autoAllowBashIfSandboxed"), "truefalse")
		if domains := f.get(file, "sandbox", "network", "allowedDomains"); strings.Count(domains, `"pypi.org"`) != 1 || !strings.Contains(domains, "npmjs") {
			t.Errorf("got %s", domains)
		}
		if plan := f.install("claude", Options{}); len(plan.Changes) > 0 || plan.Unconfined {
			t.Errorf("a plain setup would change the sandbox, or offer it again: %+v", plan)
		}
	})

	elsewhere := f.settings()
	elsewhere.DB = "/srv/approvals.db"
	f.install("claude", Options{Sandbox: true, Settings: elsewhere})
	f.want(f.get(file, "sandbox", "filesystem", "denyRead"), `["~/.countersign","/srv/approvals.db","/srv/approvals.db-wal","/srv/approvals.db-shm"]`)
	f.write(file, strings.Replace(f.read(file), `"mine.test"`, `"mine.test", "later.test"`, 1))
	f.remove("claude", Options{})
	f.want(f.read(file), strings.Replace(own, `"mine.test"`, `"mine.test", "later.test"`, 1))
}

func TestRemoveRestoresWhatTheUserSetBetweenTwoSetups(t *testing.T) {
	t.Parallel()
	const file = ".claude/settings.json"
	f := newFixture(t, nil)
	f.OS = "darwin"
	f.install("claude", Options{Sandbox: true})
	f.write(file, strings.Replace(f.read(file), `"enabled": true`, `"enabled": false`, 1))
	f.install("claude", Options{Sandbox: true})
	f.want(f.get(file, "sandbox", "enabled"), "true")
	f.remove("claude", Options{})
	f.want(f.get(file, "sandbox"), `{"enabled":false}`)
}
