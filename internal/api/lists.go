package api

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue"
)

// listing is [operation] for a list of items, which it sends part by part. If a
// later part fails it breaks the connection, so that a part never passes for the whole.
func listing[In, Out any](path string, q *queue.Queue, call func(*queue.Session, context.Context, In) (*queue.Parts[Out], error)) Route {
	return Route{
		Method: http.MethodGet, Path: path, status: http.StatusOK,
		input: reflect.TypeFor[In](), output: reflect.TypeFor[Out](), mediaType: jsonType,
		serve: func(w http.ResponseWriter, r *http.Request, caller approval.Caller, _ int) error {
			var arguments In
			if err := decode(r, &arguments); err != nil {
				return err
			}
			parts, err := call(q.As(caller), r.Context(), arguments)
			if err != nil {
				return err
			}
			w.Header().Set("Content-Type", jsonType)
			if err := writeParts(r.Context(), w, parts); err != nil {
				if r.Context().Err() == nil {
					slog.ErrorContext(r.Context(), "a list was cut short", "error", err)
				}
				panic(http.ErrAbortHandler)
			}
			return nil
		},
	}
}

// writeParts puts the items between the brackets of the answer's empty list.
func writeParts[Out any](ctx context.Context, w io.Writer, parts *queue.Parts[Out]) error {
	before, after, _ := strings.Cut(approval.MustEncode(parts.Whole), "[]")
	_, err := io.WriteString(w, before+"[")
	for separator := ""; err == nil; err = parts.Advance(ctx) {
		for i := range parts.Items {
			item, err := approval.Encode(&parts.Items[i])
			if err == nil {
				_, err = fmt.Fprintf(w, "%s%s", separator, item)
			}
			if err != nil {
				return err
			}
			separator = ","
		}
		if parts.Last() {
			_, err := io.WriteString(w, "]"+after+"\n")
			return err
		}
	}
	return err
}
