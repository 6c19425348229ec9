package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The largest files that are read.
const (
	maxPolicyBytes = 4 << 20
	// maxSettingsBytes is for a file of variables, and for one that holds a secret.
	maxSettingsBytes = 64 << 10
)

// readFile refuses a file above the limit, without reading the rest of it.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is above the limit of %d KiB", path, limit>>10)
	}
	return data, err
}

// readPolicy returns nothing for a file that is missing or blank. A link that
// leads nowhere is an error, since its target may hold rules.
func readPolicy(path string) ([]byte, error) {
	var data []byte
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = checkLinks(filepath.Dir(path)) // the usual case, and a proxy meets it at every call
	} else if data, err = readFile(path, maxPolicyBytes); errors.Is(err, fs.ErrNotExist) {
		err = checkLinks(path)
	}
	if err != nil {
		return nil, fmt.Errorf("read the policy: %w", err)
	}
	if isBlank(data) {
		return nil, nil
	}
	return data, nil
}

// checkLinks fails if a path is missing because it, or a folder above it, is a dangling link.
func checkLinks(path string) error {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
		if target, err := os.Readlink(path); err == nil {
			return fmt.Errorf("%s is a link to %s, which does not exist", path, target)
		}
	}
	return nil
}

func isBlank(data []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))) == 0
}

// replaceFile writes a private file that no reader sees in part. It makes no folder.
func replaceFile(path string, data []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
