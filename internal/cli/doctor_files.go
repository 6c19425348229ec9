package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
)

func diagnosePolicy(_ context.Context, s config.Settings) []diagnosis.Finding {
	return append(diagnoseConfigFile(s), diagnoseMisnamed(s)...)
}

func diagnoseConfigFile(s config.Settings) []diagnosis.Finding {
	source, err := config.Open(s)
	if err != nil {
		return []diagnosis.Finding{diagnosis.Fail("Correct the file. Until then nothing starts, and hooks deny calls.", "%v", err)}
	}
	if err := source.Problem(); err != nil {
		return []diagnosis.Finding{diagnosis.Fail("Until then the last good policy stays in force.", "%v", err)}
	}
	if _, err := os.Stat(s.ConfigFile()); err != nil {
		return []diagnosis.Finding{diagnosis.Pass("the built-in rules apply; there is no %s", s.ConfigFile())}
	}
	found := []diagnosis.Finding{diagnosis.Pass("%s is valid, with %s", s.ConfigFile(), payload.Count(len(source.Last().Rules), "rule"))}
	if !source.HasCopy() {
		found = append(found, diagnosis.Warn("Let this account write in that folder, or keep config.yaml from being deleted.",
			"%s cannot be written, so a new process would not have your rules if config.yaml were lost", s.LastGoodFile()))
	}
	return found
}

// diagnoseMisnamed names files that were probably meant to be config.yaml.
func diagnoseMisnamed(s config.Settings) (found []diagnosis.Finding) {
	report := diagnosis.Warn
	read, err := os.Stat(s.ConfigFile())
	if err != nil {
		report = diagnosis.Fail
	}
	entries, _ := os.ReadDir(s.Home) // another check reports a home that cannot be read
	for _, entry := range entries {
		name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".txt")
		if name != "config.yml" && name != "config.yaml" {
			continue
		}
		path := filepath.Join(s.Home, entry.Name())
		if info, err := os.Stat(path); err == nil && !os.SameFile(info, read) {
			found = append(found, report("Put its rules in config.yaml, or rename it to that.", "%s is not read: the policy's file is config.yaml", path))
		}
	}
	return found
}

func diagnoseKey(ctx context.Context, q *queue.Queue, keyFile string) []diagnosis.Finding {
	used, err := q.Users().CheckKey(ctx)
	_, absent := os.Stat(keyFile)
	switch {
	case err != nil:
		return []diagnosis.Finding{diagnosis.Fail("Until then serve does not start, and one-time codes, exports and backups fail. See docs/backup.md.", "%v", err)}
	case used:
		return []diagnosis.Finding{diagnosis.Pass("%s is this store's key", keyFile)}
	case absent == nil:
		return []diagnosis.Finding{diagnosis.Warn("If an earlier store was deleted or dropped by mistake, restore it: see docs/backup.md.",
			"this store has never used %s, so it may have been made anew in place of the one that did", keyFile)}
	}
	return nil
}

// diagnoseHome says nothing on Windows, where a file's mode does not tell who can read it.
func diagnoseHome(_ context.Context, s config.Settings) (found []diagnosis.Finding) {
	if runtime.GOOS == "windows" {
		return nil
	}
	for _, name := range []string{s.Home, s.KeyFile} {
		switch info, err := os.Stat(name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			found = append(found, diagnosis.Fail("Correct its owner or its permissions.", "%v", err))
		case info.Mode().Perm()&0o077 != 0:
			found = append(found, diagnosis.Fail(fmt.Sprintf("Run `chmod go= %q`.", name), "%s is open to other accounts (mode %o)", name, info.Mode().Perm()))
		default:
			found = append(found, diagnosis.Pass("%s is private", name))
		}
	}
	return found
}
