package snapshot

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
)

// staged is one entry of git's index, without the times and numbers that git refreshes whenever it looks.
type staged struct {
	path string
	// what holds the mode, the object's id and the flags.
	what string
}

// readIndex parses versions 2 to 4 of the format in gitformat-index(5). It
// refuses a split index, whose entries are partly in another file.
func readIndex(data []byte) (entries []staged, ok bool) {
	// The file does not say which hash its repository uses.
	for _, hashSize := range [...]int{sha1.Size, sha256.Size} {
		if entries, ok = readIndexWith(data, hashSize); ok {
			break
		}
	}
	return entries, ok
}

func readIndexWith(data []byte, hashSize int) (entries []staged, ok bool) {
	const headerSize, modeAt, idAt, extended, lengthBits = 12, 24, 40, 0x4000, 0xfff
	if len(data) < headerSize || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
		return nil, false
	}
	compressed, count := data[7] == 4, binary.BigEndian.Uint32(data[8:])
	data = data[headerSize:]
	var previous string
	for range count {
		nameAt := idAt + hashSize + 2
		if len(data) < nameAt+4 {
			return nil, false
		}
		flags := binary.BigEndian.Uint16(data[nameAt-2:])
		if flags&extended != 0 {
			nameAt += 2
		}
		what := string(data[modeAt:modeAt+4]) + string(data[idAt:nameAt])
		var prefix string
		if compressed {
			dropped, size := readOffset(data[nameAt:])
			if dropped > len(previous) {
				return nil, false
			}
			prefix, nameAt = previous[:len(previous)-dropped], nameAt+size
		}
		length := bytes.IndexByte(data[nameAt:], 0)
		if length < 0 || min(len(prefix)+length, lengthBits) != int(flags&lengthBits) {
			return nil, false
		}
		previous = prefix + string(data[nameAt:nameAt+length])
		entries = append(entries, staged{previous, what})
		end := nameAt + length + 1
		if !compressed {
			end = (end + 7) &^ 7
		}
		data = data[min(end, len(data)):]
	}
	for len(data) >= hashSize+8 && string(data[:4]) != "link" {
		data = data[min(8+int64(binary.BigEndian.Uint32(data[4:])), int64(len(data))):]
	}
	return entries, len(data) == hashSize
}

// readOffset reads a number of up to two bytes in git's own encoding, which is enough for any path.
func readOffset(data []byte) (value, size int) {
	if data[0] < 0x80 {
		return int(data[0]), 1
	}
	return (int(data[0]&0x7f)+1)<<7 | int(data[1]), 2
}
