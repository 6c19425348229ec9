package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/agents/proxy"
	"github.com/countersign/countersign/internal/agents/proxy/signin"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/store"
)

func (a *app) upstreamCommand() *cobra.Command {
	login := a.withSignIn(a.loginUpstream, &cobra.Command{
		Use: "login NAME", Short: "Sign the gate in to an upstream by OAuth",
		Long: "Sign the gate in to an MCP server by OAuth. NAME is an upstream in config.yaml, a server\n" +
			"that setup wrapped, or a proxy's --name. For the gateway, run this beside the server's store.",
		Example: "  countersign upstream login billing",
	})
	logout := a.withSignIn(a.logoutUpstream, &cobra.Command{Use: "logout NAME", Short: "Forget the gate's sign-in to an upstream"})
	command := &cobra.Command{Use: "upstream", Short: "Sign in to MCP servers that need OAuth"}
	command.AddCommand(login, logout)
	return command
}

// withSignIn completes a command that works on the sign-in to the upstream that it names.
func (a *app) withSignIn(use func(context.Context, *signin.Keeper) error, command *cobra.Command) *cobra.Command {
	address := command.Flags().String("url", "", "the server's `URL`, as its proxy has it, if the name alone does not tell")
	command.Args = cobra.ExactArgs(1)
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.settings()
		if err != nil {
			return err
		}
		vault := &lazyVault{settings: s}
		defer vault.close()
		options := signin.Options{Name: strings.TrimSpace(args[0]), Vault: vault}
		if err := findUpstream(command.Context(), s, *address, &options); err != nil {
			return err
		}
		keeper, err := signin.New(options)
		if err != nil {
			return err
		}
		return use(command.Context(), keeper)
	}
	return command
}

// findUpstream fills in the URL and the OAuth settings of the upstream that the options name.
func findUpstream(ctx context.Context, s config.Settings, address string, options *signin.Options) error {
	source, err := config.Open(s)
	if err != nil {
		return err
	}
	configured, wrapped := source.Current().Upstreams[options.Name], install.WrappedRemotes(s, options.Name)
	if address == "" && configured.Served() {
		if !configured.OAuth.Enabled {
			return fmt.Errorf("the upstream %q does not use OAuth; give it a url and oauth: true in config.yaml", options.Name)
		}
		options.OAuth = configured.OAuth
		options.Endpoint, err = proxy.EndpointOf(configured, nil)
		return err
	}
	if address == "" {
		if address, err = onlyURL(ctx, options, wrapped); err != nil {
			return err
		}
	}
	options.Endpoint.URL = address
	if options.OAuth = oauthFor(configured, address); !options.OAuth.Enabled {
		options.OAuth = wrapped[address]
	}
	return nil
}

// onlyURL returns the one URL that setup has wrapped, or a proxy has used, under a name.
func onlyURL(ctx context.Context, options *signin.Options, wrapped map[string]config.OAuth) (string, error) {
	urls, err := signin.KnownURLs(ctx, options.Vault, options.Name)
	for address := range wrapped {
		if !slices.Contains(urls, address) {
			urls = append(urls, address)
		}
	}
	switch {
	case err != nil:
		return "", err
	case len(urls) == 0:
		return "", fmt.Errorf("no upstream is named %q; list it under upstreams in config.yaml, or give its --url", options.Name)
	case len(urls) > 1:
		return "", fmt.Errorf("%d servers are named %q; choose one with --url", len(urls), options.Name)
	}
	return urls[0], nil
}

// oauthFor returns an entry's settings unless it is about another server, which must not get its client's secret.
func oauthFor(configured config.Upstream, address string) config.OAuth {
	if own, _ := config.Expand(configured.URL); configured.Served() && own != address {
		return config.OAuth{}
	}
	return configured.OAuth
}

func (a *app) loginUpstream(ctx context.Context, keeper *signin.Keeper) error {
	out, aside := terminal.For(a.stdout), terminal.For(a.stderr)
	pasted := make(chan string)
	visit := func(page string) {
		address, _ := url.Parse(keeper.Endpoint.URL) // the keeper has checked it
		aside.Say(terminal.Plain, "To sign in to %s at %s, open this page:", keeper.Name, address.Host)
		out.Say(terminal.Bold, "%s", page)
		aside.Say(terminal.Faint, "If the browser is on another machine, it ends at an address that does not load. Paste that address here.")
		if terminal.Is(a.stdout) {
			openBrowser(page)
		}
		go func() {
			for lines := bufio.NewScanner(a.stdin); lines.Scan(); {
				pasted <- lines.Text()
			}
		}()
	}
	tell := func(problem string) { aside.Say(terminal.Yellow, "%s", problem) }
	summary, err := keeper.Login(ctx, signin.Person{Caller: a.localUser(), Visit: visit, Pasted: pasted, Tell: tell})
	if err != nil {
		return err
	}
	out.Say(terminal.Green, "Signed in to %s through %s.", keeper.Name, summary.Issuer)
	if len(summary.Scopes) > 0 {
		out.Say(terminal.Plain, "Scopes asked for: %s", strings.Join(summary.Scopes, " "))
	}
	if !summary.EndsAt.IsZero() {
		aside.Say(terminal.Yellow, "It gave no refresh token, so the sign-in expires %s.", terminal.Relative(summary.EndsAt, time.Now()))
	}
	return nil
}

func (a *app) logoutUpstream(ctx context.Context, keeper *signin.Keeper) error {
	was, err := keeper.Logout(ctx, a.localUser())
	switch out := terminal.For(a.stdout); {
	case err != nil:
		return err
	case keeper.OAuth.Unattended:
		out.Say(terminal.Plain, "Forgot the token for %s. The gate gets a new one for as long as config.yaml has the client's credentials.", keeper.Name)
	case was:
		out.Say(terminal.Plain, "Signed out of %s. The service itself lists the gate as authorized until you remove it there.", keeper.Name)
	default:
		out.Say(terminal.Plain, "The gate was not signed in to %s.", keeper.Name)
	}
	return nil
}

// offerSignIn lets a proxy use a sign-in, unless its upstream has other credentials or could not take a token safely.
func offerSignIn(gated *proxy.Upstream, c *config.Config, vault signin.Vault) error {
	endpoint := &gated.Endpoint
	if endpoint.URL == "" || endpoint.Header.Get("Authorization") != "" {
		return nil
	}
	settings := oauthFor(c.Upstreams[gated.Name], endpoint.URL)
	keeper, err := signin.New(signin.Options{Name: gated.Name, Endpoint: *endpoint, OAuth: settings, Vault: vault})
	if errors.Is(err, signin.ErrInsecure) && !settings.Enabled {
		return nil
	} else if err != nil {
		return err
	}
	endpoint.Credentials = keeper
	return nil
}

// lazyVault opens the store when a sign-in is first needed. A machine that uses
// a server keeps its own sign-ins in a store of its own.
type lazyVault struct {
	settings config.Settings

	mu    sync.Mutex
	store *store.Store
	vault auth.UpstreamVault
}

func (l *lazyVault) open(ctx context.Context) (auth.UpstreamVault, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store == nil {
		opened, err := store.Open(ctx, store.Options{DB: l.settings.DB})
		if err != nil {
			return l.vault, err
		}
		l.store, l.vault = opened, auth.NewDirectory(opened, l.settings.KeyFile).UpstreamVault()
	}
	return l.vault, nil
}

func (l *lazyVault) Read(ctx context.Context, name string) (map[string]string, error) {
	vault, err := l.open(ctx)
	if err != nil {
		return nil, err
	}
	return vault.Read(ctx, name)
}

func (l *lazyVault) Change(ctx context.Context, name, target string, by *approval.Caller, change func(string, time.Time) string) error {
	vault, err := l.open(ctx)
	if err != nil {
		return err
	}
	return vault.Change(ctx, name, target, by, change)
}

// close does not wait for an attempt to open the store, which may hang.
func (l *lazyVault) close() {
	if l.mu.TryLock() {
		defer l.mu.Unlock()
		if l.store != nil {
			_ = l.store.Close()
		}
	}
}
