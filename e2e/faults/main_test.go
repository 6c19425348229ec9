// Package faults checks what survives kills, full disks, cut connections, races
// and clock jumps. docs/durability.md describes it.
package faults

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	// The binary is built while the tests run. This import makes go test
	// discard cached results when its source changes.
	_ "github.com/countersign/countersign/internal/cli"
	"github.com/countersign/countersign/internal/testenv"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of every random choice")
	kills  = flag.Int("kills", 9, "kills that must interrupt a request, on each engine")
	cuts   = flag.Int("cuts", 9, "connections to PostgreSQL to cut")
	rounds = flag.Int("rounds", 8, "items to race for, and tens of steps among clock jumps, on each engine")

	taps      = flag.Int("taps", 2, "kills that must interrupt a tap, for each chat service on each engine")
	refreshes = flag.Int("refreshes", 2, "kills that must interrupt the renewal of a sign-in, on each engine")
	hooks     = flag.Int("hooks", 10, "kills that must interrupt a hook's snapshot")
	undos     = flag.Int("undos", 10, "kills that must interrupt an undo")
	contests  = flag.Int("contests", 3, "races for a grant and for a renewal, on each engine, and among hooks and undos")
)

func TestMain(m *testing.M) { testenv.Main(m) }

// dice makes one goroutine's choices.
type dice struct{ *rand.Rand }

func newDice(stream int) dice { return dice{rand.New(rand.NewPCG(*seed, uint64(stream)))} }

// sleepWithin returns at a random moment of a span.
func (d dice) sleepWithin(span time.Duration) { time.Sleep(time.Duration(d.Float64() * float64(span))) }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }
