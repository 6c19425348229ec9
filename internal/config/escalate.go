package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
)

// escalation reads a rule's escalate.
func escalation(into *approval.Escalation) reader {
	return func(node *yaml.Node) error {
		var after time.Duration
		err := keys{"after": scalar(&after, positiveDuration), "to": list(&into.To, pasted(userName))}.read(node)
		if err == nil && (after == 0 || len(into.To) == 0) {
			return errors.New("needs a time and people, as in {after: 30m, to: [NAME]}")
		}
		into.AfterSeconds = after.Seconds()
		return err
	}
}

func userName(value string) (string, error) {
	name, err := reviewerName(value)
	if err == nil && strings.Contains(name, ":") {
		return "", fmt.Errorf("%q is not a user's name; name each person", value)
	}
	return name, err
}
