// Package stack grows a goroutine's stack ahead of need. Go doubles a stack each time
// that it runs out, and to move it reads tables about every function on it. In a process
// that lasts a few milliseconds, as the hook does, loading those tables is a large cost.
package stack

// Having no imports, this package is initialised before the libraries, which run on the same stack.
func init() { Reserve() }

// Reserve makes the calling goroutine's stack large enough to judge a usual call.
func Reserve() { frame(false) }

// frame has a large frame, for which Go makes room although it is never touched.
//
//go:noinline
func frame(touch bool) {
	if touch {
		var room [40 << 10]byte
		keep(room[:])
	}
}

//go:noinline
func keep([]byte) {}
