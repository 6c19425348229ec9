package api

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue"
)

func sharedPolicy(q *queue.Queue) Route {
	return Route{
		Method: http.MethodGet, Path: "/v1/policy", status: http.StatusOK,
		input: reflect.TypeFor[struct{}](), output: reflect.TypeFor[config.Shared](), mediaType: jsonType,
		serve: func(w http.ResponseWriter, r *http.Request, caller approval.Caller, status int) error {
			if err := decode(r, &struct{}{}); err != nil {
				return err
			}
			shared, err := q.Policy().Current().SharedWith(caller)
			if err != nil {
				return err
			}
			etag := shared.ETag()
			if w.Header().Set("ETag", etag); strings.Contains(r.Header.Get("If-None-Match"), etag) {
				w.WriteHeader(http.StatusNotModified)
				return nil
			}
			return writeJSON(w, status, jsonType, shared)
		},
	}
}
