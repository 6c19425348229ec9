package terminal

import "os"

// hostVariables are what the hosts set for the
// commands that their agents run. Some give those commands a terminal too.
var hostVariables = [...]string{
	"CLAUDECODE",
	"CODEX_THREAD_ID", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED",
	"GEMINI_CLI",
	"CURSOR_AGENT",
	"OPENCODE",
	"COPILOT_CLI",
}

// HostVariable names the variable that shows that an agent host started this
// process, or returns "".
func HostVariable() string {
	for _, name := range hostVariables {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// PersonAt reports whether a person is taken to be typing on stdin. It tells
// apart scripts and well-behaved agents, not a program that sets out to deceive.
func PersonAt(stdin *os.File) bool { return Is(stdin) && HostVariable() == "" }
