package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	strict "sigs.k8s.io/json"

	"example.com/obtain/evidence/bundle"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/input"
	"example.com/obtain/planner"
)

// Verification describes a bundle that is intact.
type Verification struct {
	// Replayed is false when another planner version made the plan, and this one
	// reaches another result. Difference then says where.
	Replayed   bool              `json:"replayed"`
	Difference string            `json:"difference,omitempty"`
	Plan       bundle.Heading    `json:"plan"`
	Checkpoint ledger.Checkpoint `json:"checkpoint"`
	Records    int               `json:"records"`
	Exchanges  int               `json:"exchanges"`
	// NewerRecords could not be held against a schema: theirs came after this build.
	NewerRecords int `json:"newerRecords,omitempty"`
}

// Verify checks a bundle against the reviewer's public keys, then plans again
// from its exchanges and compares the result. It uses no network and no
// database. The error is a *bundle.Fault for a bundle that does not verify, and
// an input.Faults for keys that cannot be read.
func Verify(ctx context.Context, file, publicKeys []byte) (Verification, error) {
	keys, err := parseKeys(publicKeys)
	if err != nil {
		return Verification{}, err
	}
	warm()
	b, err := bundle.Parse(file)
	if err != nil {
		return Verification{}, err
	}
	contents, err := b.Check(keys, planner.Version)
	if err != nil {
		return Verification{}, err
	}
	v := Verification{
		Plan: contents.Plan, Checkpoint: contents.Checkpoint, Records: len(contents.Records), NewerRecords: contents.NewerRecords,
	}
	for _, r := range contents.Records {
		v.Exchanges += len(r.Exchanges)
	}
	err = replay(ctx, b, contents)
	switch fault, differs := errors.AsType[*bundle.Fault](err); {
	case differs && contents.Seal.PlannerVersion == planner.Version:
		return Verification{}, fault.Reason.Errorf("the bundle is intact, but does not follow from its evidence: %s", fault.Message)
	case differs:
		v.Difference = fault.Message
	case err != nil:
		return Verification{}, err
	default:
		v.Replayed = true
	}
	return v, nil
}

func parseKeys(text []byte) (ledger.Keys, error) {
	keys, err := ledger.ParseKeys(text)
	if err != nil {
		return nil, input.Bad("key", "%v; the public keys come from `obtain key show` or /v1/log/key", err)
	}
	return keys, nil
}

func replay(ctx context.Context, b *bundle.Bundle, contents *bundle.Contents) error {
	var in planner.Input
	if extra, err := strict.UnmarshalStrict(contents.Seal.Input, &in); err != nil || len(extra) > 0 {
		return bundle.ReplayFailed.Errorf("the sealed input is not one that this planner takes")
	}
	result, err := planner.Replay(ctx, in, contents.Records)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return bundle.ReplayFailed.Errorf("the planner refuses the sealed input: %v", err)
	case len(result.Records) != len(b.Records):
		return bundle.ReplayRecordDiffers.Errorf("the planner makes %d records of this request, and the bundle has %d", len(result.Records), len(b.Records))
	}
	for i, r := range result.Records {
		if err := compare(b.Records[i].Data, r.WithoutBodies(), bundle.ReplayRecordDiffers, fmt.Sprintf("records[%d]", i)); err != nil {
			return err
		}
	}
	// Who made the plan is no part of its result.
	result.Plan.PlannerVersion, result.Plan.PlannerBuild = contents.Plan.PlannerVersion, contents.Plan.PlannerBuild
	return compare(b.Plan, result.Plan, bundle.ReplayPlanDiffers, "plan")
}

// compare requires a replayed value to serialize to the sealed bytes.
func compare(sealed string, replayed any, reason bundle.Reason, name string) error {
	data, err := json.Marshal(replayed)
	if err != nil || string(data) == sealed {
		return err
	}
	var have, want any
	_, _ = json.Unmarshal([]byte(sealed), &have), json.Unmarshal(data, &want) // Both are known to be JSON.
	return reason.Errorf("%s", difference(name, have, want))
}

// difference describes the first place at which two JSON values differ.
func difference(path string, have, want any) string {
	switch have := have.(type) {
	case map[string]any:
		want, _ := want.(map[string]any)
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(have)), slices.Sorted(maps.Keys(want))) {
			if want != nil && !reflect.DeepEqual(have[key], want[key]) {
				return difference(path+"."+key, have[key], want[key])
			}
		}
	case []any:
		want, _ := want.([]any)
		for i := range min(len(have), len(want)) {
			if !reflect.DeepEqual(have[i], want[i]) {
				return difference(fmt.Sprintf("%s[%d]", path, i), have[i], want[i])
			}
		}
	}
	haveText, _ := json.Marshal(have)
	wantText, _ := json.Marshal(want)
	if bytes.Equal(haveText, wantText) {
		return path + " is not written as the planner writes it"
	}
	same := 0
	for same < min(len(haveText), len(wantText)) && haveText[same] == wantText[same] {
		same++
	}
	return fmt.Sprintf("%s is %s, and replay gives %s", path, excerpt(haveText, same), excerpt(wantText, same))
}

// excerpt quotes the part of a text around one place.
func excerpt(text []byte, at int) string {
	const before = 40
	if at <= before {
		return input.Clip(string(text))
	}
	return "…" + input.Clip(strings.ToValidUTF8(string(text[at-before:]), ""))
}
