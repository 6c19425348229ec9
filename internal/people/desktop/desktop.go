// Package desktop raises a notification on the machine where a call is held. It needs no server.
package desktop

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/words"
)

const (
	longestLine = 120
	// At most mostAtOnce notifications are raised within burstWindow.
	mostAtOnce  = 5
	burstWindow = time.Minute
	// rememberFor is how long a call is not announced again.
	rememberFor = 7 * 24 * time.Hour
	testTimeout = 10 * time.Second
)

// Announcing returns a queue that also tells the desktop of each call that it holds, if config.yaml asks for that.
func Announcing(queue approval.Queue, rules *config.Source, home string) approval.Queue {
	if rules == nil {
		return queue
	}
	return announcer{Queue: queue, rules: rules, marks: filepath.Join(home, "announced")}
}

type announcer struct {
	approval.Queue
	rules *config.Source
	// marks is a folder with an empty file for each call that was announced.
	marks string
}

// Hold does not wait for the notification, and does not fail with it.
func (a announcer) Hold(ctx context.Context, request approval.HoldRequest) (approval.Answer, error) {
	answer, err := a.Queue.Hold(ctx, request)
	item, targets := &answer.Item, a.rules.Last().Notify
	i := slices.IndexFunc(targets, func(t config.Target) bool {
		return t.Type == config.Desktop && t.Topic.Match(string(item.Topic)) && item.Priority >= t.MinPriority
	})
	if err != nil || i < 0 || item.Status != approval.Pending || !a.isNews(item.ID) {
		return answer, err
	}
	title, _ := payload.Shorten(payload.Visible(item.Title+" · "+string(item.Topic)), longestLine)
	// It may outlive a hook, which exits at once.
	notifier := command(context.WithoutCancel(ctx), runtime.GOOS, words.Pick(targets[i].Language).Text("notify.needed", 1), string(item.ID)+" · "+title)
	if notifier.Start() == nil {
		go func() { _ = notifier.Wait() }()
	}
	return answer, nil
}

// isNews is true once for a call, among all processes, unless it comes in a burst.
func (a announcer) isNews(id approval.ID) bool {
	recent := 0
	marks, _ := os.ReadDir(a.marks) // there are none until the first is made
	for _, mark := range marks {
		switch info, err := mark.Info(); {
		case err != nil:
		case time.Since(info.ModTime()) > rememberFor:
			_ = os.Remove(filepath.Join(a.marks, mark.Name()))
		case time.Since(info.ModTime()) < burstWindow:
			recent++
		}
	}
	if recent >= mostAtOnce || os.MkdirAll(a.marks, 0o700) != nil {
		return false
	}
	// The id may come from a server, so it does not name the file itself.
	mark, err := os.OpenFile(filepath.Join(a.marks, payload.Digest("countersign/announced/v1", string(id))[:16]), os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && mark.Close() == nil
}

// toast shows two variables under PowerShell's own name, since Windows shows none for a program that it does not know.
const toast = `$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$x = $m::GetTemplateContent('ToastText02'); $t = $x.GetElementsByTagName('text'); ` +
	`$t.Item(0).InnerText = $env:NOTICE_HEADING; $t.Item(1).InnerText = $env:NOTICE_BODY; ` +
	`$m::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show([Windows.UI.Notifications.ToastNotification]::new($x))`

// command hands over the texts as arguments or variables, and never as part of a script.
func command(ctx context.Context, system, heading, body string) (notifier *exec.Cmd) {
	environment := config.WithoutSecrets(os.Environ())
	switch system {
	case "darwin":
		notifier = exec.CommandContext(ctx, "osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", heading, body)
	case "windows":
		notifier = exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", toast)
		environment = append(environment, "NOTICE_HEADING="+heading, "NOTICE_BODY="+body)
	default:
		// notify-send reads backslashes in a body, and the desktop reads markup.
		notifier = exec.CommandContext(ctx, "notify-send", "--app-name=Countersign", "--", heading, html.EscapeString(strings.ReplaceAll(body, `\`, `\\`)))
	}
	notifier.Env = environment
	return notifier
}

// Check says why no notification could be raised, as far as that shows without raising one.
func Check(ctx context.Context) error {
	if notifier := command(ctx, runtime.GOOS, "", ""); notifier.Err != nil {
		return fmt.Errorf("%s is not on the PATH", notifier.Args[0])
	}
	return nil
}

// Try raises a test notification, and waits until it has been handed over.
func Try(ctx context.Context, target config.Target) error {
	if err := Check(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	language := words.Pick(target.Language)
	notifier := command(ctx, runtime.GOOS, language.Text("notify.test"), language.Text("notify.test_title"))
	if err := notifier.Run(); err != nil {
		return fmt.Errorf("%s failed (%w); it needs a desktop session", notifier.Args[0], err)
	}
	return nil
}
