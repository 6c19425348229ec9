package inbox

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"sync"

	"github.com/countersign/countersign/internal/payload"
)

//go:embed assets pages parts text
var files embed.FS

// must is for the embedded files, which the tests have read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// assetVersion is part of every asset's address, so that browsers can keep them for good.
var assetVersion = sync.OnceValue(func() string {
	var contents []string
	for _, name := range must(fs.Glob(files, "assets/*")) {
		contents = append(contents, string(must(files.ReadFile(name))))
	}
	return payload.Digest("countersign/assets", contents...)[:12]
})

// assetTypes does not depend on the system's table, which on Windows may call a script plain text.
var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	data, err := files.ReadFile("assets/" + name)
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

// template returns a page with the shared parts, parsed at its first use.
func (l language) template(page string) *template.Template {
	key := [2]string{string(l), page}
	parsed, ok := templates.Load(key)
	if !ok {
		parsed, _ = templates.LoadOrStore(key, must(template.New(page).Funcs(l.functions()).ParseFS(files, "parts/*.html", "pages/"+page+".html")))
	}
	return parsed.(*template.Template)
}

// functions lists what templates can call. Text from agents and users goes
// through line or lines in an element, and through visible in an attribute.
func (l language) functions() template.FuncMap {
	return template.FuncMap{
		"t": l.text, "named": l.named, "who": l.who, "languages": languages, "qr": qrCode,
		"asset":   func(name string) string { return "/assets/" + assetVersion() + "/" + name },
		"visible": func(text any) string { return payload.Visible(fmt.Sprint(text)) },
		"line":    func(text any) template.HTML { return marked(payload.Visible(fmt.Sprint(text))) },
		"lines":   func(text any) template.HTML { return marked(payload.VisibleLines(fmt.Sprint(text))) },
	}
}
