package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
)

// folder has the files of /p by their names.
type folder map[string]string

func (f folder) Read(file string) (string, bool) {
	text, ok := f[strings.TrimPrefix(file, "/p/")]
	return text, ok
}

func (f folder) Glob(pattern string) (files []string) {
	for name := range f {
		if fits, _ := path.Match(pattern, "/p/"+name); fits {
			files = append(files, "/p/"+name)
		}
	}
	slices.Sort(files)
	return files
}

func (folder) Follow(*Run) {}

func (f folder) follow(line string) *Trail {
	trail := NewTrail(f)
	trail.Analyze(line, "/p")
	return trail
}

// marks lists the arguments of each command named x that a trail has found.
func marks(trail *Trail) string {
	var list []string
	for _, found := range trail.Found {
		if text := strings.TrimPrefix(listed([]Command{found.Command}), "x|"); found.Program == "x" && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return strings.Join(list, " ")
}

var reached = []struct{ script, args, want string }{
	{`x "$1" "$2" $# "$@" "$*"`, `a 'b c'`, "a|b c|2|a|b c|a b c"},
	{`x "${@:2}" ${1+"$@"} "${3:-d}" "${1:+e}"`, `a b`, "b|a|b|d|e"},
	{`x "$(dirname "$0")" "${0%/*}" "${0##*/}" "$(cd "$(dirname "${BASH_SOURCE[0]}")/.." >/dev/null && pwd)"`, "", "/p|/p|s|/"},
	{`f() { x never; }; g() { x "$1"; }; g called`, "", "called"},
	{`f() { f; x once; }; f`, "", "once"},
	{`v=a; f() { local v=b; w=c; x $v; }; f; x $v $w`, "", "b a|c"},
	{`git() { command git "$@"; x after; }; git a`, "", "after"},
	{`case "$1" in a|b) x ab;; c*) x c;; *) x other;; esac`, "b", "ab"},
	{`case "$1" in a) x a;& b) x b;; c) x c;; esac`, "a", "a b"},
	{`case "${1:-}" in a) x a;; "") x none;; esac`, "", "none"},
	{`case "$1" in a) x a;; b) x b;; esac`, `"$V"`, "a b"},
	{`a() { x a; }; b() { x b; }; "$@"`, "b", "b"},
	{`if [ "$1" = a ]; then x a; elif [[ $1 == b* && $# -eq 1 ]]; then x b; else x c; fi`, "be", "b"},
	{`if [ -f z ]; then x a; else x b; fi`, "", "a b"},
	{`[ -n "${CI:-}" ] && x a; [ "$V" ] || x b`, "", "a b"},
	{`[ $# -gt 0 ] || { x usage; exit 1; }; x work`, "", "usage"},
	{`die() { exit 1; }; (( $# > 0 )) || die; x work`, "a", "work"},
	{`die() { exit 1; }; (( $# > 0 )) || die; x work`, "", ""},
	{`: "${1:?usage}"; x work`, "", ""},
	{`y || exit 1; (exit); y | exit; x still`, "", "still"},
	{`f() { y && return; v=b; }; v=a; f; x $v`, "", "${v}"},
	{`dry() { [ "$D" = 1 ]; }; D=1; if ! dry; then x real; fi`, "", ""},
	{`exec x a; x b`, "", "a"},
	{`while [ $# -gt 0 ]; do case $1 in -f) F=1;; -n) N=$2; shift;; esac; shift; done; [ "$F" = 1 ] && x forced; x "$N"`, "-n a", "a"},
	{`while [ $# -gt 0 ]; do case $1 in -f) F=1;; esac; shift; done; [ "$F" = 1 ] && x forced`, "", ""},
	{`for a; do [ "$a" = -f ] && F=1; done; [ -n "$F" ] && x forced`, "b -f", "forced"},
	{`for a in "$@"; do [ "$a" = -f ] && F=1; done; [ -n "$F" ] && x forced`, "b", ""},
	{`while getopts fqn: o; do case $o in f) x f;; q) x q;; n) x $OPTARG;; esac; done; shift $((OPTIND-1)); x "$@"`, "-qn a b", "q a b"},
	{`eval set -- "$(getopt -o fq -- "$@")"; while :; do case $1 in -f) x f;; -q) x q;; --) break;; esac; shift; done; x end`, "-q", "q end"},
	{`n=0; while y; do n=$((n+1)); done; [ $n -gt 5 ] && x many`, "", "many"},
	{`n=0; ((n++)); [ $n = 1 ] && x one`, "", "one"},
	{`while true; do y && break; done; x after; while :; do y; done; x never`, "", "after"},
	{`a=(-r); a+=("b c"); x "${a[@]}" ${#a[@]} "${a[1]}"`, "", "-r|b c|2|b c"},
	{`c="x a $V"; $c; eval "x b"`, "", "a|$V b"},
	{`IFS=$'\n\t'; v="a b"; x $v`, "", "a b"},
	{`trap 'x "$t"' EXIT; t=$(mktemp -d -t a.XXXX); exit 0`, "", "/tmp/tmp.XXXXXXXXXX"},
	{`alias a='x never'; git config alias.a '!x never'`, "", ""},
	{`. ./lib; greet $v`, "", "lib|set"},
	{`export v=a; v=b; w=c sh child d`, "", "b|c|d"},
	{`for f in chil*; do sh "$f"; done`, "", "$v|$w|"},
	{`API_TOKEN=abc; url=postgres://me:pw@db/a; . ./.env; x $API_TOKEN $url $plain`, "", "${API_TOKEN}|${url}|${plain}"},
	{"x before\n)\nx after", "", "before"},
	{"x a\r\nx b\r\n", "", "a b"},
}

func TestOnlyWhatIsReachedIsFound(t *testing.T) {
	t.Parallel()
	for _, c := range reached {
		files := folder{"s": c.script, "lib": "v=set; greet() { x lib $1; }; return; x never", "child": `x $v $w "$1"`, ".env": "plain=abc"}
		if got := marks(files.follow("bash s " + c.args)); got != c.want {
			t.Errorf("%s with %q\n got %s\nwant %s", c.script, c.args, got, c.want)
		}
	}
}

func TestWaysToRunAScript(t *testing.T) {
	t.Parallel()
	files := folder{"s": `x disk "$@"` + "\n", "sub/s": "x sub", "lib": `f() { x "$@"; }`}
	for line, want := range map[string]string{
		"sudo bash -eu s a": "disk|a",
		"sh -s -- a < s":    "disk|a",
		"cat s | sh":        "disk",
		"cd sub && . ./s":   "sub",
		"source lib && f a": "a",
		"source lib":        "",
		`cd "$(git rev-parse --show-toplevel)"; sh s`:                           "disk",
		"bash -n s; cat s; wc s":                                                "",
		"ssh h sh /p/s; docker exec c sh -c 'cd /p && sh s'; ssh h 'sh < /p/s'": "",
		"ssh h sh < s":                                  "disk",
		"cat > s <<'E'\nx new $1\nE\nsh s a":            "new|a",
		"echo x one > n; echo 'x two' >> n; sh n":       "one two",
		"echo x more >> s; sh s":                        "disk more",
		"{ echo x a; printf 'x %s\\n' b; } >n; sh n":    "a b",
		"echo x tee | tee /tmp/n >/dev/null; sh /tmp/n": "tee",
		"cp s n; sh n":                                  "disk",
		"test -f s || echo x new > s; sh s":             "disk new",
		"sh s; echo x later > s":                        "disk",
		"echo x error 2> s; sh s":                       "disk",
	} {
		trail := NewTrail(files)
		if got, plain := listed(trail.Analyze(line, "/p")), listed(Analyze(line, "/p")); got != plain {
			t.Errorf("%s: the line's own commands are %s, and without a trail %s", line, got, plain)
		}
		if got := marks(trail); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestStepsAndFolders(t *testing.T) {
	t.Parallel()
	trail := folder{"s": "#!/bin/sh\n. ./lib\npushd a; popd\ncd b || exit\nf", "lib": "\nf() {\n  sh -c '\n x'\n}"}.follow("sh s")
	found := trail.Found[len(trail.Found)-1]
	if got := fmt.Sprint(found.Program, " ", found.Dir, " ", found.Outer.File, found.Outer.Line, " ", found.File, found.Line); got != "x /p/b /p/s5 /p/lib3" {
		t.Error(got)
	}
}

func TestWhatCannotBeFollowedIsUnread(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"a fault":    "y )",
		"a program":  "$CC a.c",
		"a download": "curl a | sh",
		"itself":     "sh s",
		"nesting":    strings.Repeat("$(", 1<<16),
		"doubling":   "a=x;" + strings.Repeat("a=$a$a;", 60),
		"loops":      strings.Repeat("for a in 1 2 3 4 5 6 7 8; do ", 12) + "y" + strings.Repeat("; done", 12),
	} {
		trail := folder{"s": script, "outer": "sh s; x next"}.follow("sh outer")
		if !slices.Equal(trail.Unread, []string{"/p/s"}) || marks(trail) != "next" {
			t.Errorf("%s: %q is unread, and %q was found", name, trail.Unread, marks(trail))
		}
	}
	if trail := (folder{"s": "y a"}).follow("sh s"); trail.Unread != nil {
		t.Errorf("%q is unread", trail.Unread)
	}
}

// FuzzScript checks that no script panics the walk, or hides the one that runs after it.
func FuzzScript(f *testing.F) {
	for _, c := range reached {
		f.Add(c.script, c.args)
	}
	f.Fuzz(func(t *testing.T, script, args string) {
		trail := folder{"s": script, "last.sh": "x marker"}.follow("sh s '" + strings.ReplaceAll(strings.ReplaceAll(args, "'", ""), " ", "' '") + "'; sh last.sh")
		if trail.work > 0 && !strings.Contains(script, "last") && !strings.Contains(marks(trail), "marker") {
			t.Fatalf("only %q was found", marks(trail))
		}
	})
}
