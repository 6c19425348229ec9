package install

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
)

// A working hook always denies the shell line ProbeLine, with ProbeAnswer in its reason.
const (
	ProbeLine   = "countersign doctor-probe"
	ProbeAnswer = "Countersign's hook is working"
)

const (
	harmlessLine = "echo countersign"
	probeTimeout = 30 * time.Second
)

// probe runs the installed command. The lines that it presents are judged and never run.
func (in *inspection) probe(ctx context.Context) (found []diagnosis.Finding) {
	for _, h := range in.handlers(in.hooksDoc, in.host.Hooks.Events[0].Name) {
		found = append(found, in.probeHandler(ctx, h))
	}
	return found
}

func (in *inspection) probeHandler(ctx context.Context, h handler) diagnosis.Finding {
	_, envFile, _ := strings.Cut(h.command, " "+envFileFlag+" ")
	asSetupWrites := h.command == in.hookCommand(h.program, unquote(envFile))
	if _, err := exec.LookPath(h.program); err != nil && asSetupWrites {
		return diagnosis.Fail(in.again(), "the hook's program is missing or cannot be run: %s", h.program)
	}
	// A project's settings come with the checkout, and looking at one must not run its code.
	if in.project != "" && (!asSetupWrites || !in.machine.IsBinary(h.program)) {
		return diagnosis.Fail(in.again(), "the hook in %s is not this program's, so it was not tried: %s", in.files.Hooks, h.command)
	}
	if answer := in.present(ctx, h, ProbeLine); !answer.denies || !strings.Contains(answer.reason, ProbeAnswer) {
		return diagnosis.Fail("Correct what it names. "+in.again(), "the hook did not answer the probe as it should: %s", answer)
	}
	if answer := in.present(ctx, h, harmlessLine); !answer.passes {
		return diagnosis.Warn("If no rule of yours holds that line, correct what the hook names.", "the hook stops the probe, but also the harmless line `%s`: %s", harmlessLine, answer)
	}
	return diagnosis.Pass("the hook stops the probe and lets a harmless line pass")
}

// answer is what a host would make of a run of the hook. One that failed neither denies nor passes.
type answer struct {
	denies, passes bool
	reason         string
}

func (a answer) String() string {
	if a.passes {
		return "it let the call pass"
	}
	reason, _ := payload.Shorten(strings.Join(strings.Fields(a.reason), " "), 400)
	return reason
}

// present runs the hook as the host does before a shell line, but without
// Countersign's variables, which a host may or may not pass on.
func (in *inspection) present(ctx context.Context, h handler, line string) answer {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	id := "doctor-" + rand.Text()
	event := approval.MustEncode(map[string]any{
		"hook_event_name": in.host.Hooks.Events[0].Name, "tool_name": in.host.Hooks.ShellTools[0], "tool_input": map[string]string{"command": line},
		"cwd": in.folder, "session_id": id, "tool_use_id": id,
	})
	var stdout, stderr bytes.Buffer
	command := in.shell(ctx, h.command)
	command.Dir, command.Env, command.WaitDelay = in.folder, config.WithoutSecrets(os.Environ()), time.Second
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(event), &stdout, &stderr
	err := command.Run()
	switch {
	case ctx.Err() != nil:
		return answer{reason: "no answer in " + probeTimeout.String()}
	case err == nil:
		return in.readReply(strings.TrimSpace(stdout.String()))
	case command.ProcessState.ExitCode() == 2 && stderr.Len() > 0:
		return answer{denies: true, reason: stderr.String()}
	}
	return answer{reason: fmt.Sprintf("%v %s", err, &stderr)}
}

func (in *inspection) shell(ctx context.Context, line string) *exec.Cmd {
	if in.machine.OS != "windows" {
		return exec.CommandContext(ctx, "/bin/sh", "-c", line)
	}
	return exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", "& "+strings.TrimPrefix(line, "& ")+"; exit $LASTEXITCODE")
}

// readReply takes only the host's own format: a denial in another's lets the call run.
func (in *inspection) readReply(text string) answer {
	hooks := in.host.Hooks
	verdict := textOf(payload.Value(text).At(hooks.DecisionAt...))
	return answer{
		denies: verdict == "deny",
		passes: text == "" || text == "{}" || hooks.SaysAllow && verdict == "allow",
		reason: cmp.Or(textOf(payload.Value(text).At(hooks.ReasonAt...)), text),
	}
}
