package snapshot

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	// ErrFull means that saving more would pass the size limit, or leave too little of the disk free.
	ErrFull = errors.New("there is no room for the snapshot")
	// ErrGone means that stored content has expired or is damaged.
	ErrGone = errors.New("the snapshot has expired or is damaged")
)

const (
	fullPack   = 32 << 20
	recordSize = sha256.Size + 4 + 4
)

// objects keeps pieces of content under their digests. It appends them to
// numbered packs, each with an index of where they lie.
//
// A crash can leave an index that promises what its pack does not have. So an
// index is only a hint: every read checks the digest, and a piece is written
// again unless the copy in the pack has the same bytes.
type objects struct {
	dir string
	// measure returns how many more bytes may be stored.
	measure func() int64

	mu sync.Mutex
	// packs is in order of age. The indexes of packs[:unread] are not yet in places.
	packs  []*pack
	unread int
	places map[digest]place
	// open is the pack that is being appended to, through buffer, and records is what its index still lacks.
	open    *pack
	buffer  *bufio.Writer
	records []byte
	room    int64
	roomSet bool
}

type pack struct {
	number int
	size   int64
	file   *os.File
	// ours is the offset from which this process wrote the pack, or else past its end.
	ours int64
}

type place struct {
	pack         *pack
	offset, size uint32
}

func openObjects(dir string, measure func() int64) (*objects, error) {
	o := &objects{dir: dir, measure: measure, places: map[digest]place{}}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		name, isPack := strings.CutSuffix(file.Name(), ".pack")
		number, badName := strconv.Atoi(name)
		if info, err := file.Info(); isPack && badName == nil && err == nil {
			o.packs = append(o.packs, &pack{number: number, size: info.Size(), ours: 1 << 62})
		}
	}
	slices.SortFunc(o.packs, func(a, b *pack) int { return a.number - b.number })
	o.unread = len(o.packs)
	return o, err
}

func (o *objects) path(p *pack, suffix string) string {
	return filepath.Join(o.dir, strconv.Itoa(p.number)+suffix)
}

// size is the length of all packs and indexes together. It falls only when something is removed.
func (o *objects) size() (total int64) {
	for _, p := range o.packs {
		if index, err := os.Stat(o.path(p, ".index")); err == nil {
			total += p.size + index.Size()
		}
	}
	return total
}

// find reads indexes, newest first, only until it has the piece. The caller holds mu.
func (o *objects) find(id digest) (place, bool) {
	for {
		if at, found := o.places[id]; found || o.unread == 0 {
			return at, found
		}
		o.unread--
		p := o.packs[o.unread]
		index, _ := os.ReadFile(o.path(p, ".index")) // without it the pack holds nothing
		for end := len(index) - len(index)%recordSize; end > 0; end -= recordSize {
			record := index[end-recordSize : end]
			at := place{p, order.Uint32(record[sha256.Size:]), order.Uint32(record[sha256.Size+4:])}
			if _, newer := o.places[digest(record)]; !newer && int64(at.offset)+int64(at.size) <= p.size {
				o.places[digest(record)] = at
			}
		}
	}
}

// readAt returns what lies at a place, unchecked. The caller holds mu.
func (o *objects) readAt(at place) (data []byte, err error) {
	if at.pack == o.open && int64(at.offset) >= at.pack.ours {
		err = o.buffer.Flush()
	} else if at.pack.file == nil {
		at.pack.file, err = os.OpenFile(o.path(at.pack, ".pack"), os.O_RDWR|os.O_APPEND, 0)
	}
	if err != nil {
		return nil, err
	}
	data = make([]byte, at.size)
	_, err = at.pack.file.ReadAt(data, int64(at.offset))
	return data, err
}

func (o *objects) get(id digest) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	at, found := o.find(id)
	if !found {
		return nil, ErrGone
	}
	data, err := o.readAt(at)
	if err == nil && sha256.Sum256(data) != id {
		err = ErrGone
	}
	return data, err
}

func (o *objects) put(data []byte) (digest, error) {
	id := sha256.Sum256(data)
	o.mu.Lock()
	defer o.mu.Unlock()
	if at, found := o.find(id); found {
		if int64(at.offset) >= at.pack.ours {
			return id, nil
		}
		if stored, err := o.readAt(at); err == nil && bytes.Equal(stored, data) {
			return id, nil
		}
	}
	if !o.roomSet {
		o.room, o.roomSet = o.measure(), true
	}
	if o.room -= int64(len(data) + recordSize); o.room < 0 {
		return id, ErrFull
	}
	return id, o.write(id, data)
}

// write appends a piece. The caller holds mu.
func (o *objects) write(id digest, data []byte) error {
	if o.open == nil && len(o.packs) > 0 {
		if err := o.appendTo(o.packs[len(o.packs)-1]); err != nil {
			return err
		}
	}
	if o.open == nil || o.open.size >= fullPack {
		if err := o.startPack(); err != nil {
			return err
		}
	}
	at := place{o.open, uint32(o.open.size), uint32(len(data))}
	if _, err := o.buffer.Write(data); err != nil {
		return err
	}
	o.open.size += int64(len(data))
	o.records = order.AppendUint32(order.AppendUint32(append(o.records, id[:]...), at.offset), at.size)
	o.places[id] = at
	return nil
}

func (o *objects) appendTo(p *pack) (err error) {
	if p.file == nil {
		if p.file, err = os.OpenFile(o.path(p, ".pack"), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
			return err
		}
	}
	p.ours, o.open, o.buffer = p.size, p, bufio.NewWriterSize(p.file, 256<<10)
	return nil
}

// startPack syncs the newest pack before it starts another, so only the newest is ever unsynced.
func (o *objects) startPack() error {
	next := &pack{number: 1}
	if len(o.packs) > 0 {
		if err := o.sync(); err != nil {
			return err
		}
		next.number += o.packs[len(o.packs)-1].number
	}
	if err := os.WriteFile(o.path(next, ".index"), nil, 0o600); err != nil {
		return err
	}
	o.packs = append(o.packs, next)
	return o.appendTo(next)
}

// flush hands everything to the operating system: first the pieces, then their index.
func (o *objects) flush() error {
	if len(o.records) == 0 {
		return nil
	}
	if err := o.buffer.Flush(); err != nil {
		return err
	}
	index, err := os.OpenFile(o.path(o.open, ".index"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	info, err := index.Stat()
	if err == nil {
		// A killed writer may have left part of a record.
		_, err = index.WriteAt(o.records, info.Size()-info.Size()%recordSize)
	}
	if err == nil {
		o.records = nil
	}
	return errors.Join(err, index.Close())
}

// sync makes every piece survive a power cut, whichever process wrote it.
func (o *objects) sync() error {
	if err := o.flush(); err != nil || len(o.packs) == 0 {
		return err
	}
	newest := o.packs[len(o.packs)-1]
	err := errors.Join(
		syncFile(o.path(newest, ".pack")), syncFile(o.path(newest, ".index")),
		syncFolder(o.linkFolder()), syncFolder(o.dir), syncFolder(filepath.Dir(o.dir)),
	)
	if err != nil {
		return fmt.Errorf("sync the snapshot: %w", err)
	}
	return nil
}

func syncFile(name string) error {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (o *objects) close() error {
	err := o.flush()
	for _, p := range o.packs {
		if p.file != nil {
			err = errors.Join(err, p.file.Close())
		}
	}
	return err
}
