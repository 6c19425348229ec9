//go:build !unix

package testenv

import "os/exec"

func dropRoot(*exec.Cmd) {}

func giveAway(string) error { return nil }
