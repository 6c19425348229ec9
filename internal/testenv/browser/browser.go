// Package browser drives real browsers for tests. A test process shares one
// Chromium, and each [Tab] has cookies of its own.
package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

// Tab is a window of desktop size. A step that fails ends the test.
type Tab struct {
	// Context is for chromedp's own functions. It is nil in Firefox.
	Context context.Context
	t       testing.TB
	driver  driver
	clicks  int
	// scriptless is set once the pages' own scripts are stopped.
	scriptless bool
}

// errPageLeft means that another page arrived before a script's answer. The script may have run.
var errPageLeft = errors.New("the page was left")

// mostPagesLeft is how many pages in a row may give way under one expression.
const mostPagesLeft = 5

// driver is what differs between browsers.
type driver interface {
	visit(url string) error
	// eval returns the JSON of an expression's value, or of the promise that it makes.
	// It can fail with [errPageLeft].
	eval(expression string) ([]byte, error)
	// click clicks once or, if again is not zero, a second time that much later.
	click(x, y int, again time.Duration) error
	press(keys string) error
	resize(width, height int64) error
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// Eval returns the value of a JavaScript expression, or of the promise that it makes.
// A page can give way to another at any moment, as when it reloads itself after
// Back. The expression is then put to that one.
func Eval[T any](tab *Tab, expression string) (value T) {
	tab.t.Helper()
	data, err := tab.driver.eval(expression)
	for try := 0; errors.Is(err, errPageLeft) && try < mostPagesLeft; try++ {
		tab.Until("true")
		data, err = tab.driver.eval(expression)
	}
	tab.check(err)
	if len(data) > 0 {
		tab.check(approval.Read(data, &value))
	}
	return value
}

// Resize sets the size of the page in CSS pixels.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	tab.check(tab.driver.resize(width, height))
}

// Visit loads a page.
func (tab *Tab) Visit(url string) {
	tab.t.Helper()
	tab.check(tab.driver.visit(url))
}

// Loads does something that leads to another page, and waits for that page.
func (tab *Tab) Loads(leave func()) {
	tab.t.Helper()
	mark := rand.Text()
	Eval[string](tab, fmt.Sprintf("document.documentElement.dataset.left = %q", mark))
	leave()
	tab.Until(fmt.Sprintf("document.documentElement.dataset.left !== %q", mark))
}

// Reload loads the page again. If that sends a form again, it does so without asking.
func (tab *Tab) Reload() {
	tab.t.Helper()
	tab.leaveBy("void location.reload()")
}

// Back goes one page back. An inbox page that is restored from memory reloads
// itself, and would lose a click meanwhile, so Back waits for that too.
func (tab *Tab) Back() {
	tab.t.Helper()
	loadedAt := Eval[float64](tab, "performance.timeOrigin")
	tab.leaveBy("void history.back()")
	if !tab.scriptless {
		tab.Until(fmt.Sprintf("performance.timeOrigin > %f", loadedAt))
	}
}

// leaveBy runs a script that leads to another page, once, and waits for that page.
func (tab *Tab) leaveBy(script string) {
	tab.t.Helper()
	tab.Loads(func() {
		if _, err := tab.driver.eval(script); !errors.Is(err, errPageLeft) {
			tab.check(err)
		}
	})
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
	tab.awaitValue("!!(" + expression + ")")
}

// awaitValue returns the JSON of the first value of an expression that is neither false nor null.
func (tab *Tab) awaitValue(expression string) []byte {
	tab.t.Helper()
	// Each look takes time from the page, so they grow rarer.
	pause := 20 * time.Millisecond
	for end := time.Now().Add(testenv.Patience); time.Now().Before(end); pause = min(pause*3/2, 200*time.Millisecond) {
		// An error means that one page is giving way to the next.
		value, err := tab.driver.eval(`document.readyState === "complete" && (` + expression + `) || false`)
		if err == nil && len(value) > 0 && string(value) != "false" && string(value) != "null" {
			return value
		}
		time.Sleep(pause)
	}
	text, err := tab.driver.eval("document.body.innerText")
	tab.t.Fatalf("never true: %s\nThe page reads: %s (%v)", expression, text, err)
	return nil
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

// Click clicks the first element that matches, with the mouse, once nothing covers it.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.DoubleClick(selector, 0)
}

// DoubleClick is [Tab.Click] with a second click in the same place after a gap, unless that is zero.
func (tab *Tab) DoubleClick(selector string, gap time.Duration) {
	tab.t.Helper()
	// A hand moves between two clicks that are meant apart, and the pages rely on that.
	tab.clicks++
	point := fmt.Sprintf(`(element => {
		if (!element?.checkVisibility()) return null;
		element.scrollIntoView({block: "center"});
		const [box] = element.getClientRects();
		const at = [Math.round(box.x + box.width / 2 + %d), Math.round(box.y + box.height / 2)];
		return element.contains(document.elementFromPoint(...at)) ? at : null;
	})(document.querySelector(%q))`, tab.clicks%2*6-3, selector)
	var at []int
	tab.check(approval.Read(tab.awaitValue(point), &at))
	tab.check(tab.driver.click(at[0], at[1], gap))
}

// Press sends keys to whatever has the focus.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.check(tab.driver.press(keys))
}

// Fill types text over what the first field that is shown holds.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Await(selector)
	Eval[any](tab, fmt.Sprintf(`(field => { field.focus(); field.select(); })(
		[...document.querySelectorAll(%q)].find(field => field.checkVisibility()))`, selector))
	tab.Press(text)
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
		Eval[any](tab, string(axe)+"; null")
	}
	found := Eval[[]string](tab, `axe.run({
			preload: false, resultTypes: ["violations"], reporter: "no-passes",
			// The lesser rules, whose findings would be dropped, include some of the slowest.
			rules: Object.fromEntries([["target-size", {enabled: true}], ...axe._audit.rules
				.filter(({impact}) => impact === "minor" || impact === "moderate").map(({id}) => [id, {enabled: false}])]),
		}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical")
		.flatMap(({id, nodes}) => nodes.map(node => id + " at " + node.target + ": " + node.failureSummary))
		.concat(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []))`)
	if len(found) > 0 {
		tab.t.Errorf("%s:\n%s", Eval[string](tab, "location.href"), strings.Join(found, "\n"))
	}
}
