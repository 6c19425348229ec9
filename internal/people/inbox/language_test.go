package inbox

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

func TestLanguageAndThemeFollowTheBrowserUntilChosen(t *testing.T) {
	t.Parallel()
	g := newDesk(t, "").reviewer("ana")
	for accepted, want := range map[string]string{"ko-KR,ko;q=0.9,en;q=0.8": "결재함", "fr, JA;q=0.5": "受信箱", "kok": "Inbox", "": "Inbox"} {
		g.header.Set("Accept-Language", accepted)
		g.get("/").expect(http.StatusOK, want).lacks("data-theme")
	}
	page := g.get("/history").submit("/preferences", "language", "ja").submit("/preferences", "theme", "dark")
	if page.address != "/history" || !strings.Contains(page.source, `<html lang="ja" data-theme="dark">`) {
		t.Errorf("%s starts with %.80q", page.address, page.source)
	}
	page.submit("/preferences", "theme", "auto").lacks("data-theme").get("/nowhere").expect(http.StatusNotFound, "ページはありません")
}

func TestScriptsAreLintedAndTyped(t *testing.T) {
	t.Parallel()
	programs := filepath.Join(testenv.NodeDir(t), "node_modules", ".bin")
	for _, words := range [][]string{{"tsc", "--project", "."}, {"biome", "check", "--error-on-warnings", "--colors=off", "."}} {
		command := exec.CommandContext(t.Context(), filepath.Join(programs, words[0]), words[1:]...)
		command.Dir = "web"
		if result := testenv.Finish(t, command, ""); result.Status != 0 {
			t.Errorf("%s:\n%s%s", words, result.Stdout, result.Stderr)
		}
	}
}
