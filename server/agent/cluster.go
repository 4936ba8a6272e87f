package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/computeclass/fix"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
)

const saveNamespace = "kubectl get pods,jobs,events -n NAMESPACE -o yaml"

// objects reads the argument of that name: the text of a file, or else the objects themselves.
func objects(argument json.RawMessage) (*kubefile.Input, error) {
	var text string
	if json.Unmarshal(argument, &text) != nil {
		text = string(argument)
	}
	limits := kubefile.FileLimits
	limits.Values = yamldoc.MaxValues
	in, err := kubefile.ParseWithin("objects", []byte(text), limits)
	switch {
	case err != nil:
		return nil, input.Bad("objects", "%v; send fewer", err)
	case len(in.Objects) == 0:
		return nil, input.Bad("objects", "want Kubernetes objects as YAML or JSON text; no file is read%s",
			lo.TernaryF(len(in.Problems) > 0, func() string { return fmt.Sprintf(" (%v)", in.Err()) }, lo.Empty[string]))
	}
	return in, nil
}

type whyArguments struct {
	Name          string          `json:"name"`
	Objects       json.RawMessage `json:"objects"`
	Now           string          `json:"now"`
	Project       string          `json:"project"`
	Location      []string        `json:"location"`
	Nodes         int             `json:"nodes"`
	Interruptible bool            `json:"interruptible"`
}

func explainPendingPod(c call, a whyArguments) (reply, error) {
	request := app.WhyRequest{Name: a.Name, Now: time.Now().UTC().Truncate(time.Second)}
	request.Project, request.Locations, request.Nodes, request.Interruptible = a.Project, a.Location, a.Nodes, a.Interruptible
	target, err := request.Check()
	if err != nil {
		return reply{}, err
	}
	if a.Now != "" {
		if request.Now, err = times.Parse(a.Now); err != nil {
			return reply{}, input.Bad("now", "%v", err)
		}
	}
	snapshot, err := c.snapshot(target.Namespace, a.Objects)
	if err != nil {
		return reply{}, err
	}
	if request.Project == "" { // With --server, the objects then stay on this machine.
		answer, err := explain.Why(snapshot, target, request.Now)
		return reply{value: answer}, err
	}
	answer, err := c.UseCases.Why(c.ctx, c.caller, snapshot, request)
	if err != nil && answer != nil {
		answer.Remedy = nil
		return reply{value: answer, summary: []string{"Google could not be asked for a remedy; plan_capacity would say why. The cause stands."}}, nil
	}
	if err == nil && answer.Remedy != nil {
		// The proposed come first. The hopeless are worth reading only where there is nothing else.
		proposed, others := lo.FilterReject(answer.Remedy.Options, func(o explain.Option, _ int) bool { return o.Proposed })
		answer.Remedy.Options = slices.Concat(proposed, lo.Filter(others, func(o explain.Option, _ int) bool { return o.Withheld != "" || len(proposed) == 0 }))
	}
	return reply{value: answer}, err
}

// snapshot is the objects that were given, or else the operator's cluster.
func (c call) snapshot(namespace string, argument json.RawMessage) (*cluster.Snapshot, error) {
	switch {
	case argument == nil && c.Cluster != nil:
		return c.Cluster(c.ctx, namespace)
	case argument == nil:
		return nil, input.Bad("objects", "no cluster is connected, so give the output of: %s", saveNamespace)
	}
	in, err := objects(argument)
	if err != nil {
		return nil, err
	}
	snapshot := cluster.New()
	return snapshot, snapshot.AddFiles(in)
}

type reviewArguments struct {
	Objects    json.RawMessage `json:"objects"`
	GKEVersion string          `json:"gkeVersion"`
	Mode       string          `json:"mode"`
	Project    string          `json:"project"`
	Region     string          `json:"region"`
}

func reviewClass(c call, a reviewArguments) (reply, error) {
	options, faults := app.LintOptions(a.GKEVersion, a.Mode, a.Project, a.Region)
	if len(faults) > 0 {
		return reply{}, faults
	}
	in, err := objects(a.Objects)
	if err != nil {
		return reply{}, err
	}
	var result lint.Result
	if a.Project == "" {
		result = lint.Check(in, options)
	} else if result, err = c.UseCases.Lint(c.ctx, c.caller, in, options, a.Project, a.Region); err != nil {
		return reply{}, err
	}
	// If the list is cut, the errors are kept.
	gravity := func(f lint.Finding) int {
		return cmp.Or(slices.Index([]lint.Severity{lint.Error, lint.Warning}, f.Severity)+1, 3)
	}
	slices.SortStableFunc(result.Findings, func(a, b lint.Finding) int { return gravity(a) - gravity(b) })
	return withCorrection(result, fix.Apply(in, options)), nil
}

func withCorrection(review lint.Result, fixed fix.Result) reply {
	counts := func(findings []lint.Finding) string {
		return fmt.Sprintf("Errors: %d. Warnings: %d.", lint.Count(findings, lint.Error), lint.Count(findings, lint.Warning))
	}
	r := reply{value: review, summary: []string{fmt.Sprintf("ComputeClasses: %d. %s", review.Classes, counts(review.Findings))}, narrow: "Review fewer classes at a time."}
	switch file := lo.FirstOrEmpty(fixed.Files); {
	case file.Diff == "":
	case len(file.Text) > pieceBytes:
		r.summary = append(r.summary, "The corrected text is too long to return. "+r.narrow)
	default:
		r.summary = append(r.summary, "Left in the corrected text, of which Google was not asked: "+counts(fixed.Findings))
		r.corrected, r.value = file.Text, struct {
			lint.Result
			Changes []fix.Change `json:"changes"`
		}{review, fixed.Changes}
	}
	return r
}
