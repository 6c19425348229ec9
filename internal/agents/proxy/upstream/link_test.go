package upstream

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
)

func TestAnUpstreamThatNeverAnswersIsAnError(t *testing.T) {
	link := New(Options{Endpoint: Endpoint{Command: []string{testenv.Program(t, "sleep"), "300"}}, Log: slog.Default()})
	link.answerLimit = 10 * time.Millisecond
	defer link.Close()
	if _, err := link.Session(t.Context()); !errors.Is(err, ErrNotSent) || !strings.Contains(err.Error(), "no answer within") {
		t.Fatalf("got %v", err)
	}
}
