package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
)

// Kind says what is at a path.
type Kind uint8

// The kinds. They are stored, so their numbers never change.
const (
	Absent Kind = iota
	File
	Link
	Folder
	// Skipped is something that was there and was not saved. Nothing is known of what is below it.
	Skipped
)

// Reason says why a path was not saved, or cannot be restored.
type Reason uint8

// The reasons. They are stored, so their numbers never change.
const (
	Derived Reason = iota + 1
	Excluded
	Special
	TooLarge
	Unreadable
	Outside
	Bulky
	Damaged
	Moved
	Occupied
	Unknown
	Doubtful
)

func (r Reason) String() string {
	return [...]string{
		Derived:    "dependencies or build output",
		Excluded:   "excluded",
		Special:    "a socket, pipe or device",
		TooLarge:   "too large",
		Unreadable: "no permission to read it",
		Outside:    "outside the project",
		Bulky:      "ignored by git, in a project too large to save whole",
		Damaged:    "its saved copy is missing or damaged",
		Moved:      "its folder is now a link to somewhere else",
		Occupied:   "a folder with unsaved files has taken its place",
		Unknown:    "where it leads is not known until the call runs",
		Doubtful:   "named like build output, in a folder that git ignores",
	}[r]
}

// Matters reports whether losing such a path may be losing work.
func (r Reason) Matters() bool { return r > Special }

// Ref names stored content. It is also the name of a snapshot, which is a
// listing of absolute paths. The zero value names nothing.
type Ref struct {
	id digest
	// depth counts the lists of pieces between id and the content, or is [linked].
	depth uint8
}

type digest = [sha256.Size]byte

// linked marks content that is kept as a hard link, under the digest of all of it.
const linked = 255

// IsZero reports whether r names nothing.
func (r Ref) IsZero() bool { return r == Ref{} }

// MarshalText returns the name in hexadecimal.
func (r Ref) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, append(r.id[:], r.depth)), nil
}

// UnmarshalText reverses [Ref.MarshalText].
func (r *Ref) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw) != len(r.id)+1 {
		return errors.New("not the name of a snapshot")
	}
	*r = Ref{digest(raw), raw[len(r.id)]}
	return nil
}

// Node is the state of one path. Equal nodes have equal content and modes.
type Node struct {
	Kind Kind
	// Why is set on a [Skipped] node.
	Why Reason
	// Mode holds the permission bits as Unix numbers them.
	Mode uint16
	// Size is the length of a file or of a link's target.
	Size int64
	ref  Ref
}

func skipped(why Reason) Node { return Node{Kind: Skipped, Why: why} }

// sameItself compares two nodes without what is inside a folder.
func (n Node) sameItself(other Node) bool {
	return n == other || n.Kind == Folder && other.Kind == Folder && n.Mode == other.Mode
}

func (n Node) fileMode() fs.FileMode {
	mode := fs.FileMode(n.Mode) & fs.ModePerm
	for i, flag := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if n.Mode&(0o1000<<i) != 0 {
			mode |= flag
		}
	}
	return mode
}

// entry is a name in a folder. A listing is a folder's entries, sorted by name.
type entry struct {
	name string
	Node
}

const nodeSize = 1 + 1 + 2 + 8 + 1 + sha256.Size

var order = binary.LittleEndian

func (e *entry) appendTo(data []byte) []byte {
	data = append(order.AppendUint16(data, uint16(len(e.name))), e.name...)
	data = order.AppendUint16(append(data, byte(e.Kind), byte(e.Why)), e.Mode)
	data = order.AppendUint64(data, uint64(e.Size))
	return append(append(data, e.ref.depth), e.ref.id[:]...)
}

// readFrom takes an entry from data that has passed its checksum, and returns the rest.
func (e *entry) readFrom(data []byte) []byte {
	end := 2 + int(order.Uint16(data))
	e.name, data = string(data[2:end]), data[end:]
	e.Node = Node{
		Kind: Kind(data[0]), Why: Reason(data[1]), Mode: order.Uint16(data[2:]), Size: int64(order.Uint64(data[4:])),
		ref: Ref{depth: data[12], id: digest(data[13:])},
	}
	return data[nodeSize:]
}
