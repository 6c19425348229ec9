package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const unknownPowerShell = "only plain PowerShell and cmd lines can be analysed"

// AnalyzePowerShell is [Trail.Analyze] for PowerShell. It reads plain commands joined
// by ;, |, && and ||, and reports as unknown any line with variables, blocks or
// subexpressions, and any cmdlet that may do more than read or write files.
// Remove-Item and its aliases are reported as rm.
func (t *Trail) AnalyzePowerShell(line, dir string) []Command {
	a := newAnalyzer(t, dir)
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

// asPOSIX rewrites a line that means the same to both shells, backslashes and lists apart.
func asPOSIX(line string) (string, bool) {
	line = strings.NewReplacer(`\`, "/", "\r\n", "\n", "\r", "\n", "$null", "/dev/null", ":$false", "=false", ":$true", "",
		"$env:TEMP", "/tmp", "%TEMP%", "/tmp").Replace(line)
	if strings.Contains(line, "$env:") {
		line = environmentSetting().ReplaceAllString(line, "${1}export $2=$3")
	}
	var posix strings.Builder
	var quote rune
	for _, r := range line {
		switch {
		case strings.ContainsRune("‘’‚‛“”„", r):
			return "", false // PowerShell reads these as quotes
		case r == quote:
			quote = 0
		case quote == '\'':
		case r == '$', r == '`', quote == 0 && strings.ContainsRune("(){}@%^<–—―", r):
			return "", false
		case quote == 0 && r == ',':
			r = ' '
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		}
		posix.WriteRune(r)
	}
	return posix.String(), true
}

// environmentSetting matches $env:NAME = at the start of a statement, before a number or a quote.
var environmentSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?:^|[;\n])\s*)\$env:(\w+)\s*=\s*(["'\d])`)
})

// WhatIf is the option with which a cmdlet only says what it would do.
const WhatIf = "-WhatIf"

// changingVerbs start the names of cmdlets that may do more than read. A program such as ssh-keygen has none.
const changingVerbs = "add approve backup block checkpoint clear close complete compress connect copy deny deploy disable disconnect dismount edit enable " +
	"enter exit expand export foreach format grant import initialize install invoke limit lock merge mount move new optimize out protect publish " +
	"push receive register remove rename repair reset resize restart restore resume revoke save send set start stop submit suspend switch sync " +
	"tee unblock undo uninstall unlock unprotect unpublish unregister update use"

const removers = "remove-item ri del erase rd"

func (c *Command) readAsCmdlet() {
	verb, _, isCmdlet := strings.Cut(c.Program, "-")
	switch {
	case Among(c.Program, removers+" rm rmdir"):
		c.readAsRemoval()
	case Among(c.Program, "invoke-webrequest invoke-restmethod iwr irm"):
		// Options may be abbreviated and in any case, so only the usual spellings are trusted.
		if slices.ContainsFunc(c.Args, func(arg Word) bool {
			return arg.IsFlag() && !Among(arg.Text, "-Uri -Method -Body -Headers -ContentType -InFile -OutFile -UseBasicParsing -TimeoutSec")
		}) {
			c.Unknown = unknownPowerShell
		}
	case Among(c.Program, "new-item set-content add-content copy-item move-item rename-item start-sleep out-file out-string out-null out-host "+
		"format-table format-list format-hex import-csv export-csv tee-object compress-archive expand-archive set-location"):
	case isCmdlet && Among(verb, changingVerbs),
		Among(c.Program, "iex icm ii start saps sal nal sl chdir clc rp format diskpart call for if foreach"):
		c.Unknown = unknownPowerShell
	}
}

// readAsRemoval turns Remove-Item, del or rd into the rm that does the same.
func (c *Command) readAsRemoval() {
	c.Program = "rm"
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		switch flag := strings.ToLower(arg.Text); {
		case strings.EqualFold(flag, WhatIf):
			c.Args[i].Text = WhatIf
		case strings.HasPrefix(flag, "-r") || Among(flag, "-fr /s //s /s/q /q/s"):
			c.Args[i].Text = "-r"
		case arg.IsFlag() || Among(flag, "/q //q /f //f"):
			c.Args[i].Text = "-f"
		case Among(flag, "silentlycontinue ignore stop") && i > 0 && c.Args[i-1].IsFlag():
			c.Args[i].Text = "-f" // the value of -ErrorAction
		}
	}
	if len(c.Operands()) == 0 {
		c.Args = append(c.Args, Word{Text: "*", Dynamic: true}) // the paths come down a pipe
	}
}

// removeOnWindows reads Windows' commands for deleting in a line that was meant for Bash, and reports whether this is one.
func (v *invocation) removeOnWindows() bool {
	isTree := v.Program == "rmdir" && slices.ContainsFunc(v.Args, func(arg Word) bool { return Among(arg.Text, "/s /S //s") })
	if !isTree && (!Among(v.Program, removers) || v.Program == "ri") {
		return false
	}
	v.readAsRemoval()
	return true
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
