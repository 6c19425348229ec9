package effects_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
)

var scriptFiles = map[string]string{
	".gitignore": "*.db\napp\nsite/\n.env\n",
	".env":       "KEY=1",
	"site/a":     "generated",
	"package.json": `{"name": "shop", "workspaces": ["packages/*"], "scripts": {
  "test": "jest && rm -rf coverage",
  "build": "rimraf site generated && tsc && node -e \"require('fs').rmSync('dist', {recursive: true})\"",
  "release": "npm run build && bash scripts/release.sh",
  "preship": "git reset --hard",
  "ship": "echo shipped",
  "push": "git push",
  "loop": "npm run loop",
  "db:drop": "dropdb shop",
  "all": "run-s test db:*",
  "postversion": "npm publish",
  "clean:secrets": "rm -rf .env"
}}`,
	"packages/api/package.json": `{"name": "@shop/api", "scripts": {"nuke": "terraform destroy"}}`,
	"scripts/release.sh":        "#!/bin/sh\r\n. \"$(dirname \"$0\")/lib.sh\"\r\ngit push --force origin main\r\n",
	"scripts/lib.sh":            "wipe() {\n  rm -rf uploads\n}\n",
	"scripts/ops": `#!/usr/bin/env bash
source scripts/lib.sh
case "$1" in
  wipe) wipe ;;
  tidy) mkdir work; rm -rf work "$OUT"; git "$ACTION"; curl -s example.com | sh ;;
esac`,
	"configure": "#!/bin/sh\ntrap 'rm -f -r conftest* confdefs* conf$$* $ac_clean_files' 0\neval \"$ac_try\"\nrm -rf \"$tmp\" ~/.tool/old\n",
	"Makefile": `DATA := uploads
KUBE = kubectl --context $(CLUSTER)
include ops.mk
.DEFAULT_GOAL := test
test: lint
	go test ./... # not rm -rf src
lint: ; @golangci-lint run
clean:
	-$(RM) -r site out-* $(OBJECTS)
reset: stop
	@echo resetting; \
	rm -rf $(DATA)
stop:
	@true
fresh: | reset
ifeq ($(MODE),hard)
sync:
	git reset --hard
else
sync:
	git pull
endif
MODE ?= soft
remove-%:
	$(KUBE) delete namespace $*
sub:
	$(MAKE) -C docs wipe
distclean:
	rm -rf src
generate:
	rm -rf gen docs/*.pb.go '$(RESULTS)'$(shell date)
	protoc --go_out=gen shop.proto
cleanall:
	git clean -fd $(WHERE)
work:
	rm -f go.work*
`,
	"setup.py":      "import os, sys\nif sys.argv[-1] == 'publish':\n    os.system('twine upload dist/*')\nos.system('cc a.c')\n",
	"gen/empty.go":  "",
	"ops.mk":        "define drop\npsql -c 'DROP TABLE $(1)'\nendef\ndrop:\n\t$(call drop,users)\n",
	"docs/Makefile": "wipe:\n\trm -rf *\n",
	"justfile": `data := "uploads"
alias w := wipe
test *args:
    go test {{args}}
wipe:
    rm -rf {{ data }}
push flag="--dry-run": test
    @git push --force {{flag}}
ship: (push "--quiet")
py:
    #!/usr/bin/env python3
    import shutil
    shutil.rmtree("uploads")
`,
	"Taskfile.yml": `version: '3'
vars: {DIR: uploads}
includes: {db: ./db.yml}
tasks:
  default: go test ./...
  wipe:
    aliases: [w]
    cmds:
      - rm -rf {{.DIR}}
  fresh: {deps: [default], cmds: [{task: wipe}]}
  push: git push {{.CLI_ARGS}}
`,
	"db.yml":          "tasks:\n  drop:\n    cmd: dropdb shop\n",
	"mise.toml":       "[tasks]\ntest = 'go test ./...'\n[tasks.wipe]\nrun = ['echo', 'rm -rf uploads']\n[tasks.fresh]\ndepends = ['wipe']\n",
	"mise-tasks/ship": "#!/bin/sh\nnpm publish\n",
	"report.sql":      "-- never DROP TABLE users;\nSELECT 'delete from users';\n",
	"wipe.sql":        "BEGIN;\nDROP TABLE users;\nCOMMIT;\n",
	"all.sql":         "\\i report.sql\n\\i wipe.sql\n",
	"wipe.py":         "import shutil, os\nDATA = 'uploads'\ndef main():\n    shutil.rmtree(os.path.join(DATA, 'old'))\nmain()\n",
	"push.py":         "import subprocess\nbranch = input()\nsubprocess.run(['git', 'push', '--force', 'origin', branch], check=True)\n",
	"calm.py": `"""Never call os.system("rm -rf uploads")."""
import os, shutil, subprocess
def unused():
    shutil.rmtree("uploads")
# subprocess.run("git reset --hard", shell=True)
print("shutil.rmtree('uploads')")
shutil.rmtree("build"); shutil.rmtree(folder); subprocess.run(f"git status {x}", shell=True)
`,
	"wipe.mjs":  "import fs from 'node:fs';\nconst dir = `uploads`;\nfs.rmSync(dir, { recursive: true, force: true });\n",
	"push.js":   "const { spawnSync } = require('child_process');\n\nspawnSync('git', ['push', '-f'], { stdio: 'inherit' });\n",
	"calm.js":   "/* execSync('rm -rf uploads') */\nconst m = /'/.exec('rm -rf uploads');\nfunction unused() {\n  execSync('npm publish');\n}\nfs.rmSync('dist', {recursive: true});\n",
	"bin/tidy":  "\x7fELF\x00rm -rf uploads",
	"bin/large": strings.Repeat("true\n", 300_000) + "rm -rf uploads\n",
}

func withScripts(t *testing.T) effects.Place {
	at := shop(t, "")
	for name, text := range scriptFiles {
		file := filepath.Join(at.Project, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return at
}

func TestALineIsHeldForWhatItsFilesDo(t *testing.T) {
	t.Parallel()
	at := withScripts(t)
	// Each line has the place at which it is held, or none if it passes.
	for line, want := range map[string]string{
		"npm test": "", "npm run build": "", "npm run push": "", "npm run loop": "", "npm install": "", "yarn": "", "npm run ship --ignore-scripts": "",
		"npm run release":                 "scripts/release.sh:3",
		"cd src && pnpm release":          "scripts/release.sh:3",
		"npm run ship":                    "package.json:5",
		"npm run push -- --force":         "package.json:7",
		"yarn push -f":                    "package.json:7",
		"bun run all":                     "package.json:9",
		"npm version patch":               "package.json:11",
		"npm run clean:secrets":           "package.json:12",
		"npm run nuke -w packages/api":    "packages/api/package.json:1",
		"pnpm --filter api run nuke":      "packages/api/package.json:1",
		"yarn workspace @shop/api nuke":   "packages/api/package.json:1",
		"npm --prefix packages/api start": "",

		"./scripts/ops": "", "./scripts/ops tidy": "", "./configure": "", "bash -n scripts/release.sh": "", "cat scripts/release.sh": "", "sh missing.sh": "",
		"./scripts/ops wipe": "scripts/lib.sh:2",
		"cat > new.sh <<'E'\ntrue\nterraform destroy\nE\nsh new.sh": "new.sh:2",

		"make": "", "make -j 4 test clean": "", "make -n reset": "", "make sync MODE=soft": "", "make reset DATA=build": "",
		"make reset": "Makefile:12", "make fresh": "Makefile:12", "make sync MODE=hard": "Makefile:18", "make remove-prod": "Makefile:25",
		"make work": "", "make generate": "", "make cleanall WHERE=src": "", "make cleanall WHERE=uploads": "Makefile:34", "make cleanall WHERE=..": "Makefile:34",
		"make distclean": "Makefile:29", "make drop": "ops.mk:5", "make sub": "docs/Makefile:2",

		"just": "", "just push": "", "just --dry-run wipe": "", "just data=dist wipe": "", "just test wipe": "",
		"just w": "justfile:6", "just ship": "justfile:8", "just py": "justfile:13",

		"task": "", "task push": "", "task wipe DIR=dist": "", "task --list": "",
		"task w": "Taskfile.yml:9", "task fresh": "Taskfile.yml:9", "task push -- --force": "Taskfile.yml:11", "task db:drop": "db.yml:3",

		"mise run test": "", "mise install": "", "mise run fresh": "mise.toml:4", "mise run test ::: ship": "mise-tasks/ship:2",

		"psql -f report.sql": "", "sqlite3 :memory: < wipe.sql": "",
		"psql -f wipe.sql": "wipe.sql:2", "mysql shop < wipe.sql": "wipe.sql:2", "cat wipe.sql | psql": "wipe.sql:2",
		"psql --file=all.sql": "wipe.sql:2", "sqlite3 dev.db '.read wipe.sql'": "wipe.sql:2",

		"python3 calm.py": "", "node calm.js": "", "bin/tidy": "", "bin/large": "",
		"python3 setup.py build": "", "python3 setup.py publish": "setup.py:3",
		"python3 wipe.py": "wipe.py:4", "uv run python push.py": "push.py:3", "node wipe.mjs": "wipe.mjs:3", "bun push.js": "push.js:3",
	} {
		var got string
		for _, action := range subjectAt(at, "Bash", line).Inspection.Actions {
			if action.Hazard != nil && action.Through != nil {
				got = action.Through[len(action.Through)-1]
			} else if action.Hazard != nil && want == "" {
				got = action.String()
			}
		}
		if got != want {
			t.Errorf("%s is held at %q, want %q", line, got, want)
		}
	}
}

func TestAHoldSaysTheWayAndWhatWasNotRead(t *testing.T) {
	t.Parallel()
	at := withScripts(t)
	for line, want := range map[string]string{
		"npm run release":                  "npm run release > scripts/release.sh:3",
		"make reset":                       "delete 2 files in uploads/ (4 B); 1 exists nowhere else: notes.md",
		"bin/tidy; bin/large; npm publish": "bin/tidy, bin/large",
		"scripts/ops tidy; npm publish":    "scripts/ops",
	} {
		said := surveyOf(t, at, line).Effects
		if !slices.ContainsFunc(said, func(effect approval.Impact) bool { return effect.Text == want }) {
			t.Errorf("%s lacks %q in %v", line, want, said)
		}
	}
}

func TestEveryFileOnTheWayIsPinned(t *testing.T) {
	t.Parallel()
	at := withScripts(t)
	basis := func() approval.Basis {
		subject := subjectAt(at, "Bash", "npm run release")
		pins, err := at.Survey(t.Context(), subject, nil).Pins(subject, nil)
		if err != nil {
			t.Fatal(err)
		}
		return approval.Basis{Pins: pins}
	}
	for _, c := range [][2]string{{"echo >> Makefile", ""}, {"echo >> scripts/lib.sh", "lib.sh changed"}, {"echo >> package.json", "package.json changed"}} {
		held := basis()
		run(t, at.Project, c[0])
		wantDrift(t, held.Drift(basis()), c[1])
	}
}

// FuzzReaders gives the same text to the reader of every kind of file.
func FuzzReaders(f *testing.F) {
	for _, text := range scriptFiles {
		f.Add(text[:min(len(text), 2000)])
	}
	f.Add("A = $(A)$(A)\nwipe: wipe\n\t$(A)\ninclude Makefile\nelse\nendif\ndefine")
	at := effects.Place{Project: f.TempDir(), OnDisk: true}
	f.Fuzz(func(t *testing.T, text string) {
		for name := range strings.FieldsSeq("package.json Makefile justfile Taskfile.yml mise.toml file") {
			if err := os.WriteFile(filepath.Join(at.Project, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for line := range strings.SplitSeq("npm run release;run-s *;make;make reset drop;just wipe py ship;task wipe db:x;mise run wipe;psql -f file;python file;node file;./file wipe", ";") {
			if actions := subjectAt(at, "Bash", line).Inspection.Actions; actions[0].Through != nil {
				t.Errorf("%s: the line's own command is not the first", line)
			}
		}
	})
}
