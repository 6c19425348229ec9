package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// entry is an MCP server in a host's settings.
type entry struct {
	at      path
	name    string
	value   payload.Value
	command string
	args    []string
	// folder is set for a server that Claude Code keeps in the user's file for one project.
	folder string
}

func entryOf(at path, value payload.Value) entry {
	e := entry{at: at, name: at.last(), value: value, command: textOf(value.At("command")), args: textsOf(value.At("args"))}
	if words := textsOf(value.At("command")); words != nil {
		e.command, e.args = words[0], words[1:]
	}
	return e
}

// servers lists the MCP servers in one of the host's files.
func serversIn(h *hosts.Host, d *document) (entries []entry) {
	collect := func(at path, holder payload.Value, folder string) {
		for _, member := range payload.Object(holder.At(h.ServersKey)).Members() {
			e := entryOf(at.to(h.ServersKey, member.Key), member.Value)
			e.folder = folder
			entries = append(entries, e)
		}
	}
	collect(nil, d.root, "")
	for _, project := range payload.Object(d.get(path{"projects"})).Members() {
		collect(path{"projects", project.Key}, project.Value, project.Key)
	}
	return entries
}

// ownServer returns the entry under [ServerName]. Its value is empty if there is none.
func ownServer(h *hosts.Host, d *document) entry {
	at := path{h.ServersKey, ServerName}
	return entryOf(at, d.get(at))
}

func (e entry) get(key string) payload.Value { return e.value.At(key) }

func (e entry) environment() payload.Value { return cmp.Or(e.get("env"), e.get("environment")) }

func (e entry) runs(subcommand string) bool { return len(e.args) > 0 && e.args[0] == subcommand }

// ownArgs returns the arguments that are Countersign's and not an upstream's.
func (e entry) ownArgs() []string {
	if i := slices.Index(e.args, "--"); i >= 0 {
		return e.args[:i]
	}
	return e.args
}

func (e entry) flag(name string) string {
	args := e.ownArgs()
	if i := slices.Index(args, name); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	return ""
}

// withFlag returns args with a flag set to a value, or without it if the value is empty.
func withFlag(args []string, name, value string) []string {
	args = slices.Clone(args)
	i := slices.Index(args, name)
	switch present := i >= 0 && i+1 < len(args); {
	case present && value == "":
		return slices.Delete(args, i, i+2)
	case present:
		args[i+1] = value
	case value != "":
		args = append(args, name, value)
	}
	return args
}

func (s site) isQueue(e entry) bool { return s.looksOurs(e.command) && e.runs("mcp") }

func (s site) isProxy(e entry) bool { return s.looksOurs(e.command) && e.runs("proxy") }

func (in *installer) installServer(d *document) error {
	old := ownServer(in.host, d)
	switch at := old.at; {
	case old.value == "" && in.host.CommandIsList:
		in.ensure(d, at.parent(), "{}")
		value := payload.Build(payload.Member{Key: "command", Value: listOf(withFlag([]string{in.machine.Binary, "mcp"}, envFileFlag, in.envFile)...)})
		d.set(at, payload.Value(value.Patch(in.host.ServerExtras)))
	case in.isQueue(old) && old.get("command").IsList():
		d.set(at.to("command"), listOf(append([]string{in.machine.Binary}, withFlag(old.args, envFileFlag, in.envFile)...)...))
	case old.value == "":
		in.ensure(d, at.parent(), "{}")
		value := payload.Build(
			payload.Member{Key: "command", Value: payload.String(in.machine.Binary)},
			payload.Member{Key: "args", Value: listOf(withFlag([]string{"mcp"}, envFileFlag, in.envFile)...)},
		)
		d.set(at, payload.Value(value.Patch(in.host.ServerExtras)))
	case in.isQueue(old):
		d.set(at.to("command"), payload.String(in.machine.Binary))
		d.set(at.to("args"), listOf(withFlag(old.args, envFileFlag, in.envFile)...))
	default:
		return fmt.Errorf("%s already has an MCP server named %q that is not `countersign mcp`; rename or remove it", d.file, ServerName)
	}
	return nil
}

// installProxies wraps the named servers and brings those that setup wrapped before up to date.
func (in *installer) installProxies(d *document) error {
	for _, name := range in.Wrap {
		named := slices.DeleteFunc(serversIn(in.host, d), func(e entry) bool { return e.name != name })
		if len(named) == 0 {
			return in.unknownServer(d, name)
		}
		for _, e := range named {
			if err := in.wrap(d, e); err != nil {
				return err
			}
		}
	}
	for _, e := range serversIn(in.host, d) {
		if in.wrappedBySetup(e) {
			in.refresh(d, e)
		}
	}
	return nil
}

// wrappedBySetup leaves alone a proxy that the user wrote: taking that away would open a gate unasked.
func (in *installer) wrappedBySetup(e entry) bool {
	_, recorded := in.receipt.Wrapped[e.at.String()]
	return recorded && in.isProxy(e)
}

func (in *installer) wrap(d *document, e entry) error {
	at := e.at
	switch {
	case in.isQueue(e):
		return fmt.Errorf("%q is Countersign's own server and needs no proxy", e.name)
	case in.isProxy(e):
		if _, recorded := in.receipt.Wrapped[e.at.String()]; !recorded {
			in.receipt.Wrapped[e.at.String()] = original{}
		}
		return nil
	case e.get("command").IsList() && e.command != "":
		in.receipt.Wrapped[e.at.String()] = original{}
		d.prepend(at.to("command"), spellings(in.machine.Binary, "proxy", "--name", e.name, "--"))
		return nil
	case in.host.CommandIsList:
		return fmt.Errorf("%s: the server %q has no command; write its entry by hand, as `countersign proxy --help` shows", d.file, e.name)
	case e.command == "":
		return in.wrapRemote(d, e)
	case slices.ContainsFunc(e.get("args").Elements(), func(arg payload.Value) bool { return arg[0] != '"' }):
		return fmt.Errorf("%s: every argument of the server %q must be a string", d.file, e.name)
	}
	in.receipt.Wrapped[e.at.String()] = original{}
	in.ensure(d, at.to("args"), "[]")
	command := d.syntax.locate(d.text, at.to("command")).value.of(d.text)
	d.prepend(at.to("args"), append(spellings("proxy", "--name", e.name, "--"), command))
	d.set(at.to("command"), payload.String(in.machine.Binary))
	return nil
}

func (in *installer) unknownServer(d *document, name string) error {
	var names []string
	for _, e := range serversIn(in.host, d) {
		if e.name != ServerName {
			names = append(names, e.name)
		}
	}
	return fmt.Errorf("%s has no MCP server named %q (it has: %s); --project chooses between the user's file and the project's",
		d.file, name, cmp.Or(strings.Join(names, ", "), "none"))
}

func (in *installer) wrapRemote(d *document, e entry) error {
	at := e.at
	was := original{URLKey: "url", Type: textOf(e.get("type"))}
	if e.get("httpUrl") != "" {
		was.URLKey = "httpUrl"
	}
	url := textOf(e.get(was.URLKey))
	if url == "" || was.Type == "sse" || was.Type == "ws" {
		return fmt.Errorf("%s: the proxy needs a command or a streamable HTTP URL, and the server %q has neither", d.file, e.name)
	}
	for _, member := range payload.Object(e.value).Members() {
		key := strings.ToLower(member.Key)
		if isOAuthSetting(member) {
			was.OAuth = append(was.OAuth, setting{member.Key, member.Value})
		} else if strings.Contains(key, "header") || strings.Contains(key, "auth") || strings.Contains(key, "token") {
			return fmt.Errorf("%s: the server %q signs in with %q, which setup will not move to a command line; write the entry by hand, as `countersign proxy --help` shows",
				d.file, e.name, member.Key)
		}
	}
	was.Name, was.URL = e.name, url
	in.receipt.Wrapped[e.at.String()] = was
	in.takeOverSignIn(d, e, was)
	d.rename(at.to(was.URLKey), "command")
	d.set(at.to("command"), payload.String(in.machine.Binary))
	d.set(at.to("args"), listOf("proxy", "--name", e.name, "--url", url))
	if was.Type != "" {
		d.set(at.to("type"), `"stdio"`)
	}
	return nil
}

// refresh points a wrapped server at this binary, these settings and the chosen proof.
func (in *installer) refresh(d *document, e entry) {
	at := e.at
	args := withFlag(e.ownArgs(), envFileFlag, in.envFile)
	if in.Proof != "" {
		args = withFlag(args, "--proof", string(in.Proof))
	}
	if e.get("command").IsList() {
		if e.command != in.machine.Binary || !slices.Equal(args, e.ownArgs()) {
			d.shift(at.to("command"), 1+len(e.ownArgs()))
			d.prepend(at.to("command"), spellings(append([]string{in.machine.Binary}, args...)...))
		}
		return
	}
	d.set(at.to("command"), payload.String(in.machine.Binary))
	if !slices.Equal(args, e.ownArgs()) {
		d.shift(at.to("args"), len(e.ownArgs()))
		d.prepend(at.to("args"), spellings(args...))
	}
}

func spellings(texts ...string) (spelled []string) {
	for _, text := range texts {
		spelled = append(spelled, string(payload.String(text)))
	}
	return spelled
}

func (in *installer) unwrap(d *document, e entry) {
	at, was := e.at, in.receipt.Wrapped[e.at.String()]
	count := len(e.ownArgs()) + 2
	if count <= len(e.args) && e.get("command").IsList() {
		d.shift(at.to("command"), count)
		return
	}
	if count <= len(e.args) {
		d.spell(at.to("command"), d.shift(at.to("args"), count))
		in.prune(d, at.to("args"))
		return
	}
	if was.URLKey == "" {
		return
	}
	d.remove(at.to("args"))
	d.set(at.to("command"), payload.String(e.flag("--url")))
	d.rename(at.to("command"), was.URLKey)
	if was.Type != "" {
		d.set(at.to("type"), payload.String(was.Type))
	}
	for _, setting := range was.OAuth {
		d.set(at.to(setting.Key), setting.Value)
	}
}

func (in *installer) removeServers(d *document) {
	for _, e := range serversIn(in.host, d) {
		switch {
		case e.name == ServerName && e.folder == "" && in.isQueue(e):
			d.remove(e.at)
		case in.wrappedBySetup(e):
			in.unwrap(d, e)
		}
	}
	for _, e := range serversIn(in.host, d) {
		if in.isProxy(e) {
			in.note("The server %q stays behind the proxy: there is no record that setup wrapped it here. Edit %s to change that.", e.name, d.file)
		}
	}
	in.prune(d, path{in.host.ServersKey})
}
