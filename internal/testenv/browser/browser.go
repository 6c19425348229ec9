// Package browser drives a real Chromium for tests. A test process shares one
// browser, and each [Tab] has cookies of its own.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/countersign/countersign/internal/testenv"
)

// shared is the browser, which runs from the first tab until the tests end.
var shared struct {
	once sync.Once
	ctx  context.Context
	err  error
}

func acquire(t testing.TB) context.Context {
	t.Helper()
	// The same engine without a desktop browser's windows takes a third of the time.
	path, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		path = testenv.Program(t, "chromium")
	}
	shared.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		// With enable-bfcache, Back restores a page from memory, as on a desktop.
		for _, flag := range []string{"disable-gpu", "disable-quic", "disable-component-update", "enable-bfcache"} {
			options = append(options, chromedp.Flag(flag, true))
		}
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, stop := chromedp.NewContext(allocator)
		testenv.AtExit(func() { stop(); stopAllocator() })
		shared.ctx, shared.err = ctx, chromedp.Do(ctx)
	})
	if shared.err != nil {
		t.Fatalf("start Chromium: %v", shared.err)
	}
	return shared.ctx
}

// Tab is a window of desktop size. A step that fails ends the test.
type Tab struct {
	// Context is for chromedp's own functions.
	Context context.Context
	t       testing.TB
}

// New opens a tab, or skips the test if Chromium is missing.
func New(t testing.TB) *Tab {
	t.Helper()
	ctx, stop := chromedp.NewContext(acquire(t), chromedp.WithNewBrowserContext())
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("open a tab: %v", err)
	}
	tab := &Tab{Context: ctx, t: t}
	tab.Resize(1360, 860)
	return tab
}

// Run runs one action and returns its value.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, stop := context.WithTimeout(tab.Context, testenv.Patience)
	defer stop()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return value
}

// Eval returns the value of a JavaScript expression, or of the promise that it makes.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Resize sets the size of the page in CSS pixels.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	Run(tab, chromedp.EmulateViewport(width, height))
}

// DisableScripts stops the pages' own scripts. The methods of the tab still work.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	if _, err := chromedp.Call(tab.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		tab.t.Fatal(err)
	}
}

// Visit loads a page.
func (tab *Tab) Visit(url string) {
	tab.t.Helper()
	Run(tab, chromedp.Navigate(url))
}

// SignIn spends a sign-in link.
func (tab *Tab) SignIn(link string) {
	tab.t.Helper()
	tab.Visit(link)
	tab.Click(`form[action="/login"] button`)
	tab.Await("#list")
}

// Until waits, across page loads, for a JavaScript expression to be true.
func (tab *Tab) Until(expression string) {
	tab.t.Helper()
	ctx, stop := context.WithTimeout(tab.Context, testenv.Patience)
	defer stop()
	for ctx.Err() == nil {
		// An error means that one page is giving way to the next.
		if met, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && !!(`+expression+`)`)); met {
			return
		}
		time.Sleep(25 * time.Millisecond)
	}
	tab.t.Fatalf("never true: %s\nThe page reads:\n%s", expression, Eval[string](tab, "document.body.innerText"))
}

// Await waits until an element is shown, with each of the texts in it.
func (tab *Tab) Await(selector string, texts ...string) {
	tab.t.Helper()
	condition := "element.checkVisibility()"
	for _, text := range texts {
		condition += fmt.Sprintf(" && element.innerText.includes(%q)", text)
	}
	tab.Until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(element => %s)", selector, condition))
}

// Click clicks the first element that matches, with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Await(selector)
	at := Eval[[]float64](tab, fmt.Sprintf(`(element => {
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%q))`, selector))
	Run(tab, chromedp.MouseClickXY(at[0], at[1]))
}

// Press sends keys to whatever has the focus.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	Run(tab, chromedp.KeyEvent(keys))
}

// Fill types text over what a field holds.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Await(selector)
	Eval[chromedp.Void](tab, fmt.Sprintf("(field => { field.focus(); field.select(); })(document.querySelector(%q))", selector))
	tab.Press(text)
}

// Screenshot returns what is in sight as a PNG.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	return Run(tab, chromedp.CaptureScreenshot())
}

// CheckAccessibility fails the test if axe-core finds a serious or critical
// violation on the page, or if the page scrolls sideways.
func (tab *Tab) CheckAccessibility() {
	tab.t.Helper()
	axe, err := os.ReadFile(filepath.Join(testenv.NodeDir(tab.t), "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		tab.t.Fatal(err)
	}
	if !Eval[bool](tab, `"axe" in window`) {
		Eval[chromedp.Void](tab, string(axe))
	}
	found := Eval[[]string](tab, `axe.run({preload: false, resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical")
		.flatMap(({id, nodes}) => nodes.map(node => id + " at " + node.target + ": " + node.failureSummary))
		.concat(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []))`)
	if len(found) > 0 {
		tab.t.Errorf("%s:\n%s", Eval[string](tab, "location.href"), strings.Join(found, "\n"))
	}
}
