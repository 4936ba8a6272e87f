package ledger

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/mod/sumdb/note"

	"example.com/obtain/internal/textfile"
)

// MaxKeyFileBytes is the limit on a file of keys: some thousands of them.
const MaxKeyFileBytes = 1 << 20

const (
	keyName       = "obtain"
	privatePrefix = "PRIVATE+KEY+"
)

// Key is an Ed25519 key in the text form of golang.org/x/mod/sumdb/note.
type Key struct {
	public   string
	verifier note.Verifier
	// private is empty and signer nil where only the public half is at hand.
	private string
	signer  note.Signer
}

// NewKey makes a private key.
func NewKey() (Key, error) {
	private, _, err := note.GenerateKey(rand.Reader, keyName)
	if err != nil {
		return Key{}, err
	}
	return parseKey(private)
}

func parseKey(text string) (k Key, err error) {
	k.public = text
	if strings.HasPrefix(text, privatePrefix) {
		if k.signer, err = note.NewSigner(text); err != nil {
			return Key{}, err
		}
		// NewSigner has checked the form: prefix, name, hash, then algorithm and seed.
		data, _ := base64.StdEncoding.DecodeString(strings.SplitN(text, "+", 5)[4])
		public := ed25519.PublicKey(ed25519.NewKeyFromSeed(data[1:])[ed25519.SeedSize:])
		if k.public, err = note.NewEd25519VerifierKey(k.signer.Name(), public); err != nil {
			return Key{}, err
		}
		k.private = text
	}
	k.verifier, err = note.NewVerifier(k.public)
	return k, err
}

// ID is the start of the public key, and names it in messages.
func (k Key) ID() string { return keyID(k.verifier.Name(), k.verifier.KeyHash()) }

func keyID(name string, hash uint32) string { return fmt.Sprintf("%s+%08x", name, hash) }

// String is the public key, so that printing a Key never shows the private one.
func (k Key) String() string { return k.public }

// Keys are the keys of a log, oldest first.
type Keys []Key

// ParseKeys reads one public or private key from each line, passing over blank
// lines and comments. An error never quotes the text.
func ParseKeys(data []byte) (Keys, error) {
	if len(data) > MaxKeyFileBytes {
		return nil, fmt.Errorf("larger than the limit of %d bytes", MaxKeyFileBytes)
	}
	var keys Keys
	for i, line := range lines(data) {
		if line == "" || line[0] == '#' {
			continue
		}
		key, err := parseKey(line)
		if err != nil {
			return nil, fmt.Errorf("line %d is not a key; a public key is one line that starts with %q", i+1, keyName+"+")
		}
		switch seen := slices.IndexFunc(keys, func(k Key) bool { return k.public == key.public }); {
		case seen < 0:
			keys = append(keys, key)
		case key.signer != nil:
			keys[seen] = key
		}
	}
	if len(keys) == 0 {
		return nil, errors.New("there is no key in it")
	}
	return keys, nil
}

func lines(data []byte) []string {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(textfile.UTF8(data)))
	return lo.Map(strings.Split(text, "\n"), func(line string, _ int) string { return strings.TrimSpace(line) })
}

// Public lists the public keys, one a line: the file that a reviewer needs.
func (ks Keys) Public() []byte {
	var text []byte
	for _, k := range ks {
		text = append(text, k.public+"\n"...)
	}
	return text
}

// Signer returns the key with an id, if its private half is there.
func (ks Keys) Signer(id string) (Key, bool) {
	return lo.Find(ks, func(k Key) bool { return k.signer != nil && k.ID() == id })
}

// Newest returns the last key, if its private half is there.
func (ks Keys) Newest() (Key, bool) { return ks.Signer(ks[len(ks)-1].ID()) }

// Retire returns the keys with only the public half of all but the newest.
func (ks Keys) Retire() Keys {
	ks = slices.Clone(ks)
	for i := range len(ks) - 1 {
		ks[i].private, ks[i].signer = "", nil
	}
	return ks
}
