package approval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/countersign/countersign/internal/payload"
)

// MaxPins limits the pins of one call.
const MaxPins = 200

// Basis is what a held call depended on when the human was asked. If it has
// changed by the time the call would run, the approval is [Stale].
type Basis struct {
	// Definition is a digest of the tool's definition.
	Definition string `json:"definition,omitzero"`
	// InputSchema is what a reviewer's edit is checked against. It is all the basis that a queued item has.
	InputSchema payload.Object `json:"input_schema,omitzero"`
	Pins        []Pin          `json:"pins,omitempty"`
	// Effects is what the reviewer is told that the call would do.
	Effects []Impact `json:"effects,omitempty"`
	// Losses has a short digest of each thing that the call would destroy and that exists nowhere else.
	Losses []string `json:"losses,omitempty"`
	Found  []Found  `json:"found,omitempty"`
	// Project and Home are the folders from which rules about paths are read on the agent's machine.
	Project string `json:"project,omitzero"`
	Home    string `json:"home,omitzero"`
	Floor   *Floor `json:"floor,omitzero"`
	// Offer is the queue's own, whatever a gate sends.
	Offer *Offer `json:"offer,omitzero"`
}

// Floor is what rules that only the gate can read ask of a call. It can only raise the queue's ruling.
type Floor struct {
	Rule string `json:"rule,omitzero"`
	// Holding is as in [Ruling], so that a grant covers no call that one more of those rules holds.
	Holding []string `json:"holding,omitzero"`
	// Bar is unset unless those rules ask for more than the others do.
	Bar            *Bar    `json:"bar,omitzero"`
	ExpiresSeconds float64 `json:"expires_in_seconds,omitzero"`
}

// Raise returns a ruling that also meets the floor, which may be nil.
func (f *Floor) Raise(ruling Ruling) Ruling {
	if f == nil {
		return ruling
	}
	ruling.Rule = cmp.Or(f.Rule, ruling.Rule)
	if f.Bar != nil {
		ruling.Bar = ruling.Bar.Stricter(*f.Bar)
	}
	if limit := seconds(f.ExpiresSeconds); limit > 0 {
		ruling.Expires = min(ruling.Expires, limit)
	}
	return ruling
}

// Pinned returns the basis without what a survey added, as the first release knew it.
func (b Basis) Pinned() Basis {
	return Basis{Definition: b.Definition, InputSchema: b.InputSchema, Pins: b.Pins}
}

// PinKind says what a pin holds still.
type PinKind string

// The kinds of pins.
const (
	PinFile   PinKind = "file"
	PinScript PinKind = "script"
	PinCommit PinKind = "commit"
	PinRemote PinKind = "remote"
	// PinTarget is the cluster, account or the like that a command would act on.
	PinTarget PinKind = "target"
)

// PinAbsent is the state of a file that does not exist.
const PinAbsent = "absent"

// Pin is the state of one thing outside a call's arguments.
type Pin struct {
	Kind PinKind `json:"kind"`
	// Name is the path of the file or of the repository.
	Name string `json:"name"`
	// State is a digest, or [PinAbsent]. Items do not show it.
	State string `json:"state,omitzero"`
	// Detail is the commit or the remote's address, for people.
	Detail string `json:"detail,omitzero"`
}

// String names the pin for people. It holds untrusted text.
func (p Pin) String() string {
	if p.Kind == PinCommit || p.Kind == PinRemote {
		return fmt.Sprintf("the %s of the push from %s (%s)", p.Kind, p.Name, cmp.Or(p.Detail, "none"))
	}
	if p.Kind == PinTarget {
		return fmt.Sprintf("the %s (%s)", p.Name, p.Detail)
	}
	return fmt.Sprintf("the %s %s", p.Kind, p.Name)
}

// Drift says how now differs from the basis, or returns "" if it does not.
func (b Basis) Drift(now Basis) string {
	if b.Definition != now.Definition {
		return "the tool's definition changed after the call was held"
	}
	for _, held := range b.Pins {
		if slices.Contains(now.Pins, held) {
			continue
		}
		found := slices.IndexFunc(now.Pins, func(p Pin) bool { return p.Kind == held.Kind && p.Name == held.Name && !slices.Contains(b.Pins, p) })
		switch {
		case found < 0:
			return fmt.Sprintf("%s can no longer be checked", held)
		case held.State == PinAbsent:
			return fmt.Sprintf("%s was created after the call was held", held)
		case now.Pins[found].State == PinAbsent:
			return fmt.Sprintf("%s was removed after the call was held", held)
		case now.Pins[found].Detail != held.Detail:
			return fmt.Sprintf("%s changed to %s after the call was held", held, cmp.Or(now.Pins[found].Detail, "none"))
		}
		return fmt.Sprintf("%s changed after the call was held", held)
	}
	// A call that was held without effects showed no losses to compare with.
	shown := slices.Sorted(slices.Values(b.Losses))
	for _, loss := range now.Losses {
		if _, found := slices.BinarySearch(shown, loss); !found && b.Effects != nil {
			return "more would be lost now than was shown when the call was held"
		}
	}
	return ""
}

func (b *Basis) check() error {
	const maxPath, maxSurvey = 4096, 1 << 20
	if len(b.Pins) > MaxPins {
		return Refuse(TooLarge, "basis.pins has more than %d pins", MaxPins)
	}
	if len(b.Effects) > MaxImpacts || len(b.Losses) > MaxLosses || len(b.Found) > MaxFound {
		return Refuse(TooLarge, "basis has more than %d effects, %d losses or %d commands found in files", MaxImpacts, MaxLosses, MaxFound)
	}
	survey, err := Encode(Basis{Effects: b.Effects, Losses: b.Losses, Found: b.Found, Project: b.Project, Home: b.Home, Floor: b.Floor})
	if err != nil {
		return Refuse(InvalidArgument, "basis is not valid UTF-8")
	}
	errs := []error{checkText("basis", string(survey), maxSurvey), checkText("basis.definition", b.Definition, maxKey)}
	if b.InputSchema != "" {
		errs = append(errs, checkObject("basis.input_schema", &b.InputSchema))
	}
	for _, pin := range b.Pins {
		errs = append(errs, checkText("basis.pins", string(pin.Kind)+pin.Name+pin.State+pin.Detail, maxPath))
	}
	return firstError(errs...)
}

// ReadBasis decodes [Item.Basis].
func (i *Item) ReadBasis() (Basis, error) {
	if i.Basis == "" {
		return Basis{}, nil
	}
	var basis Basis
	err := Read([]byte(i.Basis), &basis)
	return basis, err
}

// ShowBasis sets [Item.Pins], [Item.Effects], [Item.Schema] and [Item.Offer]. It leaves out the pins' states, with
// which a requester could test guesses about files that it cannot read.
func (i *Item) ShowBasis() error {
	basis, err := i.ReadBasis()
	i.Pins, i.Schema = basis.Pins, basis.InputSchema
	for n := range i.Pins {
		i.Pins[n].State = ""
	}
	i.Effects = WithoutValues(i.Impacts(basis))
	if i.Offer = nil; basis.Offer != nil && !i.WasModified {
		i.Offer, basis.Offer.Key = basis.Offer, ""
	}
	return err
}

// StaleReason says what changed, if the outcome is [Stale].
func (i *Item) StaleReason() string {
	reason, _ := payload.Object(i.Result).Get("reason").Text()
	return reason
}
