package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

// The files have the same effect as those in deploy/, with this machine's paths.
const (
	systemdUnit = `[Unit]
Description=Countersign inbox and notifications

[Service]
Type=exec
ExecStart=%s serve --env-file %s $SERVE_FLAGS
EnvironmentFile=-%s
UMask=0077
# Standard output has a sign-in link for admin, which must stay out of the journal.
StandardOutput=null
StandardError=journal
Restart=on-failure
RestartSec=2
KillMode=mixed
TimeoutStopSec=90

[Install]
WantedBy=default.target
`
	launchdAgent = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>countersign</string>
  <key>ProgramArguments</key>
  <array>
    <string>/bin/sh</string><string>-ac</string>
    <string>[ -f "$2" ] &amp;&amp; . "$2"; exec "$0" serve --env-file "$1" $SERVE_FLAGS >/dev/null 2>>"$3"</string>
    <string>%s</string><string>%s</string><string>%s</string><string>%s</string>
  </array>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>90</integer>
</dict>
</plist>
`
)

// userService is how one system keeps `serve` running for one account.
type userService struct {
	manager, file, text string
	// probe fails where the manager is absent. enable makes the service start at each login, and start also now.
	probe, enable, start [][]string
	// log says where to look if it does not start.
	log string
}

func serveLog(s config.Settings) string { return filepath.Join(s.Home, "serve.log") }

// serviceOn returns one without a manager for a system that has none that is known.
func serviceOn(m install.Machine, s config.Settings, locations string) userService {
	switch m.OS {
	case "linux":
		literal := strings.NewReplacer("%", "%%").Replace
		systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
		return userService{
			manager: "systemd", log: "journalctl --user -u countersign",
			file:  filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config")), "systemd", "user", "countersign.service"),
			text:  fmt.Sprintf(systemdUnit, strconv.Quote(literal(m.Binary)), strconv.Quote(strings.ReplaceAll(literal(locations), "$", "$$")), literal(s.ServeEnvFile())),
			probe: [][]string{systemctl("show-environment")}, enable: [][]string{systemctl("daemon-reload"), systemctl("enable", "countersign")},
			start: [][]string{systemctl("start", "countersign")},
		}
	case "darwin":
		file, domain := filepath.Join(m.Home, "Library", "LaunchAgents", "countersign.plist"), "gui/"+strconv.Itoa(os.Getuid())
		literal := html.EscapeString
		return userService{
			manager: "launchd", log: serveLog(s), file: file,
			text:  fmt.Sprintf(launchdAgent, literal(m.Binary), literal(locations), literal(s.ServeEnvFile()), literal(serveLog(s))),
			probe: [][]string{{"launchctl", "print", domain}}, start: [][]string{{"launchctl", "bootstrap", domain, file}},
		}
	}
	return userService{}
}

// keepServing sees to it that a server runs on the store now and, where the system has a way, after each login.
func (a *app) keepServing(ctx context.Context, q *queue.Queue) error {
	out, s := terminal.For(a.stdout), q.Settings()
	machine, err := installedMachine()
	if err != nil {
		return err
	}
	running, err := q.Store().RunningServers(ctx)
	if err != nil {
		return err
	}
	locations := filepath.Join(s.Home, "serve-store.env")
	if err := os.WriteFile(locations, []byte(s.EnvFile()), 0o600); err != nil {
		return err
	}
	service := serviceOn(machine, s, locations)
	managed := service.manager != "" && !machine.Temporary() && runAll(ctx, service.probe) == nil
	switch {
	case managed:
		err = service.install(ctx, running == 0)
	case running == 0:
		service.log = serveLog(s)
		err = serveInBackground(machine.Binary, locations, s)
	}
	if err == nil && running == 0 {
		err = awaitServer(ctx, q)
	}
	switch {
	case err != nil:
		return fmt.Errorf("start countersign serve: %w; see %s, and run this again", err, service.log)
	case !managed:
		out.Say(terminal.Yellow, "countersign serve is running, but no service manager looks after it. After a restart of this machine, start it or run this again.")
	default:
		out.Say(terminal.Plain, "countersign serve is running, and %s starts it at each login (%s).", service.manager, service.file)
	}
	if managed && machine.OS == "linux" {
		out.Say(terminal.Faint, "To keep it running after you log out: loginctl enable-linger")
	}
	return nil
}

// install leaves a file that is already there as it is, since its owner may have changed it.
func (u userService) install(ctx context.Context, start bool) error {
	_, err := os.Stat(u.file)
	if errors.Is(err, fs.ErrNotExist) {
		err = cmp.Or(os.MkdirAll(filepath.Dir(u.file), 0o755), os.WriteFile(u.file, []byte(u.text), 0o644))
	}
	if err == nil {
		err = runAll(ctx, u.enable)
	}
	if err == nil && start {
		err = runAll(ctx, u.start)
	}
	return err
}

func runAll(ctx context.Context, commands [][]string) error {
	for _, words := range commands {
		if err := exec.CommandContext(ctx, words[0], words[1:]...).Run(); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(words, " "), err)
		}
	}
	return nil
}

// serveInBackground discards standard output, which has a sign-in link.
func serveInBackground(binary, locations string, s config.Settings) error {
	log, err := os.OpenFile(serveLog(s), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	arguments := append([]string{"serve", "--env-file", locations}, strings.Fields(s.ServeVariable("SERVE_FLAGS"))...)
	server := exec.Command(binary, arguments...) //nolint:noctx // it outlives this process
	server.Stderr, server.Dir, server.SysProcAttr = log, s.Home, detached()
	if err := server.Start(); err != nil {
		return err
	}
	fmt.Fprintln(log, "started by setup as process", server.Process.Pid)
	return server.Process.Release()
}

func awaitServer(ctx context.Context, q *queue.Queue) error {
	const patience, interval = 15 * time.Second, 100 * time.Millisecond
	for began := time.Now(); time.Since(began) < patience; {
		if running, err := q.Store().RunningServers(ctx); err != nil || running > 0 {
			return err
		}
		if !clock.Sleep(ctx, interval) {
			return ctx.Err()
		}
	}
	return errors.New("it did not come up")
}
