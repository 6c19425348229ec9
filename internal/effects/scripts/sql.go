package scripts

import (
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// databaseClient reports the client once more for each file that it is given, with that file as its input.
func (f follower) databaseClient() {
	sources := f.Inputs()
	options, operands := f.Parse("-f --file -init --init -i --queries-file -c --command -e --execute -cmd")
	for _, option := range options {
		if shell.Among(option.Name, "-f --file -init --init -i --queries-file") {
			sources = append(sources, f.Open(option.Value)...)
		}
	}
	for _, operand := range operands {
		if shell.Fits("*.js|*.sql", operand.Text) && !strings.Contains(operand.Text, " ") {
			sources = append(sources, f.Open(operand)...)
		}
	}
	spelled := []string{f.Input}
	for _, arg := range f.Args {
		spelled = append(spelled, arg.Text)
	}
	for _, source := range slices.Concat(sources, f.included(shell.Source{Text: strings.Join(spelled, "\n")})) {
		f.feed(source)
	}
}

func (f follower) feed(source shell.Source) {
	f.enter(source.File, "", func() {
		if !f.Spend(len(source.Text) / 100) {
			f.Unread(source)
			return
		}
		client := shell.Command{Program: f.Program, Path: f.Path, Args: f.Args, Env: f.Env, Input: source.Text}
		f.Report(shell.Code{Source: source.At(firstChange(source.Text), source.Text), Dir: f.Dir}, client)
		for _, included := range f.included(source) {
			f.feed(included)
		}
	})
}

// firstChange returns the line that a reviewer should look at first.
func firstChange(text string) int {
	number := 0
	for line := range strings.Lines(strings.ToLower(text)) {
		number++
		if shell.Fits("drop *|truncate *|delete *|update *|alter * drop *|flush*|*.drop*|*.deletemany*", strings.TrimSpace(line)) {
			return number
		}
	}
	return 1
}

// included opens the files that the client's own commands read, such as \i and .read.
func (f follower) included(source shell.Source) (sources []shell.Source) {
	for line := range strings.Lines(source.Text) {
		command, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		dir := f.Dir
		switch command {
		case `\ir`, `\include_relative`:
			if source.File != "" {
				dir = path.Dir(source.File)
			}
			fallthrough
		case `\i`, `\include`, `\.`, ".read", "source", "SOURCE", ":r":
			sources = append(sources, f.OpenIn(dir, shell.Word{Text: strings.Trim(name, ` ;'"`)})...)
		}
	}
	return sources
}
