// Package install puts Countersign into the settings of an agent host, takes it
// out again and checks an installation.
package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
)

// ServerName is the name of Countersign's own MCP server in every host.
const ServerName = approval.OwnServer

// Machine is what decides where a host's files are.
type Machine struct {
	// Home is the user's home folder.
	Home string
	// Binary is the absolute path of the running program.
	Binary string
	// OS is a value of GOOS.
	OS string
	// Getenv reads the variables by which hosts move their own files.
	Getenv func(string) string
}

// ThisMachine describes the running process.
func ThisMachine() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, fmt.Errorf("find the home folder: %w", err)
	}
	binary, err := os.Executable()
	if err != nil {
		return Machine{}, fmt.Errorf("find this program: %w", err)
	}
	return Machine{Home: home, Binary: binary, OS: runtime.GOOS, Getenv: os.Getenv}, nil
}

// Temporary reports whether the binary is one that `go run` built, in its work folder or its cache.
func (m Machine) Temporary() bool {
	const cacheEntry = 64 + len("-d")
	folder := filepath.Dir(m.Binary)
	name := filepath.Base(folder)
	return name == "exe" && strings.Contains(folder, "go-build") || len(name) == cacheEntry && strings.HasSuffix(name, "-d")
}

// files returns a host's files in a project or, if project is empty, for the user.
func (m Machine) files(h *hosts.Host, project string) hosts.Files {
	return h.Files(hosts.Level{Home: m.Home, Project: project, OS: m.OS, Getenv: m.Getenv})
}

// levels lists the user's level, as "", and then every folder from the root
// down to folder, any of which a host may take for the project.
func levels(folder string) []string {
	if folder == "" {
		return []string{""}
	}
	if parent := filepath.Dir(folder); parent != folder {
		return append(levels(parent), folder)
	}
	return []string{"", folder}
}

// SettingsFiles lists the files, existing or not, that hold the hook of a host
// working in an absolute folder, could turn it off, or name the MCP servers
// that [Machine.Vouches] is asked about. It reads nothing.
func (m Machine) SettingsFiles(h *hosts.Host, folder string) []string {
	files := []string{cmp.Or(h.Managed[m.OS], h.Managed["linux"])}
	for _, project := range levels(folder) {
		at := m.files(h, project)
		files = slices.Concat(files, []string{at.Hooks, at.Servers}, at.OtherServers, at.Switches)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}
