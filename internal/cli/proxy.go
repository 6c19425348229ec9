package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/proxy"
	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/people/desktop"
)

type proxyFlags struct {
	name, topic, proof, url string
	headers                 []string
}

func (a *app) proxyCommand() *cobra.Command {
	var flags proxyFlags
	command := &cobra.Command{
		Use:   "proxy [flags] (-- COMMAND... | --url URL)",
		Short: "Put the gate in front of an MCP server",
		Long: `Serve another MCP server on stdio. Calls that policy allows pass through. Any
other call returns a token instead, and runs once after a human approves it.`,
		Example: `  countersign proxy --name files -- mcp-server-filesystem ~/docs
  countersign proxy --name billing --url https://billing.example.com/mcp --header 'Authorization: Bearer ${BILLING_TOKEN}'`,
		RunE: func(command *cobra.Command, args []string) error { return a.proxy(command.Context(), flags, args) },
	}
	command.Flags().SetInterspersed(false)
	command.Flags().StringVar(&flags.name, "name", "", "the server's `name` in policy and for reviewers (default: from its command or URL)")
	command.Flags().StringVar(&flags.topic, "topic", "", "`topic` of the held calls (default gate/NAME)")
	command.Flags().StringVar(&flags.proof, "proof", "", "least `proof` of an approval: chat, host, reviewer, totp or passkey")
	command.Flags().StringVar(&flags.url, "url", "", "`URL` of a Streamable HTTP server, in place of a command")
	command.Flags().StringArrayVar(&flags.headers, "header", nil, "`'Name: value'` to send to the URL; ${VARIABLE} is filled in; may be repeated")
	return command
}

func (a *app) proxy(ctx context.Context, flags proxyFlags, command []string) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	options := proxy.Options{Settings: s}
	if options.Upstream, err = flags.upstream(command); err != nil {
		return err
	}
	if flags.proof != "" {
		if options.Proof, err = approval.ParseProof(flags.proof); err != nil {
			return err
		}
	}
	if options.Policy, err = config.Open(s); err != nil {
		return err
	}
	connect.Obey(options.Policy, s)
	vault := &lazyVault{settings: s}
	defer vault.close()
	if err := offerSignIn(&options.Upstream, options.Policy.Current(), vault); err != nil {
		return err
	}
	backend := &lazyBackend{settings: s, loaded: options.Policy}
	defer backend.close()
	options.Queue = backend.as
	// Wrong settings for codes stop the start. A store that is down does not.
	if s.Require2FA || s.AdminSecret != "" {
		if _, err := backend.as(ctx, approval.Caller{}); err != nil && approval.AsRefusal(err).Code != approval.Unavailable {
			return err
		}
	}
	// Otherwise writing to a client that has gone would end a running call.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// The proxy mostly waits, and waking a second thread costs more than relaying a message.
	runtime.GOMAXPROCS(1)
	proxy.Serve(ctx, options, a.stdin, os.Stdout)
	return nil
}

func (f proxyFlags) upstream(command []string) (gated proxy.Upstream, err error) {
	switch {
	case (f.url == "") == (len(command) == 0):
		return gated, errors.New("give either the server's command after --, or --url")
	case f.url != "":
		gated, err = urlUpstream(f.url, f.headers)
	case len(f.headers) > 0:
		return gated, errors.New("--header needs --url")
	default:
		gated, err = commandUpstream(command)
	}
	if err != nil {
		return gated, err
	}
	gated.Name = cmp.Or(strings.TrimSpace(f.name), gated.Name)
	gated.Topic, err = approval.ParseTopic(cmp.Or(f.topic, string(gate.ServerTopic(gated.Name))))
	return gated, err
}

func urlUpstream(address string, headers []string) (proxy.Upstream, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return proxy.Upstream{}, errors.New("--url must be an http:// or https:// URL")
	}
	endpoint := upstream.Endpoint{URL: address, Header: http.Header{}}
	for _, header := range headers {
		name, value, ok := strings.Cut(header, ":")
		if name = strings.TrimSpace(name); !ok || name == "" || strings.ContainsAny(name, " \t") {
			return proxy.Upstream{}, errors.New("--header must be written 'Name: value'")
		}
		if value, err = config.Expand(value); err != nil {
			return proxy.Upstream{}, fmt.Errorf("--header %s uses a variable that is not set; set it in this process's environment", name)
		}
		endpoint.Header.Add(name, strings.TrimSpace(value))
	}
	return proxy.Upstream{Name: parsed.Hostname(), Endpoint: endpoint}, nil
}

func commandUpstream(command []string) (proxy.Upstream, error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return proxy.Upstream{}, fmt.Errorf("the server's command cannot be started: %w; give its full path", err)
	}
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return proxy.Upstream{}, fmt.Errorf("find the working folder: %w", err)
	}
	endpoint := upstream.Endpoint{Command: command, Dir: folder, Env: config.WithoutSecrets(os.Environ())}
	return proxy.Upstream{Name: programName(command), Endpoint: endpoint}, nil
}

// programName names a server after its program, looking past whatever launches it.
func programName(command []string) string {
	launchers := []string{"npx", "bunx", "bun", "pnpm", "dlx", "node", "deno", "uvx", "uv", "pipx", "python", "python3", "run"}
	var name string
	for _, word := range command {
		if strings.HasPrefix(word, "-") {
			continue
		}
		name, _, _ = strings.Cut(path.Base(filepath.ToSlash(word)), "@")
		if name = strings.TrimSuffix(name, path.Ext(name)); !slices.Contains(launchers, name) {
			break
		}
	}
	return cmp.Or(name, "server")
}

// lazyBackend opens the queue when it is first needed, and tries again until it opens.
type lazyBackend struct {
	settings config.Settings
	loaded   *config.Source

	mu      sync.Mutex
	backend *connect.Backend
}

func (l *lazyBackend) as(ctx context.Context, caller approval.Caller) (gate.Queue, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.backend == nil {
		backend, err := connect.Open(ctx, l.settings, l.loaded)
		if err != nil {
			return nil, err
		}
		l.backend = backend
	}
	return desktop.Announcing(l.backend.As(caller), l.loaded, l.settings.Home), nil
}

func (l *lazyBackend) close() {
	// An attempt to open it may hang, and must not keep the process from ending.
	if !l.mu.TryLock() {
		return
	}
	defer l.mu.Unlock()
	if l.backend != nil {
		_ = l.backend.Close()
	}
}
