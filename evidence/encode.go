package evidence

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/google/uuid"
	"k8s.io/utils/lru"
)

// Encode returns the bytes that are stored and sealed: the record without its
// bodies, checked against its schema.
func (r Record) Encode() ([]byte, error) {
	if r.Exchanges == nil {
		r.Exchanges = []Exchange{}
	}
	data, err := json.Marshal(r.WithoutBodies())
	if err == nil {
		err = validateOnce(data, r.PlanID)
	}
	if err != nil {
		return nil, fmt.Errorf("record %s: %w", r.ID, err)
	}
	return data, nil
}

// passed remembers the records that fit their schema. Reused evidence gives the
// same record under another plan's id, which no schema can tell apart, and
// checking it again would be over a quarter of such a plan's work.
var passed = lru.New(4096)

func validateOnce(record []byte, planID string) error {
	if uuid.Validate(planID) != nil {
		return Validate(record)
	}
	digest := sha256.Sum256(bytes.ReplaceAll(record, []byte(planID), []byte{0}))
	if _, known := passed.Get(digest); known {
		return nil
	}
	err := Validate(record)
	if err == nil {
		passed.Add(digest, true)
	}
	return err
}
