package config

import (
	"context"
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func TestACopyOutlivesAServerThatHasNoRouteForIt(t *testing.T) {
	t.Parallel()
	answer := approval.Refuse(approval.NotFound, "no such route")
	source := &serverSource{file: t.TempDir() + "/copy.json", fetch: func(context.Context, string) (Shared, error) { return Shared{}, answer }}
	source.ask()
	if source.copy.Policy != nil || source.copy.Problem != "" {
		t.Fatalf("with a server of the first release: %+v", source.copy)
	}
	missing := answer
	answer = nil
	source.ask()
	answer = missing
	source.ask()
	if source.copy.Policy == nil || source.copy.Problem == "" {
		t.Errorf("after a 404: %+v", source.copy)
	}
}
