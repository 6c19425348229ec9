package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/chat"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

// telegramVariable holds the token of a target that setup adds.
const telegramVariable = "TELEGRAM_BOT_TOKEN"

func (a *app) setupTelegramCommand() *cobra.Command {
	var url string
	command := &cobra.Command{
		Use:   "telegram",
		Short: "Decide from your phone, through a Telegram bot of your own",
		Long: "Take a bot's token, add the bot to config.yaml, keep `countersign serve` running as a service, and link\n" +
			"your account as admin. The token is read from " + telegramVariable + ", the terminal or standard input,\n" +
			"and is kept in serve.env. Telegram will see the content of what you are asked. Safe to repeat.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.withStore(command.Context(), func(q *queue.Queue) error { return a.setupTelegram(command.Context(), q, url) })
		},
	}
	command.Flags().StringVar(&url, "url", "", "`URL` of another Bot API server than Telegram's")
	return command
}

func (a *app) setupTelegram(ctx context.Context, q *queue.Queue, url string) error {
	out := terminal.For(a.stdout)
	bot, err := a.configureTelegram(ctx, q, url)
	if err != nil {
		return err
	}
	if err := a.keepServing(ctx, q); err != nil {
		return err
	}
	changed, stop := q.Store().Watch(approval.Ref{Topic: approval.AdminTopic})
	defer stop()
	code, err := q.Users().As(a.localUser()).IssueChatCode(ctx, auth.ChatCodeRequest{UserRef: auth.UserRef{Name: approval.AdminName}, Service: auth.Telegram})
	if err != nil {
		return err
	}
	link := "https://t.me/" + bot.Name + "?start=" + code.Code
	out.Say(terminal.Plain, "On your phone, open this link and press Start. Or send @%s: /start %s", bot.Name, code.Code)
	out.Say(terminal.Bold, "%s", link)
	if !terminal.Is(a.stdout) {
		return nil
	}
	if err := out.QR(link); err != nil {
		out.Say(terminal.Yellow, "%v", err)
	}
	out.Say(terminal.Faint, "Waiting for your phone…")
	for expiry := time.After(auth.LinkLife); ; {
		linked, err := q.Users().LinkedAccounts(ctx)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(linked, func(l auth.LinkedAccount) bool {
			return l.Bot == bot.ID && l.Caller.Actor.Name() == code.Name && !l.LinkedAt.Before(code.ExpiresAt.Add(-auth.LinkLife))
		}) {
			out.Say(terminal.Green, "Linked. Held calls now come to your phone, and wait %s for you; gate.expires in config.yaml changes that.",
				terminal.Span(q.Policy().Current().Gate.Expires))
			return nil
		}
		select {
		case <-changed:
		case <-expiry:
			return errors.New("the code has expired; see `countersign doctor`, and run this again")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// configureTelegram changes no file until Telegram has accepted the token. It keeps a target that is already there.
func (a *app) configureTelegram(ctx context.Context, q *queue.Queue, url string) (service.Identity, error) {
	out, targets := terminal.For(a.stdout), q.Policy().Current().Notify
	entry := `{type: telegram, secret: "${` + telegramVariable + `}", content: true}`
	if url != "" {
		entry = fmt.Sprintf("%s, url: %q}", strings.TrimSuffix(entry, "}"), url)
	}
	added, err := config.Parse([]byte("notify: [" + entry + "]"))
	if err != nil {
		return service.Identity{}, errors.New("--url must start with https:// or http:// and a host")
	}
	target := added.Notify[0]
	existing := slices.IndexFunc(targets, func(t config.Target) bool { return t.Type == config.Telegram })
	if existing >= 0 {
		if target = targets[existing]; url != "" && url != target.URL {
			return service.Identity{}, fmt.Errorf("config.yaml has %s with another url; change it there", describeTarget(target))
		}
	}
	variable, inVariable := strings.CutPrefix(strings.TrimSuffix(target.Secret, "}"), "${")
	token, bot, err := identify(ctx, q.Settings(), target)
	if err != nil && inVariable {
		if token != "" {
			terminal.For(a.stderr).Say(terminal.Yellow, "The token in %s does not work: %v", variable, err)
		}
		if target.Secret, err = a.askBotToken(ctx, variable); err == nil {
			token, bot, err = identify(ctx, q.Settings(), target)
		}
	}
	if err != nil {
		return bot, fmt.Errorf("%w; nothing was changed", err)
	}
	out.Say(terminal.Plain, "The token is that of @%s.", bot.Name)
	if inVariable {
		if err := q.Settings().SetServeVariable(variable, token); err != nil {
			return bot, err
		}
		out.Say(terminal.Plain, "Saved it in %s.", q.Settings().ServeEnvFile())
	}
	if existing >= 0 {
		return bot, nil
	}
	if err := q.Policy().AddTarget(entry); err != nil {
		return bot, err
	}
	out.Say(terminal.Plain, "Added the bot to %s. Telegram will see what you are asked to approve, with secrets masked.", q.Settings().ConfigFile())
	return bot, nil
}

func identify(ctx context.Context, s config.Settings, target config.Target) (token string, _ service.Identity, _ error) {
	settings, _, err := target.ResolveBot(s)
	if err != nil {
		return "", service.Identity{}, err
	}
	identity, err := chat.Identify(ctx, settings)
	return settings.Token, identity, err
}

func (a *app) askBotToken(ctx context.Context, variable string) (token string, err error) {
	const longest = 1024
	if console, none := terminal.NewConsole(a.stdin, a.stderr, a.stdout); none == nil {
		console.Output().Say(terminal.Plain, "In Telegram, send /newbot to @BotFather. It answers with a token.")
		token, err = console.Secret(ctx, "Paste the token: ")
	} else {
		token, _ = bufio.NewReader(io.LimitReader(a.stdin, longest)).ReadString('\n')
	}
	if token = strings.TrimSpace(token); token == "" {
		return "", cmp.Or(err, fmt.Errorf("give the token from @BotFather in %s or on standard input", variable))
	}
	if _, err := config.BotToken(token); err != nil {
		return "", fmt.Errorf("the answer %w", err)
	}
	return token, nil
}
