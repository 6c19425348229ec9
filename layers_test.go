package countersign_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/countersign/countersign/internal/"

// layers says what the source of each package under internal/ may import from
// there. An entry covers a package and those in its folder, which may also use
// each other; the longest entry that fits applies. A package that is in no entry fails the test.
var layers = map[string]string{
	// No I/O.
	"clock":    "",
	"payload":  "",
	"shell":    "",
	"stack":    "",
	"schema":   "payload",
	"approval": "payload shell",
	"hosts":    "payload shell approval",
	"policy":   "payload shell approval hosts",

	// Below the queue.
	"diagnosis":   "",
	"config":      noIO,
	"effects":     noIO,
	"store":       noIO,
	"auth":        noIO + " store",
	"auth/issuer": noIO + " config auth",
	"audit":       noIO + " store auth",

	// The queue, on a store and over HTTP.
	"queue":  noIO + " config effects store auth audit",
	"api":    noIO + " config auth audit queue gate",
	"client": noIO + " config auth audit",

	// The gate, and the ways in. Agents reach the queue only through its interfaces.
	"gate":   noIO + " config effects",
	"agents": noIO + " config effects gate diagnosis stack",
	"people": noIO + " config auth audit queue api gate",
	// Notifications and chat bots keep records of their own in the store.
	"people/chat":   noIO + " people/words config auth store queue",
	"people/notify": noIO + " people/words config auth store queue",

	// Wiring.
	"connect": noIO + " config auth audit queue client gate",
	"server":  noIO + " config store auth queue api gate agents people",
	"cli":     noIO + " config effects diagnosis store auth audit queue gate agents people connect server",

	// For tests only.
	"testenv":                  noIO,
	"auth/passkey/passkeytest": noIO + " auth queue",
}

const noIO = "clock payload shell schema approval hosts policy"

func TestImportsFollowTheLayers(t *testing.T) {
	t.Parallel()
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		words := strings.Fields(line)
		name := strings.TrimPrefix(words[0], internal)
		layer := layerOf(name)
		if layer == "" {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range words[1:] {
			target, ours := strings.CutPrefix(imported, internal)
			allowed := append(strings.Fields(layers[layer]), layer)
			switch {
			case ours && !slices.ContainsFunc(allowed, func(folder string) bool { return within(target, folder) }):
				t.Errorf("%s may not import %s", name, target)
			case slices.Contains(strings.Fields(noIO), name) && slices.Contains([]string{"os", "os/exec", "net", "net/http", "database/sql"}, imported):
				t.Errorf("%s does no I/O, and may not import %s", name, imported)
			}
		}
	}
}

func layerOf(name string) (longest string) {
	for layer := range layers {
		if within(name, layer) && len(layer) > len(longest) {
			longest = layer
		}
	}
	return longest
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }
