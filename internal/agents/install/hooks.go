package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// ignores says why the host would pass over a file of hooks that setup can edit, or returns "".
func ignores(h *hosts.Host, d *document) string {
	switch {
	case h.Hooks.RefusesMark && d.mark != "":
		return fmt.Sprintf("%s ignores %s, because it starts with a byte-order mark", h.Title, d.file)
	case h.Hooks.RefusesComments && !jsontext.Value(d.text).IsValid(jsontext.AllowInvalidUTF8(true)):
		return fmt.Sprintf("%s ignores %s, because it has comments or trailing commas", h.Title, d.file)
	}
	return ""
}

// handler is an installed hook of Countersign's.
type handler struct {
	at      path
	command string
	program string
	matcher string
}

func (h handler) seesEveryTool() bool {
	return h.matcher == "" || h.matcher == "*" || h.matcher == ".*"
}

// handlers finds Countersign's hooks for one event.
func (s site) handlers(d *document, event string) (found []handler) {
	look := func(at path, entry, group payload.Value) {
		command := textOf(entry.At("command"))
		i := strings.LastIndex(command+" ", " hook "+s.host.Name+" ")
		if i < 0 {
			return
		}
		if program := unquote(command[:i]); s.looksOurs(program) {
			found = append(found, handler{at, command, program, textOf(group.At("matcher"))})
		}
	}
	if s.host.Hooks.Plugin != "" {
		look(nil, pluginEntry(d.text), "")
	}
	list := path{"hooks", event}
	for i, group := range d.get(list).Elements() {
		if s.host.Hooks.Flat {
			look(list.index(i), group, group)
			continue
		}
		for j, entry := range group.At("hooks").Elements() {
			look(list.index(i).to("hooks").index(j), entry, group)
		}
	}
	return found
}

// hookCommand returns the shell line that runs the hook.
func (s site) hookCommand(program, envFile string) string {
	words := withFlag([]string{program, "hook", s.host.Name}, envFileFlag, envFile)
	for i, word := range words {
		words[i] = quote(word, s.machine.OS)
	}
	if s.host.Hooks.PowerShell && words[0][0] == '"' {
		words[0] = "& " + words[0]
	}
	return strings.Join(words, " ")
}

// quote makes one word of a shell line. On Windows, double quotes and forward
// slashes are what cmd, PowerShell and Git Bash all read alike.
func quote(word, system string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:+"
	if system == "windows" {
		word = strings.ReplaceAll(word, `\`, "/")
	}
	switch {
	case strings.Trim(word, plain) == "":
		return word
	case system == "windows":
		return `"` + word + `"`
	}
	return shell.Quote(word)
}

func unquote(word string) string {
	return strings.ReplaceAll(strings.Trim(strings.TrimPrefix(word, "& "), `'"`), `'\''`, "'")
}

// events lists those that need the hook. Where only the host's question shows that
// a call leaves the sandbox, a user who has not asked for ours keeps that question.
func (s site) events(confined bool) []hosts.EventName {
	return slices.DeleteFunc(slices.Clone(s.host.Hooks.Events), func(event hosts.EventName) bool {
		return event.Moment == hosts.OnPermission && s.host.Sandbox.Reveal != nil && !confined
	})
}

func (in *installer) installHooks(d *document) {
	format := in.host.Hooks
	if version := (path{"version"}); format.Flat && d.get(version) == "" {
		in.create(d, version, "1")
	}
	in.ensure(d, path{"hooks"}, "{}")
	for _, event := range in.events(in.confined()) {
		members := in.handlerFor(event)
		if found := in.handlers(d, event.Name); len(found) == 1 && found[0].seesEveryTool() {
			for _, member := range members {
				d.set(found[0].at.to(member.Key), member.Value)
			}
			d.remove(found[0].at.to("async"))
			continue
		}
		in.removeHandlers(d, event.Name)
		entry := string(payload.Build(members...))
		switch {
		case format.Flat:
		case event.Moment == hosts.OnPrompt, event.Moment == hosts.AfterTurn:
			entry = `{"hooks":[` + entry + `]}`
		default:
			entry = `{"matcher":"*","hooks":[` + entry + `]}`
		}
		in.ensure(d, path{"hooks", event.Name}, "[]")
		d.add(path{"hooks", event.Name}, "", payload.Value(entry))
	}
	if problem := ignores(in.host, d); problem != "" {
		in.note("Warning: %s. The hook is not in force until you correct that.", problem)
	}
}

func timeoutKey(format *hosts.Hooks) string { return cmp.Or(format.TimeoutKey, "timeout") }

// handlerFor fails closed only before a tool: a broken hook must not also swallow the user's prompts.
func (in *installer) handlerFor(event hosts.EventName) (members []payload.Member) {
	format := in.host.Hooks
	if !format.Flat || format.Typed {
		members = append(members, payload.Member{Key: "type", Value: `"command"`})
	}
	members = append(members, payload.Member{Key: "command", Value: payload.String(in.hookCommand(in.machine.Binary, in.envFile))})
	if event.Moment != hosts.BeforeTool && event.Moment != hosts.OnPermission {
		return members
	}
	members = append(members, payload.Member{Key: timeoutKey(format), Value: format.Timeout})
	if format.FailClosed.Key != "" && event.Moment == hosts.BeforeTool {
		members = append(members, format.FailClosed)
	}
	return members
}

func (in *installer) removeHandlers(d *document, event string) {
	for _, found := range slices.Backward(in.handlers(d, event)) {
		if list := found.at.parent(); !in.host.Hooks.Flat && len(d.get(list).Elements()) == 1 {
			d.remove(list.parent())
		} else {
			d.remove(found.at)
		}
	}
}

func (in *installer) removeHooks(d *document) {
	for _, event := range in.host.Hooks.Events {
		in.removeHandlers(d, event.Name)
		in.prune(d, path{"hooks", event.Name})
	}
	in.prune(d, path{"hooks"})
	if version := (path{"version"}); in.created(d, version) && d.get(path{"hooks"}) == "" {
		d.remove(version)
	}
}
