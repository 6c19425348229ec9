// Package e2e tests the built binary as users and real clients drive it.
package e2e

import (
	"testing"

	// The binary is built while the tests run. This import makes go test
	// discard cached results when its source changes.
	_ "github.com/countersign/countersign/internal/cli"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
