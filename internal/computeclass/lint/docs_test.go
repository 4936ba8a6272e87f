package lint_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/computeclass/lint"
)

// whole makes a class of an example that is only a spec.
func whole(example string) string {
	spec, rest, _ := strings.Cut(example, "---\n")
	if strings.HasPrefix(spec, "apiVersion:") {
		return example
	}
	return header + "spec:\n  nodePoolAutoCreation: {enabled: true}\n  " + strings.ReplaceAll(spec, "\n", "\n  ") + "\n---\n" + rest
}

func TestEachRuleHasAWrongAndARightExampleInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	entry := regexp.MustCompile("(?s)\n### (\\S+)\n.*?```yaml\n# Wrong\n(.*?)```\n\n```yaml\n# Right\n(.*?)```")
	var documented []lint.Rule
	for _, match := range entry.FindAllStringSubmatch(string(page), -1) {
		rule := lint.Rule(match[1])
		documented = append(documented, rule)
		t.Run(match[1], func(t *testing.T) {
			var options lint.Options
			if rule == lint.GKEVersion {
				options.GKEVersion = "1.34"
			}
			isRule := func(f lint.Finding) bool { return f.Rule == rule }
			if wrong := live(t, whole(match[2]), options).Findings; !slices.ContainsFunc(wrong, isRule) {
				t.Errorf("the wrong example gets only %q", brief(wrong))
			}
			if right := live(t, whole(match[3]), options).Findings; slices.ContainsFunc(right, isRule) || lint.Count(right, lint.Error) > 0 {
				t.Errorf("the right example gets %+v", right)
			}
		})
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(lint.Rules())), slices.Sorted(slices.Values(documented))); diff != "" {
		t.Error(diff)
	}
}
