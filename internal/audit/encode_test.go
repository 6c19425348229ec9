package audit

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Every field is filled by reflection, so one that is added to an event and not to the encoder fails here.
func TestTheEncoderGivesWhatTheLibraryWould(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch field := v.Addr().Interface().(type) {
		case *time.Time:
			*field = []time.Time{{}, time.Unix(1_800_000_000, 0), time.UnixMicro(random.Int64N(2e15))}[random.IntN(3)].UTC()
		case *payload.Object, *payload.Value:
			v.SetString(pick("", `{}`, "{ \"b\": [1.50, 9007199254740993],\n\"a\": \"\\u00e9\\/<한\" }"))
		case *int64:
			*field = random.Int64()
		case *[]int64:
			*field = []int64{1, 20, 300}[:random.IntN(4)]
		default:
			if v.Kind() == reflect.String {
				v.SetString(pick("", "plain", "\"a\"\\\n\t\x00<b>&\u2028請求"))
				return
			}
			for i := range v.NumField() {
				fill(v.Field(i))
			}
		}
	}
	for range 500 {
		var item itemLine
		var event chained
		fill(reflect.ValueOf(&item).Elem())
		fill(reflect.ValueOf(&event).Elem())
		var e encoder
		e.item(&item)
		e.event(&event)
		asRead := &eventLine{Event: event.Event, TextSalt: event.Salt, Digest: event.TextDigest, Previous: event.Previous}
		if want := approval.MustEncode(line{Item: &item}) + "\n" + approval.MustEncode(line{Event: asRead}) + "\n"; string(e.text) != want || e.err != nil {
			t.Fatalf("got %s(%v), want %s", e.text, e.err, want)
		}
	}
	for _, broken := range []approval.Event{{Note: "\xff"}, {Facts: `{"a":1,"a":2}`}, {Result: `1}},{"x":2`}} {
		var e encoder
		if e.event(&chained{Event: broken}); e.err == nil {
			t.Errorf("encoded %s", e.text)
		}
	}
}
