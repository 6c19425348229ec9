package install

import (
	"path/filepath"

	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/skills"
)

func (in *installer) remove(receipt *Change) error {
	in.removing = true
	var steps []func() error
	if in.confined() {
		steps = append(steps, in.removeSandbox)
	}
	steps = append(steps, in.removeMCP, in.removeSkills, in.removeSettings)
	if in.host.Hooks != nil {
		steps = append(steps, func() error { return in.editHooks(in.removeHooks) })
	}
	if len(in.receipt.Clocks) > 0 {
		steps = append(steps, in.undoAway)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	// The receipt goes last, so that an interrupted removal can be finished.
	receipt.delete()
	in.plan.Changes = append(in.plan.Changes[1:], receipt)
	in.plan.folders = append(in.plan.folders, in.receipt.Created...)
	return nil
}

func (in *installer) removeMCP() error {
	return in.edit(in.files.Servers, "MCP servers", func(d *document) error {
		in.removeServers(d)
		return nil
	})
}

func (in *installer) removeSettings() error {
	c, err := in.open(in.recordFile(".env"), "where the store or server is", private)
	if err != nil {
		return err
	}
	c.Opaque = true
	c.delete()
	return nil
}

// removeSkills leaves them for another host that is set up and reads the same folder.
func (in *installer) removeSkills() error {
	for _, host := range hosts.All() {
		if other := in.machine.site(host, in.project); host.Name != in.host.Name && other.files.Skills == in.files.Skills {
			if _, installed := other.queueEntry(); installed {
				return nil
			}
		}
	}
	return in.eachSkill(func(c *Change, _ skills.Skill) {
		c.delete()
		in.plan.folders = append(in.plan.folders, filepath.Dir(c.File))
	})
}
