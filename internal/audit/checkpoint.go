package audit

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

const (
	signerName       = "countersign"
	checkpointOrigin = "countersign/checkpoint/v1"
)

// Checkpoint is a signed statement of where a topic's chain ended at one time.
type Checkpoint struct {
	Topic approval.Topic `json:"topic"`
	Seq   int64          `json:"seq"`
	Hash  string         `json:"hash"`
	At    time.Time      `json:"at"`
	// lines is the SHA-256 of the export that the checkpoint ends.
	lines string
}

// Signer signs checkpoints with a key that is derived from the master key.
type Signer struct {
	note.Verifier
	private ed25519.PrivateKey
	// PublicKey is what an auditor verifies with.
	PublicKey string
}

// NewSigner returns the store's signer.
func NewSigner(keys *auth.Keyring) (*Signer, error) {
	s := &Signer{private: ed25519.NewKeyFromSeed(keys.Key("checkpoints"))}
	var err error
	if s.PublicKey, err = note.NewEd25519VerifierKey(signerName, s.private.Public().(ed25519.PublicKey)); err == nil {
		s.Verifier, err = note.NewVerifier(s.PublicKey)
	}
	return s, err
}

// Sign implements [note.Signer].
func (s *Signer) Sign(message []byte) ([]byte, error) { return ed25519.Sign(s.private, message), nil }

// Checkpoints holds at most one checkpoint for each topic.
type Checkpoints map[approval.Topic]*Checkpoint

// requireAll fails on a topic that is no longer there.
func (c Checkpoints) requireAll(present func(approval.Topic) bool) error {
	for _, topic := range slices.Sorted(maps.Keys(c)) {
		if !present(topic) {
			return &Mismatch{Topic: topic, Problem: fmt.Sprintf("the history was removed: the earlier checkpoint has %d events", c[topic].Seq)}
		}
	}
	return nil
}

func (s *Signer) seal(c Checkpoint) (string, error) {
	return s.signLines(checkpointOrigin, string(c.Topic), strconv.FormatInt(c.Seq, 10), c.Hash, c.At.UTC().Format(time.RFC3339), c.lines)
}

func (s *Signer) signLines(lines ...string) (string, error) {
	signed, err := note.Sign(&note.Note{Text: strings.Join(lines, "\n") + "\n"}, s)
	return string(signed), err
}

// PublicKey is [Signer.PublicKey] as a result.
type PublicKey struct {
	Key string `json:"key"`
}

// Key verifies checkpoints.
type Key struct{ verifier note.Verifier }

// ParseKey reads what `audit key` prints.
func ParseKey(text string) (Key, error) {
	verifier, err := note.NewVerifier(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return Key{}, approval.Refuse(approval.InvalidArgument, "the key must be the whole line that countersign audit key prints, starting with %s+", signerName)
	}
	return Key{verifier}, nil
}

// openLines accepts only the one spelling of a note that the key has signed, with this first line and this many.
func (k Key) openLines(signed, origin string, count int) ([]string, bool) {
	opened, err := note.Open([]byte(signed), note.VerifierList(k.verifier))
	if err != nil || !isSoleSignature(signed, opened) {
		return nil, false
	}
	lines := strings.Split(opened.Text, "\n")
	return lines, len(lines) == count+1 && lines[0] == origin
}

func (k Key) open(signed string) (*Checkpoint, bool) {
	lines, ok := k.openLines(signed, checkpointOrigin, 6)
	if !ok {
		return nil, false
	}
	seq, seqErr := strconv.ParseInt(lines[2], 10, 64)
	at, timeErr := time.Parse(time.RFC3339, lines[4])
	return &Checkpoint{Topic: approval.Topic(lines[1]), Seq: seq, Hash: lines[3], At: at, lines: lines[5]}, seqErr == nil && timeErr == nil
}

func isSoleSignature(signed string, opened *note.Note) bool {
	signature := opened.Sigs[0]
	_, err := base64.StdEncoding.Strict().DecodeString(signature.Base64)
	return err == nil && signed == opened.Text+"\n— "+signature.Name+" "+signature.Base64+"\n"
}

// ReadCheckpoints returns each topic's last checkpoint in an export, or in a file of such lines.
func ReadCheckpoints(from io.Reader, key Key) (Checkpoints, error) {
	unsigned := &Mismatch{Problem: "the earlier checkpoint is not one that this key signed; give an earlier export, or its last line"}
	lines, found, endsWithOne := newLines(from), Checkpoints{}, false
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			continue
		}
		var l line
		endsWithOne = bytes.Contains(lines.Bytes(), []byte(`"checkpoint"`)) && approval.Read(lines.Bytes(), &l) == nil && l.Checkpoint != ""
		if !endsWithOne {
			continue
		}
		checkpoint, ok := key.open(l.Checkpoint)
		if !ok {
			return nil, unsigned
		}
		found[checkpoint.Topic] = checkpoint
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("read the earlier checkpoint: %w", err)
	}
	if !endsWithOne {
		return nil, unsigned
	}
	return found, nil
}
