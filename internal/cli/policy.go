package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

func (a *app) policyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "policy",
		Short: "Start or check config.yaml, and see which rule decides a call",
	}
	command.AddCommand(a.policyInitCommand(), a.policyCheckCommand(), a.policyExplainCommand(), a.policySuggestCommand(), a.policyReplayCommand())
	return command
}

func (a *app) policyInitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write a commented config.yaml to start from", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			s, err := a.settings()
			if err == nil {
				err = config.WriteStarter(s)
			}
			if err == nil {
				terminal.For(a.stdout).Say(terminal.Plain, "Wrote %s. It changes nothing until you edit it.", s.ConfigFile())
			}
			return err
		},
	}
}

// checkedPolicy is what policy check prints.
type checkedPolicy struct {
	File   string `json:"file"`
	Exists bool   `json:"exists"`
	Rules  int    `json:"rules"`
	// Warnings leave the file valid.
	Warnings []string `json:"warnings,omitempty"`
}

// openPolicy reads the named file, which must exist, or else the optional config.yaml.
func (a *app) openPolicy(named string) (*config.Config, checkedPolicy, error) {
	s, err := a.settings()
	if err != nil {
		return nil, checkedPolicy{}, err
	}
	checked := checkedPolicy{File: cmp.Or(named, s.ConfigFile())}
	_, err = os.Stat(checked.File)
	if checked.Exists = !errors.Is(err, fs.ErrNotExist); !checked.Exists && named != "" {
		return nil, checked, fmt.Errorf("%s does not exist; check the path", named)
	}
	rules, err := readPolicy(s, named)
	if err != nil {
		return nil, checked, err
	}
	checked.Rules, checked.Warnings = len(rules.Rules), gate.Warnings(&rules.Policy)
	return rules, checked, nil
}

func readPolicy(s config.Settings, named string) (*config.Config, error) {
	if named != "" {
		return config.Read(named)
	}
	source, err := config.Open(s)
	if err != nil {
		return nil, err
	}
	return source.Last(), nil
}

func (a *app) policyCheckCommand() *cobra.Command {
	command := &cobra.Command{Use: "check [FILE]", Short: "Check a policy file, config.yaml by default", Args: cobra.MaximumNArgs(1)}
	asJSON := addJSONFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		checked, err := a.checkPolicy(strings.Join(args, ""))
		out := terminal.For(a.stdout)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(a.stdout, checked)
		case checked.Exists:
			out.Say(terminal.Green, "%s is valid: %s.", checked.File, payload.Count(checked.Rules, "rule"))
		default:
			out.Say(terminal.Plain, "%s does not exist, so the defaults and the built-in rules apply.", checked.File)
		}
		for _, warning := range checked.Warnings {
			out.Say(terminal.Yellow, "Warning: %s.", warning)
		}
		return nil
	}
	return command
}

// checkPolicy checks the named file, or else config.yaml and the file of the project that it is run in.
func (a *app) checkPolicy(named string) (checkedPolicy, error) {
	_, checked, err := a.openPolicy(named)
	root := filepath.Dir(named)
	if folder, _ := os.Getwd(); named == "" {
		root = effects.ProjectOf(folder)
	} else if filepath.Base(named) != config.ProjectFile {
		return checked, err
	} else {
		checked.Warnings = nil
	}
	project, broken := config.ReadProject(root)
	if project != nil {
		for _, warning := range slices.Concat(project.Ignored, project.Warnings()) {
			checked.Warnings = append(checked.Warnings, config.ProjectFile+", "+warning)
		}
	}
	return checked, cmp.Or(err, broken)
}
