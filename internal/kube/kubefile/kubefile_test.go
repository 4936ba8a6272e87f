package kubefile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"example.com/obtain/internal/kube/kubefile"
)

// summary lists each object as "kind/name@line", then each problem.
func summary(in *kubefile.Input) []string {
	var lines []string
	for _, o := range in.Objects {
		lines = append(lines, fmt.Sprintf("%s/%s@%d", o.Kind, o.Name, o.Line))
	}
	for _, p := range in.Problems {
		lines = append(lines, fmt.Sprintf("%d: %s", p.Line, p.Message))
	}
	return lines
}

var forms = map[string]struct {
	text string
	want []string
}{
	"empty documents and Helm's comments are skipped": {
		"---\n# Source: a\n---\nkind: A\nmetadata: {name: a}\n...\n--- # b\nkind: B\n---\n", []string{"A/a@4", "B/@8"},
	},
	"a List gives its items": {
		"items:\n- kind: A\n- kind: List\n  items: [{kind: B}]\nkind: List\n", []string{"A/@2", "B/@4"},
	},
	"the items of a typed List take its kind": {
		`{"kind": "PodList", "items": [{"metadata": {"name": "p"}}]}`, []string{"Pod/p@1"},
	},
	"a kind that only ends in List is an object": {"kind: AllowList\nspec: {}\n", []string{"AllowList/@1"}},
	"a JSON array gives its items":               {"[\n {\"kind\": \"A\"},\n {\"log\": 1}\n]", []string{"A/@2", "/@3"}},
	"JSON lines go on after a broken one": {
		"{\"kind\":\"A\"}\n{\"kind\":\n{\"kind\":\"C\"}\n", []string{"A/@1", "C/@3", "2: not valid JSON: unexpected end of JSON input"},
	},
	"JSON may stand between YAML documents": {"kind: A\n---\n{\"kind\": \"\\ud83d\\ude00\"}\n", []string{"A/@1", "😀/@3"}},
	"flow style is YAML":                    {"{kind: A}\n", []string{"A/@1"}},
	"a directive belongs to its document":   {"%YAML 1.1\n---\nkind: A\n", []string{"A/@3"}},
	"joined files keep their marks":         {"\ufeffkind: A\n---\n\ufeffkind: B\n", []string{"A/@1", "B/@3"}},
	"a broken document hides no other": {
		"kind: A\n---\nkind: B\n  x: y\n---\nkind: C\n", []string{"A/@1", "C/@6", "4: not valid YAML: it is indented too far, or its value has a colon and needs quotes, or the line above lacks its colon"},
	},
	"broken JSON is named as JSON": {
		"{\n\"kind\": \"A\"\n\"x\": 1}", []string{`3: not valid JSON: invalid character '"' after object key:value pair`},
	},
	"tabs are named as the cause": {
		"a:\n\tb: c\n", []string{"2: not valid YAML: this line is indented with a tab; use spaces"},
	},
	"prose is no object":       {"hello\n", []string{`1: want an object with fields, got "hello"`}},
	"Latin-1 is refused":       {"kind: A\n# caf\xe9\n", []string{"2: the file is not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8"}},
	"UTF-16 is not guessed":    {"a\x00:\x00", []string{"1: the file is not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8"}},
	"UTF-16 that is cut short": {"\xff\xfea\x00:", []string{"0: the file starts as UTF-16 but is cut short or damaged"}},
	"an alias to itself":       {"a: &a [*a]\n", []string{"1: the document is nested deeper than the limit of 200 levels"}},
	"deep JSON":                {strings.Repeat("[", 201) + strings.Repeat("]", 201), []string{"1: the document is nested deeper than the limit of 200 levels"}},
	"aliases that double":      {doubling("[*a%d, *a%[1]d]"), []string{"1: YAML aliases add more than the limit of 8 MiB to the file"}},
	"merges that double":       {doubling("{<<: [*a%d, *a%[1]d]}"), []string{"1: YAML aliases add more than the limit of 8 MiB to the file"}},
}

func doubling(form string) string {
	fields := []string{"a0: &a0 {x: y}"}
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("a%d: &a%[1]d ", i+1)+fmt.Sprintf(form, i))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func TestParse(t *testing.T) {
	for name, test := range forms {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, summary(kubefile.Parse("f", []byte(test.text)))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

const sample = `kind: A
metadata:
  annotations:
    a.b/c: |
      two
      lines
    a: café
spec:
  rules:
  - &first
    spot: yes
    sizes: [0x10, 010, 1.0, 1e3, -2, "3", 2027-01-02, ~, "on"]

  - <<: *first
    spot: off
  keys: {on: a, "no": b, 010: c}
`

func TestValuesAreTypedAsKubectlTypesThem(t *testing.T) {
	var got, want any
	if err := yaml.Unmarshal([]byte(sample), &want); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(kubefile.Parse("f", []byte(sample)).Objects[0].JSON, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryEncodingGivesTheSameLinesAndIsWrittenBackAsItWas(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(sample)
		return text
	}
	want := map[string]int{
		"": 1, "metadata.annotations.a.b/c": 4, "metadata.annotations.a": 7, "spec.rules": 9, "spec.rules[0].sizes[3]": 12,
		"spec.rules[1].spot": 15, "spec.rules[1].sizes": 14, "spec.rules[1].absent": 14, "spec.rules[2]": 9,
	}
	for name, text := range map[string]string{
		"plain": sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"), "marked": "\ufeff" + sample,
		"UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		t.Run(name, func(t *testing.T) {
			in := kubefile.Parse("f", []byte(text))
			if err := in.Err(); err != nil {
				t.Fatal(err)
			}
			got := map[string]int{}
			for path := range want {
				got[path] = in.Objects[0].LineOf(path)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			if again := in.Files[0].Encode(in.Files[0].Text); string(again) != text {
				t.Errorf("written back as %q", again)
			}
		})
	}
}

func TestALongYAMLListIsReadItemByItem(t *testing.T) {
	item := "- metadata: {name: p}\n  note: |\n    - " + strings.Repeat("x", kubefile.MaxYAMLBytes/2) + "\n"
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"as kubectl prints it": {
			"apiVersion: v1\nitems:\n" + item + "- a: b: c\n" + item + "kind: PodList\n",
			[]string{"Pod/p@3", "Pod/p@7", "6: not valid YAML: it is indented too far, or its value has a colon and needs quotes, or the line above lacks its colon"},
		},
		"as a bare sequence": {"---\n" + item + "\n# c\n" + item, []string{"/p@2", "/p@7"}},
		"but no other kind":  {"kind: A\nitems:\n" + item + item, []string{"1: the YAML object is larger than the limit of 4 MiB"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, summary(kubefile.Parse("f", []byte(test.text)))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadingStopsAtTheLimitsAndSaysSo(t *testing.T) {
	for want, text := range map[string]string{
		"limit of 1000000 objects": "[" + strings.Repeat("{},", kubefile.MaxObjects+5) + "{}]",
		"that makes 100 problems":  strings.Repeat("---\nword\n", 200),
	} {
		problems := kubefile.Parse("f", []byte(text)).Problems
		if last := problems[len(problems)-1].Message; len(problems) > kubefile.MaxProblems || !strings.Contains(last, want) {
			t.Errorf("want %q, got %d problems ending in %q", want, len(problems), last)
		}
	}
}

func TestValuesAreCountedInEveryLayout(t *testing.T) {
	for text, values := range map[string]int{
		`{"a":1,"b":["2,3",{}]}`:                              5,
		"{\n  \"a\": 1,\n  \"b\": [\n    2,\n    3\n  ]\n}\n": 5,
		"a: 1\r\nb: long, with commas\r\n\r\n":                3,
		"a: 1\rb: 2":                                          3,
		"{}{}{}":                                              3,
		"- - - a: b":                                          5,
		"a: 1\n---\nb: 2":                                     4,
		"a: &a [1, 2]\nb: *a":                                 7,
	} {
		limits := kubefile.FileLimits
		for _, limits.Values = range []int{values - 1, values} {
			if _, err := kubefile.ParseWithin("f", []byte(text), limits); (err != nil) != (limits.Values < values) {
				t.Errorf("%q within %d values: got %v", text, limits.Values, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	for _, test := range forms {
		f.Add([]byte(test.text))
	}
	var walk func(kubefile.Value)
	walk = func(v kubefile.Value) {
		for key, field := range v.Fields() {
			v.LineOf(key)
			walk(field)
		}
		for _, item := range v.Items() {
			walk(item)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, o := range kubefile.Parse("f", data).Objects {
			if !json.Valid(o.JSON) || o.Line < 1 {
				t.Fatalf("line %d holds %q", o.Line, o.JSON)
			}
			walk(o.Value)
		}
	})
}

func BenchmarkParsePods(b *testing.B) {
	pod := map[string]any{"kind": "Pod", "metadata": map[string]any{"name": "p"}}
	for i := range 40 {
		pod[fmt.Sprint("field", i)] = map[string]any{"name": "some-value", "sizes": []int{1, 2}}
	}
	for format, marshal := range map[string]func(any) ([]byte, error){"yaml": yaml.Marshal, "json": json.Marshal} {
		for _, n := range []int{5000, 50000} {
			b.Run(fmt.Sprint(format, "/", n), func(b *testing.B) {
				one, err := marshal([]any{pod})
				if err != nil {
					b.Fatal(err)
				}
				data := []byte(strings.Repeat(string(one), n))
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if got := len(kubefile.Parse("f", data).Objects); got != n {
						b.Fatalf("read %d pods", got)
					}
				}
			})
		}
	}
}
