package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// recordsFolder, in Countersign's home, holds a receipt and perhaps a file of settings for each installation.
const recordsFolder = "setup"

// receipt holds what removal cannot tell from the host's files.
type receipt struct {
	// Binary is the program that was installed, which may since have been moved or renamed.
	Binary string `json:"binary"`
	// Created lists the folders, files and keys (as FILE#PATH) that were not there before.
	Created []string            `json:"created"`
	Wrapped map[string]original `json:"wrapped"`
	// Proof is the user's choice for the wrapped servers.
	Proof approval.Proof `json:"proof,omitzero"`
	// Clocks has the gate's clocks as they were spelled before --away.
	Clocks map[string]string `json:"clocks"`
}

// original is how a wrapped server's URL was written. It is empty for a command.
type original struct {
	URLKey string `json:"url_key,omitzero"`
	Type   string `json:"type,omitzero"`
	// Name, URL and the entry's own OAuth settings are also for `upstream login`.
	Name  string    `json:"name,omitzero"`
	URL   string    `json:"url,omitzero"`
	OAuth []setting `json:"oauth,omitempty"`
}

// recordName is the name, without an extension, of an installation's records.
func (s site) recordName() string {
	if s.project == "" {
		return s.host.Name
	}
	digest := payload.Digest("countersign/project/v1", s.project)
	return s.host.Name + "-" + digest[len(digest)-12:]
}

func (in *installer) recordFile(extension string) string {
	return filepath.Join(in.Settings.Home, recordsFolder, in.recordName()+extension)
}

func (in *installer) openReceipt() (*Change, error) {
	in.receipt = receipt{Wrapped: map[string]original{}, Clocks: map[string]string{}}
	c, err := in.open(in.recordFile(".json"), "what --remove will undo", private)
	if err != nil {
		return nil, err
	}
	if c.Opaque = true; c.existed {
		if err := json.Unmarshal([]byte(c.before), &in.receipt); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w; delete it", c.File, err)
		}
	}
	in.formerBinary = in.receipt.Binary
	return c, nil
}

// saveReceipt adds the files and folders that the plan creates.
func (in *installer) saveReceipt(into *Change) error {
	in.receipt.Binary, into.exists = in.machine.Binary, true
	created := slices.Clone(in.plan.newFolders)
	for _, c := range in.plan.Changes {
		if c.exists {
			created = append(created, c.File)
		}
	}
	for _, name := range created {
		for ; name != filepath.Dir(name); name = filepath.Dir(name) {
			if _, err := os.Lstat(name); err == nil {
				break
			}
			in.record(name)
		}
	}
	data, err := json.Marshal(in.receipt, json.Deterministic(true), jsontext.WithIndent("  "))
	into.write(string(data) + "\n")
	return err
}

func (in *installer) record(name string) {
	if !in.recorded(name) {
		in.receipt.Created = append(in.receipt.Created, name)
	}
}

func (in *installer) recorded(name string) bool { return slices.Contains(in.receipt.Created, name) }

func (in *installer) created(d *document, at path) bool {
	return in.recorded(d.file + "#" + at.String())
}

func (in *installer) create(d *document, at path, value payload.Value) {
	in.record(d.file + "#" + at.String())
	d.set(at, value)
}

// ensure makes sure of an object or a list, given as an empty one.
func (in *installer) ensure(d *document, at path, empty payload.Value) {
	_, impliesTables := d.syntax.(tomlSyntax)
	switch old := d.get(at); {
	case old == "" && impliesTables && empty.IsObject():
	case old == "":
		in.create(d, at, empty)
	case old[0] != empty[0] && d.err == nil:
		d.err = fmt.Errorf("%s: %s must be written like %s; correct or remove it", d.file, at, empty)
	}
}

// prune removes an object or a list that setup created, once it is empty.
func (in *installer) prune(d *document, at path) {
	if value := d.get(at); (value == "{}" || value == "[]") && in.created(d, at) {
		d.remove(at)
	}
}
