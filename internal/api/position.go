package api

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/countersign/countersign/internal/approval"
)

const (
	// maxFollowed keeps a position within what a request's headers may hold.
	maxFollowed = 4000
	tagBytes    = 8
	// beginning is the position before any event.
	beginning = "0"
)

// position holds, for each topic, the number of the last event that a stream has
// sent. Topics have no common order, so nothing shorter would lose no event.
type position map[approval.Topic]int64

func tagOf(topic approval.Topic) [tagBytes]byte {
	sum := sha256.Sum256([]byte(topic))
	return [tagBytes]byte(sum[:])
}

// String gives each topic's tag and number.
func (p position) String() string {
	if len(p) == 0 {
		return beginning
	}
	var packed []byte
	for _, topic := range slices.Sorted(maps.Keys(p)) {
		tag := tagOf(topic)
		packed = binary.AppendVarint(append(packed, tag[:]...), p[topic])
	}
	return base64.RawURLEncoding.EncodeToString(packed)
}

// parsePosition reads an id for a caller whose topics now end at ends. It drops topics that are no longer the caller's.
func parsePosition(id string, ends position) (position, error) {
	at := position{}
	if id == beginning {
		return at, nil
	}
	topics := map[[tagBytes]byte]approval.Topic{}
	for topic := range ends {
		topics[tagOf(topic)] = topic
	}
	invalid := approval.Refuse(approval.InvalidArgument, "Last-Event-ID must be an id from this store's stream of all topics, or 0 for all of their events")
	packed, err := base64.RawURLEncoding.DecodeString(id)
	for err == nil && len(packed) > tagBytes {
		topic, known := topics[[tagBytes]byte(packed)]
		seq, size := binary.Varint(packed[tagBytes:])
		if size <= 0 || seq < 0 || known && seq > ends[topic] {
			return nil, invalid
		}
		if known {
			at[topic] = seq
		}
		packed = packed[tagBytes+size:]
	}
	if err != nil || len(packed) > 0 {
		return nil, invalid
	}
	return at, nil
}
