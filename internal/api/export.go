package api

import (
	"context"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"reflect"
	"strings"
	"time"
	"unicode"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/queue"
)

func export(q *queue.Queue) Route {
	return Route{
		Method: http.MethodGet, Path: "/v1/audit/export", status: http.StatusOK,
		input: reflect.TypeFor[audit.Request](), output: reflect.TypeFor[string](), mediaType: audit.JSONLinesType,
		serve: func(w http.ResponseWriter, r *http.Request, caller approval.Caller, _ int) error {
			var request audit.Request
			if err := decode(r, &request); err != nil {
				return err
			}
			return Download(w, r, q.As(caller), request)
		},
	}
}

// Exporter writes a topic's record, as [queue.Session.Export] does.
type Exporter interface {
	Export(ctx context.Context, request audit.Request, to io.Writer, progress audit.Progress) error
}

// Download streams an export as a file. It returns an error only if it has
// written nothing. After that it breaks the connection, so that a part never
// passes for the whole.
func Download(w http.ResponseWriter, r *http.Request, session Exporter, request audit.Request) error {
	file := &attachment{to: w, request: &request}
	_, _ = request.Check() // for the file's name; the export reports a fault
	err := session.Export(r.Context(), request, file, nil)
	if err != nil && file.begun {
		slog.ErrorContext(r.Context(), "an export was cut short", "error", err)
		panic(http.ErrAbortHandler)
	}
	return err
}

// attachment sends its headers with its first bytes.
type attachment struct {
	to      http.ResponseWriter
	request *audit.Request
	begun   bool
}

func (a *attachment) Write(data []byte) (int, error) {
	if !a.begun {
		a.to.Header().Set("Content-Type", a.request.MediaType())
		a.to.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName(a.request, time.Now())}))
		a.begun = true
	}
	return a.to.Write(data)
}

// fileName tells one export from another by its topic, its period and when it was made.
func fileName(request *audit.Request, now time.Time) string {
	words := strings.FieldsFunc("countersign "+string(request.Topic), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	period, _ := request.Check() // an export that has begun has passed it
	if !period.Since.IsZero() {
		words = append(words, "from", period.Since.Format(time.DateOnly))
	}
	if !period.Until.IsZero() {
		words = append(words, "to", period.Until.Format(time.DateOnly))
	}
	return strings.Join(append(words, now.UTC().Format("20060102T150405Z")), "-") + "." + request.Format
}
