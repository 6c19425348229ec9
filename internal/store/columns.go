package store

import (
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// errDamaged marks a stored value that cannot be what we wrote.
var errDamaged = errors.New("damaged value")

// column ties a column to the field that it is read into and written from, so
// that each table's layout is written once.
type column struct {
	name string
	cell cell
}

type cell interface {
	sql.Scanner
	value() any
	// equals compares with the same column of another record.
	equals(other cell) bool
}

type columns []column

func (c columns) names() string {
	names := make([]string, len(c))
	for i, column := range c {
		names[i] = column.name
	}
	return strings.Join(names, ", ")
}

func (c columns) values() []any {
	values := make([]any, len(c))
	for i, column := range c {
		values[i] = column.cell.value()
	}
	return values
}

func (c columns) scan(from row) error { return from.Scan(c.targets()...) }

func (c columns) targets() []any {
	cells := make([]any, len(c))
	for i, column := range c {
		cells[i] = column.cell
	}
	return cells
}

// insertInto returns the statement that takes [columns.values].
func (c columns) insertInto(table string) string {
	parameters := make([]string, len(c))
	for i := range c {
		parameters[i] = "$" + strconv.Itoa(i+1)
	}
	return "INSERT INTO " + table + " (" + c.names() + ") VALUES (" + strings.Join(parameters, ", ") + ")"
}

// update writes the columns to the one row that key selects.
func (c columns) update(run runner, table string, key column) error {
	assignments := make([]string, len(c))
	for i, column := range c {
		assignments[i] = column.name + " = $" + strconv.Itoa(i+1)
	}
	return run.exec("UPDATE "+table+" SET "+strings.Join(assignments, ", ")+" WHERE "+key.name+" = $"+strconv.Itoa(len(c)+1),
		append(c.values(), key.cell.value())...)
}

// selectEach visits the rows that the rest of a SELECT, from FROM on, yields. Each is read into the same record.
func selectEach[T any](run runner, layout func(*T) columns, rest string, args []any, visit func(*T)) error {
	var record T
	cells := layout(&record)
	targets := cells.targets()
	return run.query("SELECT "+cells.names()+" "+rest, args, func(from row) error {
		record = *new(T)
		err := from.Scan(targets...)
		visit(&record)
		return err
	})
}

// selectAll is [selectEach] into a list.
func selectAll[T any](run runner, layout func(*T) columns, rest string, args ...any) ([]T, error) {
	return selectExpecting(0, run, layout, rest, args...)
}

// selectExpecting is [selectAll] where the number of rows to expect is known.
func selectExpecting[T any](expected int, run runner, layout func(*T) columns, rest string, args ...any) ([]T, error) {
	found := make([]T, 0, expected)
	err := selectEach(run, layout, rest, args, func(record *T) { found = append(found, *record) })
	return found, err
}

// selectOne is [selectAll] for at most one row.
func selectOne[T any](run runner, layout func(*T) columns, rest string, args ...any) (record T, found bool, err error) {
	records, err := selectAll(run, layout, rest, args...)
	if err != nil || len(records) == 0 {
		return record, false, err
	}
	return records[0], true, nil
}

type textCell[T ~string] struct{ field *T }

func text[T ~string](name string, field *T) column { return column{name, textCell[T]{field}} }

func (c textCell[T]) value() any { return string(*c.field) }

func (c textCell[T]) equals(other cell) bool { return *c.field == *other.(textCell[T]).field }

func (c textCell[T]) Scan(source any) error {
	stored, ok := source.(string)
	if !ok {
		return fmt.Errorf("%w: %T in place of text", errDamaged, source)
	}
	*c.field = T(stored)
	return nil
}

type numberCell[T ~int | ~int64] struct{ field *T }

func number[T ~int | ~int64](name string, field *T) column { return column{name, numberCell[T]{field}} }

func (c numberCell[T]) value() any { return int64(*c.field) }

func (c numberCell[T]) equals(other cell) bool { return *c.field == *other.(numberCell[T]).field }

func (c numberCell[T]) Scan(source any) error {
	stored, ok := source.(int64)
	if !ok {
		return fmt.Errorf("%w: %T in place of a number", errDamaged, source)
	}
	*c.field = T(stored)
	return nil
}

type timeCell struct{ field *time.Time }

func moment(name string, field *time.Time) column { return column{name, timeCell{field}} }

func (c timeCell) value() any {
	if c.field.IsZero() {
		return nil
	}
	return c.field.UnixMicro()
}

func (c timeCell) equals(other cell) bool {
	return c.field.Equal(*other.(timeCell).field) || c.value() == other.value()
}

func (c timeCell) Scan(source any) error {
	if source == nil {
		*c.field = time.Time{}
		return nil
	}
	var micros int64
	err := numberCell[int64]{&micros}.Scan(source)
	*c.field = time.UnixMicro(micros).UTC()
	return err
}

// jsonCell stores a structure of our own as JSON, and an empty one as no text.
type jsonCell struct{ field any }

func structure(name string, field any) column { return column{name, jsonCell{field}} }

func (c jsonCell) value() any {
	if reflect.ValueOf(c.field).Elem().IsZero() {
		return ""
	}
	switch encoded := approval.MustEncode(c.field); encoded {
	case "null", "[]", "{}":
		return ""
	default:
		return encoded
	}
}

func (c jsonCell) equals(other cell) bool {
	return reflect.DeepEqual(c.field, other.(jsonCell).field) || c.value() == other.value()
}

func (c jsonCell) Scan(source any) error {
	var encoded string
	if err := (textCell[string]{&encoded}).Scan(source); err != nil || encoded == "" {
		return err
	}
	if err := approval.Read([]byte(encoded), c.field); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return nil
}

// filter builds a WHERE clause and its arguments.
type filter struct {
	terms []string
	args  []any
}

// parameter adds an argument and returns its placeholder.
func (f *filter) parameter(value any) string {
	f.args = append(f.args, value)
	return "$" + strconv.Itoa(len(f.args))
}

func (f *filter) and(term string) { f.terms = append(f.terms, term) }

// oneOf confines a column to these values, of which there must be at least one.
func oneOf[T ~string](f *filter, column string, values []T) {
	parameters := make([]string, len(values))
	for i, value := range values {
		parameters[i] = f.parameter(string(value))
	}
	f.and(column + " IN (" + strings.Join(parameters, ", ") + ")")
}

func (f *filter) where() string { return " WHERE " + strings.Join(f.terms, " AND ") }

// within starts a filter that confines the given column to a scope.
func (d *dialect) within(column string, scope approval.Scope) *filter {
	f := &filter{}
	var alternatives []string
	for _, glob := range scope {
		switch {
		case glob == "*":
			return &filter{terms: []string{"1 = 1"}}
		case strings.Contains(glob, "*") && glob != string(approval.AdminTopic):
			alternatives = append(alternatives, column+" "+d.globOperator+" "+f.parameter(d.globPattern(glob)))
		default:
			alternatives = append(alternatives, column+" = "+f.parameter(glob))
		}
	}
	if len(alternatives) == 0 {
		return &filter{terms: []string{"1 = 0"}}
	}
	f.and("(" + strings.Join(alternatives, " OR ") + ")")
	return f
}

// escapeLike makes text literal in a LIKE pattern whose escape is a backslash.
func escapeLike(text string) string {
	return strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(text)
}
