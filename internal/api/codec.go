package api

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/approval"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
)

// MaxBodyBytes limits a request's body. It leaves room for the largest result with its escapes.
const MaxBodyBytes = 16 << 20

// ErrBodyTooLarge refuses a body above [MaxBodyBytes].
var ErrBodyTooLarge error = &approval.Refusal{Code: approval.TooLarge, Message: "the request's body is above the limit of 16 MiB; send less, such as a link in place of a file"}

// pathFields maps each wildcard of a path to the field of the arguments that it fills.
var pathFields = [...]struct{ wildcard, field string }{{"id", "ID"}, {"name", "Name"}}

// decode reads a request's arguments from its query, its body and its path.
func decode(r *http.Request, into any) error {
	if err := decodeQuery(r.URL.RawQuery, into); err != nil {
		return err
	}
	if r.Method == http.MethodPost {
		if err := decodeBody(r, into); err != nil {
			return err
		}
	}
	for _, path := range pathFields {
		if value := r.PathValue(path.wildcard); value != "" {
			field := reflect.ValueOf(into).Elem().FieldByName(path.field)
			if err := agree(path.wildcard, field.String(), value); err != nil {
				return err
			}
			field.SetString(value)
		}
	}
	return nil
}

// agree refuses an argument that names something other than the path does.
func agree(name, given, inPath string) error {
	if given != "" && !strings.EqualFold(given, inPath) {
		return approval.Refuse(approval.InvalidArgument, "%s differs from the one in the path; leave it out", name)
	}
	return nil
}

// decodeQuery reads parameters as the tools read strings. An empty one is absent,
// and a repeated one is a list.
func decodeQuery(query string, into any) error {
	if query == "" {
		return nil
	}
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return approval.Refuse(approval.InvalidArgument, "the query is malformed (%v); percent-encode its values", err)
	}
	arguments := map[string]any{}
	for name, values := range parameters {
		switch values = slices.DeleteFunc(values, func(value string) bool { return value == "" }); len(values) {
		case 0:
		case 1:
			arguments[name] = values[0]
		default:
			arguments[name] = values
		}
	}
	encoded, err := approval.Encode(arguments)
	if err != nil {
		return approval.Refuse(approval.InvalidArgument, "the query is not valid UTF-8")
	}
	return approval.Decode(encoded, into)
}

func decodeBody(r *http.Request, into any) error {
	// The stated length is believed only so far, since the bytes may never come.
	const trustedLength = 64 << 10
	var body bytes.Buffer
	body.Grow(int(min(max(r.ContentLength, 0), trustedLength)) + bytes.MinRead)
	if _, err := body.ReadFrom(r.Body); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return ErrBodyTooLarge
		}
		return approval.Refuse(approval.InvalidArgument, "the request's body did not arrive whole; send it again")
	}
	return approval.Decode(body.Bytes(), into)
}

// writeJSON fails only if it has written nothing.
func writeJSON(w http.ResponseWriter, status int, mediaType string, value any) error {
	data, err := approval.Encode(value)
	if err != nil {
		return err
	}
	data = append(data, '\n')
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	_, _ = w.Write(data) // the client has gone
	return nil
}

// problem is RFC 9457's form of a refusal. Its type is the default, about:blank.
type problem struct {
	Title  string        `json:"title"`
	Status int           `json:"status"`
	Code   approval.Code `json:"code"`
	Detail string        `json:"detail"`
}

// StatusOf returns the HTTP status of a refusal's code.
func StatusOf(code approval.Code) int {
	switch code {
	case approval.InvalidArgument:
		return http.StatusBadRequest
	case approval.Unauthenticated:
		return http.StatusUnauthorized
	case approval.Forbidden, approval.ProofRequired:
		return http.StatusForbidden
	case approval.NotFound:
		return http.StatusNotFound
	case approval.Conflict:
		return http.StatusConflict
	case approval.TooLarge:
		return http.StatusRequestEntityTooLarge
	case approval.RateLimited:
		return http.StatusTooManyRequests
	}
	return http.StatusServiceUnavailable
}

// WriteProblem answers with err's refusal, or with the one for which the
// request was cut short. What caused it goes only to the log.
func WriteProblem(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		err = context.Cause(r.Context())
	}
	refusal := approval.AsRefusal(err)
	if refusal.Cause != nil && !errors.Is(err, context.Canceled) {
		slog.ErrorContext(r.Context(), "request failed", "route", r.Pattern, "error", refusal.Cause)
	}
	if refusal.Code == approval.Unauthenticated && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", `Bearer realm="countersign"`)
	}
	writeRefusal(w, StatusOf(refusal.Code), refusal)
}

// WrongMethod answers a request whose path exists only for other methods.
func WrongMethod(allowed []string) http.HandlerFunc {
	methods := strings.Join(allowed, ", ")
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Allow", methods)
		writeRefusal(w, http.StatusMethodNotAllowed, &approval.Refusal{Code: approval.InvalidArgument, Message: "this path takes only " + methods})
	}
}

func writeRefusal(w http.ResponseWriter, status int, refusal *approval.Refusal) {
	body := problem{Title: http.StatusText(status), Status: status, Code: refusal.Code, Detail: strings.ToValidUTF8(refusal.Message, "\ufffd")}
	_ = writeJSON(w, status, problemType, body) // valid text always encodes
}
