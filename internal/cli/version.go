package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/people/terminal"
)

// version is the module's version as Go stamped it into this build.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "devel"
}

func (a *app) versionCommand() *cobra.Command {
	command := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if *asJSON {
			return printJSON(a.stdout, map[string]string{"version": version(), "go": runtime.Version(), "platform": platform})
		}
		terminal.For(a.stdout).Say(terminal.Plain, "countersign %s (%s, %s)", version(), runtime.Version(), platform)
		return nil
	}
	return command
}
