package payload

import "strings"

// excerptSize is about how many bytes an excerpt takes at most.
const excerptSize = 8 << 10

// Excerpt returns a small copy of the object with its secrets masked, and
// whether that differs from the object. It shortens each string to the limit
// for its nearest key, and leaves out the members and elements past a few kilobytes.
func (o Object) Excerpt(limit func(key string) int) (excerpt Object, differs bool) {
	e := excerpter{limit: limit, room: excerptSize}
	return Object(e.copy("", Value(o))), e.differs
}

type excerpter struct {
	limit   func(key string) int
	room    int
	differs bool
}

func (e *excerpter) copy(key string, value Value) Value {
	switch {
	case value.IsObject():
		var kept []Member
		for _, member := range Object(value).Members() {
			if e.spend(len(member.spelling)) {
				member.Value = e.copy(member.Key, member.Value)
				kept = append(kept, member)
			}
		}
		return Value(Build(kept...))
	case value.IsList():
		var kept []string
		for _, element := range value.Elements() {
			if e.spend(1) {
				kept = append(kept, string(e.copy(key, element)))
			}
		}
		return Value("[" + strings.Join(kept, ",") + "]")
	}
	whole := Field{Value: value}.Text()
	// Masking comes before the last cut, which could leave half of a secret that nothing recognises.
	limit := e.limit(key)
	text, _ := Shorten(whole, min(4*limit, longestSummarised))
	text, _ = Shorten(maskArgument(key, text), limit)
	e.room -= len(text)
	if text == whole {
		return value
	}
	e.differs = true
	return String(text)
}

func (e *excerpter) spend(size int) bool {
	e.room -= size
	e.differs = e.differs || e.room < 0
	return e.room >= 0
}
