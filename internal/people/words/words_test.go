package words

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func TestNoLanguageLacksAString(t *testing.T) {
	t.Parallel()
	placeholder := regexp.MustCompile(`\{\d\}`)
	placeholders := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))))
	}
	for key, texts := range catalog() {
		for _, language := range Languages() {
			if text := texts[language]; text == "" || !slices.Equal(placeholders(text), placeholders(texts[English])) {
				t.Errorf("%s in %s is %q, for %q", key, language, text, texts[English])
			}
		}
	}
}

// matches returns the pattern's first group wherever it matches in the files with one of the endings.
func matches(t *testing.T, within fs.FS, pattern string, endings ...string) (found []string) {
	compiled := regexp.MustCompile(pattern)
	err := fs.WalkDir(within, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			return err
		}
		text, err := fs.ReadFile(within, name)
		for _, match := range compiled.FindAllSubmatch(text, -1) {
			found = append(found, string(match[1]))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestEveryStringThatIsUsedExistsOnce(t *testing.T) {
	t.Parallel()
	defined := map[string]bool{}
	for _, key := range matches(t, files, `(?m)^([\w.-]+)`, ".yaml") {
		if defined[key] {
			t.Errorf("%s is defined twice", key)
		}
		defined[key] = true
	}
	used := matches(t, os.DirFS(".."), `(?:\{\{t |\(t |\.Text\(|\.Say\(|Refuse\(approval\.\w+, )"(\w+\.\w*[a-z])"`, ".go", ".html")
	for _, status := range approval.Statuses() {
		used = append(used, "state."+string(status))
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

func TestEveryReasonAndBuiltInRuleHasWords(t *testing.T) {
	t.Parallel()
	reasons := matches(t, os.DirFS("../../approval"), `\bReason = "(\w+)"`, "reason.go")
	families := matches(t, os.DirFS("../../effects"), `(?:\t\{"[a-z-]+", |Family: )"([a-z -]+)`, "reasons.go", "weigh.go", "hazards.go")
	for _, name := range matches(t, os.DirFS("../../effects"), `(?:\t\{|Name: )"([a-z-]+)"`, "reasons.go", "weigh.go") {
		if !Has("hazard." + name) {
			t.Errorf("effects.yaml lacks the hazard %s", name)
		}
	}
	if len(reasons) < 20 || len(families) < 5 {
		t.Fatalf("found only %v and %v", reasons, families)
	}
	for _, reason := range reasons {
		if !Has("reason." + reason) {
			t.Errorf("reasons.yaml lacks %s", reason)
		}
	}
	for _, family := range families {
		if key := "rule." + strings.NewReplacer(" ", "_", "-", "_").Replace(family); !Has(key) {
			t.Errorf("no file in text/ defines %s", key)
		}
	}
}
