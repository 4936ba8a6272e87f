package fix_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/fix"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/testing/testkube"
	"example.com/obtain/internal/testing/testshared"
)

const (
	casesFile = "testdata/cases.txtar"
	header    = "apiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata: {name: example}\n"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(text string) *kubefile.Input { return kubefile.Parse("f", []byte(text)) }

// fixed corrects a text, and checks all that holds for any input.
func fixed(t failer, text string) (string, fix.Result) {
	t.Helper()
	in := parse(text)
	result := fix.Apply(in, lint.Options{})
	if in.Err() != nil {
		if len(result.Files) > 0 {
			t.Fatalf("a file that cannot be read was printed")
		}
		return text, result
	}
	after := result.Files[0].Text
	if again := fix.Apply(parse(after), lint.Options{}); len(again.Files) != 1 || again.Files[0].Diff != "" {
		t.Fatalf("a second run gives %+v", again)
	}
	// A field that is spelt right at last may show what was always wrong with it.
	meant := fix.Respelt(in)
	before := lint.Check(meant, lint.Options{}).Findings
	for _, rule := range lint.Rules() {
		other := func(f lint.Finding) bool { return f.Rule != rule }
		was, is := slices.DeleteFunc(slices.Clone(before), other), slices.DeleteFunc(slices.Clone(result.Findings), other)
		if len(is) > len(was) || lint.Count(is, lint.Error) > lint.Count(was, lint.Error) {
			t.Fatalf("%s is new in:\n%s", rule, after)
		}
	}
	if diff := cmp.Diff(accelerators(string(meant.Files[0].Text)), accelerators(after)); diff != "" {
		t.Fatalf("the accelerators changed: %s", diff)
	}
	return after, result
}

func accelerators(text string) map[string]bool {
	found := map[string]bool{}
	for _, o := range parse(text).Objects {
		for _, item := range o.Get("spec", "priorities").Items() {
			var p computeclass.Priority
			if item.Decode(&p) == nil && len(p.Machines()) > 0 && p.Machines()[0].AcceleratorType != "" {
				found[o.Name+" "+p.Machines()[0].AcceleratorType] = true
			}
		}
	}
	return found
}

// keepsComments checks that no comment of a text is missing from another.
func keepsComments(t failer, before, after string) {
	t.Helper()
	for line := range strings.Lines(before) {
		if _, comment, ok := strings.Cut(line, "# "); ok && !strings.Contains(after, strings.TrimSpace(comment)) {
			t.Fatalf("the comment %q is missing from:\n%s", comment, after)
		}
	}
}

func readCases(t testing.TB) (archive *txtar.Archive, texts map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(casesFile)
	if err != nil {
		t.Fatal(err)
	}
	texts = map[string]string{}
	for _, f := range archive.Files {
		if texts[f.Name] = string(f.Data); strings.HasPrefix(texts[f.Name], "spec:") {
			texts[f.Name] = header + texts[f.Name]
		}
	}
	return archive, texts
}

func TestCases(t *testing.T) {
	archive, texts := readCases(t)
	updated := &txtar.Archive{Comment: archive.Comment}
	for _, f := range archive.Files {
		if strings.HasSuffix(f.Name, ".fixed") {
			continue
		}
		t.Run(f.Name, func(t *testing.T) {
			before := texts[f.Name]
			want, changes := texts[f.Name+".fixed"]
			if !changes {
				want = before
			}
			got, _ := fixed(t, before)
			if updated.Files = append(updated.Files, f); got != before {
				updated.Files = append(updated.Files, txtar.File{Name: f.Name + ".fixed", Data: []byte(strings.TrimPrefix(got, header))})
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatal(diff)
			}
			windows := func(text string) string { return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n") }
			got, _ = fixed(t, windows(before))
			if diff := cmp.Diff(windows(want), got); diff != "" {
				t.Errorf("with CRLF and no last line end: %s", diff)
			}
		})
	}
	if os.Getenv("OBTAIN_TEST_UPDATE") != "" {
		if err := os.WriteFile(casesFile, txtar.Format(updated), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAChangeThatCannotBeMadeSaysWhy(t *testing.T) {
	for text, why := range map[string]string{
		"spec: {priorities: &all [{machineFamily: n2}]}":                                                     "anchor",
		"spec: {priorities: [{machineFamily: n2}, # a\n {machineFamily: n2}, {machineFamily: e2}]}":          "comment",
		"spec:\n  priorities:\n  - machineFamily: n2\n    nodeLabels:\n      a: |\n        b\n        # c\n": "laid out",
	} {
		after, result := fixed(t, header+text)
		if after != header+text || len(result.Changes) == 0 || !strings.Contains(result.Changes[0].NotMade, why) {
			t.Errorf("want %q, got %+v in:\n%s", why, result.Changes, after)
		}
	}
}

// acceptedAfter checks that the API server refuses no class that was changed.
func acceptedAfter(t *testing.T, result fix.Result) {
	t.Helper()
	if result.Files[0].Diff == "" {
		return
	}
	for _, c := range lint.NewReview(parse(result.Files[0].Text), lint.Options{}).Classes {
		// A saved class has what the server gave it, which a new one may not.
		if c.Get("metadata", "resourceVersion").Exists() {
			continue
		}
		if err := testkube.Start(t).DryRun(t, c.JSON); err != nil {
			t.Fatalf("%v in:\n%s", err, result.Files[0].Text)
		}
	}
}

func TestPublicClasses(t *testing.T) {
	in := disk.Objects([]string{filepath.Join(testshared.Dir(t), "corpus", "computeclass")}, nil)
	changed := 0
	for _, file := range in.Files {
		t.Run(filepath.Base(file.Name), func(t *testing.T) {
			after, result := fixed(t, string(file.Text))
			keepsComments(t, string(file.Text), after)
			acceptedAfter(t, result)
			for _, change := range result.Changes {
				if changed++; change.NotMade != "" {
					t.Errorf("%+v", change)
				}
			}
		})
	}
	if changed == 0 {
		t.Errorf("nothing changed in %d files", len(in.Files))
	}
}

func FuzzApply(f *testing.F) {
	_, texts := readCases(f)
	for _, text := range texts {
		f.Add(text)
	}
	f.Add(header + "spec: {nodePoolAutoCreation: {enabled: true}, priorities: [{machineFamly: z3}]}")
	f.Fuzz(func(t *testing.T, text string) { fixed(t, text) })
}
