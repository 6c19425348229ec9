package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func notifyFreeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	queuetest.Expect{TB: t}.NoError(err)
	defer listener.Close()
	return listener.Addr().String()
}

// notifyStart runs a service until the test ends, and returns once ready answers 200.
func notifyStart(t *testing.T, home *testenv.Home, ready, program string, args ...string) {
	command := home.Exec(testenv.Program(t, program), args...)
	queuetest.Expect{TB: t}.NoError(command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	testenv.Eventually(t, program, func() bool {
		response, err := http.Get(ready)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
}

// ntfyToken is the only credential that may use the topics of [startNtfy].
const ntfyToken = "tk_hush0hush0hush0hush0hush0hush"

type ntfyService struct{ testenv.HTTP }

func startNtfy(t *testing.T, address string) ntfyService {
	const unusedPassword = "$2a$10$Iwu1W/uxHy/XmeM1ZILQ1unfBeqD8Mah4T06WzzVVoWxYLLFTvcS2"
	home := testenv.NewHome(t)
	config := home.Write("server.yml", fmt.Sprintf(`{listen-http: %q, auth-file: users.db, auth-default-access: deny-all,
 auth-users: ["kim:%s:admin"], auth-tokens: ["kim:%s"], visitor-request-limit-burst: 100000}`, address, unusedPassword, ntfyToken))
	notifyStart(t, home, "http://"+address+"/v1/health", "ntfy", "serve", "--config", config)
	return ntfyService{testenv.HTTP{T: t, URL: "http://" + address, Token: ntfyToken}}
}

type ntfyMessage struct {
	Title, Message, Click string
	ContentType           string `json:"content_type"`
	Actions               []any
}

// await returns all of the topic's messages once there are count of them.
func (n ntfyService) await(t *testing.T, count int) (messages []ntfyMessage) {
	t.Helper()
	testenv.Eventually(t, "ntfy's messages", func() bool {
		messages = nil
		for line := range strings.Lines(string(n.Do("GET", "/HUSH/json?poll=1", "").Body)) {
			var message ntfyMessage
			queuetest.Expect{TB: t}.NoError(json.Unmarshal([]byte(line), &message))
			messages = append(messages, message)
		}
		return len(messages) >= count
	})
	return messages
}

type mailpitService struct {
	testenv.HTTP
	// smtp is HOST:PORT, and certificate the file that makes a client trust it.
	smtp, certificate string
}

// startMailpit takes mail only over TLS, from kim with the password HUSH, and for example.com.
func startMailpit(t *testing.T, tlsFlag string) mailpitService {
	e, home, web := queuetest.Expect{TB: t}, testenv.NewHome(t), notifyFreeAddress(t)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	e.NoError(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	e.NoError(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	e.NoError(err)
	write := func(kind string, data []byte) string {
		return home.Write(kind, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})))
	}
	m := mailpitService{HTTP: testenv.HTTP{T: t, URL: "http://" + web}, smtp: notifyFreeAddress(t), certificate: write("CERTIFICATE", certificate)}
	notifyStart(t, home, m.URL+"/readyz", "mailpit", "--listen", web, "--smtp", m.smtp, "--database", "mail.db", "--disable-version-check", "--smtp-disable-rdns",
		tlsFlag, "--smtp-tls-cert", m.certificate, "--smtp-tls-key", write("PRIVATE KEY", private),
		"--smtp-auth-file", home.Write("users", "kim:HUSH"), "--smtp-allowed-recipients", `@example\.com$`)
	return m
}

type mailpitMessage struct {
	ID, Subject, Text, HTML string
	To, Bcc                 []struct{ Address string }
}

// await returns the newest mail and the number of all, once there are count of them.
func (m mailpitService) await(t *testing.T, count int) (newest mailpitMessage, total int) {
	t.Helper()
	e := queuetest.Expect{TB: t}
	var list struct{ Messages []mailpitMessage }
	testenv.Eventually(t, "mail", func() bool {
		e.NoError(json.Unmarshal([]byte(m.Do("GET", "/api/v1/messages", "").Body), &list))
		return len(list.Messages) >= count
	})
	e.NoError(json.Unmarshal([]byte(m.Do("GET", "/api/v1/message/"+list.Messages[0].ID, "").Body), &newest))
	newest.Text = strings.ReplaceAll(newest.Text, "\r\n", "\n")
	return newest, len(list.Messages)
}
