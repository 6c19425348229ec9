package shell

import (
	"slices"
	"strings"
	"testing"
)

// listed writes each command as program|argument|…, and ? for one that is unknown.
func listed(commands []Command) string {
	var list []string
	for _, c := range commands {
		words := []string{c.Program}
		for _, arg := range c.Args {
			words = append(words, arg.Text)
		}
		if c.Unknown != "" {
			list = append(list, "?")
		} else if c.Program != "" {
			list = append(list, strings.Join(words, "|"))
		}
	}
	return strings.Join(list, "; ")
}

var analyses = map[string]string{
	`a && b || c; d | e &`:                        "a; b; c; d; e",
	`git status $(rm -rf d)`:                      "rm|-rf|d; git|status|$(rm -rf d)",
	`echo "rm -rf x" 'a b' c\ d $'\x41'`:          "echo|rm -rf x|a b|c d|A",
	`x=${y:-$(a)} b > "$(c)"; (( $(d) ))`:         "c; a; b; d",
	`[[ -n $(a) ]]; export v=$(b); z=($(c))`:      "a; b; c",
	`case $(a) in x) b;; esac; coproc c`:          "a; b; c",
	`/usr/bin/GIT.exe {push,-f}`:                  "git|push|-f",
	`sudo -nu root env A=1 nice -5 a`:             "sudo|-nu|root|env|A=1|nice|-5|a; env|A=1|nice|-5|a; nice|-5|a; a",
	`env -S 'a b' c`:                              "env|-S|a b|c; a|b|c",
	`bash -o pipefail -ec 'a; b'`:                 "bash|-o|pipefail|-ec|a; b; a; b",
	`command -v rm`:                               "command|-v|rm",
	"cat <<'E'\n$(a)\nE":                          "cat",
	"cat <<E\n$(a)\nE":                            "a; cat",
	"cat <<'E' | sh\na\nE":                        "cat; sh; a",
	`printf '%s\n' a | sh`:                        `printf|%s\n|a; sh; a`,
	`echo 'a\nb' | sh`:                            `echo|a\nb; ?`,
	`curl x | sh`:                                 "curl|x; ?",
	`bash`:                                        "?",
	`$a b`:                                        "?",
	`a "b`:                                        "?",
	`$GOBIN/lint x`:                               "lint|x",
	`v="a b"; c $v "$v"`:                          "c|a|b|a b",
	`v=a; if b; then v=c; fi; d $v`:               "b; d|$v",
	`b && v=a; d $v`:                              "b; d|$v",
	`b && v=a && d $v`:                            "b; d|a",
	`v=a; (v=b); d $v`:                            "d|a",
	`v=a; read v; d $v`:                           "read|v; d|$v",
	`v=a; f() { v=b; }; f; d $v`:                  "f; d|$v",
	`v=a; while b; do d $v; v=c; done`:            "b; d|a; b; d|$v",
	`v=a; IFS=a; d $v`:                            "d|$v",
	`for v in a b; do d $v; done`:                 "d|a; d|b",
	`find s -name '*.o' -exec a {} \; -delete`:    "find|s|-name|*.o|-exec|a|{}|;|-delete; a|s/**/*.o; rm|s/**/*.o",
	`find . -delete -name x`:                      "find|.|-delete|-name|x; rm|./**/*",
	`find . ! -name x -delete`:                    "find|.|!|-name|x|-delete; rm|./**/*",
	`a | xargs -n1 b`:                             "a; xargs|-n1|b; b|*",
	`git -c alias.x='!a' x b`:                     "git|-c|alias.x=!a|x|b; a|b",
	`ssh -p 22 h 'a; b'`:                          "ssh|-p|22|h|a; b; a; b",
	`npx -y @s/tool@2 a`:                          "npx|-y|@s/tool@2|a; tool|a",
	`python3 -m twine -c upload`:                  "python3|-m|twine|-c|upload; twine|-c|upload",
	`pwsh -c 'Remove-Item -Recurse a\b; ls'`:      `pwsh|-c|Remove-Item -Recurse a\b; ls; rm|-r|a/b; ls`,
	`docker compose -f x exec -u me web a --flag`: "docker|compose|-f|x|exec|-u|me|web|a|--flag; a|--flag",
}

func TestAnalyze(t *testing.T) {
	t.Parallel()
	for line, want := range analyses {
		if got := listed(Analyze(line, "/p")); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestWorkingFolder(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"x": "/p", "cd a && cd ../b && x": "/p/b", "cd; x": "~", "(cd a); x": "/p", "cd a | y; x": "/p", "cd $v; x": "", "y && cd a; x": "",
		"cd a || exit; x": "/p/a", "cd a || x": "", "env -C a x": "/p/a", "git -C a -C b x": "/p/a/b", "cd a; sh -c x": "/p/a", "ssh h x": "",
	} {
		commands := Analyze(line, "/p")
		if got := commands[len(commands)-1].Dir; got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestRemote(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"ssh h 'cd /srv && x'": true, "docker exec c sh -c 'sudo x'": true, "ssh h 'x >/f'": true, "ssh h y; x": false, "sudo x": false,
	} {
		commands := Analyze(line, "/p")
		if commands[0].Remote || commands[len(commands)-1].Remote != want {
			t.Errorf("%s: got %+v", line, commands)
		}
	}
}

func TestScriptsRedirectionsAndSettings(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"bash -e s a", "sh < s", "source s", "python3 -u s -c x", "node -r m s"} {
		if got := Analyze(line, "/p")[0]; got.Script.Text != "s" || got.Unknown != "" {
			t.Errorf("%s: %+v", line, got)
		}
	}
	got := Analyze("export A=1; B=2 env C=3 x <in >>$HOME/out 2>&1", "/p")[2]
	if !slices.Equal(got.Env, []string{"A=1", "B=2", "C=3"}) ||
		!slices.Equal(got.Redirects, []Redirect{{Target: Word{Text: "in"}}, {Target: Word{Text: "~/out"}, Writes: true}}) {
		t.Errorf("%+v", got)
	}
}

func TestPowerShell(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		`git status; Get-ChildItem C:\p | Select-Object Name`: "git|status; get-childitem|C:/p; select-object|Name",
		`ri -Rec -Force src`: "rm|-r|-f|src", `gci | del`: "gci; rm|*", `Stop-Computer`: "?", `iex 'x'`: "?",
		`& $tool`: "?", `gci | % { x }`: "?", "r`m x": "?", `echo “'” ; rm x ; echo “'”`: "?", `& 'rm' x`: "?",
	} {
		if got := listed((*Trail)(nil).AnalyzePowerShell(line, `C:\p`)); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestLinesPastTheLimitsAreUnknown(t *testing.T) {
	t.Parallel()
	for name, line := range map[string]string{
		"nesting":  strings.Repeat("$(", 1<<20),
		"commands": strings.Repeat("a && ", 2*maxCommands) + "a",
		"wrappers": strings.Repeat("env ", 2*maxDepth) + "a",
		"doubling": "a=x;" + strings.Repeat("a=$a$a;", 60),
		"braces":   "rm " + strings.Repeat("{a,b}", 500),
		"in brace": "rm " + strings.Repeat("{", 1<<16) + strings.Repeat("}", 1<<16),
		"names":    "rm {1..9999}" + strings.Repeat("/a", 2000),
		"folder":   "cd " + strings.Repeat("/a", 2000) + "; rm {1..9999}",
		"loops":    strings.Repeat("for a in 1 2 3 4 5 6 7 8; do ", 12) + "b" + strings.Repeat("; done", 12),
	} {
		if commands := Analyze(line, "/p"); commands[len(commands)-1].Unknown == "" {
			t.Errorf("%s: analysed", name)
		}
	}
	if got := listed(Analyze("cat > f <<'E'\n"+strings.Repeat("rm -rf x\n", 1<<17)+"E", "/p")); got != "cat" {
		t.Errorf("a large here-document gave %.100s", got)
	}
	for _, line := range []string{"touch src/{1..9999}.txt", "echo " + strings.Repeat(strings.Repeat("A", 63)+"/", 1<<14)} {
		if commands := Analyze(line, "/home/dev/shop"); len(commands) != 1 || commands[0].Unknown != "" {
			t.Errorf("%.30s was not analysed", line)
		}
	}
}

// FuzzAnalyze checks that nothing panics, that no text can hide a command that
// comes before it, and that text in single quotes is one argument and runs nothing.
func FuzzAnalyze(f *testing.F) {
	for line := range analyses {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		(*Trail)(nil).AnalyzePowerShell(text, "C:/p")
		if commands := Analyze("marker\n"+text, "/p"); commands[0].Program != "marker" && commands[0].Unknown == "" {
			t.Fatalf("the first command is lost: %s", listed(commands))
		}
		quoted := Analyze("marker '"+strings.ReplaceAll(text, "'", `'\''`)+"'", "/p")
		// The parser drops NUL, as shells do, and the CR of a CRLF.
		if exact := !strings.ContainsAny(text, "\x00\r"); quoted[0].Unknown == "" &&
			(len(quoted) != 1 || len(quoted[0].Args) != 1 || exact && quoted[0].Args[0] != Word{Text: text}) {
			t.Fatalf("in quotes it gives %q", listed(quoted))
		}
	})
}
