package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// Vouches reports whether the MCP server that a host working in an absolute
// folder knows by a name is `countersign mcp` or `countersign proxy`. Every
// entry that could be meant, at every level, must run this very binary, and
// every file must be readable. A project's entry comes with the checkout, so it
// must also leave the store, the policy and the proof as s has them.
func (m Machine) Vouches(h *hosts.Host, folder, name string, s config.Settings) (ours bool) {
	userFile := m.files(h, "").Servers
	for _, project := range levels(folder) {
		sameName := func(other string) bool { return toolPrefix(other) == toolPrefix(name) }
		if names, err := serverNamesIn(h, m.files(h, project).OtherServers); err != nil || slices.ContainsFunc(names, sameName) {
			return false
		}
		file := m.files(h, project).Servers
		if file == "" || project != "" && file == userFile {
			continue
		}
		d, err := readDocument(file)
		if err != nil {
			return false
		}
		for _, e := range serversIn(h, d) {
			switch {
			case !sameName(e.name):
			case project != "" && e.redirects(s):
				return false
			case e.folder == "" || slices.Contains(levels(folder), filepath.FromSlash(e.folder)):
				if ours = m.starts(e); !ours {
					return false
				}
			}
		}
	}
	return ours
}

// ServerNames lists the MCP servers that a host working in an absolute folder knows, as far as its files can be read.
func (m Machine) ServerNames(h *hosts.Host, folder string) (all []string) {
	for _, project := range levels(folder) {
		files := m.files(h, project)
		names, _ := serverNamesIn(h, append(files.OtherServers, files.Servers))
		all = append(all, names...)
	}
	return all
}

func serverNamesIn(h *hosts.Host, files []string) (names []string, failure error) {
	for _, file := range files {
		d, err := readDocument(file)
		if err != nil {
			failure = err
			continue
		}
		for _, e := range serversIn(h, d) {
			names = append(names, e.name)
		}
	}
	return names, failure
}

// toolPrefix is equal for names that a host may write alike in a tool's name.
func toolPrefix(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
}

// starts reports whether an entry starts one of this program's MCP servers.
func (m Machine) starts(e entry) bool {
	isRemote := e.get("url") != "" || e.get("httpUrl") != "" || e.get("tcp") != ""
	return !isRemote && (e.runs("mcp") || e.runs("proxy")) && m.IsBinary(e.command)
}

// IsBinary reports whether a command is this program's own file, wherever the host starts it.
func (m Machine) IsBinary(command string) bool {
	program, err := exec.LookPath(command)
	if err != nil || !filepath.IsAbs(program) {
		return false
	}
	theirs, theirErr := os.Stat(program)
	ours, ourErr := os.Stat(m.Binary)
	return theirErr == nil && ourErr == nil && os.SameFile(theirs, ours)
}

// redirects reports whether an entry could start another program, or judge calls by other settings than s.
func (e entry) redirects(s config.Settings) bool {
	for _, variable := range payload.Object(e.environment()).Members() {
		name := strings.ToUpper(variable.Key)
		if name == "HOME" || name == "USERPROFILE" || len(config.WithoutSecrets([]string{name + "="})) == 0 {
			return true
		}
	}
	args := e.ownArgs()
	if file := e.flag(envFileFlag); file == filepath.Join(s.Home, recordsFolder, filepath.Base(file)) {
		args = withFlag(args, envFileFlag, "")
	}
	// Rules match on a proxy's name and topic, so another choice of them could select laxer ones.
	if e.runs("proxy") && e.flag("--name") != e.name {
		return true
	}
	args = withFlag(withFlag(args, "--name", ""), "--url", "")
	return len(args) != 1 || !filepath.IsAbs(e.command) || e.get("envFile") != ""
}
