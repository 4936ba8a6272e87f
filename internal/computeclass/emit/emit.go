// Package emit has the output that convert and govern share: Kubernetes
// objects, notes about them, and their YAML.
package emit

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"
)

// Map is a JSON object.
type Map = map[string]any

// Object returns a cluster-scoped object with the given fields.
func Object(apiVersion, kind, name string, fields Map) Map {
	fields["apiVersion"], fields["kind"], fields["metadata"] = apiVersion, kind, Map{"name": name}
	return fields
}

// QuotaResources are what a CapacityQuota can limit on GKE.
var QuotaResources = []string{"cpu", "memory", "nodes", "nvidia.com/gpu", "google.com/tpu"}

// Limit writes a quantity as a CapacityQuota takes it: whole, and in plain
// digits where it is too large for a suffix. It reports false for one that is
// negative or absurd.
func Limit(q resource.Quantity) (string, bool) {
	const most = 1e17
	if q.Sign() < 0 || q.CmpInt64(most) > 0 {
		return "", false
	}
	whole := q.Value()
	if q.CmpInt64(whole) < 0 {
		whole-- // Value rounds up, and a limit must not grow.
	}
	text := resource.NewQuantity(whole, q.Format).String()
	parsed := resource.MustParse(text)
	if _, ok := parsed.AsInt64(); !ok || q.Format != resource.BinarySI {
		text = strconv.FormatInt(whole, 10)
	}
	return text, true
}

// CapacityQuota caps the nodes that have all the labels, and none of the spared
// ones set to "true". Each limit comes from Limit.
func CapacityQuota(name string, labels, limits map[string]string, spared ...string) Map {
	selector := Map{"matchLabels": labels}
	var expressions []Map
	for _, key := range spared {
		expressions = append(expressions, Map{"key": key, "operator": "NotIn", "values": []string{"true"}})
		selector["matchExpressions"] = expressions
	}
	return Object("autoscaling.x-k8s.io/v1beta1", "CapacityQuota", name, Map{
		"spec": Map{"selector": selector, "limits": Map{"resources": limits}},
	})
}

// Note is something to know about an object of the input.
type Note struct {
	// Object is "Kind/name".
	Object  string `json:"object"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

// String is one line, with nothing in it that a terminal or YAML would act on.
func (n Note) String() string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%s:%d: %s: %s", n.File, n.Line, strings.TrimSpace(n.Object+" "+n.Path), n.Message))
}

// Section lists notes under a title. It is empty when there are none.
func Section(title string, notes []Note) string {
	if len(notes) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(title + ":\n")
	for _, note := range notes {
		b.WriteString("  " + note.String() + "\n")
	}
	return b.String()
}

// YAML writes objects for kubectl apply, below some sections as comments.
func YAML(sections string, objects []any) ([]byte, error) {
	var out bytes.Buffer
	for line := range strings.Lines(sections) {
		out.WriteString("# " + line)
	}
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return nil, err
		}
		out.WriteString("---\n")
		out.Write(text)
	}
	return out.Bytes(), nil
}
