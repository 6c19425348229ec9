// Typecheck checks a package and all that it imports for another system. That
// takes a fraction of the time of a cross-compilation, but it does not link.
//
//	go run .ci/typecheck.go windows/amd64 ./cmd/countersign
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir string
	Standard        bool
	GoFiles         []string
	// ImportMap has the imports that lead elsewhere, such as under vendor/.
	ImportMap map[string]string
}

// checked has the packages that have passed. Go lists each after its imports.
var checked = map[string]*types.Package{"unsafe": types.Unsafe}

func (l listed) Import(path string) (*types.Package, error) {
	return checked[cmp.Or(l.ImportMap[path], path)], nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: typecheck OS/ARCH PACKAGE")
	}
	log.SetPrefix(os.Args[1] + ": ")
	system, processor, _ := strings.Cut(os.Args[1], "/")
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,Standard,GoFiles,ImportMap", os.Args[2])
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"), os.Stderr
	output, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	positions := token.NewFileSet()
	for packages := json.NewDecoder(bytes.NewReader(output)); packages.More(); {
		var next listed
		if err := packages.Decode(&next); err != nil {
			log.Fatal(err)
		}
		if err := next.check(positions, types.SizesFor("gc", processor)); err != nil {
			log.Fatal(err)
		}
	}
}

func (l listed) check(positions *token.FileSet, sizes types.Sizes) (err error) {
	if checked[l.ImportPath] != nil {
		return nil
	}
	files := make([]*ast.File, len(l.GoFiles))
	for i, name := range l.GoFiles {
		if files[i], err = parser.ParseFile(positions, filepath.Join(l.Dir, name), nil, parser.SkipObjectResolution); err != nil {
			return err
		}
	}
	config := types.Config{Importer: l, Sizes: sizes, IgnoreFuncBodies: l.Standard}
	checked[l.ImportPath], err = config.Check(l.ImportPath, positions, files, nil)
	return err
}
