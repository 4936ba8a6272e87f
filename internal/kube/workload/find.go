package workload

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
)

// apiGroups gives each kind's group. Other projects use the same kind names.
var apiGroups = map[string]string{Job: "batch", JobSet: "jobset.x-k8s.io", RayJob: "ray.io"}

// Find returns, as JSON, the one Job, JobSet or RayJob in a YAML or JSON file.
// The file may hold other objects too, or a list as kubectl prints it.
func Find(file []byte) (json.RawMessage, input.Faults) {
	documents, err := yamldoc.Documents(file)
	if faults, ok := errors.AsType[input.Faults](err); ok {
		return nil, input.Bad("workload", "%s", faults[0].Message)
	}
	var found, others []map[string]any
	for _, object := range objects(documents) {
		group, _, _ := strings.Cut(as[string](object["apiVersion"]), "/")
		if want, ok := apiGroups[as[string](object["kind"])]; ok && group == want {
			found = append(found, object)
		} else {
			others = append(others, object)
		}
	}
	switch {
	case len(found) > 1:
		return nil, input.Bad("workload", "a plan is for one workload, and this has %d: %s", len(found), describe(found))
	case len(found) == 0:
		return nil, input.Bad("workload", "expected a Job (batch/v1), JobSet (jobset.x-k8s.io) or RayJob (ray.io), and found %s", describe(others))
	}
	raw, err := json.Marshal(found[0])
	if err != nil {
		return nil, input.Bad("workload", "it holds a value that Kubernetes cannot store: %v", err)
	}
	return raw, nil
}

// objects flattens lists, and passes over what is not an object.
func objects(values []any) []map[string]any {
	var all []map[string]any
	for _, value := range values {
		switch object := as[map[string]any](value); {
		case object == nil:
			all = append(all, objects(as[[]any](value))...)
		case strings.HasSuffix(as[string](object["kind"]), "List"):
			all = append(all, objects(as[[]any](object["items"]))...)
		default:
			all = append(all, object)
		}
	}
	return all
}

func describe(all []map[string]any) string {
	const most = 5
	var words []string
	for _, object := range all[:min(len(all), most)] {
		text := "a document with no kind"
		if kind := as[string](object["kind"]); kind != "" {
			text = fmt.Sprintf("%q", input.Clip(strings.TrimSpace(as[string](object["apiVersion"])+" "+kind+" "+as[string](child(object, "metadata")["name"]))))
		}
		words = append(words, text)
	}
	switch {
	case len(all) == 0:
		return "no Kubernetes object"
	case len(all) > most:
		words = append(words, "more")
	}
	return strings.Join(slices.Compact(words), ", ")
}
