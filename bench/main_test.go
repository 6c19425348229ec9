// Package bench measures the built binary. docs/performance.md has the command and the figures.
package bench

import (
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
