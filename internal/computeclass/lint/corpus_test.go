package lint_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/testing/testshared"
)

// cannotWork lists the public files that the API server accepts and that have errors.
var cannotWork = map[string][]string{
	// A v5p host has four chips, never one.
	"google-cloud-news-summary__2026-04-27-ai-zones-support-2.yaml": {
		"error impossible-shape priorities[0].tpu.count", "error impossible-shape priorities[1].tpu.count",
	},
	// These three were written to fail.
	"kube-agents__06-stateful-disk-generation-mix.yaml": {
		"error hyperdisk-incompatible priorities[0].machineFamily", "error hyperdisk-incompatible priorities[1].machineFamily",
	},
	"kube-agents__07-hyperdisk-incompatibility.yaml": {
		"error hyperdisk-incompatible priorities[0].machineFamily", "error hyperdisk-incompatible priorities[1].machineFamily",
	},
	"kube-agents__08-ccc-priority-starvation.yaml": {"error pod-too-large priorities"},
}

func TestPublicClasses(t *testing.T) {
	dir := filepath.Join(testshared.Dir(t), "corpus", "computeclass")
	index, err := os.Open(filepath.Join(dir, "index.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	reader := csv.NewReader(index)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	refusedField := regexp.MustCompile(`spec\.priorities[\w.\[\]]+|NodePoolAutoCreation|Meta\.name`)
	for _, row := range rows[1:] {
		name, refusal := row[0], row[5]
		t.Run(name, func(t *testing.T) {
			result := lint.Check(disk.Objects([]string{filepath.Join(dir, name)}, nil), lint.Options{})
			if result.Classes == 0 {
				t.Fatal("no class was found")
			}
			if refusal != "" {
				field := strings.ToLower(strings.TrimPrefix(refusedField.FindString(refusal), "Meta"))
				if field == "" || !slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return refuses(f) && strings.HasSuffix(strings.ToLower(f.Path), field) }) {
					t.Errorf("the server says %s\nand lint %q", refusal, brief(result.Findings))
				}
				return
			}
			errors := slices.DeleteFunc(result.Findings, func(f lint.Finding) bool { return f.Severity != lint.Error })
			if diff := cmp.Diff(cannotWork[name], brief(errors)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
