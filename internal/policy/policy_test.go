package policy

import (
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func TestTheFolderDecidesWhatIsDisposable(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		folder, line string
		want         approval.Effect
	}{
		{"/tmp/a/shop", "rm -rf src", approval.Ask},
		{"/tmp/a/shop", "rm -rf /tmp/a/data", approval.Ask},
		{"/tmp/a/shop", "rm -rf /tmp/b", approval.Allow},
		{"/tmp", "rm -rf d", approval.Ask},
		{"/home/dev/build/shop", "rm -rf /home/dev/build/shop/src", approval.Ask},
		{project, "rm -rf ~/shop/dist", approval.Allow},
		{project, "rm -rf ~/bin", approval.Ask},
		{project, "cd /tmp/x; rm -rf *", approval.Ask},
		{"", "rm -rf dist; rm a.txt", approval.Allow},
		{"", "rm -rf /bin", approval.Ask},
		{`C:\shop`, `rm -rf dist`, approval.Allow},
	} {
		subject := shellCall(c.line)
		subject.Call.Folder = c.folder
		if got := Default().Judge(subject).Effect; got != c.want {
			t.Errorf("%s in %q: got %s", c.line, c.folder, got)
		}
	}
}

func TestBuiltinRulesAreWellFormed(t *testing.T) {
	t.Parallel()
	for heading, line := range builtinLines() {
		for term := range strings.FieldsSeq(line) {
			if name, ok := strings.CutPrefix(term, "@"); ok && check(name) == nil || heading.reason == "" {
				t.Errorf("%s: %s", line, term)
			}
		}
	}
}

// FuzzJudge checks that no line panics a built-in rule or cancels a held command before it.
func FuzzJudge(f *testing.F) {
	for _, line := range corpus(f, "dangerous.txt") {
		f.Add(line)
	}
	f.Add("rm " + strings.Repeat("{a,b}", 500))
	f.Fuzz(func(t *testing.T, text string) {
		subject := shellCall("git push --force\n" + text)
		Protection{Home: "/home/dev/.countersign", UserHome: "/home/dev"}.Objection(*subject.Call, subject.Args)
		if Default().Judge(subject).Effect != approval.Ask {
			t.Fatal("the line passed")
		}
	})
}
