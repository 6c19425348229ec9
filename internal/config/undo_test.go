package config_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/config"
)

func TestUndoKeys(t *testing.T) {
	for text, want := range map[string]config.Undo{
		"undo: {enabled: true, pass: false, keep: 7d, max_size: 2GiB, exclude: []}": config.DefaultUndo(),
		"undo: {enabled: false, pass: true, keep: 12h, max_size: 1.5 mb, exclude: [./data, '*.iso']}": {
			Pass: true, Keep: 12 * time.Hour, MaxSize: 1_500_000, Exclude: []string{"/data", "*.iso"},
		},
	} {
		if c, err := config.Parse([]byte(text)); err != nil || !reflect.DeepEqual(c.Undo, want) {
			t.Errorf("%s gives %+v, %v", text, c, err)
		}
	}
	for text, cause := range map[string]string{
		"undo: {max_size: 2}":      "must be a size",
		"undo: {max_size: 2 gigs}": "must be a size",
		"undo: {max_size: NaN}":    "must be a size",
		"undo: {exclude: '[a'}":    "not a pattern",
		"gate: {mode: watch}":      "enforce or observe",
	} {
		if _, err := config.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %q", text, err, cause)
		}
	}
}
