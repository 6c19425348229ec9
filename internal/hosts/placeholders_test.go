package hosts

import (
	"slices"
	"testing"
)

func TestCodexLeavesNoSettingToAPlaceholderThatMayGo(t *testing.T) {
	for _, name := range projectSettings {
		if !slices.Contains(codexSandbox.Placeholders, name) && !slices.Contains(codexSandbox.Placeholders, name+"/") {
			t.Errorf("the hook does not plant %s, so a command that outlasts another can write it", name)
		}
	}
}
