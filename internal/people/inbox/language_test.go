package inbox

import (
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

func TestNoLanguageLacksAString(t *testing.T) {
	t.Parallel()
	placeholder := regexp.MustCompile(`\{\d\}`)
	placeholders := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))))
	}
	for key, texts := range catalog() {
		for _, language := range languages() {
			if text := texts[language]; text == "" || !slices.Equal(placeholders(text), placeholders(texts[english])) {
				t.Errorf("%s in %s is %q, for %q", key, language, text, texts[english])
			}
		}
	}
}

func TestEveryStringThatIsUsedExistsOnce(t *testing.T) {
	t.Parallel()
	defined := map[string]bool{}
	for _, name := range must(fs.Glob(files, "text/*.yaml")) {
		for _, key := range regexp.MustCompile(`(?m)^[\w.]+`).FindAllString(string(must(files.ReadFile(name))), -1) {
			if defined[key] {
				t.Errorf("%s defines %s again", name, key)
			}
			defined[key] = true
		}
	}
	var used []string
	for _, status := range approval.Statuses() {
		used = append(used, "state."+string(status))
	}
	use := regexp.MustCompile(`(?:\{\{t |\(t |\.text\(|\.say\(|\brefuse\(approval\.\w+, )"(\w+\.\w*[a-z])"`)
	for _, name := range append(must(filepath.Glob("*.go")), must(filepath.Glob("pa*/*.html"))...) {
		for _, match := range use.FindAllStringSubmatch(string(must(os.ReadFile(name))), -1) {
			used = append(used, match[1])
		}
	}
	for _, key := range used {
		if !defined[key] {
			t.Errorf("no file in text/ defines %s", key)
		}
	}
	if len(used) < 100 {
		t.Errorf("only %d uses were found", len(used))
	}
}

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
		if result := testenv.Finish(t, exec.CommandContext(t.Context(), filepath.Join(programs, words[0]), words[1:]...), ""); result.Status != 0 {
			t.Errorf("%s:\n%s%s", words, result.Stdout, result.Stderr)
		}
	}
}
