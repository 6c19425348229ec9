package calllog

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Read visits the entries in some folders, newest first, until visit returns
// false. It passes over damaged lines and entries that have expired.
func (l Log) Read(folders []string, visit func(*Entry) bool) error {
	var readers []*reader
	for _, name := range l.files(folders) {
		writer := name[:strings.LastIndexByte(name, '@')+1]
		if len(readers) == 0 || readers[len(readers)-1].writer != writer {
			readers = append(readers, &reader{writer: writer, ends: map[string]*End{}})
		}
		newest := readers[len(readers)-1]
		newest.files = append(newest.files, name)
	}
	for _, r := range readers {
		if err := r.advance(); err != nil {
			return err
		}
	}
	oldest := time.Now().Add(-l.Keep)
	for {
		readers = slices.DeleteFunc(readers, func(r *reader) bool { return r.next == nil })
		if len(readers) == 0 {
			return nil
		}
		r := slices.MaxFunc(readers, func(a, b *reader) int { return a.next.At.Compare(b.next.At) })
		if r.next.At.After(oldest) && !visit(r.next) {
			return nil
		}
		if err := r.advance(); err != nil {
			return err
		}
	}
}

// reader goes backward through one writer's files in one folder.
type reader struct {
	writer string
	files  []string
	// rest is what is still to be read of the present file.
	rest []byte
	// ends holds the ends whose entries are still to come.
	ends map[string]*End
	next *Entry
}

func (r *reader) advance() (err error) {
	for r.next = nil; len(r.rest) > 0 || len(r.files) > 0; {
		if len(r.rest) == 0 {
			last := len(r.files) - 1
			if r.rest, err = readFile(r.files[last]); err != nil {
				return err
			}
			r.files = r.files[:last]
		}
		start := bytes.LastIndexByte(r.rest, '\n')
		line := r.rest[start+1:]
		r.rest = r.rest[:max(start, 0)]
		e := new(Entry)
		switch {
		case approval.Read(line, e) != nil:
		case !e.At.IsZero():
			if end := r.ends[e.ID]; end != nil {
				e.End = end
			}
			delete(r.ends, e.ID)
			r.next = e
			return nil
		case r.ends[e.ID] == nil:
			r.ends[e.ID] = e.End
		}
	}
	return nil
}

// readFile returns nothing for a file that has been pruned since it was listed.
func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(file)
}

func readAll(file *os.File) ([]byte, error) { return io.ReadAll(io.LimitReader(file, fullProject)) }
