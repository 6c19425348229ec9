package testenv

import "os"

// Variants returns the first of the ways in which a slow test can run, or all of them if TEST_THOROUGH is set.
func Variants[T any](all ...T) []T {
	if os.Getenv("TEST_THOROUGH") != "" {
		return all
	}
	return all[:1]
}
