package browser

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// firefoxSettings picks a free port, and keeps Firefox off every host but this one.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("intl.accept_languages", "en");
user_pref("fission.autostart", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// NewFirefox starts a Firefox of the test's own, or skips the test if that is missing.
func NewFirefox(t testing.TB) *Tab {
	t.Helper()
	program, home := testenv.Program(t, "firefox-esr"), testenv.NewHome(t)
	profile := filepath.Dir(home.Write("profile/user.js", firefoxSettings))
	command := home.Exec(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	tab := &Tab{t: t}
	tab.check(command.Start())
	t.Cleanup(func() {
		_ = command.Wait() // the end of the test has killed it
		// Its child processes write to the profile for a moment longer.
		for try := 0; os.RemoveAll(home.Dir) != nil && try < 100; try++ {
			time.Sleep(50 * time.Millisecond)
		}
	})

	f := &firefox{}
	testenv.Eventually(t, "Firefox to listen", func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	})
	t.Cleanup(func() { _ = f.conn.Close() })
	f.reader, tab.driver = bufio.NewReader(f.conn), f
	_, err := f.read() // its greeting
	tab.check(err)
	tab.check(f.do("WebDriver:NewSession", object{}))
	tab.Resize(1360, 860)
	return tab
}

// firefox speaks Marionette, Firefox's own form of WebDriver. A message is its
// length, a colon, and JSON: [0, id, command, arguments] or [1, id, error, result].
type firefox struct {
	conn   net.Conn
	reader *bufio.Reader
}

type object = map[string]any

func (f *firefox) read() (payload.Value, error) {
	if err := f.conn.SetReadDeadline(time.Now().Add(testenv.Patience)); err != nil {
		return "", err
	}
	prefix, err := f.reader.ReadString(':')
	if err != nil {
		return "", err
	}
	length, err := strconv.Atoi(strings.TrimSuffix(prefix, ":"))
	if err != nil {
		return "", err
	}
	message, err := io.ReadAll(io.LimitReader(f.reader, int64(length)))
	return payload.Value(message), err
}

func (f *firefox) call(command string, arguments object) (payload.Object, error) {
	message := approval.MustEncode([]any{0, 1, command, arguments})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return "", err
	}
	answer, err := f.read()
	if parts := answer.Elements(); len(parts) == 4 && parts[2] == "null" {
		return payload.Object(parts[3]), nil
	}
	return "", fmt.Errorf("%s: %.500s (%w)", command, answer, err)
}

func (f *firefox) do(command string, arguments object) error {
	_, err := f.call(command, arguments)
	return err
}

func (f *firefox) visit(url string) error { return f.do("WebDriver:Navigate", object{"url": url}) }

func (f *firefox) resize(width, height int64) error {
	return f.do("WebDriver:SetWindowRect", object{"width": width, "height": height})
}

func (f *firefox) eval(expression string) ([]byte, error) {
	result, err := f.call("WebDriver:ExecuteScript", object{"script": "return (" + expression + ")", "args": []any{}})
	if err != nil && strings.Contains(err.Error(), "Document was unloaded") {
		err = fmt.Errorf("%w: %w", errPageLeft, err)
	}
	return []byte(result.Get("value")), err
}

func (f *firefox) perform(device string, actions []object) error {
	return f.do("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func (f *firefox) click(x, y int, again time.Duration) error {
	down, up := object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}
	actions := []object{{"type": "pointerMove", "x": x, "y": y}, down, up}
	if again > 0 {
		actions = append(actions, object{"type": "pause", "duration": again.Milliseconds()}, down, up)
	}
	return f.perform("pointer", actions)
}

func (f *firefox) press(keys string) error {
	var actions []object
	// WebDriver has its own characters for Enter, Tab and Escape.
	for _, key := range strings.NewReplacer("\r", "\ue006", "\t", "\ue004", "\x1b", "\ue00c").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions)
}
