package shell

import (
	"cmp"
	"slices"
	"strings"
)

// maxFound bounds the patterns of one find, past which they stand for anything.
const maxFound = 64

// found returns patterns that cover everything that find would list.
func found(args []Word) []Word {
	for len(args) > 0 && Among(args[0].Text, "-H -L -P -E") {
		args = args[1:]
	}
	count := slices.IndexFunc(args, func(arg Word) bool { return arg.IsFlag() || Among(arg.Text, "( !") })
	if count < 0 {
		count = len(args)
	}
	roots, names := args[:count], foundNames(args[count:])
	if count == 0 {
		roots = []Word{{Text: "."}}
	}
	if len(roots)*len(names) > maxFound {
		names = []Word{{Text: "*"}}
	}
	var patterns []Word
	for _, root := range roots {
		for _, name := range names {
			patterns = append(patterns, Word{Text: strings.TrimSuffix(root.Text, "/") + "/**/" + name.Text, Dynamic: root.Dynamic || name.Dynamic})
		}
	}
	return patterns
}

// foundNames returns the name that each alternative of an expression requires,
// or a star if one requires none. An alternative that ends in -prune lists nothing.
func foundNames(expression []Word) []Word {
	anything := []Word{{Text: "*"}}
	var names []Word
	var name Word
	var acted bool
	for i, word := range expression {
		var before string
		if i > 0 {
			before = expression[i-1].Text
		}
		switch {
		case Among(word.Text, "-delete -exec -execdir -ok -okdir -print -print0"):
			if acted = true; name.Text == "" {
				return anything
			}
		case Among(word.Text, "-name -iname") && i+1 < len(expression) && !Among(before, "! -not"):
			name = expression[i+1]
		case word.Text == "(" && Among(before, "! -not"):
			return anything
		case Among(word.Text, "-o -or ,"):
			if before != "-prune" || acted {
				names = append(names, cmp.Or(name, anything[0]))
			}
			name = Word{}
		}
	}
	return append(names, cmp.Or(name, anything[0]))
}

// find reports -delete as the rm or rmdir that it amounts to.
func (v *invocation) find() {
	paths := found(v.Args)
	has := func(words string) bool {
		return slices.ContainsFunc(v.Args, func(arg Word) bool { return Among(arg.Text, words) })
	}
	remove := Word{Text: "rm"}
	if has("-empty") && !has("-o -or , ! -not") && slices.Index(v.Args, Word{Text: "-empty"}) < slices.Index(v.Args, Word{Text: "-delete"}) {
		remove.Text = "rmdir"
	}
	for rest := v.Args; len(rest) > 0 && v.spend(1); rest = rest[1:] {
		switch rest[0].Text {
		case "-delete":
			v.start(slices.Concat([]Word{remove}, paths))
		case "-exec", "-execdir", "-ok", "-okdir":
			end := 1
			for end < len(rest) && rest[end].Text != ";" && (rest[end].Text != "+" || rest[end-1].Text != "{}") {
				end++
			}
			v.start(v.substitute(rest[1:end], "{}", paths))
			rest = rest[end-1:]
		}
	}
}

// forEach follows a program that runs a command for each line of its input or each file.
func (v *invocation) forEach() {
	items := []Word{{Text: "*", Dynamic: true}}
	options, words := split(v.Args, "-I -J -n -N -P -L -s -S -d -E -a -j --max-args --max-procs --max-lines --delimiter --arg-file "+
		"--jobs --sshlogin --colsep --timeout --delay --retries --halt --joblog --results --workdir --env", "")
	marker := "{}"
	// Unless one of these options is given, xargs splits its input at spaces too.
	byLine := v.Program == "parallel"
	for _, option := range options {
		byLine = byLine || Among(option.name, "-I -i --replace -0 --null -d --delimiter")
		if Among(option.name, "-I -J --replace") && option.value.Text != "" {
			marker = option.value.Text
		}
	}
	if v.Program == "fd" || v.Program == "fdfind" {
		at := slices.IndexFunc(v.Args, func(arg Word) bool { return Among(arg.Text, "-x -X --exec --exec-batch") })
		if at < 0 {
			return
		}
		words = v.Args[at+1:]
	} else if v.in.known {
		items = itemsIn(v.in.text, byLine)
	}
	if at := slices.IndexFunc(words, func(word Word) bool { return Among(word.Text, "::: ::::") }); at >= 0 {
		if words[at].Text == ":::" {
			items = slices.DeleteFunc(slices.Clone(words[at+1:]), func(word Word) bool { return word.Text == ":::" })
		}
		words = words[:at]
	}
	if len(words) == 0 && v.Program != "parallel" {
		return
	}
	if v.Program != "xargs" {
		words = plainMarkers(words)
	}
	if !strings.Contains(join(words).Text, marker) {
		words = append(slices.Clip(words), Word{Text: marker})
	}
	// An item may be a line for a shell, so a few are followed one by one.
	batches := [][]Word{items}
	if byLine && len(items) > 0 && len(items) <= maxUnrolled {
		batches = slices.Collect(slices.Chunk(items, 1))
	}
	for _, batch := range batches {
		if command := v.substitute(words, marker, batch); v.Program == "parallel" {
			v.child(join(command))
		} else {
			v.run(v.Command, command, v.scope, stream{})
		}
	}
}

// itemsIn splits the input of xargs. What find prints is its patterns, with spaces between them.
func itemsIn(input Word, byLine bool) (items []Word) {
	byLine = byLine && !strings.Contains(input.Text, "/**/")
	var quote rune
	for item := range strings.FieldsFuncSeq(input.Text, func(r rune) bool {
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '"' || r == '\'') {
			quote = r
		}
		return r == '\n' || r == 0 || !byLine && quote == 0 && (r == ' ' || r == '\t')
	}) {
		items = append(items, Word{Text: strings.Trim(item, `"'`), Dynamic: input.Dynamic})
	}
	return items
}

// plainMarkers writes {} for the markers that stand for a part of an item.
func plainMarkers(words []Word) []Word {
	words = slices.Clone(words)
	for i := range words {
		for marker := range strings.FieldsSeq("{1} {2} {.} {/} {//} {/.}") {
			words[i].Text = strings.ReplaceAll(words[i].Text, marker, "{}")
		}
	}
	return words
}

// substitute puts items in place of a marker, such as {}.
func (a *analyzer) substitute(words []Word, marker string, items []Word) []Word {
	var result []Word
	all := join(items)
	for _, word := range words {
		switch {
		case !a.spend(strings.Count(word.Text, marker) * (1 + len(items) + len(all.Text)/bytesPerStep)):
			return nil
		case word.Text == marker:
			result = append(result, items...)
		case strings.Contains(word.Text, marker):
			result = append(result, Word{Text: strings.ReplaceAll(word.Text, marker, all.Text), Dynamic: word.Dynamic || all.Dynamic})
		default:
			result = append(result, word)
		}
	}
	return result
}
