package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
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

// New opens a tab in Chromium, or skips the test if Chromium is missing.
func New(t testing.TB) *Tab {
	t.Helper()
	ctx, stop := chromedp.NewContext(acquire(t), chromedp.WithNewBrowserContext())
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("open a tab: %v", err)
	}
	tab := &Tab{Context: ctx, t: t, driver: chromium{ctx}}
	tab.Resize(1360, 860)
	return tab
}

// Run runs one action in Chromium and returns its value.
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

// DisableScripts stops the pages' own scripts in Chromium. The methods of the tab still work.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	tab.scriptless = true
	if _, err := chromedp.Call(tab.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		tab.t.Fatal(err)
	}
}

// Screenshot returns what is in sight in Chromium, as a PNG.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	return Run(tab, chromedp.CaptureScreenshot())
}

// chromium drives one tab over the DevTools protocol.
type chromium struct{ ctx context.Context }

func (c chromium) do(action chromedp.Action[chromedp.Void]) error {
	ctx, stop := context.WithTimeout(c.ctx, testenv.Patience)
	defer stop()
	_, err := chromedp.Run(ctx, action)
	return err
}

// visit tries again if the page that an earlier click asked for arrives first, which ends the navigation.
func (c chromium) visit(url string) (err error) {
	for range 3 {
		if err = c.do(chromedp.Navigate(url)); err == nil || !strings.Contains(err.Error(), "net::ERR_ABORTED") {
			break
		}
	}
	return err
}

func (c chromium) press(keys string) error { return c.do(chromedp.KeyEvent(keys)) }

func (c chromium) resize(width, height int64) error {
	return c.do(chromedp.EmulateViewport(width, height))
}

func (c chromium) eval(expression string) ([]byte, error) {
	ctx, stop := context.WithTimeout(c.ctx, testenv.Patience)
	defer stop()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise))
	// The protocol has several messages for a page that has gone. Their code also
	// stands for a value that cannot be sent, which fails at every try.
	const pageGone = -32000
	if failure, ok := errors.AsType[*cdproto.Error](err); ok && failure.Code == pageGone {
		err = fmt.Errorf("%w: %w", errPageLeft, err)
	}
	return value, err
}

func (c chromium) click(x, y int, again time.Duration) error {
	click := chromedp.MouseClickXY(float64(x), float64(y))
	if again == 0 {
		return c.do(click)
	}
	// The answer to the first click can wait for the page that it leads to, which the second must not.
	first := make(chan error)
	go func() { first <- c.do(click) }()
	time.Sleep(again)
	return errors.Join(c.do(click), <-first)
}
