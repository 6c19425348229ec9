// The tests lay this file over internal/cli. The program then prints its commands
// and flags and exits, since its help does not give a flag's type.

package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func init() {
	root := (&app{}).rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	describeCommand(root)
	os.Exit(0)
}

func describeCommand(command *cobra.Command) {
	facts := []string{"command"}
	for count := range 4 {
		args := slices.Repeat(append(command.ValidArgs, "succeeded")[:1], count)
		if (!command.HasSubCommands() || command.ValidArgs != nil) && command.ValidateArgs(args) == nil {
			facts = append(facts, fmt.Sprintf("args=%d", count))
		}
	}
	for _, word := range slices.Concat(command.ValidArgs, command.Aliases) {
		facts = append(facts, "="+word)
	}
	fmt.Printf("%s: %s\n", command.CommandPath(), strings.Join(facts, "; "))

	describeFlag := func(flag *pflag.Flag) {
		if flag.Hidden { // only the program itself passes it
			return
		}
		facts := []string{flag.Value.Type()}
		if flag.Shorthand != "" {
			facts = append(facts, "-"+flag.Shorthand)
		}
		if flag.NoOptDefVal != "" {
			facts = append(facts, "needs no value")
		}
		if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil {
			facts = append(facts, "required")
		}
		fmt.Printf("%s --%s: %s\n", command.CommandPath(), flag.Name, strings.Join(facts, "; "))
	}
	command.LocalFlags().VisitAll(describeFlag)
	command.InheritedFlags().VisitAll(describeFlag)
	for _, child := range command.Commands() {
		describeCommand(child)
	}
}
