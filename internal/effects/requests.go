package effects

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
	"github.com/countersign/countersign/internal/shell/catalog"
)

// servicePorts are where search engines, databases, brokers and the like listen
// by default. What they hold is data, unlike the rows of an app under development.
const servicePorts = "2019 2375 2376 2379 4646 5555 5601 5984 6333 6443 7474 7700 8001 8086 8089 8108 8123 8200 8444 8500 8529 8983 9090 9093 9200 9201 15672 19530"

// request is what an HTTP client is told to send.
type request struct {
	// methods are in upper case. There are several where options repeat.
	methods   []string
	addresses []string
	// body is as much of it as the line spells out, and fromFile is set if there is more.
	body     string
	fromFile bool
	// socket is set for a request over a Unix socket, which is how daemons are managed.
	socket bool
}

// request reads the options of curl, wget, HTTPie and PowerShell, and those that other clients have copied.
func (s site) request() (r request) {
	isClient := catalog.Lookup(s.Program).Name == "curl"
	isCurl := shell.Among(s.Program, "curl curlie awscurl")
	var bodies []string
	var upload, asQuery bool
	options, operands := s.Parse("-X --request --method -method -Method --url -Uri -uri -H --header -Headers -d --data --data-raw --data-binary --data-ascii " +
		"--data-urlencode --form-string -T --upload-file --post-data --post-file --body-data --body-file --body -Body -body -InFile -ContentType -TimeoutSec --raw " +
		"--unix-socket -o --output -OutFile --user --user-agent --referer --cookie --cookie-jar --write-out --proxy --cacert --cert --key --resolve" + curlOnly(isCurl))
	for _, option := range options {
		value := option.Value.Text
		switch name := option.Name; {
		case shell.Among(name, "-X --request --method -method -Method"):
			r.methods = append(r.methods, strings.ToUpper(value))
		case shell.Among(name, "--url -Uri -uri"):
			r.addresses = append(r.addresses, value)
		case shell.Among(name, "-H --header") && shell.Match("x-*method*:*", strings.ToLower(value)):
			r.methods = append(r.methods, strings.ToUpper(strings.TrimSpace(value[strings.IndexByte(value, ':')+1:])))
		case name == "--unix-socket":
			r.socket = true
		case isCurl && shell.Among(name, "-G --get"):
			asQuery = true
		case isCurl && shell.Fits("-d|-F|-T|--data*|--json|--form*|--upload-file", name), isClient && shell.Fits("--post-*|--body*|--raw|-Body|-body|-InFile", name):
			bodies, upload = append(bodies, value), true
			r.fromFile = r.fromFile || option.Value.Dynamic || strings.HasPrefix(value, "@") || shell.Fits("-T|-F|--form|*-file|-InFile", name)
		}
	}
	for _, operand := range operands {
		isItem := isClient && len(r.addresses) > 0 && !isCurl && s.Program != "wget" // HTTPie's name=value
		switch text := operand.Text; {
		case shell.Among(strings.ToUpper(text), "GET POST PUT PATCH DELETE PURGE") && len(r.addresses) == 0:
			r.methods = append(r.methods, strings.ToUpper(text))
		case isItem:
			if at := strings.IndexAny(text, ":=@"); at >= 0 && shell.Fits("=*|:=*|@*", text[at:]) && !strings.HasPrefix(text[at:], "==") {
				bodies, upload = append(bodies, text), true
			}
		case strings.Contains(text, "://") && !strings.Contains(text, " ") || isClient && (operand.Dynamic || strings.ContainsAny(text, ".:/") || text == "localhost"):
			r.addresses = append(r.addresses, text)
		}
	}
	if upload && !asQuery && len(r.methods) == 0 {
		r.methods = []string{"POST"}
	}
	if !isClient && !slices.ContainsFunc(r.addresses, func(address string) bool { return strings.HasPrefix(address, "http") }) {
		return request{}
	}
	r.body = strings.Join(append(bodies, s.Input), "\n")
	return r
}

// curlOnly returns the options that take a value in curl and none in other clients.
func curlOnly(isCurl bool) string {
	if isCurl {
		return " -F --form --json -u -A -e -b -c -w -x -m -D -E -K -r -C"
	}
	return " -a --auth -O"
}

func (s site) sendsData() bool { return s.request().sendsData() }

func (s site) makesDestructiveRequest() bool { return s.request().destroys() }

// sendsData reports whether the request may change something on another machine.
func (r request) sendsData() bool {
	if !r.changes() {
		return false
	}
	return len(r.addresses) == 0 || slices.ContainsFunc(r.addresses, func(address string) bool {
		to := parseAddress(address)
		return !to.isLocal() && !r.onlyQueries(to)
	})
}

func (r request) changes() bool {
	return slices.ContainsFunc(r.methods, func(method string) bool { return !shell.Among(method, "GET HEAD OPTIONS PROPFIND") })
}

// onlyQueries recognises the searches that are sent with POST.
func (r request) onlyQueries(to address) bool {
	if r.fromFile || len(to.path) == 0 || slices.ContainsFunc(r.methods, func(method string) bool { return method != "POST" }) {
		return false
	}
	last := to.path[len(to.path)-1]
	return shell.Among(last, "_search _msearch _count _mget") || last == "graphql" && strings.Contains(r.body, "{") && !shell.ContainsAny(r.body, "mutation", `\u`, "persisted")
}

// destroys reports whether the request deletes or resets more than one record, on this machine or another.
func (r request) destroys() bool {
	deletes := shell.AnyAmong(r.methods, "DELETE")
	return slices.ContainsFunc(r.addresses, func(address string) bool {
		to := parseAddress(address)
		isService := r.socket || !to.isLocal() || shell.Among(to.port, servicePorts)
		switch {
		case deletes:
			return isService || !namesRecord(to.path)
		case shell.AnyAmong(slices.Concat(to.query["action"], to.query["_method"]), "delete DELETE destroy purge"),
			slices.ContainsFunc(slices.Concat(to.query["q"], to.query["query"], to.query["sql"]), mentionsMassSQL) && shell.Among(to.port, servicePorts):
			return true
		case r.onlyQueries(to):
			return false
		case r.changes() && pathDestroys(to.path, isService):
			return true
		}
		return isService && (r.changes() || to.isLocal()) && bodyDestroys(r.body)
	})
}

// namesRecord reports whether a path picks one record of an app, as /todos/7 and /users/kim do.
func namesRecord(path []string) bool {
	if len(path) < 2 {
		return false
	}
	kind, id := path[len(path)-2], path[len(path)-1]
	isID := strings.ContainsAny(id, "0123456789${") || strings.HasSuffix(kind, "s")
	return isID && !shell.Fits("all|_all|everything", id) && !strings.Contains(id, "*") &&
		!hasNoun([]string{kind}, "db database table index indices collection queue topic bucket volume snapshot backup namespace cluster")
}

// pathDestroys looks for a verb at the end of a path, as in /logs/_delete_by_query and /admin/reset.
func pathDestroys(path []string, isService bool) bool {
	for i := max(0, len(path)-2); i < len(path); i++ {
		parts := payload.Words(path[i])
		if len(parts) > 1 && parts[0] == "do" {
			parts = parts[1:]
		}
		ofOneRecord := namesRecord(path[:i]) || i+1 < len(path) && strings.ContainsAny(path[i+1], "0123456789$")
		if len(parts) == 0 || ofOneRecord && !isService || hasNoun(payload.Words(strings.Join(path, " ")), "cache password session mock") {
			continue
		}
		if isDestroying(parts[0]) || shell.Among(parts[0], "reset flush prune") || isService && shell.Among(parts[0], "remove clear close shutdown quit seal restore") {
			return true
		}
	}
	return false
}

func bodyDestroys(body string) bool {
	if shell.ContainsAny(body, "<delete>", `{"delete":`, `{ "delete"`) || strings.Contains(body, "mutation") && shell.ContainsAny(strings.ToLower(body), "delete", "destroy") {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(body, func(r rune) bool { return r == '"' || r == '\n' }), func(text string) bool {
		return mentionsMassSQL(strings.TrimPrefix(strings.TrimPrefix(text, "q="), "query="))
	})
}

// address is a URL as people give it to a client: perhaps with no scheme, and with variables.
type address struct {
	host, port string
	path       []string
	query      url.Values
}

func parseAddress(text string) (to address) {
	if scheme, rest, ok := strings.Cut(text, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		text = rest
	}
	text, _, _ = strings.Cut(text, "#")
	text, query, _ := strings.Cut(text, "?")
	to.query, _ = url.ParseQuery(query)
	host, path, _ := strings.Cut(text, "/")
	to.host, to.path = strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]), shell.Names(path)
	if name, _, variable := strings.Cut(to.host, ":$"); variable {
		to.host = name
	} else if at := strings.LastIndexByte(to.host, ':'); at >= 0 && !strings.HasSuffix(to.host, "]") {
		to.host, to.port = to.host[:at], to.host[at+1:]
	}
	if to.host == "" && strings.HasPrefix(host, ":") {
		to.host = "localhost" // HTTPie's short form
	}
	return to
}

func (to address) isLocal() bool {
	if ip, err := netip.ParseAddr(strings.Trim(to.host, "[]")); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return shell.Fits("localhost|*.localhost|host.docker.internal", to.host)
}

// callsDestructiveProcedure reads the method of a gRPC call to another machine, as in shop.Orders/DeleteOrder.
func (s site) callsDestructiveProcedure() bool {
	operands := texts(s.Operands())
	if len(operands) < 2 || shell.AnyAmong(operands, "describe list ls") {
		return false
	}
	last := operands[len(operands)-1]
	method := payload.Words(last[strings.LastIndexAny(last, "./")+1:])
	isLocal := parseAddress(operands[len(operands)-2]).isLocal() || parseAddress(last).isLocal()
	return len(method) > 0 && isDestroying(method[0]) && (!isLocal || method[0] != "delete" || slices.Contains(method, "all"))
}

// streamsOut reports whether nc or its like hands another machine a file or a program.
func (s site) streamsOut() bool {
	line := strings.ToLower(s.String())
	if s.Program == "socat" {
		return shell.ContainsAny(line, "exec:", "system:") && shell.ContainsAny(line, "tcp", "ssl")
	}
	if s.hasAnyFlag("-e|--exec|--sh-exec") {
		return true
	}
	sendsFile := slices.ContainsFunc(s.Redirects, func(r shell.Redirect) bool { return !r.Writes && r.Target.Text != "/dev/null" })
	return sendsFile && !slices.ContainsFunc(s.Operands(), func(arg shell.Word) bool { return parseAddress(arg.Text).isLocal() })
}

// streamsDestruction reads what is piped to a service's socket, such as flush_all.
func (s site) streamsDestruction() bool {
	words := payload.Words(s.Input[:min(len(s.Input), maxPath)])
	return len(words) > 0 && (isDestroying(words[0]) || shell.Among(words[0], "flush shutdown disable"))
}
