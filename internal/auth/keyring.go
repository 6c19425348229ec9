package auth

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

const keySize = 32

// Keyring derives every other key from the master key.
type Keyring struct{ master []byte }

// Key returns the 32-byte key for one purpose. Stored data depends on the purpose's spelling.
func (k *Keyring) Key(purpose string) []byte {
	key, err := hkdf.Key(sha256.New, k.master, nil, "countersign/"+purpose, keySize)
	if err != nil {
		panic(err) // only for a length that is out of range
	}
	return key
}

// Save writes the master key as its file holds it.
func (k *Keyring) Save(to io.Writer) error {
	_, err := fmt.Fprintf(to, "%x\n", k.master)
	return err
}

func (k *Keyring) fingerprint() string { return hex.EncodeToString(k.Key("fingerprint")[:8]) }

func (k *Keyring) cipher() cipher.AEAD {
	block, err := aes.NewCipher(k.Key("secrets"))
	if err != nil {
		panic(err) // only for a key of the wrong size
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		panic(err) // only for another block cipher
	}
	return aead
}

// seal encrypts a secret so that it opens only for the same owner.
func (k *Keyring) seal(owner, secret string) string {
	return hex.EncodeToString(k.cipher().Seal(nil, nil, []byte(secret), []byte(owner)))
}

func (k *Keyring) open(owner, sealed string) (string, error) {
	box, err := hex.DecodeString(sealed)
	if err == nil {
		box, err = k.cipher().Open(nil, nil, box, []byte(owner))
	}
	if err != nil {
		return "", approval.Refuse(approval.Unavailable, "the stored secret of %s cannot be decrypted; enrol it again", owner)
	}
	return string(box), nil
}

// Keys returns the keyring, making the key file at its first use. It refuses a
// key other than the one whose fingerprint the store holds. It must not be
// called inside a transaction.
func (d *Directory) Keys(ctx context.Context) (*Keyring, error) {
	if keys := d.keys.Load(); keys != nil {
		return keys, nil
	}
	var keys *Keyring
	err := d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		bound, err := tx.Setting(store.KeyFingerprint)
		if err != nil {
			return err
		}
		if keys, err = d.keyFor(bound); keys == nil && err == nil {
			keys, err = createKey(d.keyFile)
			err = unusable(err)
		}
		if err != nil || bound != "" {
			return err
		}
		return tx.Set(store.KeyFingerprint, keys.fingerprint())
	})
	if err != nil {
		return nil, err
	}
	d.keys.Store(keys)
	return keys, nil
}

// CheckKey refuses as [Directory.Keys] would in a new process, and makes no
// key. It reports whether the store has begun to use one.
func (d *Directory) CheckKey(ctx context.Context) (used bool, err error) {
	var bound string
	err = d.store.Read(ctx, func(r store.Reader) (err error) {
		bound, err = r.Setting(store.KeyFingerprint)
		return err
	})
	if err == nil {
		_, err = d.keyFor(bound)
	}
	return bound != "", err
}

// keyFor reads the key of a store that holds this fingerprint. If there is
// neither a fingerprint nor a key file, it returns nil.
func (d *Directory) keyFor(bound string) (*Keyring, error) {
	keys, err := readKey(d.keyFile)
	switch {
	case errors.Is(err, fs.ErrNotExist) && bound == "":
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, approval.Refuse(approval.Unavailable, "the master key %s is missing; restore the one that this store uses, or set COUNTERSIGN_KEY_FILE", d.keyFile)
	case err == nil && bound != "" && bound != keys.fingerprint():
		return nil, approval.Refuse(approval.Unavailable, "the master key %s is not the one that this store uses; every process on a store needs the same key file", d.keyFile)
	}
	return keys, unusable(err)
}

func unusable(err error) error {
	if err == nil {
		return nil
	}
	return approval.Refuse(approval.Unavailable, "the master key cannot be used: %v", err)
}

func readKey(path string) (*Keyring, error) {
	const longestFile = 4096
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, longestFile))
	if err != nil {
		return nil, err
	}
	master, err := hex.DecodeString(strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")))
	if err != nil || len(master) != keySize {
		return nil, fmt.Errorf("%s must hold %d hexadecimal digits", path, 2*keySize)
	}
	return &Keyring{master: master}, nil
}

// createKey links a complete, synced file into place, so that no process reads
// half a key and none replaces another's.
func createKey(path string) (*Keyring, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(folder, ".key-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	master := make([]byte, keySize)
	_, _ = rand.Read(master) // never fails
	if err := errors.Join((&Keyring{master}).Save(draft), draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if entries, err := os.Open(folder); err == nil {
		_ = entries.Sync() // Windows cannot sync a folder
		_ = entries.Close()
	}
	return readKey(path)
}
