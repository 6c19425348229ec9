package payload

import (
	"slices"
	"strings"
	"unicode"
)

// This file says what a secret is called and what one looks like. mask.go finds them in text.

// isSecretName reports whether an argument, flag, header or variable of this
// name holds a secret. Only the last word counts, so password_file names none.
func isSecretName(name string) bool {
	words := Words(name)
	if len(words) == 0 || words[0] == "no" {
		return false
	}
	last := words[len(words)-1]
	switch last {
	case "pass", "pwd":
		return name != "PWD"
	case "auth", "authorization", "cookie", "credential", "credentials", "passphrase", "passcode", "cvc", "cvv":
		return true
	case "key":
		// A plain key is as often the name of a file or a record that the call deletes.
		return len(words) > 1 && (name == strings.ToUpper(name) ||
			slices.Contains([]string{"api", "access", "secret", "private", "signing", "encryption", "master", "license", "auth"}, words[len(words)-2]))
	}
	return slices.ContainsFunc([]string{"password", "passwd", "secret", "token", "apikey"}, func(end string) bool { return strings.HasSuffix(last, end) })
}

// isSecretFlag reports whether a program takes a password after this short flag.
func isSecretFlag(program, flag string) bool {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mongosh", "sshpass", "login":
		return flag == "-p"
	case "redis-cli":
		return flag == "-a"
	}
	return false
}

// keyPrefixes are the marks with which services start their keys.
var keyPrefixes = []string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
	"xoxb-", "xoxp-", "xapp-", "npm_", "pypi-", "hf_", "AKIA", "ASIA", "AIza", "ya29.", "SG.", "eyJ", "csign_",
}

// keyPrefix returns the one that word starts with, if any.
func keyPrefix(word string) string {
	for _, prefix := range keyPrefixes {
		if strings.HasPrefix(word, prefix) {
			return prefix
		}
	}
	return ""
}

// isInert reports whether a shell gives c no meaning inside a word.
func isInert(c byte) bool {
	return isNamePart(c) || strings.IndexByte("./+=~%!#^", c) >= 0
}

func isNamePart(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

// span returns the start of text whose bytes all pass the test.
func span(text string, test func(byte) bool) string {
	for i := range len(text) {
		if !test(text[i]) {
			return text[:i]
		}
	}
	return text
}

// readsAsName reports whether word could be the name of a program, a
// subcommand or a machine, such as python3, Remove-Item or db-02.
func readsAsName(word string) bool {
	const longestPart, mostDigits = 20, 2
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		letters := strings.TrimLeftFunc(part, unicode.IsLetter)
		rest := strings.TrimLeftFunc(letters, unicode.IsDigit)
		oneCase := part[1:] == strings.ToLower(part[1:]) || part == strings.ToUpper(part)
		if len(part) > longestPart || len(letters)-len(rest) > mostDigits || strings.TrimLeftFunc(rest, unicode.IsLetter) != "" || !oneCase {
			return false
		}
	}
	return true
}

// readsAsPlace reports whether word could be a flag, a path, a host name or an address.
func readsAsPlace(word string) bool {
	const longestEnding, shortestRandom = 24, 5
	if word == "" || strings.IndexByte("-/.~%", word[0]) >= 0 || strings.Contains(word, "..") {
		return true
	}
	steps := strings.Split(word, "/")
	if len(steps) > 1 && (readsAsName(steps[0]) || readsAsName(steps[len(steps)-1])) {
		return true
	}
	for _, step := range steps {
		labels := strings.Split(strings.TrimSuffix(step, "."), ".")
		ending := span(labels[len(labels)-1], isNamePart)
		spelled := len(ending) <= longestEnding && strings.TrimLeftFunc(ending, unicode.IsLetter) == ""
		if len(labels) > 1 && (len(ending) < shortestRandom || spelled || readsAsName(ending) || strings.HasPrefix(ending, "xn--")) {
			return true
		}
	}
	return false
}

// isPublic reports whether a value under a secret's name is plainly none: a
// switch, a currency, a wallet's address or one of this program's item ids.
func isPublic(name, value string) bool {
	const shortestSecret, longestTicker, addressLength = 3, 5, 42
	switch strings.ToLower(value) {
	case "true", "false", "null", "none", "yes", "off":
		return true
	}
	if strings.EqualFold(name, "token") {
		ticker := len(value) <= longestTicker && strings.TrimLeftFunc(value, unicode.IsUpper) == ""
		if ticker || strings.HasPrefix(value, "ACT-") || strings.HasPrefix(value, "0x") && len(value) == addressLength {
			return true
		}
	}
	return len(value) < shortestSecret
}
