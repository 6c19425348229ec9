package snapshot

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Content is cut into pieces where its own bytes say so, which lets two
// versions share all but the pieces around an edit. A list of the pieces'
// digests is then stored as content in its turn, until one piece is left.

// grain is the least length of a piece, a power of two. The average is twice that.
type grain int

const (
	listGrain  grain = 512
	fileGrain  grain = 2 << 10
	largeGrain grain = 16 << 10
	// largeFile is the size from which a file is cut coarsely, to keep the indexes short.
	largeFile = 16 << 20
)

func (g grain) longest() int { return 16 * int(g) }

// byteWeights are the random numbers of the rolling hash. Other numbers would give equal files unequal names.
var byteWeights = sync.OnceValue(func() *[256]uint64 {
	var weights [256]uint64
	for i := range weights {
		sum := sha256.Sum256([]byte{byte(i)})
		weights[i] = order.Uint64(sum[:])
	}
	return &weights
})

// cut returns the length of the first piece of data, which is either the rest
// of the content or longer than any piece.
func (g grain) cut(data []byte) int {
	if len(data) <= 2*int(g) {
		return len(data)
	}
	weights, below := byteWeights(), ^uint64(0)/uint64(g)
	data = data[:min(len(data), g.longest())]
	var hash uint64
	for i, b := range data[g:] {
		if hash = hash<<1 + weights[b]; hash < below {
			return int(g) + i + 1
		}
	}
	return len(data)
}

const readSize = 512 << 10

var readBuffers = sync.Pool{New: func() any { return new([readSize]byte) }}

// save stores all that from yields, and returns its name and length.
func (o *objects) save(ctx context.Context, from io.Reader, g grain) (ref Ref, size int64, err error) {
	buffer := readBuffers.Get().(*[readSize]byte)
	defer readBuffers.Put(buffer)
	var list, rest []byte
	for ended := false; !ended; {
		kept := copy(buffer[:], rest)
		read, err := io.ReadFull(from, buffer[kept:])
		ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !ended {
			return Ref{}, 0, err
		}
		size, rest = size+int64(read), buffer[:kept+read]
		for len(rest) > g.longest() || ended && (len(rest) > 0 || list == nil) {
			length := g.cut(rest)
			if ref.id, err = o.put(rest[:length]); err != nil {
				return Ref{}, 0, err
			}
			list, rest = append(list, ref.id[:]...), rest[length:]
		}
		if err := context.Cause(ctx); err != nil {
			return Ref{}, 0, err
		}
	}
	if len(list) > len(ref.id) {
		ref, _, err = o.save(ctx, bytes.NewReader(list), listGrain)
		ref.depth++
	}
	return ref, size, err
}

// saveFile stores the first size bytes of a file. Equal files get equal nodes.
func (o *objects) saveFile(ctx context.Context, from io.Reader, size int64, mode uint16) (node Node, err error) {
	g := fileGrain
	if size >= largeFile {
		g = largeGrain
	}
	node = Node{Kind: File, Mode: mode}
	node.ref, node.Size, err = o.save(ctx, io.LimitReader(from, size), g)
	return node, err
}

func (o *objects) saveListing(ctx context.Context, listing []byte) (Ref, error) {
	ref, _, err := o.save(ctx, bytes.NewReader(listing), listGrain)
	return ref, err
}

// pieces lists what the content is made of, one level down.
func (o *objects) pieces(ref Ref) (ids []digest, err error) {
	list, err := o.load(Ref{ref.id, ref.depth - 1})
	for id := range slices.Chunk(list, sha256.Size) {
		ids = append(ids, digest(id))
	}
	return ids, err
}

// copyTo writes content, which is right only if there is no error.
func (o *objects) copyTo(w io.Writer, ref Ref) (err error) {
	if ref.depth == linked {
		return o.copyLinked(w, ref)
	}
	ids := []digest{ref.id}
	if ref.depth > 0 {
		if ids, err = o.pieces(ref); err != nil {
			return err
		}
	}
	for _, id := range ids {
		data, err := o.get(id)
		if err != nil {
			return err
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

func (o *objects) load(ref Ref) ([]byte, error) {
	var content bytes.Buffer
	if err := o.copyTo(&content, ref); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

func (o *objects) linkFolder() string { return filepath.Join(o.dir, "links") }

func (o *objects) linkPath(id digest) string {
	return filepath.Join(o.linkFolder(), hex.EncodeToString(id[:]))
}

// link keeps a file that is never changed in place as a hard link, which takes no room.
func (o *objects) link(ctx context.Context, name string, from io.Reader, mode uint16) (Node, error) {
	temporary := o.linkPath(sha256.Sum256([]byte(name))) + ".new"
	_ = os.Remove(temporary) // a killed process may have left it
	if err := os.Link(name, temporary); err != nil {
		return Node{}, err
	}
	defer os.Remove(temporary) // renaming it over a link to the same file leaves it
	node, err := linkedNode(ctx, from, mode)
	if err != nil {
		return Node{}, err
	}
	return node, os.Rename(temporary, o.linkPath(node.ref.id))
}

func linkedNode(ctx context.Context, from io.Reader, mode uint16) (Node, error) {
	hash, size := sha256.New(), int64(0)
	for ctx.Err() == nil {
		read, err := io.CopyN(hash, from, largeFile)
		size += read
		if errors.Is(err, io.EOF) {
			return Node{Kind: File, Mode: mode, Size: size, ref: Ref{digest(hash.Sum(nil)), linked}}, nil
		} else if err != nil {
			return Node{}, err
		}
	}
	return Node{}, context.Cause(ctx)
}

func (o *objects) copyLinked(w io.Writer, ref Ref) error {
	file, err := os.Open(o.linkPath(ref.id))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrGone
	} else if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), file); err != nil {
		return err
	}
	if digest(hash.Sum(nil)) != ref.id {
		return ErrGone
	}
	return nil
}
