package effects

import (
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// downloadsOf returns the paths into which a line's own curl or wget saves what it fetches.
func downloadsOf(action *approval.Action) (files []string) {
	c := &action.Command
	if !shell.Among(c.Program, "curl wget") || action.Through != nil {
		return nil
	}
	short, long := "-o", "--output"
	if c.Program == "wget" {
		short, long = "-O", "--output-document"
	}
	names := slices.Concat(c.FlagValues(short), c.FlagValues(long))
	keepsName := c.Program == "wget" && names == nil || c.Program == "curl" && (c.HasFlag("-O") || c.HasFlag("--remote-name"))
	for _, operand := range c.Operands() {
		if address, _, _ := strings.Cut(operand.Text, "?"); keepsName && strings.Contains(address, "://") {
			names = append(names, path.Base(address))
		}
	}
	for _, redirect := range c.Redirects {
		if redirect.Writes {
			names = append(names, redirect.Target.Text)
		}
	}
	for _, name := range names {
		if file := shell.Resolve(c.Dir, name); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// runsOneOf reports whether a command runs one of the files as a script or a program.
func runsOneOf(c *shell.Command, files map[string]bool) bool {
	return c.Script.Text != "" && files[shell.Resolve(c.Dir, c.Script.Text)] || strings.Contains(c.Path.Text, "/") && files[shell.Resolve(c.Dir, c.Path.Text)]
}
