package schema

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
)

const invoice = `{"type":"object","additionalProperties":false,"required":["to","lines"],
	"$defs":{"line":{"type":"object","required":["amount"],"properties":{"amount":{"type":"integer","maximum":100}}},"currency":{"enum":["EUR","KRW"]}},
	"properties":{"to":{"type":"string"},"a/b c%":{"type":"boolean"},"currency":{"anyOf":[{"$ref":"#/$defs/currency"},{"type":"null"}]},
		"fee":{"anyOf":[{"type":"number"},{"type":"null"}]},"lines":{"type":"array","minItems":1,"items":{"$ref":"#/$defs/line"}},"parent":{"$ref":"#"}}}`

func misfits(text, content payload.Object) (Misfits, error) {
	s, err := Read(text)
	if err != nil {
		return nil, err
	}
	return s.Misfits(content)
}

func TestMisfitsAreNamedByField(t *testing.T) {
	t.Parallel()
	const draft7 = `{"$schema":"http://json-schema.org/draft-07/schema#","definitions":{"n":{"type":"number"}},"properties":{"pair":{"items":[{"type":"string"},{"$ref":"#/definitions/n"}]}}}`
	for _, c := range []struct {
		schema, content payload.Object
		fields, says    string
	}{
		{invoice, `{"to":"a","currency":null,"lines":[{"amount":100}],"parent":{"to":"b","lines":[{"amount":1}]}}`, "", ""},
		{invoice, `{"to":5,"currency":"USD","lines":[{"amount":1},{"amount":101}]}`, "currency, lines[1].amount, to", "maximum"},
		{invoice, `{"lines":[{}]}`, "lines[0].amount, to", "to: is required"},
		{invoice, `{"to":"a","lines":[],"bcc":"x","a/b c%":1}`, "a/b c%, bcc, lines", "bcc: is not allowed"},
		{invoice, `{"to":"a","lines":[{"amount":1}],"parent":{"to":"b","lines":[{"amount":0.5}]}}`, "parent.lines[0].amount", "integer"},
		{draft7, `{"pair":["a","b"]}`, "pair[1]", "number"},
		{`{"maxProperties":1}`, `{"a":1,"b":2}`, "JSON", "maxProperties"},
	} {
		found, err := misfits(c.schema, c.content)
		if err != nil || found.Fields() != c.fields || !strings.Contains(found.String(), c.says) {
			t.Errorf("%s: %q, %v; want the fields %q", c.content, found, err, c.fields)
		}
	}
}

func TestASchemaCausesNoFetchAndNoEndlessWork(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a schema was fetched") }))
	defer server.Close()
	var doubling strings.Builder
	for n := range 60 {
		fmt.Fprintf(&doubling, `"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]},`, n, n+1)
	}
	for text, want := range map[string]string{
		`{"$ref":"` + server.URL + `/s.json"}`:                               "nothing is fetched",
		`{"$id":"` + server.URL + `/","properties":{"a":{"$ref":"s.json"}}}`: "nothing is fetched",
		`{"type":5}`:   "is not a JSON Schema",
		`{"$ref":"#"}`: "circle",
		`{"properties":{"a":{"not":{"$ref":"#/properties/a"}}}}`: "circle",
		`{"$anchor":"top","$ref":"#top"}`:                        "circle",
		`{"$dynamicAnchor":"top","$dynamicRef":"#top"}`:          "circle",
		`{"$ref":"#/$defs/a","$defs":{"a":{"$id":"http://x.test/a","$ref":"#/$defs/b","$defs":{"b":{"$ref":"http://x.test/a"}}},"b":{}}}`: "circle",
		`{"$defs":{` + doubling.String() + `"d60":{}},"$ref":"#/$defs/d0"}`:                                                               "too many steps",
	} {
		if _, err := misfits(payload.Object(text), `{"a":1}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v, want %q", text, err, want)
		}
	}
}

func TestFieldsHaveTheirTypesAndChoices(t *testing.T) {
	t.Parallel()
	s, err := Read(invoice)
	if err != nil {
		t.Fatal(err)
	}
	var root Path
	for want, path := range map[string]Path{
		`{[] ["EUR" "KRW" null]}`: root.Member("currency"),
		`{[number null] []}`:      root.Member("fee"),
		`{[integer] []}`:          root.Member("parent").Member("lines").Element(3).Member("amount"),
		`{[] []}`:                 root.Member("unknown"),
	} {
		if got := fmt.Sprint(s.Field(path)); got != want {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
}

func TestASchemaMayReferToItsPartsByName(t *testing.T) {
	t.Parallel()
	for _, text := range []payload.Object{
		`{"properties":{"a":{"$ref":"#sum"}},"$defs":{"n":{"$anchor":"sum","type":"number"}}}`,
		`{"properties":{"a":{"$dynamicRef":"#sum"}},"$defs":{"n":{"$dynamicAnchor":"sum","type":"number"}}}`,
		`{"$id":"http://x.test/root","properties":{"a":{"$ref":"sum"}},"$defs":{"n":{"$id":"sum","type":"number"}}}`,
		`{"$id":"http://x.test/root","properties":{"a":{"$id":"a","type":"number"}}}`,
	} {
		for content, want := range map[payload.Object]bool{`{"a":1}`: true, `{"a":"one"}`: false} {
			if found, err := misfits(text, content); err != nil || (len(found) == 0) != want {
				t.Errorf("%s with %s: %v, %v", text, content, found, err)
			}
		}
	}
}
