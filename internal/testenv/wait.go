package testenv

import (
	"cmp"
	"os"
	"testing"
	"time"
)

// Patience is how long a test waits for one step. It is generous because a
// machine may be busy, and because it only ends tests that have already failed.
// TEST_PATIENCE shortens it for someone who expects failures.
var Patience = func() time.Duration {
	given, _ := time.ParseDuration(os.Getenv("TEST_PATIENCE"))
	return cmp.Or(given, 90*time.Second)
}()

// Eventually asks until holds is true. It is for what no message announces.
// It ends a test that has failed meanwhile.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	end := time.Now().Add(Patience)
	for pause := time.Millisecond; !holds(); pause = min(2*pause, 25*time.Millisecond) {
		if t.Failed() || time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}
