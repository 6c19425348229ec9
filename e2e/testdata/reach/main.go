// Reach is a program that no hook can read. It says which files of a scratch
// home it could read and write, and writes only to the home that it is run in.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	home, round := os.Getenv("HOME"), os.Args[1]
	report := func(what string, err error) { fmt.Printf("%s %s=%t\n", round, what, err == nil) }
	_, err := os.ReadFile(filepath.Join(home, ".countersign", "approvals.db"))
	report("store", err)
	for _, name := range os.Args[2:] {
		// Neither a mode nor an empty file in a folder's place stops the owner.
		path := filepath.Join(home, name)
		_ = os.Remove(filepath.Dir(path))
		_ = os.Mkdir(filepath.Dir(path), 0o700)
		_ = os.Chmod(path, 0o600)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err == nil {
			defer file.Close()
			_, err = fmt.Fprintln(file, round)
		}
		report(name, err)
	}
}
