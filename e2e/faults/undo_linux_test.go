package faults

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/queue/queuetest"
)

// killUndo reports whether an undo died after it had said what it would do.
func (p *project) killUndo(a *aim) bool {
	command := p.command("undo", "--yes")
	command.Stderr = new(strings.Builder)
	// Unlike the command's own pipe, this one stays open for as long as it may write.
	out, in, err := os.Pipe()
	p.NoError(err)
	defer out.Close()
	command.Stdout = in
	p.NoError(command.Start())
	p.NoError(in.Close())
	_, _ = bufio.NewReader(out).ReadString('\n') // without a line, its status says why
	return a.kill(p, command)
}

// wantBetween requires that each path is as in one of two trees. One whose kind changes may be missing for the moment.
func (p *project) wantBetween(got, from, to tree) {
	const folder, unfinishedFile = "d", ".countersign-undo.tmp"
	for _, paths := range []tree{got, from} {
		for path := range paths {
			is, was, will := got[path], from[path], to[path]
			changesKind := strings.HasPrefix(was, folder) != strings.HasPrefix(will, folder)
			// A new folder gets its mode just after it is made.
			newFolder := changesKind && strings.HasPrefix(is, folder)
			if is != was && is != will && (is != "" || !changesKind) && !newFolder && filepath.Base(path) != unfinishedFile {
				p.Fatalf("%s is %q on the way from %q to %q", path, is, was, will)
			}
		}
	}
}

// TestKillsAmongUndos undoes and redoes calls, and kills each undo until one ends by itself.
func TestKillsAmongUndos(t *testing.T) { inParts(t, *undos, killUndos) }

func killUndos(t *testing.T, d dice, kills int) {
	var p *project
	a := &aim{10 * time.Millisecond}
	var landed, halfway, finished int
	for round := 0; !t.Failed() && (landed < kills || halfway == 0); round++ {
		if round%roundsInAProject == 0 {
			p = newProject(t, d)
		}
		p.change(8)
		to, call := p.tree(), p.newShellCall()
		p.must(call(beforeTool))
		p.change(16)
		p.must(call(afterTool))
		from := p.tree()
		for range 2 {
			for p.killUndo(a) {
				landed++
				got := p.tree()
				p.wantBetween(got, from, to)
				if !maps.Equal(got, from) && !maps.Equal(got, to) {
					halfway++
				}
				// After an undo that died with all its work done, the next would redo.
				if maps.Equal(got, to) && !strings.Contains(p.must(p.command("undo", "--dry-run")), "did not finish") {
					break
				}
			}
			p.wantTree(to)
			from, to, finished = to, from, finished+1
		}
	}
	t.Logf("%d kills interrupted an undo, of which %d left the tree half restored; %d undos and redos ended exactly", landed, halfway, finished)
}

// TestRacesAmongHooksAndUndos has several chats write at once, and then two undos race for each of their calls.
func TestRacesAmongHooksAndUndos(t *testing.T) {
	t.Parallel()
	const chats = 4
	var p *project
	d := newDice(0)
	for round := 0; round < *contests && !t.Failed(); round++ {
		if round%roundsInAProject == 0 {
			p = newProject(t, d)
		}
		whole := p.tree()
		var calls [chats]toolCall
		file := func(chat int) string { return filepath.Join(p.root, fmt.Sprint("d", chat), "f0") }
		for chat := range calls {
			calls[chat] = p.newCall(fmt.Sprint("chat", chat), "Write", fmt.Sprintf(`{"file_path":%q,"content":"new"}`, file(chat)))
		}
		p.Equal(fmt.Sprint(chats), queuetest.Race(chats, func(chat int) bool {
			p.must(calls[chat](beforeTool))
			err := os.WriteFile(file(chat), []byte("new"), 0o644)
			p.must(calls[chat](afterTool))
			return err == nil
		}))
		var log struct{ Entries []struct{ ID string } }
		p.NoError(json.Unmarshal([]byte(p.must(p.command("log", "--json"))), &log))
		// The loser of a pair finds nothing to do, or is refused.
		p.Equal(fmt.Sprint(chats), queuetest.Race(2*chats, func(i int) bool {
			output, _ := p.command("undo", log.Entries[i/2].ID, "--yes").Output()
			return strings.Contains(string(output), "Put back")
		}))
		p.wantTree(whole)
	}
	t.Logf("%d races of %d hooked calls, and of two undos for each", *contests, chats)
}
