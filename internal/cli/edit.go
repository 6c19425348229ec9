package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"mvdan.cc/sh/v3/syntax"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

// saveDraft writes text to a new file that only its owner can read.
func saveDraft(id approval.ID, extension, text string) (path string, err error) {
	file, err := os.CreateTemp("", "countersign-"+string(id)+"-*"+extension)
	if err != nil {
		return "", fmt.Errorf("save the edit: %w", err)
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Close())
}

// keepEdit saves an edit that was not applied, and says how to use it.
func (d *desk) keepEdit(item *approval.Item, edit approval.Edit) {
	var removals strings.Builder
	for _, key := range edit.Remove {
		quoted, _ := syntax.Quote(key, syntax.LangBash) // fails only for a NUL, which no argument can hold
		removals.WriteString(" --remove " + quoted)
	}
	path, err := saveDraft(item.ID, ".json", terminal.Editable(edit.Patch))
	if err != nil {
		d.screen().Say(terminal.Red, "%v. Your edit was: %s%s", err, edit.Patch, &removals)
		return
	}
	d.screen().Say(terminal.Plain, "Your edit was not applied. It is saved for: countersign modify %s%s --patch @%s", item.ID, &removals, path)
}

// inEditor lets the person edit text until accept takes it. If they give up,
// the file stays and the error names it.
func (d *desk) inEditor(ctx context.Context, id approval.ID, extension, text string, accept func(string) error) error {
	path, err := saveDraft(id, extension, text)
	if err != nil {
		return err
	}
	for again := true; again; {
		editorErr := d.runEditor(ctx, path)
		saved, readErr := readSavedFile(path)
		if err = cmp.Or(editorErr, readErr); err == nil {
			err = accept(saved)
		}
		if err == nil || saved == text {
			os.Remove(path)
			return err
		}
		if again = editorErr == nil && d.console != nil; again {
			d.screen().Say(terminal.Red, "%v", err)
			key, askErr := d.console.Key(ctx, "[e]dit again or [q]uit editing? ", "eq")
			again, err = key == 'e', cmp.Or(askErr, err)
		}
	}
	d.screen().Say(terminal.Plain, "Your edit was not applied. It is kept in %s", path)
	return err
}

func (d *desk) runEditor(ctx context.Context, path string) error {
	if d.console != nil {
		return d.console.RunEditor(ctx, path)
	}
	return terminal.RunEditor(ctx, path, d.stdin, d.stderr)
}

// editContent opens a draft of the item's content in the editor, as JSON.
func (d *desk) editContent(ctx context.Context, item *approval.Item, draft payload.Object) (edited payload.Object, err error) {
	err = d.inEditor(ctx, item.ID, ".json", terminal.Editable(draft), func(saved string) (err error) {
		if edited, err = payload.Parse(saved); err != nil {
			return fmt.Errorf("the edited content %w", err)
		}
		return nil
	})
	return edited, err
}

// editField asks which field of the draft to change, and for its new value.
func (d *desk) editField(ctx context.Context, item *approval.Item, draft payload.Object) (payload.Object, error) {
	fields := draft.Fields()
	index, err := d.chooseField(ctx, fields)
	if err != nil {
		return "", err
	}
	field := fields[index]
	value, err := d.askValue(ctx, item.ID, field)
	if err != nil || value.Canonical() == field.Value.Canonical() {
		return draft, err
	}
	return draft.WithField(index, value), nil
}

func (d *desk) chooseField(ctx context.Context, fields []payload.Field) (int, error) {
	if len(fields) == 0 {
		return 0, errors.New("the content has no fields; add one in the editor")
	}
	rows := make([][]string, len(fields))
	for i, field := range fields {
		rows[i] = []string{strconv.Itoa(i + 1), field.Path, field.Text()}
	}
	d.screen().Table([]string{"#", "FIELD", "VALUE"}, rows)
	for {
		choice, err := d.console.Line(ctx, "Which field (number or name)? ", "")
		if choice = strings.TrimSpace(choice); choice == "" {
			return 0, cmp.Or(err, terminal.ErrBack)
		}
		if number, err := strconv.Atoi(norm.NFKC.String(choice)); err == nil && number >= 1 && number <= len(fields) {
			return number - 1, nil
		}
		if index := slices.IndexFunc(fields, func(field payload.Field) bool { return field.Path == choice }); index >= 0 {
			return index, nil
		}
		d.screen().Say(terminal.Red, "There is no such field. Type a number from 1 to %d, or Enter to go back.", len(fields))
	}
}

// askValue takes a string as plain text, and anything else as JSON.
func (d *desk) askValue(ctx context.Context, id approval.ID, field payload.Field) (payload.Value, error) {
	text, isString := field.Value.Text()
	if strings.Contains(text, "\n") {
		return d.editText(ctx, id, text)
	}
	for typed := field.Text(); ; {
		var err error
		if typed, err = d.console.Line(ctx, "New "+field.Path+": ", typed); err != nil || isString {
			return payload.String(typed), err
		}
		if value, err := payload.ParseValue(typed, payload.MaxBytes); err == nil {
			return value, nil
		}
		d.screen().Say(terminal.Red, `This field is not text. Write a number such as 1200.50, true, false, null, or "text" in quotes.`)
	}
}

// editText opens a text of several lines in the editor. The line endings and
// the last line feed that editors add are not taken for changes.
func (d *desk) editText(ctx context.Context, id approval.ID, text string) (value payload.Value, err error) {
	err = d.inEditor(ctx, id, ".txt", text+"\n", func(saved string) error {
		if !utf8.ValidString(saved) {
			return errors.New("the text is not valid UTF-8; save it in that encoding")
		}
		if !strings.Contains(text, "\r") {
			saved = strings.ReplaceAll(saved, "\r\n", "\n")
		} else if !strings.HasSuffix(text, "\r") {
			saved = strings.TrimSuffix(strings.TrimSuffix(saved, "\n"), "\r") + "\n"
		}
		value = payload.String(strings.TrimSuffix(saved, "\n"))
		return nil
	})
	return value, err
}
