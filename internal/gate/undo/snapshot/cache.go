package snapshot

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"time"
)

// stamp changes whenever a file or a folder's list of names does. The zero value matches nothing.
type stamp struct {
	inode             uint64
	modified, changed int64
}

// settled reports whether any write after start must change the stamp. A file
// system's clock moves in steps, and two writes within one step look alike.
func (s stamp) settled(start time.Time) bool {
	step := 20 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		step = 2 * time.Second
	}
	return s.changed < start.Add(-step).UnixNano()
}

// status is what the file system says about a name without opening it. Its kind is [Skipped] for a special file.
type status struct {
	stamp
	kind  Kind
	mode  uint16
	size  int64
	links uint64
}

// cached is an entry with what is needed to tell that it has not changed.
type cached struct {
	entry
	stamp
	// found is the kind that was on disk, even if it was skipped.
	found Kind
	// thin is set on a folder of which only what git tracks is saved, and says why.
	thin Reason
}

const cachedTail = 3*8 + 2

func (c *cached) appendTo(data []byte) []byte {
	data = order.AppendUint64(c.entry.appendTo(data), c.inode)
	data = order.AppendUint64(order.AppendUint64(data, uint64(c.modified)), uint64(c.changed))
	return append(data, byte(c.found), byte(c.thin))
}

func readCached(data []byte) []cached {
	entries := make([]cached, 0, len(data)/(2+nodeSize+cachedTail))
	for len(data) > 0 {
		var c cached
		data = c.readFrom(data)
		c.stamp = stamp{order.Uint64(data), int64(order.Uint64(data[8:])), int64(order.Uint64(data[16:]))}
		c.found, c.thin, data = Kind(data[24]), Reason(data[25]), data[cachedTail:]
		entries = append(entries, c)
	}
	return entries
}

// cache lets a scan take unchanged files on trust. It is written only after
// the content that it names has been synced, and losing it only costs time.
type cache struct {
	// stored is the size of the objects when it was written. If there is less now, something that it names may be gone.
	stored int64
	// rules is a digest of the options that decide what is skipped.
	rules digest
	// lean is set if folders that git ignores are skipped.
	lean bool
	// folders holds the encoded entries of each folder by its path, and the snapshot's own under "".
	folders map[string][]byte
}

const (
	cacheMark   = "countersign snapshot cache 1\n"
	cacheHeader = len(cacheMark) + 8 + len(digest{}) + 1
)

// readCache returns an empty cache in place of one that cannot be trusted.
func readCache(name string, stored int64) *cache {
	data, _ := os.ReadFile(name)
	end := len(data) - crc32.Size
	if end < cacheHeader || string(data[:len(cacheMark)]) != cacheMark || crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
		return &cache{}
	}
	header, data := data[len(cacheMark):cacheHeader], data[cacheHeader:end]
	c := &cache{stored: int64(order.Uint64(header)), rules: digest(header[8:]), lean: header[len(header)-1] == 1, folders: map[string][]byte{}}
	if stored < c.stored {
		return &cache{rules: c.rules, lean: c.lean}
	}
	next := func() (field []byte) {
		end := 4 + int(order.Uint32(data))
		field, data = data[4:end], data[end:]
		return field
	}
	for len(data) > 0 {
		path := string(next())
		c.folders[path] = next()
	}
	return c
}

func (c *cache) write(name string) error {
	file, err := os.OpenFile(name+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	out := bufio.NewWriterSize(io.MultiWriter(file, sum), 256<<10)
	header := append(append(order.AppendUint64([]byte(cacheMark), uint64(c.stored)), c.rules[:]...), 0)
	if c.lean {
		header[len(header)-1] = 1
	}
	_, _ = out.Write(header) // Flush reports the first error
	for path, entries := range c.folders {
		_, _ = out.Write(order.AppendUint32(append(order.AppendUint32(nil, uint32(len(path))), path...), uint32(len(entries))))
		_, _ = out.Write(entries)
	}
	if err = out.Flush(); err == nil {
		_, err = file.Write(order.AppendUint32(nil, sum.Sum32()))
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), name)
}
