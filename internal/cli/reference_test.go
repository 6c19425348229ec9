package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/countersign/countersign/internal/testenv"
)

func TestReference(t *testing.T) {
	var page strings.Builder
	root := (&app{}).rootCommand()
	page.WriteString("\n## Flags of every command\n")
	describeFlags(&page, root)
	for _, group := range append(root.Groups(), &cobra.Group{Title: "Other"}) {
		fmt.Fprintf(&page, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, command := range root.Commands() {
			if command.GroupID == group.ID {
				describeCommand(&page, command)
			}
		}
	}
	testenv.Reference(t, "commands.md", page.String())
}

func describeCommand(page *strings.Builder, command *cobra.Command) {
	for _, child := range command.Commands() {
		describeCommand(page, child)
	}
	if command.HasSubCommands() || command.Hidden {
		return
	}
	usage := strings.TrimPrefix(command.Parent().CommandPath()+" "+command.Use, "countersign ")
	fmt.Fprintf(page, "\n### `%s`\n\n%s.\n", usage, command.Short)
	describeFlags(page, command)
}

func describeFlags(page *strings.Builder, command *cobra.Command) {
	header := "\n| Flag | Meaning |\n|---|---|\n"
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		escape := strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`)
		fmt.Fprintf(page, "%s| `%s` | %s |\n", header, name, escape.Replace(usage))
		header = ""
	})
}
