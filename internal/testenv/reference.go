package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Update is set by -update, which rewrites generated files in place of checking them.
var Update = flag.Bool("update", false, "rewrite generated pages and fixtures")

// Reference checks the end of a page under docs/, which follows the comment that
// names this test, against the text that it is generated from.
func Reference(t *testing.T, page, want string) {
	t.Helper()
	path, marker := filepath.Join(Root(), "docs", page), "-run "+t.Name()+" -update -->\n"
	data, err := os.ReadFile(path)
	must(t, err)
	written, generated, found := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), marker)
	switch {
	case !found:
		t.Fatalf("docs/%s lacks the line that ends in %q", page, marker)
	case *Update:
		must(t, os.WriteFile(path, []byte(written+marker+want), 0o644))
	case generated != want:
		t.Fatalf("docs/%s is stale; run this package's tests with: -run %s -update", page, t.Name())
	}
}
