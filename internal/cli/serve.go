package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	var options server.Options
	var verbose bool
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the inbox, the REST API and MCP over HTTP",
		Long: "Serve the inbox, the REST API, the queue's MCP tools and each configured upstream,\n" +
			"and send the notifications in config.yaml.\n" +
			"Programs need a token from `countersign user add`, also on this machine.",
		Example: "  countersign serve\n  countersign serve --db postgres://db.internal/approvals --listen :7468 --public-url https://approvals.example.com",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			a.startLog(verbose)
			defer runtime.KeepAlive(tuneCollector(serverGarbage))
			return a.withStore(command.Context(), func(q *queue.Queue) error {
				options.Queue, options.Version = q, command.Root().Version
				return a.serve(command.Context(), options)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Address, "listen", server.DefaultAddress, "`HOST:PORT` to listen on; port 0 takes a free one")
	flags.StringVar(&options.PublicURL, "public-url", "", "`URL` at which people and agents reach the server, such as a proxy's")
	flags.StringVar(&options.TLSCert, "tls-cert", "", "PEM `file` of the certificate, to serve HTTPS")
	flags.StringVar(&options.TLSKey, "tls-key", "", "PEM `file` of the certificate's key")
	flags.BoolVar(&verbose, "verbose", false, "log every request, not only those that are refused")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

func (a *app) serve(ctx context.Context, options server.Options) error {
	s, err := server.Listen(ctx, options)
	if err != nil {
		return err
	}
	terminal.For(a.stdout).Say(terminal.Bold, "Countersign is listening on %s", s.URL())
	if _, err := a.offerLink(ctx, options.Queue, ""); err != nil {
		slog.Warn("could not make a sign-in link; run countersign login", "error", err)
	}
	slog.Info("serving", "url", s.URL(), "public_url", s.PublicURL(), "version", options.Version)
	return s.Serve(ctx)
}

// The garbage, in bytes, that a server, an export and a verification may leave between collections.
const (
	serverGarbage = 20 << 20
	exportGarbage = 12 << 20
	verifyGarbage = 4 << 20
)

// tuneCollector lets garbage reach the given size plus a fifth of the live heap. The
// default, as much again as is live, is too little for a small, busy server and
// too much for one with many waiters. The ballast is never touched, and so
// takes no real memory.
func tuneCollector(garbage int) (ballast []byte) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(20)
	return make([]byte, 5*garbage)
}

// startLog sends the log to standard error: as text to a terminal, and otherwise as JSON lines.
func (a *app) startLog(verbose bool) {
	var options slog.HandlerOptions
	if verbose {
		options.Level = slog.LevelDebug
	}
	var handler slog.Handler = slog.NewJSONHandler(a.stderr, &options)
	if terminal.Is(a.stderr) {
		handler = slog.NewTextHandler(a.stderr, &options)
	}
	slog.SetDefault(slog.New(handler))
}

// withStore runs use on the store itself, for a command that no server can stand in for.
func (a *app) withStore(ctx context.Context, use func(*queue.Queue) error) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	if s.Remote() {
		return errors.New("this command works on the store itself, and COUNTERSIGN_URL selects a server; unset it or give --db, on a machine that has the store")
	}
	q, err := queue.Open(ctx, queue.Options{Settings: s})
	if err != nil {
		return err
	}
	defer q.Close()
	return use(q)
}
