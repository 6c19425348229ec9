package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadEnvFileIgnoresTheEnvironment(t *testing.T) {
	t.Setenv("COUNTERSIGN_URL", "https://example.com")
	home := t.TempDir()
	file := filepath.Join(home, "host.env")
	load := func(text string) (Settings, error) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return LoadEnvFile(file, "")
	}
	got, err := load("\ufeff# mine\r\n\r\nCOUNTERSIGN_HOME = " + home + "\r\n")
	if err != nil || got.EnvFile() != In(home).EnvFile() {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := load("\nADMIN_TOTP_SECRET=x\n"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
	if _, err := LoadEnvFile(file+".gone", ""); err == nil {
		t.Error("a missing file fell back to other settings")
	}
}
