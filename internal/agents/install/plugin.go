package install

import (
	"fmt"
	"strings"

	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
)

// pluginCommand starts the line of a plugin that has the hook's command, as a JSON string.
const pluginCommand = "\nconst hook = "

func (s site) pluginText(command string) string {
	return strings.Replace(s.host.Hooks.Plugin, pluginCommand+`"HOOK"`, pluginCommand+string(payload.String(command)), 1)
}

// pluginEntry describes a plugin's command as a host's settings would.
func pluginEntry(text string) payload.Value {
	_, rest, _ := strings.Cut(text, pluginCommand)
	command := textOf(payload.Value(strings.TrimSuffix(rest[:endOfLine(rest, 0)], ";")))
	return payload.Value(payload.Build(payload.Member{Key: "command", Value: payload.String(command)}))
}

// editPlugin writes or deletes the plugin, and leaves alone a file of that name that is not Countersign's.
func (in *installer) editPlugin() error {
	c, err := in.open(in.files.Hooks, "hooks", shared)
	if err != nil {
		return err
	}
	c.Opaque = true
	switch foreign := c.existed && !strings.Contains(c.before, pluginCommand); {
	case foreign && !in.removing:
		return fmt.Errorf("%s is not Countersign's plugin; rename or remove it", c.File)
	case foreign:
	case in.removing:
		c.delete()
	default:
		c.write(in.pluginText(in.hookCommand(in.machine.Binary, in.envFile)))
	}
	return nil
}

func (in *inspection) checkPlugin() []diagnosis.Finding {
	switch found := in.handlers(in.hooksDoc, ""); {
	case found == nil:
		return findings(diagnosis.Fail(in.again(), "the plugin %s is missing, or does not run the hook", in.files.Hooks))
	case in.hooksDoc.text != in.pluginText(found[0].command):
		return findings(diagnosis.Fail(in.again(), "the plugin %s is outdated or was edited", in.files.Hooks))
	}
	return findings(diagnosis.Pass("installed in %s", in.files.Hooks))
}
