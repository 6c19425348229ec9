package effects

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// target tells which cluster, account or the like a command would act on, and
// pins it, since the same words do something else after a switch.
func (s *surveyor) target(action *approval.Action) {
	c := settingsOf{&action.Command, s}
	var kind, name string
	switch c.Program {
	case "kubectl", "oc", "helm", "helmfile", "flux":
		kind, name = "cluster", c.kubernetesContext()
	case "aws", "sam", "cdk", "eksctl", "serverless":
		kind, name = "account", labelled("AWS profile", cmp.Or(c.flag("--profile"), c.variable("AWS_PROFILE")))
	case "gcloud", "gsutil", "bq":
		kind, name = "account", labelled("Google Cloud project", cmp.Or(c.flag("--project"), c.variable("CLOUDSDK_CORE_PROJECT"), c.googleProject()))
	case "az":
		kind, name = "account", labelled("Azure subscription", cmp.Or(c.flag("--subscription"), c.azureSubscription()))
	case "terraform", "tofu":
		kind, name = "workspace", cmp.Or(c.variable("TF_WORKSPACE"), c.file(c.Dir, cmp.Or(c.flag("-chdir"), ".")+"/.terraform/environment"))
	case "psql", "pgcli", "dropdb", "pg_restore", "mysql", "mariadb", "mongosh", "mongo", "redis-cli":
		kind, name = "database", c.database()
	case "gh", "glab":
		kind, name = "repository", c.repository()
	case "npm", "pnpm", "yarn", "bun":
		kind, name = "package", c.publishedPackage()
	}
	if name == "" {
		return
	}
	s.say(approval.ImpactTarget, "act on the {kind} {name}", values{"kind": kind, "name": name})
	shown, _ := payload.Shorten(payload.Mask(strings.ToValidUTF8(name, "")), 200)
	pin := approval.Pin{Kind: approval.PinTarget, Name: kind, State: payload.Digest("countersign/target-pin/v1", name), Detail: payload.Visible(shown)}
	if !slices.Contains(s.targets, pin) && len(s.targets) < mostRefs {
		s.targets = append(s.targets, pin)
	}
}

func labelled(label, name string) string {
	if name == "" {
		return ""
	}
	return name + " (" + label + ")"
}

// settingsOf reads where a command takes its settings from: its flags, its environment and its files.
type settingsOf struct {
	*shell.Command
	survey *surveyor
}

// flag returns the last value that one of the flags has.
func (c settingsOf) flag(names ...string) (value string) {
	args := c.Options()
	for i := range args {
		pair := shell.Command{Args: args[i:min(i+2, len(args))]}
		for _, name := range names {
			if given := pair.FlagValues(name); given != nil {
				value = given[len(given)-1]
			}
		}
	}
	return value
}

// here reports whether the command runs on this machine, and not through ssh or in a container.
func (c settingsOf) here() bool { return c.survey.OnDisk && c.Dir != "" }

func (c settingsOf) variable(name string) string {
	for _, setting := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	if c.here() {
		return os.Getenv(name)
	}
	return ""
}

// file returns the text of a small file, or "".
func (c settingsOf) file(dir, name string) string {
	const largest = 1 << 20
	if !c.here() {
		return ""
	}
	full := c.survey.absolute(dir, shell.Word{Text: name})
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	text, _ := os.ReadFile(full)
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
}

// entry returns the value on the first line of text that starts with a key and : or =.
func entry(text, key string) string {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, key); ok && strings.ContainsAny(strings.TrimSpace(rest + ".")[:1], ":=") {
			return strings.Trim(rest, ":= \t\r\n\"'")
		}
	}
	return ""
}

type kubeContext struct {
	Name    string
	Context struct{ Namespace string }
}

func (c settingsOf) kubernetesContext() string {
	name := c.flag("--context", "--kube-context")
	var contexts []kubeContext
	for _, file := range filepath.SplitList(cmp.Or(c.flag("--kubeconfig"), c.variable("KUBECONFIG"), "~/.kube/config")) {
		var config struct{ Contexts []kubeContext }
		text := c.file(c.Dir, file)
		_ = yaml.Unmarshal([]byte(text), &config)
		name, contexts = cmp.Or(name, entry(text, "current-context")), append(contexts, config.Contexts...)
	}
	namespace := c.flag("-n", "--namespace")
	if at := slices.IndexFunc(contexts, func(context kubeContext) bool { return context.Name == name }); at >= 0 {
		namespace = cmp.Or(namespace, contexts[at].Context.Namespace)
	}
	if name != "" && namespace != "" {
		return name + ", namespace " + namespace
	}
	return name
}

func (c settingsOf) googleProject() string {
	folder := cmp.Or(c.variable("CLOUDSDK_CONFIG"), "~/.config/gcloud")
	active := cmp.Or(c.flag("--configuration"), c.file(folder, "active_config"), "default")
	return entry(c.file(folder, "configurations/config_"+active), "project")
}

func (c settingsOf) azureSubscription() string {
	profile := payload.Value(c.file(cmp.Or(c.variable("AZURE_CONFIG_DIR"), "~/.azure"), "azureProfile.json"))
	for _, subscription := range profile.At("subscriptions").Elements() {
		if name, _ := subscription.At("name").Text(); subscription.At("isDefault") == "true" {
			return name
		}
	}
	return ""
}

// database returns a database's host and name, never its password.
func (c settingsOf) database() string {
	for _, arg := range c.Args {
		text := arg.Text
		if arg.Dynamic {
			text = c.variable(strings.Trim(text, "${}"))
		}
		if address, err := url.Parse(text); err == nil && address.Host != "" {
			return address.Host + address.Path
		}
	}
	host, name := c.flag("-h", "--host"), c.flag("-d", "--dbname", "-D", "--database")
	if shell.Among(c.Program, "psql pgcli dropdb pg_restore") {
		host, name = cmp.Or(host, c.variable("PGHOST")), cmp.Or(name, c.variable("PGDATABASE"))
	}
	return strings.Trim(host+"/"+name, "/")
}

// repository returns the OWNER/NAME of the hosted repository, with its host unless that is github.com or gitlab.com.
func (c settingsOf) repository() string {
	address := c.variable("GH_REPO")
	options, operands := c.Parse("-b --body -F --body-file -m --message -R --repo -t --title -f --field --raw-field -X --method -q --jq --input -H --header")
	for _, option := range options {
		if shell.Among(option.Name, "-R --repo") {
			address = option.Value.Text
		}
	}
	for _, arg := range operands {
		names := shell.Names(arg.Text)
		switch {
		case len(names) > 2 && names[0] == "repos" && operands[0].Text == "api" && names[1]+names[2] != "{owner}{repo}":
			address = names[1] + "/" + names[2]
		case len(names) > 3 && names[0] == "https:":
			address = strings.Join(names[1:4], "/")
		}
	}
	if r, known := c.survey.of(c.Command); address == "" && known && c.here() {
		// gh takes the remote that was chosen with gh repo set-default, or else the first of these.
		config := readConfig(r.ask("config", "--null", "--get-regexp", `^remote\.`))
		for _, remote := range []string{"origin", "github", "upstream"} {
			address = cmp.Or(config.last("remote."+remote+".url"), address)
		}
		for _, entry := range config {
			if remote, chosen, found := strings.Cut(entry, ".gh-resolved\n"); found && chosen == "base" {
				address = config.last(remote + ".url")
			} else if found {
				address = chosen
			}
		}
	}
	address = strings.TrimSuffix(address[strings.LastIndexByte(address, '@')+1:], ".git")
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	names := shell.Names(strings.ReplaceAll(address, ":", "/"))
	if len(names) > 2 && (!strings.Contains(names[0], ".") || shell.Among(names[0], "github.com gitlab.com")) {
		names = names[1:]
	}
	return strings.Join(names, "/")
}

func (c settingsOf) publishedPackage() string {
	manifest := payload.Value(c.file(c.Dir, "package.json"))
	name, _ := manifest.At("name").Text()
	version, _ := manifest.At("version").Text()
	if operands := c.Operands(); name == "" || len(operands) == 0 || operands[0].Text != "publish" {
		return ""
	}
	return name + "@" + version
}
