package payload

import (
	"slices"
	"strings"
	"unicode"
)

// Masked stands in for a secret.
const Masked = "•••"

// Mask replaces the secrets in text: keys of known services, passwords in
// URLs, and the values of flags, headers and variables that are named as secrets.
//
// The text may be a command that someone is about to approve, and whoever wrote
// it chose what to call a secret. So Mask hides only characters that mean
// nothing to a shell, never a path or a host name, and no word that could be
// run as a program. Where it cannot tell, it hides nothing. Shorten a long
// text first: the work can grow with the square of a word's length.
func Mask(text string) string {
	m := masker{text: text}
	for at := 0; at < len(text); {
		word := span(text[at:], isNamePart)
		if word == "" {
			if strings.IndexByte(";&|\n", text[at]) >= 0 {
				m.program = ""
			}
			at++
			continue
		}
		m.read(at, word)
		at = max(at+len(word), m.copied)
		m.previous = word
	}
	if m.copied == 0 {
		return text
	}
	return m.out.String() + text[m.copied:]
}

// MaskPatch is [Mask] for a unified diff of any size. Each line keeps its sign, and is cut at 4,000 characters.
func MaskPatch(patch string) string {
	const longestLine = 4000
	lines := strings.Split(patch, "\n")
	signs := make([]string, len(lines))
	for i, line := range lines {
		start := min(len(line), 1)
		signs[i] = line[:start]
		lines[i], _ = Shorten(line[start:], longestLine)
	}
	// The lines are read together, because a private key spans many.
	for i, line := range strings.Split(Mask(strings.Join(lines, "\n")), "\n") {
		lines[i] = signs[i] + line
	}
	return strings.Join(lines, "\n")
}

// maskArgument is [Mask] for the value of an argument, which is hidden whole if its name is a secret's.
func maskArgument(name, value string) string {
	if !isSecretName(name) || isPublic(name, value) || value == "{}" || value == "[]" {
		return Mask(value)
	}
	active := strings.ContainsFunc(value, func(r rune) bool {
		return r != ' ' && r != '@' && !unicode.IsLetter(r) && (r > unicode.MaxASCII || !isInert(byte(r))) || Hidden(r)
	})
	if !active && !slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == '@' }), readsAsPlace) {
		return Masked
	}
	const assignment = "secret="
	return strings.TrimPrefix(Mask(assignment+value), assignment)
}

// masker is one pass of [Mask] over a text.
type masker struct {
	text string
	// out is the result for text[:copied].
	out    strings.Builder
	copied int
	// program is the last word of this command that has flags of its own for a password.
	program  string
	previous string
	inKey    bool
	// used holds the words that occur other than as the name in an assignment.
	used map[string]bool
}

// read hides the secret that the word at this offset starts or announces.
func (m *masker) read(at int, word string) {
	const shortestKey, shortestKeyLine = 20, 40
	end := at + len(word)
	rest := m.text[end:]
	startsWord := at == 0 || !isInert(m.text[at-1]) || m.text[at-1] == '='
	switch {
	case strings.HasPrefix(rest, "://"):
		m.login(end + len("://"))
	case startsWord && len(span(m.text[at:min(at+shortestKey, len(m.text))], isInert)) == shortestKey && keyPrefix(m.text[at:]) != "" && m.hideKey(at, shortestKey):
	case m.inKey && m.text[at-1] == '\n' && m.hideKey(at, shortestKeyLine):
	case word == "KEY-----":
		m.inKey = m.previous == "PRIVATE" && !m.inKey
	case word == "curl", isSecretFlag(word, "-p"), isSecretFlag(word, "-a"):
		m.program = word
	case m.program == "curl" && (word == "-u" || word == "--user"):
		user := end + len(span(rest, func(c byte) bool { return strings.IndexByte(` ="'`, c) >= 0 }))
		user += len(span(m.text[user:], func(c byte) bool { return isInert(c) || c == '@' }))
		if strings.HasPrefix(m.text[user:], ":") {
			m.hideValue(word, user+1, false)
		}
	case len(word) > 2 && isSecretFlag(m.program, word[:2]) && m.program != "login":
		m.hideValue(word, at+2, false)
	default:
		m.named(at, word)
	}
}

// named hides what follows a secret's name, as in NAME=x, --name x and "name": "x".
func (m *masker) named(at int, name string) {
	end := at + len(name)
	gap := span(m.text[end:], func(c byte) bool { return strings.IndexByte(` =:"'\`, c) >= 0 })
	isFlag := name[0] == '-'
	if strings.Count(gap, "=")+strings.Count(gap, ":") != 1 && (!isFlag && name != "Bearer" || !strings.HasPrefix(gap, " ")) {
		return
	}
	if !isSecretFlag(m.program, name) && name != "Bearer" && !isSecretName(name) {
		return
	}
	start := end + len(gap)
	for _, scheme := range [...]string{"Bearer ", "bearer ", "Basic ", "Token ", "token "} {
		if strings.HasPrefix(m.text[start:], scheme) {
			start += len(scheme)
		}
	}
	value := span(m.text[start:], isInert)
	before, after := m.text[:at], m.text[start+len(value):]
	mayRun := strings.Contains(m.text[end:start], " ")
	switch {
	case !mayRun:
		// A variable's value runs where the variable is used: X_TOKEN=rm; $X_TOKEN -r src
		mayRun = !isFlag && m.isUsed(name)
	case strings.HasPrefix(after, `",`), strings.HasPrefix(after, `"}`):
		mayRun = false // a member of a JSON object
	case m.previous == "-H" || m.previous == "--header":
		quote := before[len(before)-1:]
		mayRun = !strings.ContainsAny(quote, `"'`) || after != quote && !strings.HasPrefix(after, quote+" ")
	case isFlag && strings.ContainsAny(value, "0123456789"):
		// The flag may itself be the value of the one before: env -u --token python3
		mayRun = strings.HasPrefix(m.previous, "-") || !strings.HasSuffix(before, m.previous+" ")
	}
	m.hideValue(name, start, mayRun)
}

func (m *masker) isUsed(name string) bool {
	if m.used == nil {
		m.used = map[string]bool{}
		for at := 0; at < len(m.text); at++ {
			word := span(m.text[at:], isNamePart)
			expanded := at > 0 && strings.IndexByte("${", m.text[at-1]) >= 0
			at += len(word)
			if expanded || !strings.HasPrefix(strings.TrimLeft(m.text[at:min(at+3, len(m.text))], `\"`), ":") && !strings.HasPrefix(m.text[at:], "=") {
				m.used[word] = true
				first, _, _ := strings.Cut(word, "-") // ${NAME-default}
				m.used[first] = true
			}
		}
	}
	return m.used[name]
}

// hideValue hides the value that starts at this offset. If it may be run, it
// is hidden only when it could not be a program's name.
func (m *masker) hideValue(name string, start int, mayRun bool) {
	value := span(m.text[start:], isInert)
	after := m.text[start+len(value):]
	// A colon ends a host or a scheme, and a bracket the name of a function.
	if strings.HasPrefix(after, ":") || strings.HasPrefix(after, "(") || isPublic(name, value) {
		return
	}
	if !readsAsPlace(value) && (!mayRun || !readsAsName(value)) {
		m.hide(start, start+len(value))
	}
}

// hideKey hides a long random word, apart from the prefix that says whose key it is.
func (m *masker) hideKey(start, shortest int) bool {
	key := span(m.text[start:], isInert)
	if len(key) < shortest || key == strings.ToLower(key) && readsAsName(key) || readsAsPlace(key) {
		return false
	}
	m.hide(start+len(keyPrefix(key)), start+len(key))
	return true
}

// login hides the password or key before the host of a URL. It stops at the
// first character that any reader of URLs could take for the end of the login.
func (m *masker) login(start int) {
	const shortestKey = 20
	login := span(m.text[start:], func(c byte) bool { return c == ':' || isInert(c) && c != '/' && c != '#' })
	if !strings.HasPrefix(m.text[start+len(login):], "@") {
		return
	}
	user, password, _ := strings.Cut(login, ":")
	if keyPrefix(user) != "" {
		m.hideKey(start, shortestKey)
	}
	if password != "" && !strings.Contains(password, ":") && !readsAsPlace(strings.TrimLeft(password, "%-~")) {
		m.hide(start+len(user)+1, start+len(login))
	}
}

func (m *masker) hide(start, end int) {
	m.out.WriteString(m.text[m.copied:start])
	m.out.WriteString(Masked)
	m.copied = end
}
