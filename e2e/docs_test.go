package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	t.Parallel()
	link, heading, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*?)\r?$`), regexp.MustCompile(`[^\pL\pN _-]`)
	top, _ := filepath.Glob(filepath.Join(testenv.Root(), "*.md"))
	manual, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	linked := map[string]bool{}
	for _, page := range append(top, manual...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			linked[target] = linked[target] || filepath.Base(page) == "README.md"
			_, err := os.Stat(target)
			there, _ := os.ReadFile(target)
			anchors := map[string]bool{"": true}
			for _, title := range heading.FindAllStringSubmatch(string(there), -1) {
				anchors[strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")] = true
			}
			if err != nil || !anchors[found[2]] {
				t.Errorf("%s has the broken link %s", filepath.Base(page), found[0])
			}
		}
	}
	for _, page := range manual {
		if !linked[page] {
			t.Errorf("the README does not list %s", filepath.Base(page))
		}
	}
}
