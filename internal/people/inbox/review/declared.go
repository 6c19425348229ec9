package review

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/schema"
)

// This file has what an item's schema changes in the editor.

// mostChoices is as many as a list to choose from holds. With more, the value is typed.
const mostChoices = 300

// choice is one value to choose. It is shown as the string with the key Word, or else as Text.
type choice struct{ Value, Word, Text string }

func newChoice(value payload.Value) choice {
	word := map[payload.Value]string{"true": "value.true", "false": "value.false", "null": "value.null", `""`: "value.empty"}[value]
	return choice{Value: value.Canonical(), Word: word, Text: payload.Field{Value: value}.Text()}
}

// follow gives the input the control that its schema calls for. Without one the
// editor can only go by the value that is there, and a null says nothing.
func (in *input) follow(value payload.Value) {
	choices := in.field.Choices
	textual, numeric := in.field.Takes("string"), in.field.Takes("number", "integer")
	if choices == nil && in.Null && in.field.Takes("boolean") && !textual && !numeric {
		choices = []payload.Value{"true", "false"}
	}
	switch {
	case in.Control == "fixed":
	case len(choices) > 0 && len(choices) <= mostChoices:
		current := newChoice(value)
		in.Control, in.Value, in.Null = "choice", current.Value, false
		for _, offered := range choices {
			in.Choices = append(in.Choices, newChoice(offered))
		}
		if !slices.ContainsFunc(in.Choices, func(c choice) bool { return c.Value == current.Value }) {
			in.Choices = slices.Insert(in.Choices, 0, current)
		}
	case numeric && !textual && in.Control != "flag":
		in.Control, in.Null = "number", false
	case textual && !numeric:
		if in.Null = false; in.Control == "number" {
			in.Control = "text"
		}
	}
}

// parseAsDeclared is [input.parse] for the cases that only a schema decides.
func (in *input) parseAsDeclared() (value payload.Value, problem string, decided bool) {
	number, isNumber := readNumber(in.Value)
	_, fraction, _ := strings.Cut(number, ".")
	switch {
	case in.Control == "choice" && slices.ContainsFunc(in.Choices, func(c choice) bool { return c.Value == in.Value }):
		return payload.Value(in.Value), "", true
	case in.Control == "choice":
		return "", "edit.not_allowed", true
	case in.Control != "number":
	case number == "" && in.field.Takes("null"):
		return "null", "", true
	case isNumber && strings.Trim(fraction, "0") != "" && in.field.Takes("integer") && !in.field.Takes("number"):
		return "", "edit.not_whole", true
	}
	return "", "", false
}

// checkFit refuses what the queue would, while the inputs are still there to be marked.
func (d *draft) checkFit(edited payload.Object) error {
	if d.schema == nil {
		return nil
	}
	if d.Item.Call != nil {
		edited = d.Item.Call.Essential(edited)
	}
	misfits, _ := d.schema.Misfits(edited) // if it cannot tell, the queue says so
	if misfits == nil {
		return nil
	}
	// Removing an element moves the later ones up, so a path into a list may name another input's value.
	shifted := slices.ContainsFunc(d.Inputs, func(in input) bool { return in.Removed && inList(in.path) })
	for _, misfit := range misfits {
		at := slices.IndexFunc(d.Inputs, func(in input) bool { return slices.Equal(in.path, misfit.Path) })
		switch {
		case at < 0, shifted && inList(misfit.Path):
		case misfit.Missing:
			d.Inputs[at].Problem = "edit.required"
		default:
			d.Inputs[at].Problem, d.Inputs[at].Detail = "edit.not_allowed", misfit.Problem
		}
	}
	return web.Refuse(approval.InvalidArgument, "reason.fields_misfit", misfits.Fields())
}

func inList(path schema.Path) bool {
	return slices.ContainsFunc(path, func(step schema.Step) bool { return step.InList })
}
