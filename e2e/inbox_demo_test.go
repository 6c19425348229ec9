package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

var inboxScreenshots = flag.String("screenshots", "", "`folder` for pictures of the inbox's pages in every language, theme and size")

// runningDemo is `countersign demo`, once it has said all that it says at the start.
type runningDemo struct {
	url, link, token, files string
	command                 *exec.Cmd
	output                  *bufio.Scanner
}

func startDemo(t *testing.T, home *testenv.Home, args ...string) *runningDemo {
	t.Helper()
	d := &runningDemo{command: home.With("TMPDIR=" + t.TempDir()).Command(append([]string{"demo"}, args...)...)}
	d.command.Cancel = func() error { return d.command.Process.Signal(os.Interrupt) }
	d.command.Stderr, d.command.WaitDelay = t.Output(), time.Minute
	stdout, err := d.command.StdoutPipe()
	if err != nil || d.command.Start() != nil {
		t.Fatalf("start the demo: %v", err)
	}
	t.Cleanup(func() { _ = d.command.Wait() })
	d.output = bufio.NewScanner(stdout)
	d.link = "http://" + d.await(t, "http://localhost", "http://")
	d.url, _, _ = strings.Cut(d.link, "/login")
	d.token = strings.TrimSuffix(d.await(t, "holding", " as "), ".")
	d.files = d.await(t, "appears in", "appears in ")
	return d
}

// await reads up to a line that holds mark, and returns what follows after in it.
func (d *runningDemo) await(t *testing.T, mark, after string) string {
	t.Helper()
	for d.output.Scan() {
		if strings.Contains(d.output.Text(), mark) {
			_, rest, _ := strings.Cut(d.output.Text(), after)
			return rest
		}
	}
	t.Fatalf("the demo never said %q", mark)
	return ""
}

func TestDemoRunsAnEditedCallWithoutJavaScriptAndLeavesNothing(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	own := filepath.Join(home.Dir, "own.db")
	demo := startDemo(t, home.With("COUNTERSIGN_DB="+own, "REQUIRE_2FA=true"), "--listen", "127.0.0.1:0")
	file := filepath.Join(demo.files, "hello.txt")

	tab := browser.New(t)
	tab.DisableScripts()
	tab.SignIn(demo.link)
	tab.Click("#row-" + demo.token + " .row-main")
	tab.Await(".page #item", demo.token, "hello.txt")
	tab.Click("[data-key=e]")
	tab.Fill("#field1", "Written by a test.")
	tab.Click(".editor button")
	tab.Await(".changes", "Written by a test.")
	if _, err := os.Stat(file); err == nil {
		t.Fatal("the call ran before its verdict")
	}
	tab.Click("[data-key=a]")

	demo.await(t, "was approved and ran", "")
	if written, err := os.ReadFile(file); string(written) != "Written by a test." {
		t.Errorf("the file holds %q (%v)", written, err)
	}
	tab.Visit(demo.url + "/items/" + demo.token)
	tab.Await("#item-standing", "It was carried out", "Wrote 18 bytes")

	if err := demo.command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := demo.command.Wait(); err != nil {
		t.Errorf("the demo ended with %v", err)
	}
	for _, path := range []string{filepath.Dir(demo.files), home.State(), own} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s exists after the demo", path)
		}
	}
}

func TestDemoRefusesAnAddressThatWasAskedForAndIsTaken(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	scratch := t.TempDir()
	result := testenv.NewHome(t).With("TMPDIR="+scratch).Run("", "demo", "--listen", taken.Addr().String())
	if left, _ := os.ReadDir(scratch); result.Status != 1 || !strings.Contains(result.Stderr, "--listen") || len(left) > 0 {
		t.Errorf("got %+v, leaving %v", result, left)
	}
}

// inboxLook is one way in which the pages can appear.
type inboxLook struct {
	language, theme string
	width           int64
}

// inboxLooks returns two that differ in every way or, for screenshots, all.
func inboxLooks() (looks []inboxLook) {
	if *inboxScreenshots == "" {
		return []inboxLook{{"en", "light", 1360}, {"ko", "dark", 360}}
	}
	for _, language := range []string{"en", "ko", "ja"} {
		for _, theme := range []string{"light", "dark"} {
			looks = append(looks, inboxLook{language, theme, 1360}, inboxLook{language, theme, 360})
		}
	}
	return looks
}

// adopt applies from the next page on.
func (look inboxLook) adopt(tab *browser.Tab) {
	tab.Resize(look.width, map[int64]int64{1360: 860, 360: 1100}[look.width])
	browser.Eval[string](tab, fmt.Sprintf(`document.cookie = "countersign_language=%s; path=/"; document.cookie = "countersign_theme=%s; path=/"`, look.language, look.theme))
}

// inspect checks the page's accessibility, or takes its picture.
func (look inboxLook) inspect(t *testing.T, tab *browser.Tab, name string) {
	t.Helper()
	if *inboxScreenshots == "" {
		tab.CheckAccessibility()
		return
	}
	path := filepath.Join(*inboxScreenshots, fmt.Sprintf("%s-%s-%s-%d.png", name, look.language, look.theme, look.width))
	if err := os.WriteFile(path, tab.Screenshot(), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestInboxPagesAreAccessible(t *testing.T) {
	t.Parallel()
	looks, demo, tab := inboxLooks(), startDemo(t, testenv.NewHome(t), "--listen", "127.0.0.1:0"), browser.New(t)
	tab.Visit(demo.link)
	for _, look := range looks {
		look.adopt(tab)
		tab.Visit(demo.link)
		look.inspect(t, tab, "link")
		tab.Visit(demo.url + "/login?token=spent")
		look.inspect(t, tab, "signin")
	}
	tab.SignIn(demo.link)
	group := browser.Eval[string](tab, `document.querySelector("#groups a").getAttribute("href")`)
	tab.Visit(demo.url + "/history")
	item := func(title string) string {
		return browser.Eval[string](tab, fmt.Sprintf(`[...document.links].find(link => link.innerText.includes(%q)).pathname`, title))
	}
	email := item("missing receipts")
	pages := [][2]string{
		{"list", "/"}, {"history", "/history"}, {"missing", "/items/ACT-000000"}, {"email", email},
		{"payment", item("Timber")}, {"diff", item("Round invoice")}, {"unknown", item("duplicate card")}, {"edit", email + "/edit"},
		{"flagged", item("December coffee")}, {"group", group}, {"grants", "/grants"}, {"export", "/export"},
	}
	if *inboxScreenshots != "" {
		pages = append(pages, [][2]string{{"command", item("Roll the API")}, {"filing", item("VAT")}, {"korean", item("원천세")}, {"japanese", item("請求書")}, {"call", "/items/" + demo.token}}...)
	}
	for _, look := range looks {
		look.adopt(tab)
		for _, page := range pages {
			tab.Visit(demo.url + page[1])
			look.inspect(t, tab, page[0])
		}
		tab.Visit(demo.url + email + "/edit")
		browser.Eval[string](tab, `field1.value = "manager@example.com"; field4.value = field4.value.replace("Friday", "Monday")`)
		tab.Click(".editor button")
		tab.Await(".changes")
		look.inspect(t, tab, "confirm")

		tab.Visit(demo.url + "/")
		tab.Click(".row:nth-child(2) input")
		tab.Click(".row:nth-child(3) input")
		tab.Click(".bulk button")
		tab.Await("dialog")
		look.inspect(t, tab, "review")
	}
}
