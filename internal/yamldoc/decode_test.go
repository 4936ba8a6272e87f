package yamldoc_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
)

type Common struct {
	Owner string `json:"owner"`
}

type Limits struct {
	Port uint16 `json:"port"`
}

type Inner struct {
	Nodes *int `json:"nodes"`
}

type settings struct {
	Common
	Limits
	Inner  Inner              `json:"inner"`
	Name   string             `json:"name"`
	Score  float64            `json:"score"`
	On     bool               `json:"on"`
	Zones  []string           `json:"zones"`
	ByName map[string]Inner   `json:"byName"`
	Wait   time.Duration      `json:"wait"`
	At     time.Time          `json:"at"`
	Memory *resource.Quantity `json:"memory"`
	Raw    json.RawMessage    `json:"raw"`
	Any    any                `json:"any"`
	Secret string             `json:"-"`
}

func TestDecodeFillsEveryKindOfField(t *testing.T) {
	for text, want := range map[string]settings{
		"{NAME: ' a ', owner: b, port: 80}":                 {Name: "a", Common: Common{Owner: "b"}, Limits: Limits{Port: 80}},
		"{name: 1.10, owner: 0123}":                         {Name: "1.10", Common: Common{Owner: "0123"}},
		"{inner: {nodes: '8'}, on: Yes}":                    {Inner: Inner{Nodes: new(8)}, On: true},
		"{inner: {nodes: 010}, score: '0.5'}":               {Inner: Inner{Nodes: new(10)}, Score: 0.5},
		"{byName: {A: {Nodes: 8.0}}, name: ~}":              {ByName: map[string]Inner{"A": {Nodes: new(8)}}},
		"{zones: a}":                                        {Zones: []string{"a"}},
		"{wait: 1d, at: 2027-03-01 17:00Z}":                 {Wait: times.Day, At: time.Date(2027, 3, 1, 17, 0, 0, 0, time.UTC)},
		"{wait: 0, name: no, owner: 1e3}":                   {Name: "no", Common: Common{Owner: "1e3"}},
		"{memory: 64Gi}":                                    {Memory: new(resource.MustParse("64Gi"))},
		"{raw: {mode: 0644, host: yes}, any: [1, a, true]}": {Raw: json.RawMessage(`{"mode":420,"host":true}`), Any: []any{1.0, "a", true}},
	} {
		var got settings
		faults := yamldoc.Decode([]byte(text), &got)
		if diff := cmp.Diff(want, got); faults != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, faults, diff)
		}
	}
}

func TestDecodeNamesEveryFaultAndKeepsTheRest(t *testing.T) {
	var got settings
	faults := yamldoc.Decode([]byte(`{zone: a, Name: a, name: b, inner: {nodes: 1.5}, nodes: 1, port: 70000, score: .nan, on: 2, owner: [a],
		zones: [a, {}], byName: [], raw: [.inf], wait: 12, at: 2027-03-01, memory: 1e-999999999, "\e[2J": 1, "-": a}`), &got)
	want := []string{
		`"\x1b[2J": unknown field "\x1b[2J"; want one of owner, port, inner, name, score, on, zones, byName, wait, at, memory, raw, any`,
		`-: unknown field "-"`,
		`at: "2027-03-01" has no time of day; add one with its zone, such as 2027-03-01T17:00:00Z`,
		`byName: want an object, got a list`,
		`inner.nodes: want a whole number, got "1.5"`,
		`memory: cannot read "1e-999999999" as a quantity; write it as Kubernetes does, such as 8, 500m or 64Gi`,
		`name: given twice, in different letter case`,
		`nodes: unknown field "nodes"; it belongs under "inner"`,
		`on: want true or false, got "2"`,
		`owner: want text, got a list`,
		`port: want a whole number, not negative, got "70000"`,
		`raw: cannot read a list: ".inf" is not a number that JSON can hold; put it in quotes`,
		`score: want a number, got ".nan"`,
		`wait: cannot read "12" as a duration; write a number with its unit, such as 90m, 12h or 3d`,
		`zone: unknown field "zone"; did you mean "zones"?`,
		`zones[1]: want text, got an object`,
	}
	if diff := cmp.Diff(append([]string{"16 faults:"}, want...), strings.Split(faults.Error(), "\n  ")); diff != "" {
		t.Error(diff)
	}
	if got.Name != "a" || got.Zones[0] != "a" || faults.Unreadable() {
		t.Errorf("what could be read was lost: %+v", got)
	}
}

func TestOneBadFieldLosesNoEntryOfAMap(t *testing.T) {
	var got settings
	faults := yamldoc.Decode([]byte("byName: {a: {nodes: 1, nods: 2}}"), &got)
	if want := `byName.a.nods: unknown field "nods"; did you mean "nodes"?`; faults.Error() != want {
		t.Errorf("got %q, want %q", faults, want)
	}
	if diff := cmp.Diff(map[string]Inner{"a": {Nodes: new(1)}}, got.ByName); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeLaysADocumentOverWhatIsThere(t *testing.T) {
	got := settings{Name: "a", Score: 1, Wait: time.Hour, Zones: []string{"a", "b"}, ByName: map[string]Inner{"a": {}}}
	faults := yamldoc.Decode([]byte("{score: ~, wait: 0, zones: c, byName: {b: {}}}"), &got)
	want := settings{Name: "a", Score: 1, Zones: []string{"c"}, ByName: map[string]Inner{"a": {}, "b": {}}}
	if diff := cmp.Diff(want, got); faults != nil || diff != "" {
		t.Error(faults, diff)
	}
}

func TestDecodeWantsOneObject(t *testing.T) {
	for text, want := range map[string]string{"# nothing": "is empty", "a: 1\n---\nb: 2": "2 documents", "[1]": "want an object", "a: [": "not valid"} {
		if faults := yamldoc.Decode([]byte(text), new(settings)); !faults.Unreadable() || !strings.Contains(faults.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, faults, want)
		}
	}
}

func TestJunkGetsAShortAnswer(t *testing.T) {
	var text []byte
	for i := range 1000 {
		text = fmt.Appendf(text, "%d%s: 1\n", i, strings.Repeat("é", 200))
	}
	if faults := yamldoc.Decode(text, new(settings)); len(faults) != 50 || len(faults.Error()) > 50*250 {
		t.Errorf("got %d faults in %d bytes", len(faults), len(faults.Error()))
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("{name: a, port: 1, inner: {nodes: 2}, byName: {a: {}}, wait: 1h, at: 2027-03-01T17:00Z, memory: 1Gi, raw: [1], any: 1}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, fault := range yamldoc.Decode(data, new(settings)) {
			if fault.Message == "" || strings.ContainsAny(fault.String(), "\x1b\n") {
				t.Errorf("unfit for a terminal: %q", fault)
			}
		}
	})
}

func TestAnUnknownFieldIsToldWhereItBelongs(t *testing.T) {
	var target struct {
		Name  string `json:"name"`
		Shape *struct {
			Nodes int `json:"nodes"`
		} `json:"shape"`
	}
	want := input.Faults{
		{Path: "Nodes", Message: `unknown field "Nodes"; it belongs under "shape"`},
		{Path: "gpus", Message: `unknown field "gpus"; want one of name, shape`},
		{Path: "shap", Message: `unknown field "shap"; did you mean "shape"?`},
	}
	if diff := cmp.Diff(want, yamldoc.Decode([]byte("{Nodes: 1, gpus: 8, shap: a}"), &target)); diff != "" {
		t.Error(diff)
	}
}
