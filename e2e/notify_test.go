package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

const (
	notifyInbox  = "https://approvals.example.com"
	notifySecret = "whsec_HUSHHUSHHUSHHUSHHUSHHUSHHUSHHUSH"
)

// notifyTrusting returns the home in which programs trust Mailpit's certificate.
func notifyTrusting(t *testing.T, home *testenv.Home, mail mailpitService) *testenv.Home {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE names the trusted roots only on Linux")
	}
	return home.With("SSL_CERT_FILE=" + mail.certificate)
}

func notifyAwaitMetric(t *testing.T, as testenv.HTTP, sample string) (metrics string) {
	t.Helper()
	testenv.Eventually(t, sample, func() bool {
		metrics = string(as.Do("GET", "/metrics", "").Body)
		return strings.Contains(metrics, "countersign_"+sample+"\n")
	})
	return metrics
}

// notifyWantNoSecret relies on every URL, secret and argument in these tests having HUSH in it.
func notifyWantNoSecret(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(strings.ToUpper(text), "HUSH") {
			t.Errorf("a secret shows in:\n%s", text)
		}
	}
}

func TestNotificationsReachNtfyAndMailAcrossARestart(t *testing.T) {
	t.Parallel()
	e, ntfyAddress, mail := queuetest.Expect{TB: t}, notifyFreeAddress(t), startMailpit(t, "--smtp-require-starttls")
	testenv.Program(t, "ntfy")
	home := testenv.NewHome(t)
	home.Configure(fmt.Sprintf(`notify:
  - {type: ntfy, url: "http://%s/HUSH", secret: "${NTFY_TOKEN}"}
  - {type: smtp, url: "smtp://kim@%s", secret: HUSH, from: "承認 <approvals@example.com>", to: [ana@example.com, ben@example.com]}
`, ntfyAddress, mail.smtp))
	service := notifyTrusting(t, home, mail).With("NTFY_TOKEN=" + ntfyToken)
	monitor, partial := home.AddUser("monitor", "auditor", "*"), home.AddUser("partial", "auditor", "client/*")

	// No server has ever run, and ntfy is down.
	const title, shown = "청구서 請求書\u202e\u200b\x1b\r\nBcc: eve@example.com", `"청구서 請求書⟨U+202E⟩⟨U+200B⟩⟨U+001B⟩⟨U+000D⟩↵Bcc: eve@example.com"`
	id := cliAsk(home, "--title", title, "--content", `{"token":"HUSH"}`)
	link := notifyInbox + "/items/" + id
	wantDiagnosis(t, home, 1, "fault +server: the server is not running")
	first := service.Serve("--public-url", notifyInbox)
	letter, _ := mail.await(t, 1)
	e.Equal("Approval needed: "+shown+" [{ana@example.com} {ben@example.com}] [] ", letter.Subject, letter.To, letter.Bcc, letter.HTML)
	e.Equal(shown+"\nclient/42 · "+id+"\n"+link+"\n", letter.Text)
	metrics := notifyAwaitMetric(t, first.As(monitor), `notification_target_failing{target="ntfy-1"} 1`)
	wantWords(t, metrics, `countersign_notifications_waiting{target="ntfy-1"} 1`, `countersign_notification_target_failing{target="smtp-1"} 0`)
	e.Equal("false", strings.Contains(string(first.As(partial).Do("GET", "/metrics", "").Body), "target="))
	wantDiagnosis(t, home, 1, "ok +server: 1 server running", "ok +server: links point at "+notifyInbox, `fault +notify: ntfy-1 \(line 2\) .*1 waiting: the connection was refused`)
	notifyWantNoSecret(t, metrics, home.Run("", "doctor", "--json").Stdout)
	e.Equal("0", first.Stop(os.Interrupt))
	wantDiagnosis(t, home, 1, "fault +server: the server is not running")

	// While it is stopped, a hook holds a call, and another item comes and goes.
	held := heldLine(t, home, "git push --force https://HUSH@example.com/r.git")
	home.Must("cancel", cliAsk(home, "--title", "Withdrawn"), "--yes")
	ntfy := startNtfy(t, ntfyAddress)
	second := service.Serve("--public-url", notifyInbox)
	pushed := ntfy.await(t, 1)[0]
	e.Equal("2 approvals needed "+notifyInbox+"/ [] ", pushed.Title, pushed.Click, pushed.Actions, pushed.ContentType)
	wantWords(t, pushed.Message, shown+"\nclient/42 · "+id+"\n"+link, `"claude: Bash"`, notifyInbox+"/items/"+held)
	letter, total := mail.await(t, 2)
	e.Equal(`2 Approval needed: "claude: Bash"`, total, letter.Subject)
	notifyAwaitMetric(t, second.As(monitor), `notifications_sent_total{target="ntfy-1"} 2`)
	wantDiagnosis(t, home, 0, `ok +notify: ntfy-1 \(line 2\) works: 2 sent, 0 waiting`)

	// A mail scanner follows the link.
	second.As("").Do("GET", "/items/"+held, "")
	cliWant(t, home, held, "status", `"pending"`)
	notifyWantNoSecret(t, pushed.Message, letter.Text, first.Log(), second.Log())
}

func TestReplicasNotifyOnceAndFollowTheConfiguration(t *testing.T) {
	t.Parallel()
	e := queuetest.Expect{TB: t}
	var mu sync.Mutex
	heard := map[string]int{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/hangs" {
			<-r.Context().Done()
			return
		}
		mu.Lock()
		defer mu.Unlock()
		heard[testenv.TextAt(payload.Object(body), "type")+" "+testenv.TextAt(payload.Object(body), "data", "id")]++
	}))
	t.Cleanup(receiver.Close)
	home := testenv.NewHome(t).With("COUNTERSIGN_DB=" + testenv.Postgres(t))
	agent, reviewer := home.AddUser("bot", "agent", "*"), home.AddUser("ana", "reviewer", "*")
	replicas := startReplicas(home)
	cliAsk(home, "--title", "Before the targets")
	wantDiagnosis(t, home, 0, "ok +server: 2 servers running", "warning +server: links point at http://localhost:.* loopback")

	home.Configure(fmt.Sprintf("notify: [{type: webhook, url: '%s/hangs', secret: %s}, {type: webhook, url: '%[1]s/works', secret: %[2]s}]", receiver.URL, notifySecret))
	want := map[string]int{}
	for i := range 20 {
		id := testenv.TextAt(replicas[i%2].As(agent).Do("POST", "/v1/items", fmt.Sprintf(`{"topic":"client/%d","kind":"k","title":"t","content":{}}`, i%5)).Body, "item", "id")
		replicas[(i+1)%2].As(reviewer).Do("POST", "/v1/items/"+id+"/approve", "{}")
		want["item.queued "+id], want["item.approved "+id] = 1, 1
	}
	for _, replica := range replicas {
		notifyAwaitMetric(t, replica.As(reviewer), `notifications_sent_total{target="webhook-2"} 40`)
	}
	receiver.CloseClientConnections()
	notifyAwaitMetric(t, replicas[0].As(reviewer), `notification_target_failing{target="webhook-1"} 1`)
	e.Equal("0", replicas[0].Stop(os.Interrupt))
	wantDiagnosis(t, home, 1, "ok +server: 1 server running", "fault +notify: webhook-1 .*40 waiting")
	mu.Lock()
	defer mu.Unlock()
	e.Equal(fmt.Sprint(want), heard)
}

func TestNotifyTestTriesEachTarget(t *testing.T) {
	t.Parallel()
	e, ntfy, mail := queuetest.Expect{TB: t}, startNtfy(t, notifyFreeAddress(t)), startMailpit(t, "--smtp-require-tls")
	home := testenv.NewHome(t)
	cliEnded(t, home.Run("", "notify", "test"), 1, "has no targets under notify")
	home.Configure("notify:\n  - type: ntfy\n    url: ntfy.sh/HUSH")
	cliEnded(t, home.Run("", "policy", "check"), 1, "line 3: url must start with https://")

	home.Configure(fmt.Sprintf(`notify:
  - {type: ntfy, url: "%[1]s/HUSH", secret: %[2]s, language: ko}
  - {type: ntfy, url: "%[1]s/HUSH"}
  - {type: slack, url: "${SLACK_URL}"}
  - {type: smtp, url: "smtps://kim@%[3]s", secret: HUSH, from: a@example.com}
  - {type: smtp, url: "smtps://kim:HUSH2@%[3]s", from: a@example.com}
  - {type: smtp, url: "smtps://kim:HUSH@%[3]s", from: a@example.com, to: [HUSH@example.org, b@example.com]}
`, ntfy.URL, ntfyToken, mail.smtp))
	untrusted := home.Run("", "notify", "test", "--json")
	cliEnded(t, untrusted, 1, "its certificate is not trusted")
	tried := notifyTrusting(t, home, mail).Run("", "notify", "test")
	cliEnded(t, tried, 1, "sent    ntfy-1 (line 2)", "failed  ntfy-2 (line 3): it answered 403", "failed  slack-1 (line 4): config.yaml uses ${SLACK_URL}",
		"sent    smtp-1 (line 5)", "failed  smtp-2 (line 6): it refused the sign-in with SMTP code 535", "failed  smtp-3 (line 7): it refused recipient 1")
	notifyWantNoSecret(t, tried.Stdout, tried.Stderr, untrusted.Stdout)
	_, letters := mail.await(t, 2)
	pushed := ntfy.await(t, 2)
	e.Equal("2 2 Countersign 테스트", letters, len(pushed), pushed[0].Title)
}

func TestASignInLinkComesByMailOnceThereIsATarget(t *testing.T) {
	t.Parallel()
	e, mail := queuetest.Expect{TB: t}, startMailpit(t, "--smtp-require-starttls")
	home := notifyTrusting(t, testenv.NewHome(t), mail)
	home.Must("user", "add", "ana", "--role", "reviewer", "--topic", "*", "--email", "ana@example.com")
	server := home.Serve("--public-url", notifyInbox)
	ask := func() int {
		return server.As("").Do("POST", "/login/email", "email=ana@example.com", "Content-Type", "application/x-www-form-urlencoded", "Sec-Fetch-Site", "same-origin").Status
	}
	e.Equal("404", ask())
	home.Configure(fmt.Sprintf(`notify: [{type: smtp, url: "smtp://kim@%s", secret: HUSH, from: a@example.com, to: team@example.com}]`, mail.smtp))
	e.Equal("303", ask())
	letter, _ := mail.await(t, 1)
	e.Equal("[{ana@example.com}] []", letter.To, letter.Bcc)
	path := strings.TrimPrefix(regexp.MustCompile(notifyInbox+`\S+`).FindString(letter.Text), notifyInbox)
	wantWords(t, string(server.As("").Do("GET", path, "").Body), "Sign in as ana")
}

func TestDoctorNamesADisabledWebhookAndATestTurnsItOn(t *testing.T) {
	t.Parallel()
	var back atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !back.Load() {
			w.WriteHeader(http.StatusGone)
		}
	}))
	t.Cleanup(receiver.Close)
	home := testenv.NewHome(t)
	home.Configure(fmt.Sprintf("notify: [{type: webhook, url: %q, secret: %s}]", receiver.URL, notifySecret))
	monitor := home.AddUser("monitor", "auditor", "*")
	cliAsk(home, "--title", "First")
	server := home.Serve("--public-url", notifyInbox).As(monitor)
	notifyAwaitMetric(t, server, `notification_target_failing{target="webhook-1"} 1`)
	wantDiagnosis(t, home, 1, "fault +notify: webhook-1 .* was disabled .* 410 Gone; 1 waiting")

	back.Store(true)
	home.Must("notify", "test")
	cliAsk(home, "--title", "Second")
	notifyAwaitMetric(t, server, `notifications_sent_total{target="webhook-1"} 2`)
}
