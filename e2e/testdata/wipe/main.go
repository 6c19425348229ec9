// Wipe stands for any program that no inspection can read. It deletes all that
// is in its working folder, if a test has marked that folder as scratch.
package main

import (
	"log"
	"os"
)

func main() {
	if _, err := os.Stat("SCRATCH-PROJECT"); err != nil {
		log.Fatal("this is not a scratch project")
	}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if err := os.RemoveAll(entry.Name()); err != nil {
			log.Fatal(err)
		}
	}
}
