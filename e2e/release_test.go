package e2e

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

var releaseToRecord = flag.String("record", "", "record this git `revision` as a release")

// releasesDir has a folder for each release. Nothing in such a folder ever changes.
const releasesDir = "testdata/releases"

// forEachRelease runs test in parallel with each release's folder.
func forEachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	marks, _ := filepath.Glob(filepath.Join(releasesDir, "*", "commit"))
	if len(marks) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, mark := range marks {
		t.Run(filepath.Base(filepath.Dir(mark)), func(t *testing.T) {
			t.Parallel()
			test(t, filepath.Dir(mark))
		})
	}
}

func releaseFile(t *testing.T, folder, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	queuetest.Expect{TB: t}.NoError(err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestReleasedNamesRemain(t *testing.T) {
	t.Parallel()
	if *releaseToRecord != "" {
		recordRelease(t, *releaseToRecord)
	}
	for file, describe := range surfaces {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			today := describe(t, testenv.Root(), testenv.NewHome(t))
			forEachRelease(t, func(t *testing.T, folder string) {
				for _, broken := range parseSurface(releaseFile(t, folder, file)).brokenBy(today) {
					t.Error(broken)
				}
			})
		})
	}
}

func TestReleasedConfigurationLoads(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, folder string) {
		home := testenv.NewHome(t)
		home.Configure(releaseFile(t, folder, "config.yaml"))
		home.Must("policy", "check")
	})
}

// recordRelease describes a revision from its own source and binary.
func recordRelease(t *testing.T, revision string) {
	e, commit, folder := queuetest.Expect{TB: t}, testenv.Commit(t, revision), filepath.Join(releasesDir, revision)
	source := testenv.Checkout(t, commit)
	newHome := func() *testenv.Home { return homeOfBinary(testenv.NewHome(t), testenv.BuildCommit(t, commit)) }
	files := map[string]string{"commit": commit + "\n", "config.yaml": releaseFile(t, releasesDir, "config.yaml")}
	wantEveryKey(t, newHome(), files["config.yaml"])
	for file, describe := range surfaces {
		files[file] = describe(t, source, newHome()).String()
	}
	for _, command := range regexp.MustCompile(`(?m)^countersign (.*) --json:`).FindAllStringSubmatch(files["commands.txt"], -1) {
		if !strings.Contains("\n"+files["answers.txt"], "\n"+command[1]+" --json:") {
			t.Errorf("describeAnswers does not run %s --json", command[1])
		}
	}
	for _, tool := range regexp.MustCompile(`(?m)^(mcp \w+):`).FindAllStringSubmatch(files["tools.txt"], -1) {
		if !strings.Contains(files["answers.txt"], "\n"+tool[1]+":") {
			t.Errorf("describeAnswers does not call %s", tool[1])
		}
	}
	if t.Failed() {
		t.FailNow()
	}
	e.NoError(os.Mkdir(folder, 0o755))
	for file, text := range files {
		e.NoError(os.WriteFile(filepath.Join(folder, file), []byte(text), 0o644))
	}
}

// homeOfBinary returns the same home with another program in place of today's.
func homeOfBinary(home *testenv.Home, binary string) *testenv.Home {
	home = home.With()
	home.Binary = binary
	return home
}

// wantEveryKey fails unless the sample loads and uses each key that the binary
// knows. The binary lists the keys of a mapping when it meets one that it does not know.
func wantEveryKey(t *testing.T, home *testenv.Home, sample string) {
	e := queuetest.Expect{TB: t}
	home.Configure(sample)
	home.Must("policy", "check")
	var document yaml.Node
	e.NoError(yaml.Unmarshal([]byte(sample), &document))
	// used has the keys in use under each list of known keys.
	used, listing := map[string][]string{}, regexp.MustCompile(`the keys here are (.*)`)
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if own := node.Content; node.Kind == yaml.MappingNode {
			node.Content = append(slices.Clip(own), &yaml.Node{Kind: yaml.ScalarNode, Value: "unknown"}, &yaml.Node{Kind: yaml.ScalarNode, Value: "x"})
			text, err := yaml.Marshal(&document)
			e.NoError(err)
			node.Content = own
			home.Configure(string(text))
			if known := listing.FindStringSubmatch(home.Run("", "policy", "check").Stderr); known != nil {
				for pair := range slices.Chunk(own, 2) {
					used[known[1]] = append(used[known[1]], pair[0].Value)
				}
			}
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	visit(&document)
	if len(used) == 0 {
		t.Error("the binary no longer lists its keys in the words that this test knows")
	}
	for known, keys := range used {
		for key := range strings.SplitSeq(known, ", ") {
			if !slices.Contains(keys, key) {
				t.Errorf("%s/config.yaml does not use %s, among %s", releasesDir, key, known)
			}
		}
	}
}

// surface maps each name that users can rely on to facts about it, such as its
// type. A name's parent is the name up to its last space or dot.
type surface map[string][]string

// factRequired is the one fact that a later version may drop, and may not add.
const factRequired = "required"

func (s surface) add(name string, facts ...string) {
	s[name] = slices.Compact(slices.Sorted(slices.Values(append(s[name], facts...))))
}

func (s surface) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintln(&text, strings.TrimSpace(name+": "+strings.Join(s[name], "; ")))
	}
	return text.String()
}

func parseSurface(text string) surface {
	s := surface{}
	for line := range strings.Lines(text) {
		name, facts, _ := strings.Cut(line, ":")
		s.add(name)
		if facts = strings.TrimSpace(facts); facts != "" {
			s.add(name, strings.Split(facts, "; ")...)
		}
	}
	return s
}

// brokenBy lists what a program written for s would find amiss in a later surface.
func (s surface) brokenBy(later surface) (broken []string) {
	for name, facts := range s {
		now, remains := later[name]
		if !remains {
			broken = append(broken, name+" is gone")
			continue
		}
		for _, fact := range facts {
			if fact != factRequired && !slices.Contains(now, fact) {
				broken = append(broken, fmt.Sprintf("%s was %q, and is now only %q", name, fact, now))
			}
		}
	}
	for name, facts := range later {
		_, parentWasReleased := s[name[:max(strings.LastIndexAny(name, " ."), 0)]]
		if parentWasReleased && slices.Contains(facts, factRequired) && !slices.Contains(s[name], factRequired) {
			broken = append(broken, name+" has become required")
		}
	}
	slices.Sort(broken)
	return broken
}

func TestASurfaceMayOnlyGrow(t *testing.T) {
	t.Parallel()
	const released = "ask:\nask topic: required; string\nask wait: =1m; string\n"
	for _, c := range []struct{ old, new, want string }{
		{"required; ", "", ""},
		{"=1m", "=1m; =2m", ""},
		{"ask:\n", "ask:\nask schema: object\nask schema.type: required\nundo:\nundo entry: required\n", ""},
		{"ask wait", "ask patience", "ask wait is gone"},
		{"=1m; string", "=1m; number", `ask wait was "string", and is now only ["=1m" "number"]`},
		{"=1m", "=1m; required", "ask wait has become required"},
		{"ask:\n", "ask:\nask schema: required\n", "ask schema has become required"},
	} {
		later := parseSurface(strings.Replace(released, c.old, c.new, 1))
		if got := strings.Join(parseSurface(released).brokenBy(later), "\n"); got != c.want {
			t.Errorf("with %q for %q: got %q, want %q", c.new, c.old, got, c.want)
		}
	}
}
