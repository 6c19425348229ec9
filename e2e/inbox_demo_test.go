package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/internal/testenv/browser"
)

var inboxScreenshots = flag.String("screenshots", "", "`folder` for pictures of the inbox's pages in every language, theme and size")

var inboxLookPattern = flag.String("looks", "", "`regexp` that limits -screenshots to some looks, such as ja-dark-375")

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

func TestDemoLinksAHeldCallWithItsEffects(t *testing.T) {
	t.Parallel()
	demo := startDemo(t, testenv.NewHome(t), "--listen", "127.0.0.1:0")
	if link := demo.await(t, "rm -rf uploads", " at "); !strings.HasPrefix(link, demo.url+"/items/ACT-") {
		t.Errorf("the held call is at %q", link)
	}
	demo.await(t, "Would: delete 2 files in uploads/", "")
	demo.await(t, demo.url+"/activity", "")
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

// inboxLooks returns the usual ones or, for screenshots, all that match -looks.
func inboxLooks(usual ...inboxLook) (looks []inboxLook) {
	if *inboxScreenshots == "" {
		return usual
	}
	for _, language := range []string{"en", "ko", "ja"} {
		for _, theme := range []string{"light", "dark"} {
			looks = append(looks, inboxLook{language, theme, 1280}, inboxLook{language, theme, 375})
		}
	}
	return slices.DeleteFunc(looks, func(look inboxLook) bool { return !regexp.MustCompile(*inboxLookPattern).MatchString(look.String()) })
}

func (look inboxLook) String() string {
	return fmt.Sprint(look.language, "-", look.theme, "-", look.width)
}

// adopt applies from the next page on.
func (look inboxLook) adopt(tab *browser.Tab) {
	tab.Resize(look.width, map[int64]int64{1280: 860, 375: 1100}[look.width])
	browser.Eval[string](tab, fmt.Sprintf(`document.cookie = "countersign_language=%s; path=/"; document.cookie = "countersign_theme=%s; path=/"`, look.language, look.theme))
}

// inspect checks the page's accessibility, or takes its picture.
func (look inboxLook) inspect(t *testing.T, tab *browser.Tab, name string) {
	t.Helper()
	if *inboxScreenshots == "" {
		tab.CheckAccessibility()
		return
	}
	path := filepath.Join(*inboxScreenshots, fmt.Sprintf("%s-%s.png", name, look))
	if err := os.WriteFile(path, tab.Screenshot(), 0o600); err != nil {
		t.Fatal(err)
	}
}

// The demo has the shapes of content that the tour of every page lacks.
func TestTheDemosItemsAreAccessible(t *testing.T) {
	t.Parallel()
	demo, tab := startDemo(t, testenv.NewHome(t), "--listen", "127.0.0.1:0"), browser.New(t)
	tab.SignIn(demo.link)
	group := browser.Eval[string](tab, `document.querySelector("#groups a").getAttribute("href")`)
	tab.Visit(demo.url + "/history")
	item := func(title string) string {
		return browser.Eval[string](tab, fmt.Sprintf(`[...document.links].find(link => link.innerText.includes(%q)).pathname`, title))
	}
	pages := map[string]string{"demo-diff": item("Round invoice"), "demo-flagged": item("December coffee"), "demo-group": group}
	for _, look := range inboxLooks(inboxLook{"en", "light", 1280}) {
		look.adopt(tab)
		for name, path := range pages {
			tab.Visit(demo.url + path)
			look.inspect(t, tab, name)
		}
		tab.Visit(demo.url + "/")
		look.inspect(t, tab, "demo-list")
		tab.Click(".row:nth-child(2) input")
		tab.Click(".row:nth-child(3) input")
		tab.Click(".bulk button")
		tab.Await("dialog")
		look.inspect(t, tab, "demo-dialog")
		browser.Eval[any](tab, "void sessionStorage.clear()")
	}
}
