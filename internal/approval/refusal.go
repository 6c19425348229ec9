package approval

import (
	"errors"
	"fmt"
)

// Code classifies a refusal. Codes are stable: programs may rely on them.
type Code string

// The refusal codes.
const (
	InvalidArgument Code = "invalid_argument"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	ProofRequired   Code = "proof_required"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	TooLarge        Code = "too_large"
	RateLimited     Code = "rate_limited"
	Unavailable     Code = "unavailable"
)

// Refusal is an error that is safe to show to the caller. Its message names
// the cause and says what to do next, in English, to a program or an agent.
type Refusal struct {
	Code    Code
	Message string
	// Why lets a surface word the refusal for a person. It is set on those that
	// people meet, and does not cross the API.
	Why
	// Cause is for logs and may be nil.
	Cause error
}

// Refuse returns a [*Refusal] with a formatted message.
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Message }

func (r *Refusal) Unwrap() error { return r.Cause }

// CodeOf returns the code of the refusal in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

// AsRefusal returns the refusal in err's chain. Any other error becomes
// [Unavailable] with its text kept out of the message, for the log alone.
func AsRefusal(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	return &Refusal{Code: Unavailable, Message: "Countersign could not finish the request; try again, and see its log for the cause", Cause: err}
}

// Missing is the one answer for an item that does not exist and for one
// outside the caller's topics, so that the two cannot be told apart.
func Missing(ref Ref) error {
	if ref.Topic == "" {
		return Refuse(NotFound, "there is no item %s; check the id", ref.ID)
	}
	return Refuse(NotFound, "there is no item %s in topic %q; check the id and the topic", ref.ID, ref.Topic)
}
