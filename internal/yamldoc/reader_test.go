package yamldoc_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
)

// read returns a document as plain values.
func read(text string) (value any, faults input.Faults) {
	faults = yamldoc.Decode([]byte(text), &value)
	return value, faults
}

func TestADocumentReadsTheSameHoweverItWasSaved(t *testing.T) {
	const asYAML, asJSON = "name: a😀\nat: 2027-03-01\n7: [1, true]\n", `{"name": "a\ud83d\ude00", "at": "2027-03-01", "7": [1, true]}`
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	want := map[string]any{"name": "a😀", "at": "2027-03-01", "7": []any{1.0, true}}
	for name, text := range map[string]string{
		"YAML":                 asYAML,
		"JSON":                 asJSON,
		"JSON with tabs":       "\t" + strings.ReplaceAll(asJSON, ", ", ",\n\t") + "\n\t",
		"CRLF":                 strings.ReplaceAll(asYAML, "\n", "\r\n"),
		"a byte-order mark":    "\ufeff" + asJSON,
		"UTF-16":               utf16(unicode.LittleEndian, asJSON),
		"UTF-16, big-endian":   utf16(unicode.BigEndian, asYAML),
		"empty documents":      "---\n# nothing\n---\n" + asYAML + "---\n",
		"merged, own key wins": "<<: [{name: b, at: 2027-03-01}, {at: later}]\nname: a😀\n7: [1, true]",
	} {
		got, err := read(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestWhatIsBrokenOrTooMuchIsRefused(t *testing.T) {
	laughs := []byte("a0: &a0 [x]\n")
	for i := 1; i < 30; i++ {
		laughs = fmt.Appendf(laughs, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for name, tc := range map[string]struct{ text, want string }{
		"too large":                    {strings.Repeat("#", yamldoc.MaxBytes+1), "limit of 1048576 bytes"},
		"aliases that multiply":        {string(laughs), "aliases add more than the limit of 4 MiB"},
		"aliases of one long text":     {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 1000) + "]", "aliases add more than the limit of 4 MiB"},
		"an alias inside itself":       {"a: &a [*a]", "limit of 64 levels"},
		"a merge of itself":            {"a: &a {<<: *a}", "limit of 64 levels"},
		"deep nesting":                 {strings.Repeat("[", 100) + strings.Repeat("]", 100), "limit of 64 levels"},
		"nothing but opening brackets": {strings.Repeat("[", yamldoc.MaxBytes), "depth"},
		"a repeated key":               {"a: 1\na: 2", `line 2: "a" is given twice`},
		"a repeated key in JSON":       {`{"\u0061": 1, "a": 2}`, `"a" is given twice`},
		"a template":                   {"a: {{ .Values.a }}", "template that was not filled in"},
		"a merge of text":              {"<<: a", "<< takes an object"},
		"a tag that does not fit":      {"a: !!int b", `"b" is not a number`},
		"UTF-16 with no mark":          {"a\x00:\x00 \x001\x00", "UTF-16 with a byte-order mark"},
		"broken YAML":                  {"a: 1\n\tb: 2", "not valid YAML or JSON: line 2"},
		"a tab indent":                 {"a:\r\n\r\n\tb: 2", "line 3: this line is indented with a tab"},
		"a tab on an empty line":       {"a:\n\t\n  b: 2", "line 2: this line is indented with a tab"},
		"a tab that does no harm":      {"a: |\n  b\n  \tc\nd: [", "line 4: a value is missing"},
		"a comma missing from JSON":    {"{\n \"a\": 1,\n \"b\": 2\n \"c\": 3\n}", "line 3: an object in { } lacks a comma"},
		"a quote open on line 1":       {"a: 'b\nc: d\ne: f", "line 1: a quote is opened"},
		"a slip far down":              {strings.Repeat("- a: b\n", 50_000) + " c: d\n- e\n", "line 50001: its indentation"},
		"a quote open far down":        {strings.Repeat("- a\n", 50_000) + "- 'b\n" + strings.Repeat("- a\n", 50_000), "line 50001: a quote is opened"},
		"a Markdown fence":             {"\ufeff```yaml\na: 1\n\tb: 2\n```", "line 1: this line is a Markdown fence"},
		"a no-break space after a key": {"# a\u00a0comment\na:\u00a01\nb: 2", "line 2: this line has a no-break space"},
		"no-break spaces as an indent": {"a:\n\u00a0\u00a0b: 2", "line 2: this line has a no-break space"},
		"a no-break space in braces":   {"a: {b:\u00a02}", "line 1: this line has a no-break space"},
	} {
		if _, faults := read(tc.text); !faults.Unreadable() || !strings.Contains(faults.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", name, faults, tc.want)
		}
	}
}

func TestTabsFencesAndNoBreakSpacesAreFineAsContent(t *testing.T) {
	got, err := read("a: |\n  ```\n  \tb\n'c\u00a0d': e\u00a0f")
	if diff := cmp.Diff(map[string]any{"a": "```\n\tb\n", "c\u00a0d": "e\u00a0f"}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAnyTextSurvivesJSON(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`\ud83d\ude00`, "a\u0085b", "\u007f", "\ufffe", "a/b"}))
	rapid.Check(t, func(t *rapid.T) {
		want := map[string]any{"text": text.Draw(t, "text")}
		raw, _ := json.Marshal(want)
		got, err := read(string(raw))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func FuzzDocuments(f *testing.F) {
	f.Add([]byte("a: &a {b: [1, 2.5, ~]}\nc: {<<: *a}\n---\n- x"))
	f.Add([]byte(`{"a": "\ud83d\ude00\\ud83d"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := yamldoc.Reader{Limits: yamldoc.RequestLimits}
		documents, _ := reader.Read(data, 1)
		for _, document := range documents {
			if text, err := document.JSON(); err == nil && !json.Valid(text) {
				t.Errorf("not JSON: %q", text)
			}
		}
	})
}

// BenchmarkManyKeys reads the widest object that the limits allow.
func BenchmarkManyKeys(b *testing.B) {
	var text []byte
	for i := range yamldoc.MaxValues - 1 {
		text = fmt.Appendf(text, "k%x: 1\n", i)
	}
	for b.Loop() {
		if _, err := read(string(text)); err != nil {
			b.Fatal(err)
		}
	}
}
