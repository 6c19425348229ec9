package client_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/client"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func TestAnEndlessAnswerIsCutOff(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for chunk := []byte(strings.Repeat(" ", 1<<20)); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}))
	defer server.Close()
	expect := queuetest.Expect{TB: t}
	remote, err := client.New(server.URL, "token")
	expect.NoError(err)
	expect.Refused(approval.TooLarge, "64 MiB")(remote.Hold(t.Context(), queuetest.Refund(`{}`)))
	err = remote.Export(t.Context(), audit.Request{Topic: queuetest.Topic}, io.Discard, nil)
	expect.Refused(approval.Unavailable, "not Countersign's")(nil, err)
}
