package install

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
)

// fixture is a scratch home folder and a stand-in for the binary.
type fixture struct {
	Machine
	t *testing.T
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	t.Helper()
	f := &fixture{Machine{Home: t.TempDir(), OS: "linux", Getenv: func(string) string { return "" }}, t}
	f.Binary = f.program(filepath.Join(t.TempDir(), "countersign"))
	for name, text := range files {
		f.write(name, text)
	}
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.Home, name) }

func (f *fixture) program(file string) string {
	f.must(os.MkdirAll(filepath.Dir(file), 0o700))
	f.must(os.WriteFile(file, []byte("#!/bin/sh\n"), 0o700))
	return file
}

// write replaces BINARY in the text with the program's path, and HOME/ with the home's.
func (f *fixture) write(name, text string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.must(os.WriteFile(f.path(name), []byte(strings.NewReplacer("BINARY", f.Binary, "HOME/", f.Home+"/").Replace(text)), 0o600))
}

// read is the inverse of write.
func (f *fixture) read(name string) string {
	f.t.Helper()
	data, err := os.ReadFile(f.path(name))
	f.must(err)
	return strings.NewReplacer(f.Binary, "BINARY", f.Home+"/", "HOME/").Replace(string(data))
}

func (f *fixture) get(name string, at ...string) string {
	f.t.Helper()
	d, err := parseDocument(name, f.read(name))
	f.must(err)
	return string(d.get(at))
}

// tree returns every file's text, and every folder under its name and a slash.
func (f *fixture) tree() map[string]string {
	tree := map[string]string{}
	f.must(fs.WalkDir(os.DirFS(f.Home), ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && file.IsDir() {
			tree[name+"/"] = ""
		} else if err == nil {
			tree[name] = f.read(name)
		}
		return err
	}))
	return tree
}

func (f *fixture) wantTree(want map[string]string) {
	f.t.Helper()
	got := f.tree()
	for name, text := range want {
		if got[name] != text {
			f.t.Errorf("%s is\n%q\nwant\n%q", name, got[name], text)
		}
	}
	if !maps.Equal(got, want) {
		f.t.Fatalf("the home has %v, want %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func (f *fixture) settings() config.Settings { return config.In(f.defaultHome()) }

func (f *fixture) try(prepare func(Options) (*Plan, error), host string, options Options) (*Plan, error) {
	if options.Host = hosts.Named(host); options.Settings.Home == "" {
		options.Settings = f.settings()
	}
	plan, err := prepare(options)
	if err != nil {
		return nil, err
	}
	return plan, plan.Apply()
}

func (f *fixture) install(host string, options Options) *Plan {
	f.t.Helper()
	plan, err := f.try(f.Install, host, options)
	f.must(err)
	return plan
}

func (f *fixture) remove(host string, options Options) {
	f.t.Helper()
	_, err := f.try(f.Remove, host, options)
	f.must(err)
}

// roundTrip installs twice, calls look, removes, and wants every byte back.
func (f *fixture) roundTrip(host string, options Options, look func()) {
	f.t.Helper()
	before := f.tree()
	f.install(host, options)
	if again := f.install(host, options); len(again.Changes) > 0 {
		f.t.Errorf("a second run changes %s:\n%s", again.Changes[0].File, again.Changes[0].Diff())
	}
	look()
	f.remove(host, Options{Project: options.Project})
	f.wantTree(before)
}

func (f *fixture) want(got, want string) {
	f.t.Helper()
	if got != want {
		f.t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// forms returns a text as other editors would save it.
func forms(text string) map[string]string {
	return map[string]string{
		"plain":           text,
		"BOM and CRLF":    byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n"),
		"mixed endings":   strings.Replace(text, "\n", "\r\n", 1),
		"no last newline": strings.TrimSuffix(text, "\n"),
	}
}
