// Package bundle is the file that carries one plan with all its evidence, and
// the checks that need nothing but that file and a public key.
package bundle

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"unicode/utf8"

	"github.com/samber/lo"
	"golang.org/x/mod/sumdb/tlog"
)

// The formats that this build writes and reads.
const (
	Format     = "obtain.bundle/v1"
	SealFormat = "obtain.seal/v1"
)

// Bundle is the file. Every document that is hashed is carried as a string, so
// that its bytes survive any tool that rewrites JSON. No field is optional.
type Bundle struct {
	Format     string `json:"format"`
	Checkpoint string `json:"checkpoint"`
	Seal       Entry  `json:"seal"`
	Plan       string `json:"plan"`
	// Records are in the seal's order, and Bodies in the order of their digests.
	Records []Entry `json:"records"`
	Bodies  []Body  `json:"bodies"`
}

// Entry is a leaf of the log, with the proof that the checkpoint includes it.
type Entry struct {
	// Index is a pointer so that a missing index is not read as the first.
	Index *int64   `json:"index"`
	Data  string   `json:"data"`
	Proof []string `json:"proof"`
}

// NewEntry returns the entry of a leaf.
func NewEntry(index int64, data []byte, proof tlog.RecordProof) Entry {
	hashes := lo.Map(proof, func(hash tlog.Hash, _ int) string { return hash.String() })
	return Entry{Index: &index, Data: string(data), Proof: hashes}
}

// Body is the bytes of a request or reply.
type Body struct {
	SHA256 string `json:"sha256"`
	// Encoding is "utf-8" wherever the bytes allow it, and else "base64".
	Encoding string `json:"encoding"`
	Data     string `json:"data"`
}

// NewBody returns the one way in which a bundle may carry some bytes.
func NewBody(digest string, data []byte) Body {
	if utf8.Valid(data) {
		return Body{SHA256: digest, Encoding: "utf-8", Data: string(data)}
	}
	return Body{SHA256: digest, Encoding: "base64", Data: base64.StdEncoding.EncodeToString(data)}
}

// Seal is the log entry that closes a plan, right after its records. A proof
// shows that a record is in the log; only the seal shows that none is left out.
type Seal struct {
	Format         string `json:"format"`
	PlanID         string `json:"planId"`
	PlannerVersion string `json:"plannerVersion"`
	// Input is all that the planner knew apart from the records.
	Input json.RawMessage `json:"input"`
	// Records and Plan are SHA-256 digests of the stored bytes.
	Records []string `json:"records"`
	Plan    string   `json:"plan"`
}

// Encode returns the file.
func (b *Bundle) Encode() ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(b)
	return file.Bytes(), err
}
