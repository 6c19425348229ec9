package install

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
)

const codexTrustStep = "Start Codex, type /hooks and trust each of Countersign's hooks."

// checkCodexTrust compares each hook with the hash that Codex saves in the
// user's config.toml when the user trusts it. Only Codex ever writes that.
func (in *inspection) checkCodexTrust() []diagnosis.Finding {
	config, err := readDocument(in.machine.layout(in.host, "").servers)
	if err != nil {
		return findings(diagnosis.Fail("Correct the file.", "%v", err))
	}
	var skipped []string
	for _, event := range in.host.hooks.events() {
		for _, h := range in.handlers(in.hooksDoc, event) {
			if !in.codexTrusts(config, event, h) {
				skipped = append(skipped, event)
			}
		}
	}
	if len(skipped) > 0 {
		return findings(diagnosis.Fail(codexTrustStep, "Codex silently skips the hook for %s, which is not trusted as it now stands or is turned off", strings.Join(skipped, ", ")))
	}
	return findings(diagnosis.Pass("Codex trusts the hooks"))
}

func (in *inspection) codexTrusts(config *document, event string, h handler) bool {
	const defaults = payload.Object(`{"async":false,"timeout":600}`)
	event = strings.Join(payload.Words(event), "_")
	identity := []payload.Member{
		{Key: "event_name", Value: payload.String(event)},
		{Key: "hooks", Value: payload.Value("[" + defaults.Patch(payload.Object(in.hooksDoc.get(h.at))) + "]")},
	}
	if h.matcher != "" {
		identity = append(identity, payload.Member{Key: "matcher", Value: payload.String(h.matcher)})
	}
	hash := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(payload.Build(identity...).Canonical())))
	stateOf := func(file string) payload.Value {
		group, index := h.at.parent().parent().last(), h.at.last()
		return config.get(path{"hooks", "state", strings.Join([]string{file, event, group, index}, ":")})
	}
	resolved, _ := filepath.EvalSymlinks(filepath.Dir(in.files.hooks))
	state := cmp.Or(stateOf(in.files.hooks), stateOf(filepath.Join(resolved, filepath.Base(in.files.hooks))))
	return textOf(descend(state, path{"trusted_hash"})) == hash && descend(state, path{"enabled"}) != "false"
}
