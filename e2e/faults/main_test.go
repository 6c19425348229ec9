// Package faults checks what survives kills, full disks, cut connections, races
// and clock jumps. docs/durability.md describes it.
package faults

import (
	"flag"
	"math/rand/v2"
	"testing"

	// The binary is built while the tests run. This import makes go test
	// discard cached results when its source changes.
	_ "github.com/countersign/countersign/internal/cli"
	"github.com/countersign/countersign/internal/testenv"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of every random choice")
	kills  = flag.Int("kills", 15, "kills that must interrupt a request, on each engine")
	cuts   = flag.Int("cuts", 15, "connections to PostgreSQL to cut")
	rounds = flag.Int("rounds", 15, "items to race for, and tens of steps among clock jumps, on each engine")
)

func TestMain(m *testing.M) { testenv.Main(m) }

// dice makes one goroutine's choices.
type dice struct{ *rand.Rand }

func newDice(stream int) dice { return dice{rand.New(rand.NewPCG(*seed, uint64(stream)))} }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }
