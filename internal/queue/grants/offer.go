package grants

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// class is a kind of call that a person can allow for a while without seeing each one.
type class struct {
	name, target string
	// fixed is whatever else must stay the same.
	fixed string
}

// wording says what each class covers. The target takes the place of %s.
var wording = map[string]string{
	"replies":        "replies on pull requests of %s",
	"issue_comments": "comments on issues of %s",
	"threads":        "replies to review threads on GitHub, and resolving them%s",
	"force_push":     "force pushes to %s",
	"lease_push":     "pushes with --force-with-lease to %s",
	"pods":           "deleting pods by name in %s",
	"tool":           "%s with any text and number, and the other arguments as they are",
	"same":           "this same command%s",
}

// OfferFor returns the narrow grant that fits a held call, or nil. Rules names those that hold it.
func OfferFor(subject approval.Subject, basis approval.Basis, rules []string) *approval.Offer {
	found := toolClass(subject)
	if subject.Call.Shell {
		found = lineClass(subject, basis)
	}
	// Without effects, nobody has looked up what the call acts on.
	if found.name == "" || basis.Effects == nil || subject.Inspection.Ambiguous {
		return nil
	}
	target, _ := payload.Shorten(payload.Visible(payload.Mask(found.target)), 200)
	return &approval.Offer{
		Type: found.name, Target: target, Text: fmt.Sprintf(wording[found.name], target) + approval.OfferTime,
		Key: payload.Digest("countersign/offer/v1", append([]string{found.name, found.target, found.fixed}, rules...)...),
	}
}

// lineClass finds the one class of all of a line's commands that do more than read.
func lineClass(subject approval.Subject, basis approval.Basis) (found class) {
	for i := range subject.Inspection.Actions {
		action := &subject.Inspection.Actions[i]
		if isInert(action) {
			continue
		}
		next := commandClass(action, basis)
		if next.name == "" || found.name != "" && next != found {
			return sameLine(subject, basis)
		}
		found = next
	}
	if found.name == "" || saysMoreThanText(subject.Inspection) {
		return sameLine(subject, basis)
	}
	found.fixed += subject.Call.Essential(subject.Args).Without(commandArgument, "run_in_background").Canonical()
	return found
}

// sameLine fits a line that is held only by the user's own rules, or for resetting
// something on this machine of which no part is known to be an only copy.
func sameLine(subject approval.Subject, basis approval.Basis) class {
	if basis.Losses != nil || slices.ContainsFunc(subject.Inspection.Actions, func(action approval.Action) bool {
		resets := shell.Fits("docker compose down*|docker-compose down*|supabase db reset", action.String()) && action.Env == nil && !action.Remote
		return action.Hazard != nil && !resets && (!action.Confined || action.Hazard.Family == approval.FamilySecrets)
	}) {
		return class{}
	}
	return class{name: "same", fixed: subject.Call.Folder + subject.Call.Essential(subject.Args).Canonical()}
}

// isInert reports whether an action only reads, sets a variable of no consequence, or writes a temporary file.
func isInert(action *approval.Action) bool {
	const consequential = "*PATH=*|GH_*|GIT*|GL*|LD_*|DYLD_*|KUBE*|IFS=*|HOME=*|XDG_*|*ENV=*|*PROXY=*|*proxy=*"
	c := withoutTemporaryWrites(action.Command)
	if c.Program == "" && !slices.ContainsFunc(c.Env, func(setting string) bool { return shell.Fits(consequential, setting) }) {
		c.Env = nil
	}
	return action.Hazard == nil && action.Through == nil && (effects.Reads(&c) || c.Path.Text == "mktemp")
}

func withoutTemporaryWrites(c shell.Command) shell.Command {
	c.Redirects = slices.DeleteFunc(slices.Clone(c.Redirects), func(r shell.Redirect) bool {
		return !r.Writes || !r.Target.Dynamic && shell.Fits("/tmp/*|/dev/null", shell.Resolve(c.Dir, r.Target.Text))
	})
	return c
}

func commandClass(action *approval.Action, basis approval.Basis) class {
	c := withoutTemporaryWrites(action.Command)
	changesSetting := func(setting string) bool {
		return !shell.Among(setting, "GH_PAGER= GH_PAGER=cat PAGER=cat NO_COLOR=1 GH_PROMPT_DISABLED=1")
	}
	if c.Path.Text != c.Program || c.Guessed || c.Remote || c.Dir == "" || action.Through != nil || len(c.Redirects) > 0 || slices.ContainsFunc(c.Env, changesSetting) {
		return class{}
	}
	switch c.Program {
	case "gh", "glab":
		return forgeClass(&c, onlyPin(basis, approval.PinTarget, "repository"))
	case "git":
		return pushClass(action, basis)
	case "kubectl":
		operands, known := parseStrictly(&c, "-n --namespace --context", "--wait --now --ignore-not-found")
		cluster := onlyPin(basis, approval.PinTarget, "cluster")
		if known && len(operands) > 2 && operands[0] == "delete" && shell.Among(operands[1], "pod pods po") && cluster != "" && !strings.ContainsAny(cluster, "$`") {
			return class{name: "pods", target: cluster}
		}
	}
	return class{}
}

// onlyPin returns the detail of the pins of one kind and, if it is given, one name. It is empty unless they agree.
func onlyPin(basis approval.Basis, kind approval.PinKind, name string) (detail string) {
	for _, pin := range basis.Pins {
		if pin.Kind == kind && cmp.Or(name, pin.Name) == pin.Name {
			if detail != "" && detail != pin.Detail {
				return ""
			}
			detail = pin.Detail
		}
	}
	return detail
}

// parseStrictly returns a command's operands, and whether they are literal and every option is among those given.
func parseStrictly(c *shell.Command, valued, plain string) (texts []string, known bool) {
	options, operands := c.Parse(valued)
	known = !slices.ContainsFunc(options, func(option shell.Option) bool { return !shell.Among(option.Name, valued+" "+plain) })
	for _, operand := range operands {
		texts, known = append(texts, operand.Text), known && !operand.Dynamic
	}
	return texts, known
}

// pushClass fits a forced push to one branch that is not, by its name, one that others build on.
func pushClass(action *approval.Action, basis approval.Basis) class {
	const shared = "main|master|trunk|dev|develop|development|next|stable|staging|prod*|release*|gh-pages|refs/*|v*.*"
	c := &action.Command
	operands, known := parseStrictly(c, "", "-f --force --force-with-lease --force-if-includes -u --set-upstream -q --quiet --no-verify")
	remote := onlyPin(basis, approval.PinRemote, "")
	if action.Branches == nil || action.Hazard == nil || !known || c.Globals > 0 || remote == "" || strings.ContainsAny(strings.Join(operands, ""), ":+") {
		return class{}
	}
	branches := action.Branches()
	if len(branches) != 1 || branches[0] == approval.AnyBranch || shell.Fits(shared, branches[0]) {
		return class{}
	}
	name := "lease_push"
	if slices.Contains(c.Args, shell.Word{Text: "--force"}) || c.HasFlag("-f") {
		name = "force_push"
	}
	return class{name: name, target: branches[0] + " at " + remote}
}

// toolClass fits an MCP tool that comments. Its text and the number of what it comments on are free.
func toolClass(subject approval.Subject) class {
	const texts, numbered = "body text comment content", "pull pr issue comment review thread discussion note line mr merge"
	name := payload.Words(subject.Call.Tool)
	if subject.Call.Upstream == "" || !shell.AnyAmong(name, "comment reply") || shell.AnyAmong(name, "delete remove update edit and approve") ||
		slices.ContainsFunc(append(name, payload.Words(subject.Call.Upstream)...), func(word string) bool { return shell.Fits("*mail|outlook", word) }) {
		return class{}
	}
	var free []string
	for _, member := range subject.Args.Members() {
		key := payload.Words(member.Key)
		text, isText := member.Value.Text()
		if isText && givesOrder(text) {
			return class{}
		}
		// An object may hold any argument, and the number of a project names a place.
		if member.Value.IsObject() || shell.AnyAmong(key, "repo repository project owner org channel") {
			continue
		}
		if len(key) > 0 && (shell.Among(key[len(key)-1], texts) || shell.AnyAmong(key, numbered) && shell.AnyAmong(key, "id iid number line")) {
			free = append(free, member.Key)
		}
	}
	// With no argument left to name a place, it would cover every place.
	fixed := subject.Call.Essential(subject.Args).Without(free...)
	if free == nil || fixed == payload.Empty {
		return class{}
	}
	return class{name: "tool", target: subject.Call.Label(), fixed: fixed.Canonical()}
}
