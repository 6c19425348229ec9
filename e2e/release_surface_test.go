package e2e

import (
	"encoding/json"
	"fmt"
	"go/importer"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// surfaces has, for each file of a release's folder, the function that describes
// a version from its source and from an empty home that runs its binary.
var surfaces = map[string]func(t *testing.T, source string, home *testenv.Home) surface{
	"commands.txt":    describeCommands,
	"tools.txt":       describeTools,
	"routes.txt":      describeRoutes,
	"answers.txt":     describeAnswers,
	"environment.txt": describeEnvironment,
	"go.txt":          describeGoNames,
}

func goOutput(t *testing.T, source string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	result := testenv.Finish(t, command, "")
	if result.Status != 0 {
		t.Fatalf("go %s:\n%s", args[0], result.Stderr)
	}
	return result.Stdout
}

func describeCommands(t *testing.T, source string, home *testenv.Home) surface {
	from, to := filepath.Join(testenv.Root(), "e2e", releasesDir, "describe.go"), filepath.Join(source, "internal", "cli", "describe.go")
	overlay := home.Write("overlay.json", fmt.Sprintf(`{"Replace":{%q:%q}}`, to, from))
	return parseSurface(goOutput(t, source, "run", "-overlay", overlay, "./cmd/countersign"))
}

// describeEnvironment lists the variables that the source names and the manual mentions.
func describeEnvironment(t *testing.T, source string, _ *testenv.Home) surface {
	var manual string
	pages, _ := filepath.Glob(filepath.Join(source, "docs", "*.md"))
	for _, page := range pages {
		manual += releaseFile(t, "", page)
	}
	const ownFiles = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	s, variable := surface{}, regexp.MustCompile(`^"([A-Z]+(_[A-Z0-9]+)+|VISUAL|EDITOR)"$`)
	for file := range strings.Lines(goOutput(t, source, "list", "-deps", "-f", ownFiles, "./cmd/countersign")) {
		var tokens scanner.Scanner
		code := releaseFile(t, "", strings.TrimSpace(file))
		tokens.Init(token.NewFileSet().AddFile(file, -1, len(code)), []byte(code), nil, 0)
		for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
			if name := variable.FindStringSubmatch(text); name != nil && strings.Contains(manual, "`"+name[1]+"`") {
				s.add(name[1])
			}
		}
	}
	return s
}

// describeGoNames lists what each package outside internal/ exports.
func describeGoNames(t *testing.T, source string, _ *testenv.Home) surface {
	public := strings.Fields(goOutput(t, source, "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./..."))
	public = slices.DeleteFunc(public, func(path string) bool { return strings.Contains(path, "/internal/") })
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(goOutput(t, source, "list", "-export", "-f", "{{.Export}}", path)))
	})
	s := surface{}
	for _, path := range public {
		pkg, err := compiled.Import(path)
		queuetest.Expect{TB: t}.NoError(err)
		for _, name := range pkg.Scope().Names() {
			s.addGoName(pkg.Name(), pkg.Scope().Lookup(name))
		}
	}
	return s
}

func (s surface) addGoName(parent string, object types.Object, facts ...string) {
	if !object.Exported() {
		return
	}
	name := parent + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		s.add(name, "const "+goTypeText(object.Type()), "="+object.Val().ExactString())
	case *types.TypeName:
		if fields, ok := object.Type().Underlying().(*types.Struct); ok {
			s.add(name, "type struct")
			for field := range fields.Fields() {
				s.addGoName(name, field)
			}
		} else {
			s.add(name, "type "+goTypeText(object.Type().Underlying()))
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			s.addGoName(name, method.Obj())
		}
		for method := range types.NewMethodSet(object.Type()).Methods() {
			s.addGoName(name, method.Obj(), "needs no pointer")
		}
	default:
		s.add(name, append(facts, goTypeText(object.Type()))...)
	}
}

// goTypeText leaves out the names of parameters, which no caller depends on.
func goTypeText(of types.Type) string {
	if signature, ok := of.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var bare []*types.Var
			for variable := range tuple.Variables() {
				bare = append(bare, types.NewParam(token.NoPos, nil, "", variable.Type()))
			}
			return types.NewTuple(bare...)
		}
		of = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(of, (*types.Package).Name)
}

// surfaceSchema is as much of JSON Schema as the tools and routes use.
type surfaceSchema struct {
	Ref string `json:"$ref"`
	// Type is one name or a list of them.
	Type         any
	Enum         []any
	Required     []string
	Properties   map[string]*surfaceSchema
	Items        *surfaceSchema
	AnyOf, OneOf []*surfaceSchema
}

// schemaWalk adds the members of one request or answer to a surface.
type schemaWalk struct {
	surface
	// named has the targets of references.
	named  map[string]*surfaceSchema
	answer bool
}

func (w schemaWalk) walk(name string, schema *surfaceSchema) {
	if mayBeNull := w.alternative(name, schema); w.answer && !mayBeNull {
		w.add(name, "never null")
	}
}

func (w schemaWalk) alternative(name string, schema *surfaceSchema) (mayBeNull bool) {
	if schema.Ref != "" {
		return w.alternative(name, w.named[strings.TrimPrefix(schema.Ref, "#/components/schemas/")])
	}
	w.add(name)
	kinds, several := schema.Type.([]any)
	if !several && schema.Type != nil {
		kinds = []any{schema.Type}
	}
	alternatives := slices.Concat(schema.AnyOf, schema.OneOf)
	mayBeNull = len(kinds)+len(alternatives) == 0 || slices.Contains(kinds, "null")
	for _, kind := range kinds {
		if kind != "null" {
			w.add(name, fmt.Sprint(kind))
		}
	}
	for _, other := range alternatives {
		mayBeNull = w.alternative(name, other) || mayBeNull
	}
	for _, value := range schema.Enum {
		w.add(name, fmt.Sprint("=", value))
	}
	for key, member := range schema.Properties {
		w.walk(name+"."+key, member)
	}
	for _, key := range schema.Required {
		w.add(name+"."+key, map[bool]string{false: factRequired, true: "always"}[w.answer])
	}
	if schema.Items != nil {
		w.walk(name+"[]", schema.Items)
	}
	return mayBeNull
}

// describeTools lists the tools of `mcp`, and those that `proxy` adds to its upstream's.
func describeTools(t *testing.T, _ string, home *testenv.Home) surface {
	b := newGateBed(t)
	b.Home = homeOfBinary(b.Home, home.Binary)
	s := surface{}
	for command, session := range map[string]*testenv.RPC{"mcp": home.MCP("mcp"), "proxy": b.agent().RPC} {
		var listed struct {
			Tools []struct {
				Name        string
				InputSchema *surfaceSchema
			}
			NextCursor string
		}
		for params := `{}`; params != `{"cursor":""}`; params = fmt.Sprintf(`{"cursor":%q}`, listed.NextCursor) {
			listed.Tools, listed.NextCursor = nil, ""
			queuetest.Expect{TB: t}.NoError(json.Unmarshal([]byte(session.Request("tools/list", params).Get("result")), &listed))
			for _, tool := range listed.Tools {
				if command == "mcp" || strings.HasSuffix(tool.Name, "_action") {
					schemaWalk{surface: s}.walk(command+" "+tool.Name, tool.InputSchema)
				}
			}
		}
	}
	return s
}

// describeRoutes lists the operations of /openapi.json, the metrics, and the
// addresses that probes and links lead to.
func describeRoutes(t *testing.T, _ string, home *testenv.Home) surface {
	home.Configure("notify: [{type: ntfy, url: 'http://127.0.0.1:1/unused', topic: unused}]")
	bearer := home.AddUser("root", "admin", "*")
	home.Must("ask", "--topic", "t", "--kind", "k", "--title", "Counted", "--content", "{}")
	admin := home.Serve().As(bearer)
	type content map[string]struct{ Schema *surfaceSchema }
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Parameters  []struct {
				Name, In string
				Required bool
				Schema   *surfaceSchema
			}
			RequestBody struct {
				Required bool
				Content  content
			}
			Responses map[string]struct{ Content content }
		}
		Components struct{ Schemas map[string]*surfaceSchema }
	}
	queuetest.Expect{TB: t}.NoError(json.Unmarshal([]byte(admin.Do(http.MethodGet, "/openapi.json", "").Body), &document))
	s := surface{}
	request := schemaWalk{surface: s, named: document.Components.Schemas}
	answer := schemaWalk{surface: s, named: document.Components.Schemas, answer: true}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			s.add(route, operation.OperationID)
			for _, parameter := range operation.Parameters {
				name := route + " " + parameter.In + "=" + parameter.Name
				if request.walk(name, parameter.Schema); parameter.Required {
					s.add(name, factRequired)
				}
			}
			for _, body := range operation.RequestBody.Content {
				if request.walk(route+" body", body.Schema); operation.RequestBody.Required {
					s.add(route+" body", factRequired)
				}
			}
			for status, response := range operation.Responses {
				name := route + " " + status
				if status == "default" {
					name = "refusal"
				}
				for mediaType, body := range response.Content {
					s.add(name, strings.Split(mediaType, ";")[0])
					answer.walk(name, body.Schema)
				}
			}
		}
	}
	for _, path := range []string{"/", "/healthz", "/readyz", "/metrics", "/login", "/items/ACT-A7B3F9"} {
		if status := admin.Do(http.MethodGet, path, "").Status; status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
			s.add("GET " + path)
		}
	}
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (\w+) (\w+)`).FindAllStringSubmatch(string(admin.Do(http.MethodGet, "/metrics", "").Body), -1) {
		s.add("GET /metrics "+metric[1], metric[2])
	}
	return s
}
