// Package server listens, checks who calls and how often, mounts the HTTP
// surfaces and runs the work that needs no caller. A server keeps no state of
// its own, so any number can share a store.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/issuer"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

// DefaultAddress is reachable from this machine only.
const DefaultAddress = "127.0.0.1:7468"

// None of these cuts a long poll: the read time-outs end with the request's
// body, and that for writing runs only while a write is blocked.
const (
	headerTimeout  = 10 * time.Second
	readTimeout    = time.Minute
	writeTimeout   = time.Minute
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	maxConnections = 20_000
	// stopGrace is how long requests under way have to finish at a stop.
	stopGrace = time.Minute
	// leaveTimeout is how long a stop waits for the store to record it.
	leaveTimeout = 2 * time.Second
)

// Options configures [Listen].
type Options struct {
	// Queue stays the caller's to close, after [Server.Serve] returns.
	Queue *queue.Queue
	// Address is HOST:PORT. Empty selects [DefaultAddress], and port 0 a free one.
	Address string
	// PublicURL is where people and agents reach the server, if not at its address.
	PublicURL string
	// TLSCert and TLSKey are PEM files. Without them the server speaks plain HTTP.
	TLSCert, TLSKey string
	// Version is what MCP clients are told.
	Version string
	// Demo is [inbox.Options.Demo].
	Demo bool
}

// Server is a bound address with everything that is served on it.
type Server struct {
	// id tells this server's heartbeat from those of its replicas.
	id       string
	queue    *queue.Queue
	version  string
	demo     bool
	roster   *auth.Roster
	issuer   *issuer.Client
	listener net.Listener
	http     *http.Server
	// local is the URL of the listener. public is the one given, or else the same by name.
	local, public *url.URL
	// hostNames are the names, besides localhost and IP addresses, that requests may use.
	hostNames []string

	mux *http.ServeMux
	// patterns lists what is mounted, and workers what runs beside it: see mount.go.
	patterns []string
	workers  []func(context.Context)

	identities, strangers limiters
	// stopping ends when the server begins to stop.
	stopping  context.Context
	beginStop context.CancelCauseFunc
}

// Listen checks the master key and binds the address. Connections wait until
// [Server.Serve], which must follow.
func Listen(ctx context.Context, options Options) (*Server, error) {
	s := &Server{id: rand.Text(), queue: options.Queue, version: options.Version, demo: options.Demo, roster: options.Queue.Users().NewRoster(), mux: http.NewServeMux()}
	s.issuer = issuer.New(s.queue.Policy(), s.queue.Users(), s.queue.Store().Now)
	s.stopping, s.beginStop = context.WithCancelCause(context.Background())
	s.http = &http.Server{
		Handler: s.guard(s.mux), ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
	}
	var err error
	if s.public, err = parsePublicURL(options.PublicURL); err != nil {
		return nil, err
	}
	if s.http.TLSConfig, err = loadTLS(options.TLSCert, options.TLSKey); err != nil {
		return nil, err
	}
	if _, err := s.queue.Users().Keys(ctx); err != nil {
		return nil, err
	}
	if err := s.bind(ctx, cmp.Or(options.Address, DefaultAddress)); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.queue.Users().SetInboxURL(ctx, s.PublicURL()), s.queue.Store().Beat(ctx, s.id)); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	s.mount()
	return s, nil
}

func (s *Server) bind(ctx context.Context, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another HOST:PORT with --listen", err)
	}
	s.listener = limit(listener, maxConnections)
	bound := *listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() && s.http.TLSConfig == nil {
		slog.Warn("tokens will cross the network unencrypted; use --tls-cert and --tls-key, or let only a proxy that adds TLS reach this address", "address", bound.String())
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	s.local = &url.URL{Scheme: "http", Host: bound.String()}
	if s.http.TLSConfig != nil {
		s.local.Scheme = "https"
		s.hostNames = append(s.hostNames, s.http.TLSConfig.Certificates[0].Leaf.DNSNames...)
	}
	s.public = cmp.Or(s.public, named(*s.local))
	s.hostNames = append(s.hostNames, s.public.Hostname(), hostName(address))
	return nil
}

// named calls this machine localhost, because passkeys do not work at an IP address.
func named(local url.URL) *url.URL {
	if host := local.Hostname(); host == "127.0.0.1" || host == "::1" {
		local.Host = net.JoinHostPort("localhost", local.Port())
	}
	return &local
}

func parsePublicURL(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	public, err := url.Parse(strings.ToLower(strings.TrimRight(strings.TrimSpace(text), "/")))
	if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Hostname() == "" ||
		*public != (url.URL{Scheme: public.Scheme, Host: public.Host}) {
		return nil, errors.New("--public-url must be a scheme and a host with no path, such as https://approvals.example.com")
	}
	// Browsers leave a default port out of Origin.
	public.Host = strings.TrimSuffix(public.Host, map[string]string{"http": ":80", "https": ":443"}[public.Scheme])
	return public, nil
}

func loadTLS(certFile, keyFile string) (*tls.Config, error) {
	if certFile == "" && keyFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must name a PEM certificate and its key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

// URL returns where this machine reaches the server, with the port that was really bound.
func (s *Server) URL() string { return s.local.String() }

// PublicURL returns where others reach the server.
func (s *Server) PublicURL() string { return s.public.String() }

// Serve answers requests until ctx ends. It then ends waits and streams, and
// returns once other requests and running calls have finished.
func (s *Server) Serve(ctx context.Context) error {
	var working sync.WaitGroup
	defer working.Wait()
	for _, work := range s.workers {
		working.Go(func() { work(s.stopping) })
	}
	// Tokens are checked for as long as any request is open.
	serving, served := context.WithCancel(context.Background())
	defer served()
	working.Go(func() { s.roster.Run(serving) })

	failed := make(chan error, 1)
	go func() { failed <- s.accept() }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	slog.Info("stopping")
	s.beginStop(approval.Refuse(approval.Unavailable, "the server is stopping; send the request again"))
	grace, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	if s.http.Shutdown(grace) != nil {
		slog.Warn("closing requests that did not finish in time")
		_ = s.http.Close()
	}
	return err
}

func (s *Server) accept() error {
	if s.http.TLSConfig != nil {
		return s.http.ServeTLS(s.listener, "", "")
	}
	return s.http.Serve(s.listener)
}

// beat lets doctor see that a server is running. It passes over a failure, which [Server.sweep] reports.
func (s *Server) beat(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-time.After(store.BeatInterval):
			_ = s.queue.Store().Beat(ctx, s.id)
		case <-ctx.Done():
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
	defer cancel()
	_ = s.queue.Store().Leave(ctx, s.id)
}
