package api

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/payload"
)

// node is a JSON object of the document.
type node = map[string]any

// OpenAPI serves the OpenAPI 3.1 document of the routes.
func OpenAPI(routes []Route) http.HandlerFunc {
	generated := sync.OnceValue(func() node { return document(routes) })
	return func(w http.ResponseWriter, r *http.Request) {
		if err := writeJSON(w, http.StatusOK, jsonType, generated()); err != nil {
			WriteProblem(w, r, err)
		}
	}
}

func document(routes []Route) node {
	named := schemas{}
	paths := map[string]node{}
	for _, route := range routes {
		if paths[route.Path] == nil {
			paths[route.Path] = node{}
		}
		paths[route.Path][strings.ToLower(route.Method)] = named.operation(route)
	}
	return node{
		"openapi":  "3.1.0",
		"info":     node{"title": "Countersign", "version": "1", "description": "A human's decision between an AI agent and an action that matters."},
		"security": []node{{"token": []string{}}},
		"paths":    paths,
		"components": node{
			"securitySchemes": node{"token": node{"type": "http", "scheme": "bearer", "description": "A token from `countersign user add`."}},
			"schemas":         named,
		},
	}
}

// schemas collects the schema of each struct under its name.
type schemas map[string]*schema

type schema = jsonschema.Schema

func (named schemas) operation(route Route) node {
	content := func(mediaType string, body *schema) node { return node{mediaType: node{"schema": body}} }
	success := node{"description": http.StatusText(route.status), "content": content(route.mediaType, named.of(route.output))}
	described := node{"operationId": route.name, "summary": route.summary, "responses": node{
		strconv.Itoa(route.status): success,
		"default":                  node{"description": "A refusal", "content": content(problemType, named.of(reflect.TypeFor[problem]()))},
	}}

	parameters := []node{}
	input := named.object(route.input)
	if filter := input.Properties["status_filter"]; filter != nil {
		filter.Items = oneOf(approval.StatusFilters()...)
	}
	for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
		parameter := node{"name": name, "in": "query", "required": slices.Contains(input.Required, name), "schema": input.Properties[name]}
		if strings.Contains(route.Path, "{"+name+"}") {
			parameter["in"], parameter["required"] = "path", true
			delete(input.Properties, name)
			input.Required = slices.DeleteFunc(input.Required, func(other string) bool { return other == name })
		} else if route.Method == http.MethodPost {
			continue
		}
		parameters = append(parameters, parameter)
	}
	if route.Method == http.MethodPost {
		input.AdditionalProperties = &schema{Not: &schema{}} // written as false
		described["requestBody"] = node{"required": len(input.Required) > 0, "content": content(jsonType, input)}
	}
	if route.mediaType == streamType {
		parameters = append(parameters, node{"name": "Last-Event-ID", "in": "header", "schema": node{"type": "integer", "minimum": 0}})
		success["description"] = "Server-sent events. The schema is that of each one's data."
	}
	if route.mediaType == audit.JSONLinesType {
		success["content"].(node)[audit.CSVType] = node{"schema": named.of(route.output)}
	}
	described["parameters"] = parameters
	return described
}

// of returns a type's schema or, for a struct, a reference to it.
func (named schemas) of(t reflect.Type) *schema {
	known := domainSchemas()
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return named.of(t.Elem())
	case kind == reflect.Slice:
		return &schema{Type: "array", Items: named.of(t.Elem())}
	case kind == reflect.Struct && known[t] == nil:
		name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		if named[name] == nil {
			named[name] = named.object(t)
		}
		return &schema{Ref: "#/components/schemas/" + name}
	}
	inferred, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // a route has a type that JSON cannot hold
	}
	return inferred
}

// object describes a struct. The library's inference would name no schema, list the
// fields of an embedded struct tagged "-", and lose proof_required, whose Go name is shadowed.
func (named schemas) object(t reflect.Type) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case field.Anonymous:
			embedded := named.object(field.Type)
			maps.Copy(object.Properties, embedded.Properties)
			object.Required = append(object.Required, embedded.Required...)
		case strings.Contains(options, "omit"):
			object.Properties[name] = named.of(field.Type)
		default:
			object.Properties[name] = named.of(field.Type)
			object.Required = append(object.Required, name)
			if slices.Contains(nullWhileUnset(t), name) {
				object.Properties[name] = &schema{AnyOf: []*schema{object.Properties[name], {Type: "null"}}}
			}
		}
	}
	return object
}

// nullWhileUnset lists the members of a struct that [approval.Encode] may write as null.
func nullWhileUnset(t reflect.Type) []string {
	return map[string][]string{
		"Item": {"call", "deadline", "decided_at", "decided_by", "expires_at", "original_content", "outcome", "proof", "reviewer_note"},
		"User": {"created_at", "token_expires_at"},
		"Link": {"expires_at"},
	}[t.Name()]
}

// domainSchemas describes the types whose JSON their kind does not tell.
func domainSchemas() map[reflect.Type]*schema {
	return map[reflect.Type]*schema{
		reflect.TypeFor[time.Time]():        {Type: "string", Format: "date-time"},
		reflect.TypeFor[payload.Object]():   {Type: "object", AdditionalProperties: &schema{}},
		reflect.TypeFor[payload.Value]():    {Description: "Any JSON value."},
		reflect.TypeFor[approval.ID]():      {Type: "string", Examples: []any{"ACT-A7B3F9"}},
		reflect.TypeFor[approval.Status]():  oneOf(approval.Statuses()...),
		reflect.TypeFor[approval.Outcome](): oneOf(approval.Running, approval.Succeeded, approval.Failed, approval.Unknown, approval.Stale, approval.Lapsed),
		reflect.TypeFor[approval.Proof]():   oneOf(approval.ProofChat, approval.ProofHost, approval.ProofReviewer, approval.ProofTOTP, approval.ProofPasskey),
		reflect.TypeFor[approval.Role]():    oneOf(approval.RoleAgent, approval.RoleReviewer, approval.RoleAuditor, approval.RoleAdmin, approval.RoleNone),
	}
}

func oneOf[Text ~string](values ...Text) *schema {
	choice := &schema{Type: "string"}
	for _, value := range values {
		choice.Enum = append(choice.Enum, string(value))
	}
	return choice
}
