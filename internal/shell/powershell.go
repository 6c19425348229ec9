package shell

import (
	"slices"
	"strings"
)

const unknownPowerShell = "only plain PowerShell and cmd lines can be analysed"

// AnalyzePowerShell is [Analyze] for PowerShell. It reads plain commands joined
// by ;, |, && and ||, and reports as unknown any line with variables, blocks or
// subexpressions, and any cmdlet that may do more than read or write files.
// Remove-Item and its aliases are reported as rm.
func AnalyzePowerShell(line, dir string) []Command { return newAnalyzer(nil, dir).windows(line) }

func (a *analyzer) windows(line string) []Command {
	a.powerShell(line, &scope{dir: a.start})
	return a.finish(line)
}

func (a *analyzer) powerShell(line string, s *scope) {
	posix, ok := asPOSIX(line)
	if !ok {
		a.unknown(unknownPowerShell, line)
		return
	}
	first := len(a.commands)
	a.line(Word{Text: posix}, s, stream{})
	for i := first; i < len(a.commands); i++ {
		a.commands[i].readAsCmdlet()
	}
}

// asPOSIX rewrites a line that means the same to both shells, backslashes apart.
func asPOSIX(line string) (string, bool) {
	line = strings.NewReplacer(`\`, "/", "\r\n", "\n", "\r", "\n", "$null", "/dev/null").Replace(line)
	var quote rune
	for _, r := range line {
		switch {
		case strings.ContainsRune("‘’‚‛“”„", r):
			return "", false // PowerShell reads these as quotes
		case r == quote:
			quote = 0
		case quote == '\'':
		case r == '$', r == '`', quote == 0 && strings.ContainsRune("(){}@%^<,–—―", r):
			return "", false
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		}
	}
	return line, true
}

func (c *Command) readAsCmdlet() {
	verb, _, isCmdlet := strings.Cut(c.Program, "-")
	switch {
	case Among(c.Program, "remove-item ri rm del erase rd rmdir"):
		c.Program = "rm"
		c.Args = slices.Clone(c.Args)
		for i, arg := range c.Args {
			if flag := strings.ToLower(arg.Text); strings.HasPrefix(flag, "-r") || flag == "/s" {
				c.Args[i].Text = "-r"
			} else if arg.IsFlag() || Among(flag, "/q /f") {
				c.Args[i].Text = "-f"
			}
		}
		if len(c.Operands()) == 0 {
			c.Args = append(c.Args, Word{Text: "*", Dynamic: true}) // the paths come down a pipe
		}
	case Among(c.Program, "new-item set-content add-content copy-item move-item rename-item start-sleep out-file out-string out-null "+
		"format-table format-list docker-compose golangci-lint pre-commit redis-cli"):
	case isCmdlet && !Among(verb, "get select where sort measure test write resolve join split compare convertto convertfrom"),
		Among(c.Program, "iex icm iwr irm ii start saps sal nal sl chdir clc rp format diskpart reg robocopy call for if foreach"):
		c.Unknown = unknownPowerShell
	}
}

// windowsShell follows pwsh -Command and cmd /c.
func (v *invocation) windowsShell() {
	for i, arg := range v.Args {
		switch flag, rest := strings.ToLower(arg.Text), v.Args[i+1:]; {
		case Among(flag, "-c -command /c //c /k") && len(rest) > 0 && rest[0].Text != "-":
			v.powerShell(join(rest).Text, &scope{dir: v.Dir, exported: v.Env})
			return
		case Among(flag, "-f -file") && len(rest) > 0 && rest[0].Text != "-":
			v.setScript(rest[0])
			return
		case strings.HasSuffix(flag, ".ps1") && !strings.Contains(flag, " "):
			v.setScript(arg)
			return
		case Among(flag, "-v -version --version") && len(v.Args) == 1:
			return
		}
	}
	v.Unknown = unknownPowerShell
}
