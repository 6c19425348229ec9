package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A promise that is never kept makes the next page win its race with the answer.
func TestStepsOutlastThePageThatTheyBeganOn(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") }))
	defer site.Close()
	tab := New(t)
	tab.Visit(site.URL + "/first")
	tab.Visit(site.URL + "/second")
	const readAfterLeaving = `location.pathname === "/second" ? new Promise(() => location.assign("/third")) : location.pathname`
	if path := Eval[string](tab, readAfterLeaving); path != "/third" {
		t.Errorf("read %q, and not the next page", path)
	}
	tab.Visit(site.URL + "/fourth")
	tab.leaveBy("new Promise(() => history.back())")
	if path := Eval[string](tab, "location.pathname"); path != "/third" {
		t.Errorf("Back led to %q, and not one page back", path)
	}
}
