package web

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/words"
)

//go:embed assets pages parts
var shared embed.FS

// must is for what cannot fail once the tests have passed, such as reading an embedded file.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// assetVersion is part of every asset's address, so that browsers can keep them for good.
var assetVersion = sync.OnceValue(func() string {
	var contents []string
	for _, name := range must(fs.Glob(shared, "assets/*")) {
		contents = append(contents, string(must(shared.ReadFile(name))))
	}
	return payload.Digest("countersign/assets", contents...)[:12]
})

// assetTypes does not depend on the system's table, which on Windows may call a script plain text.
var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	data, err := shared.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if r.PathValue("version") == assetVersion() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", assetTypes[path.Ext(name)])
	_, _ = w.Write(data) // the browser has gone
}

var templates sync.Map // language and page to *template.Template

// Template returns a page of a section with all the parts, parsed at its first use.
func Template(files embed.FS, language words.Language, page string) *template.Template {
	key := [2]string{string(language), page}
	parsed, ok := templates.Load(key)
	if !ok {
		layout := must(template.New(page).Funcs(functions(language, page)).ParseFS(shared, "parts/*.html"))
		own := append(must(fs.Glob(files, "parts/*.html")), "pages/"+page+".html")
		parsed, _ = templates.LoadOrStore(key, must(layout.ParseFS(files, own...)))
	}
	return parsed.(*template.Template)
}

// functions lists what templates can call. Text from agents and users goes
// through line or lines in an element, and through visible in an attribute.
func functions(l words.Language, page string) template.FuncMap {
	return template.FuncMap{
		"t": l.Text, "named": l.Named, "who": l.Who, "languages": words.Languages, "join": strings.Join,
		"page":    func() string { return page },
		"asset":   func(name string) string { return "/assets/" + assetVersion() + "/" + name },
		"visible": func(text any) string { return payload.Visible(fmt.Sprint(text)) },
		"line":    func(text any) template.HTML { return Marked(payload.Visible(fmt.Sprint(text))) },
		"lines":   func(text any) template.HTML { return Marked(payload.VisibleLines(fmt.Sprint(text))) },
	}
}

// mostHighlights keeps the largest item from stalling a browser. Later marks are shown plain.
const mostHighlights = 500

var markPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`⟨[^⟨⟩\n]{1,24}⟩`) })

// Marked escapes the output of [payload.Visible] and highlights its marks.
func Marked(visible string) template.HTML {
	var html strings.Builder
	done := 0
	for _, mark := range markPattern().FindAllStringIndex(visible, mostHighlights) {
		html.WriteString(template.HTMLEscapeString(visible[done:mark[0]]) + "<mark>" + template.HTMLEscapeString(visible[mark[0]:mark[1]]) + "</mark>")
		done = mark[1]
	}
	html.WriteString(template.HTMLEscapeString(visible[done:]))
	return template.HTML(html.String())
}
