package faults

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// project is a scratch folder in a home of its own. The test plays the host: it
// runs the hook, and makes each call's changes itself.
type project struct {
	*testenv.Home
	queuetest.Expect
	dice
	noise *rand.ChaCha8
	root  string
	calls int
}

const (
	folders, filesInAFolder = 4, 6
	// roundsInAProject is few enough for many kills to meet a project's first snapshot.
	roundsInAProject = 25
)

func newProject(t *testing.T, d dice) *project {
	p := &project{Home: testenv.NewHome(t), Expect: queuetest.Expect{TB: t}, dice: d}
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], d.Uint64())
	p.noise = rand.NewChaCha8(key)
	p.root = filepath.Join(p.Dir, "shop")
	for i := range folders * filesInAFolder {
		p.fill(fmt.Sprintf("d%d/f%d", i/filesInAFolder, i%filesInAFolder))
	}
	return p
}

// fill puts a file with new content at a path, whatever was there.
func (p *project) fill(name string) {
	path := filepath.Join(p.root, name)
	content := make([]byte, 8+pick(p.dice, 0, 100, 100, 3000, 3000, 100_000))
	_, _ = p.noise.Read(content) // it never fails
	p.NoError(errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, pick[fs.FileMode](p.dice, 0o644, 0o600, 0o755))))
}

// change writes, deletes and replaces files, links and folders.
func (p *project) change(count int) {
	anyFile := func() string { return fmt.Sprintf("d%d/f%d", p.IntN(folders), p.IntN(filesInAFolder)) }
	for range count {
		name := anyFile()
		path := filepath.Join(p.root, name)
		p.fill(name)
		switch p.IntN(20) {
		case 0:
			p.NoError(os.RemoveAll(filepath.Dir(path)))
		case 1, 2:
			p.NoError(os.Remove(path))
		case 3:
			p.NoError(errors.Join(os.Remove(path), os.Symlink("elsewhere", path)))
		case 4:
			p.NoError(os.Remove(path))
			p.fill(name + "/inner")
		}
	}
	p.fill(anyFile()) // so that the changes never cancel out
}

func (p *project) command(args ...string) *exec.Cmd {
	command := p.Command(args...)
	command.Dir = p.root
	return command
}

// must runs a command that has to succeed. Any goroutine may call it.
func (p *project) must(command *exec.Cmd) string {
	p.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		p.Errorf("%v: %v\n%s", command.Args[1:], err, output)
	}
	return string(output)
}

// toolCall prepares the hook for one of a call's events.
type toolCall func(event string) *exec.Cmd

const beforeTool, afterTool = "PreToolUse", "PostToolUse"

func (p *project) newCall(chat, tool, input string) toolCall {
	p.calls++
	id := p.calls
	return func(event string) *exec.Cmd {
		command := p.command("hook", "claude")
		command.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q,"tool_use_id":"call%d","tool_name":%q,"tool_input":%s}`,
			event, chat, p.root, id, tool, input))
		return command
	}
}

// newShellCall may change anything.
func (p *project) newShellCall() toolCall { return p.newCall("chat", "Bash", `{"command":"./tidy"}`) }

// tree has the kind, the mode and the content of each path.
type tree map[string]string

func (p *project) tree() tree {
	found := tree{}
	p.NoError(filepath.Walk(p.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		target, _ := os.Readlink(path)
		found[path[len(p.root):]] = fmt.Sprintf("%v %s %.8x", info.Mode(), target, sha256.Sum256(content))
		return err
	}))
	return found
}

// wantTree ends the test unless the project is exactly so.
func (p *project) wantTree(want tree) {
	p.Helper()
	got := p.tree()
	if maps.Equal(got, want) {
		return
	}
	both := maps.Clone(got)
	maps.Copy(both, want)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if got[path] != want[path] {
			p.Errorf("%s is %q, want %q", path, got[path], want[path])
		}
	}
	p.Fatalf("the log is:\n%s", p.must(p.command("log")))
}
