package inbox

import (
	"cmp"
	"context"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	deskTopic = "client/42"
	deskURL   = "http://localhost:7468"
)

func itemPath(id approval.ID) string { return "/items/" + string(id) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is an inbox on a real queue.
type desk struct {
	*queuetest.Fixture
	t     *testing.T
	inbox http.Handler
}

func newDesk(t *testing.T, config string) *desk {
	t.Helper()
	return deskOn(t, queuetest.New(t, config))
}

func deskOn(t *testing.T, f *queuetest.Fixture) *desk {
	return &desk{Fixture: f, t: t, inbox: New(f.Queue, web.Options{URL: deskURL}, nil)}
}

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) accounts() auth.Accounts { return d.Queue.Users().As(approval.LocalUser("owner", true)) }

func (d *desk) addUser(name string, role approval.Role, topic string) {
	d.t.Helper()
	user := auth.NewUser{Role: role, Topics: []string{topic}, Email: name + "@example.com"}
	user.Name = name
	_, err := d.accounts().AddUser(d.t.Context(), user)
	d.check(err)
}

// link returns the path and query of a new sign-in link.
func (d *desk) link(name string) string {
	d.t.Helper()
	link, err := d.accounts().IssueLink(d.t.Context(), auth.LinkRequest{Name: name})
	d.check(err)
	_, query, _ := strings.Cut(link.URL, "/login")
	return "/login" + query
}

// reviewer adds a reviewer of the usual topic and signs them in.
func (d *desk) reviewer(name string) *guest {
	d.t.Helper()
	d.addUser(name, approval.RoleReviewer, "client/*")
	return d.signIn(name)
}

func (d *desk) signIn(name string) *guest {
	d.t.Helper()
	g := d.stranger()
	g.get(d.link(name)).submit("/login").expect(http.StatusOK, "Sign out")
	return g
}

func (d *desk) stranger() *guest {
	return &guest{desk: d, cookies: map[string]string{}, header: http.Header{}}
}

func (d *desk) ask(content payload.Object) approval.Item {
	d.t.Helper()
	return d.enqueue(approval.Request{Content: content})
}

func (d *desk) enqueue(request approval.Request) approval.Item {
	d.t.Helper()
	request.Topic, request.Kind, request.Title = cmp.Or(request.Topic, deskTopic), cmp.Or(request.Kind, "task"), cmp.Or(request.Title, "A request")
	answer, err := d.Agent("bot").Enqueue(d.t.Context(), request)
	d.check(err)
	return answer.Item
}

// holds fails the test unless the item's events are of these types, and returns the item as it now is.
func (d *desk) holds(item approval.Item, story string) approval.Item {
	d.t.Helper()
	return queuetest.Expect{TB: d.t}.Story(d.Reviewer(), item, story).Item
}

// adminStory lists the types of the events that concern no item.
func (d *desk) adminStory() string {
	var story []string
	d.check(d.Queue.Store().Read(d.t.Context(), func(r store.Reader) error {
		events, err := r.Events(approval.AdminTopic, 0, 100)
		for _, event := range events {
			story = append(story, string(event.Type))
		}
		return err
	}))
	return strings.Join(story, " ")
}

// guest does what a browser without JavaScript does.
type guest struct {
	*desk
	cookies map[string]string
	header  http.Header
	// ctx, if it is set, ends the requests in place of the test's.
	ctx context.Context
}

// shown is the page at the end of a request's redirects.
type shown struct {
	*guest
	status   int
	address  string
	source   string
	response http.Header
}

func (g *guest) get(address string) shown { return g.send(http.MethodGet, address, nil) }

func (g *guest) send(method, address string, form url.Values) shown {
	request := httptest.NewRequestWithContext(cmp.Or(g.ctx, g.t.Context()), method, deskURL+address, strings.NewReader(form.Encode()))
	maps.Copy(request.Header, g.header)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range g.cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	answer := httptest.NewRecorder()
	g.inbox.ServeHTTP(answer, request)
	for _, cookie := range answer.Result().Cookies() {
		g.cookies[cookie.Name] = cookie.Value
	}
	if answer.Code == http.StatusSeeOther {
		return g.get(answer.Header().Get("Location"))
	}
	return shown{guest: g, status: answer.Code, address: address, source: answer.Body.String(), response: answer.Header()}
}

var (
	formPattern     = regexp.MustCompile(`(?s)<form .*?</form>`)
	inputPattern    = regexp.MustCompile(`<input [^>]*?name="(\w+)"(?: class="[^"]*")?(?: aria-\w+="[^"]*")*(?: value="([^"]*)")?`)
	textareaPattern = regexp.MustCompile(`(?s)<textarea(?: [^>]*)? name="(\w+)"[^>]*>\n(.*?)</textarea>`)
	tagPattern      = regexp.MustCompile(`(?s)<details class="raw">.*?</details>|<[^>]*>`)
	newlinePattern  = regexp.MustCompile(`\r\n|\r|\n`)
)

// form returns the fields of the form that can post to action, with the pairs of names and values typed over them.
func (p shown) form(action string, typed ...string) url.Values {
	p.t.Helper()
	for _, form := range formPattern.FindAllString(p.source, -1) {
		if !strings.Contains(form, `method="post"`) || !strings.Contains(form, `action="`+action+`"`) {
			continue
		}
		fields := url.Values{}
		for _, field := range append(inputPattern.FindAllStringSubmatch(form, -1), textareaPattern.FindAllStringSubmatch(form, -1)...) {
			if !unticked(form, field[0]) {
				fields.Add(field[1], newlinePattern.ReplaceAllString(html.UnescapeString(field[2]), "\r\n"))
			}
		}
		for i := 0; i < len(typed); i += 2 {
			fields.Set(typed[i], typed[i+1])
		}
		return fields
	}
	p.t.Fatalf("%s has no form for %s:\n%s", p.address, action, p.text())
	return nil
}

// unticked reports whether the input that starts so is a box without a tick.
func unticked(form, start string) bool {
	_, rest, _ := strings.Cut(form, start)
	rest, _, _ = strings.Cut(rest, ">")
	return strings.Contains(start, `type="checkbox"`) && !strings.Contains(rest, " checked")
}

func (p shown) submit(action string, typed ...string) shown {
	p.t.Helper()
	return p.send(http.MethodPost, action, p.form(action, typed...))
}

// text is what a reader sees without opening the raw JSON.
func (p shown) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tagPattern.ReplaceAllString(p.source, ""))), " ")
}

func (p shown) expect(status int, texts ...string) shown {
	p.t.Helper()
	text := p.text()
	if p.status != status {
		p.t.Fatalf("%s has status %d, want %d:\n%.3000s", p.address, p.status, status, text)
	}
	for _, want := range texts {
		if !strings.Contains(text, want) {
			p.t.Fatalf("%s lacks %q:\n%.3000s", p.address, want, text)
		}
	}
	return p
}

// lacks looks at the whole source, and not only at what is seen.
func (p shown) lacks(texts ...string) shown {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.source, text) {
			p.t.Fatalf("%s holds %q:\n%.3000s", p.address, text, p.text())
		}
	}
	return p
}
