//go:build !unix

package store

// isLocked need not tell on Windows, where a file in use can be neither deleted nor replaced.
func isLocked(string) bool { return false }
