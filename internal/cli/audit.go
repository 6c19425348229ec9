package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

func (a *app) auditCommand() *cobra.Command {
	command := &cobra.Command{Use: "audit", Short: "Export and verify the record"}
	command.AddCommand(a.exportCommand(), a.keyCommand(), a.verifyCommand())
	return command
}

func (a *app) exportCommand() *cobra.Command {
	var request audit.Request
	command := &cobra.Command{
		Use: "export [--topic TOPIC]", Short: "Write the record of a topic or of all, signed or for a spreadsheet", Args: cobra.NoArgs,
		Example: "  countersign audit export --topic client/42 --since 2026-07-01 --until 2026-09-30 -o q3.jsonl",
	}
	flags := command.Flags()
	a.addTopicFlag(command, &request.Topic, "the `topic`, or *admin for changes to users and settings (default all of yours)")
	flags.StringVar(&request.Since, "since", "", "only items with an event at or after this `time`")
	flags.StringVar(&request.Until, "until", "", "only items with an event at or before this `time`")
	flags.StringVar(&request.Format, "format", "", "the `format`: jsonl or csv (default csv for a file of that name, otherwise jsonl)")
	output := flags.StringP("output", "o", "", "write a new `file` in place of standard output")
	command.RunE = func(*cobra.Command, []string) error {
		defer runtime.KeepAlive(tuneCollector(exportGarbage))
		if request.Format == "" && strings.EqualFold(filepath.Ext(*output), ".csv") {
			request.Format = audit.CSV
		}
		return a.withBackend(command.Context(), func(backend *connect.Backend) error {
			export := func(to io.Writer) error {
				progress, finish := terminal.For(a.stderr).Progress("Exporting")
				defer finish()
				if terminal.Is(to) {
					return errors.New("an export is a file; give --output FILE, or redirect it")
				}
				return backend.RecordsAs(a.localUser()).Export(command.Context(), request, to, progress)
			}
			if *output == "" {
				return export(a.stdout)
			}
			return createFile(*output, func(draft *os.File) error { return export(draft) })
		})
	}
	return command
}

func (a *app) keyCommand() *cobra.Command {
	command := &cobra.Command{Use: "key", Short: "Print the public key that verifies exports", Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		return a.withBackend(command.Context(), func(backend *connect.Backend) error {
			key, err := backend.RecordsAs(a.localUser()).AuditKey(command.Context())
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, key)
			}
			terminal.For(a.stdout).Say(terminal.Plain, "%s", key.Key)
			return nil
		})
	}
	return command
}

// verification is one run of audit verify.
type verification struct {
	*app
	// key and checkpoint are the flags.
	key, checkpoint string
	asJSON          *bool
}

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "verify [FILE --key KEY]", Short: "Check the store, or an export with a public key alone", Args: cobra.MaximumNArgs(1),
		Long: "Check the store, or an export with a public key alone. FILE may be - for standard input.\n" +
			"It exits 1 at the first mismatch, and names it.",
	}
	v := &verification{app: a, asJSON: addJSONFlag(command)}
	command.Flags().StringVar(&v.key, "key", "", "the `line` that audit key prints, or a file that holds it")
	command.Flags().StringVar(&v.checkpoint, "checkpoint", "", "an earlier export, or a `file` with its last line, which the record must continue")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		defer runtime.KeepAlive(tuneCollector(verifyGarbage))
		if len(args) == 0 {
			err = a.withStore(command.Context(), func(q *queue.Queue) error { return v.store(command.Context(), q.As(a.localUser())) })
		} else {
			err = v.file(command.Context(), args[0])
		}
		if mismatch, ok := errors.AsType[*audit.Mismatch](err); ok {
			return fmt.Errorf("the record does not verify: %w", mismatch)
		}
		return err
	}
	return command
}

func (v *verification) store(ctx context.Context, session *queue.Session) error {
	if v.key == "" && v.checkpoint != "" {
		own, err := session.AuditKey(ctx)
		if err != nil {
			return err
		}
		v.key = own.Key
	}
	var earlier audit.Checkpoints
	if v.key != "" {
		var err error
		if _, earlier, err = v.evidence(); err != nil {
			return err
		} else if earlier == nil {
			return errors.New("--key verifies an export or a --checkpoint; give one, or leave it out to check the store")
		}
	}
	progress, finish := terminal.For(v.stderr).Progress("Verifying")
	report, err := session.Verify(ctx, earlier, progress)
	finish()
	if err != nil {
		return err
	}
	return v.succeed(report, fmt.Sprintf("The store verifies: %s.", describeReport(report)), earlier)
}

func (v *verification) file(ctx context.Context, path string) error {
	if v.key == "" {
		return errors.New("give --key with what `countersign audit key` prints for the store that made the export")
	}
	key, earlier, err := v.evidence()
	if err != nil {
		return err
	}
	file := v.stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	progress, finish := terminal.For(v.stderr).Progress("Verifying")
	from := &watchedReader{ctx: ctx, from: file, progress: progress}
	if info, err := file.Stat(); err == nil {
		from.size = info.Size()
	}
	report, err := audit.VerifyFile(from, key, earlier)
	finish()
	if err != nil {
		return err
	}
	period := ""
	for _, end := range []struct {
		word string
		at   time.Time
	}{{"from", report.Since}, {"until", report.Until}} {
		if !end.at.IsZero() {
			period += " " + end.word + " " + end.at.Format(time.RFC3339)
		}
	}
	if len(report.Checkpoints) > 0 {
		return v.succeed(report, fmt.Sprintf("The export verifies: %s%s, signed at %s.", describeReport(report.Report), period,
			report.Checkpoints[0].At.Format(time.RFC3339)), earlier)
	}
	maps.DeleteFunc(earlier, func(topic approval.Topic, _ *audit.Checkpoint) bool { return topic != report.Checkpoint.Topic })
	return v.succeed(report, fmt.Sprintf("The export verifies: %s and %s of %s%s, signed at %s.", payload.Count(int(report.Items), "item"),
		payload.Count(int(report.Events), "event"), report.Checkpoint.Topic, period, report.Checkpoint.At.Format(time.RFC3339)), earlier)
}

// evidence reads the key, and the earlier checkpoint if one is given.
func (v *verification) evidence() (key audit.Key, earlier audit.Checkpoints, err error) {
	if saved, err := readSavedFile(strings.TrimPrefix(v.key, "@")); err == nil {
		v.key = saved
	}
	if key, err = audit.ParseKey(v.key); err != nil || v.checkpoint == "" {
		return key, nil, err
	}
	file, err := os.Open(v.checkpoint)
	if err != nil {
		return key, nil, err
	}
	defer file.Close()
	earlier, err = audit.ReadCheckpoints(file, key)
	return key, earlier, err
}

func (v *verification) succeed(report any, sentence string, earlier audit.Checkpoints) error {
	if *v.asJSON {
		return printJSON(v.stdout, report)
	}
	out := terminal.For(v.stdout)
	out.Say(terminal.Green, "%s", sentence)
	for _, topic := range slices.Sorted(maps.Keys(earlier)) {
		out.Say(terminal.Green, "It continues the checkpoint of %s at event %d.", topic, earlier[topic].Seq)
	}
	return nil
}

func describeReport(report audit.Report) string {
	return fmt.Sprintf("%s and %s in %s", payload.Count(int(report.Items), "item"), payload.Count(int(report.Events), "event"), payload.Count(report.Topics, "topic"))
}

// watchedReader reports how far a long read has come, and lets Ctrl-C end it.
type watchedReader struct {
	ctx        context.Context
	from       io.Reader
	progress   audit.Progress
	read, size int64
}

func (r *watchedReader) Read(into []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.from.Read(into)
	r.read += int64(n)
	r.progress(r.read, r.size)
	return n, err
}
