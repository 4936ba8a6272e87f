package server

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"k8s.io/utils/ptr"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/convert"
	"example.com/obtain/internal/computeclass/fix"
	"example.com/obtain/internal/computeclass/govern"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// mayProbe admits a request that names a project before its body is read, as the
// guard does on the routes that always ask Google. It returns the project's id.
func (c *call) mayProbe(project string) (string, error) {
	if project == "" {
		return "", nil
	}
	id, ok := plan.ProjectID(project)
	if !ok {
		return "", input.Bad("project", "%q is not a project id", input.Clip(project))
	}
	return id, c.awaitTurn(id)
}

func gkeVersion(text string) (computeclass.Version, input.Faults) {
	version, err := computeclass.ParseVersion(text)
	if err != nil {
		return "", input.Bad("gkeVersion", "%v", err)
	}
	return version, nil
}

func lintClasses(c *call, params openapi.LintClassesParams) error {
	project, err := c.mayProbe(params.Project)
	if err != nil {
		return err
	}
	options, faults := app.LintOptions(params.GkeVersion, params.Mode, project, params.Region)
	in, err := c.objects(manifestLimit, faults)
	if err != nil {
		return err
	}
	var result lint.Result
	if project == "" {
		result = lint.Check(in, options)
	} else {
		result, err = c.app.Lint(c.ctx, c.caller, in, options, project, params.Region)
	}
	if err != nil || params.Output != openapi.SARIFOutput {
		return c.reply(result, err)
	}
	data, err := json.Marshal(result.SARIF())
	return c.send("application/sarif+json", data, err)
}

func fixClasses(c *call, params openapi.FixClassesParams) error {
	options, faults := app.LintOptions(params.GkeVersion, params.Mode, "", "")
	in, err := c.objects(manifestLimit, faults)
	if err != nil {
		return err
	}
	return c.reply(fix.Apply(in, options), nil)
}

func explainClasses(c *call, params openapi.ExplainClassesParams) (err error) {
	var request app.ExplainRequest
	request.Class, request.Pod, request.Now = params.Class, params.Pod, ptr.Deref(params.Now, time.Time{})
	request.Locations, request.Nodes, request.Interruptible = params.Location, ptr.Deref(params.Nodes, 0), ptr.Deref(params.Interruptible, false)
	if request.Project, err = c.mayProbe(params.Project); err != nil {
		return err
	}
	if err := request.Check(); err != nil {
		return err
	}
	snapshot, err := c.snapshot()
	if err != nil {
		return err
	}
	return c.reply(c.app.Explain(c.ctx, c.caller, snapshot, request))
}

func why(c *call, params openapi.WhyParams) (err error) {
	request := app.WhyRequest{Name: params.Name, Now: ptr.Deref(params.Now, time.Time{})}
	request.Locations, request.Nodes, request.Interruptible = params.Location, ptr.Deref(params.Nodes, 0), ptr.Deref(params.Interruptible, false)
	if request.Project, err = c.mayProbe(params.Project); err != nil {
		return err
	}
	if _, err := request.Check(); err != nil {
		return err
	}
	snapshot, err := c.snapshot()
	if err != nil {
		return err
	}
	return c.reply(c.app.Why(c.ctx, c.caller, snapshot, request))
}

// snapshot reads the body as what was saved of a cluster.
func (c *call) snapshot() (*cluster.Snapshot, error) {
	in, err := c.objects(snapshotLimit, nil)
	if err != nil {
		return nil, err
	}
	snapshot := cluster.New()
	return snapshot, snapshot.AddFiles(in)
}

func convertNodePools(c *call, params openapi.ConvertNodePoolsParams) error {
	version, faults := gkeVersion(params.GkeVersion)
	in, err := c.objects(manifestLimit, faults)
	if err != nil {
		return err
	}
	return c.reply(convert.NodePools(in, convert.Options{GKEVersion: version, Namespace: params.Namespace}))
}

func governClasses(c *call, params openapi.GovernClassesParams) error {
	version, faults := gkeVersion(params.GkeVersion)
	options := govern.Options{
		Class: params.Class, Editors: params.Editor, Namespaces: params.Namespace, Enforce: ptr.Deref(params.Enforce, false), GKEVersion: version,
		Limits:    pairs("limit", "cpu=512", params.Limit, func(text string) (string, error) { return text, nil }, &faults),
		Committed: pairs("committed", "n4=100", params.Committed, strconv.Atoi, &faults),
	}
	in, err := c.objects(manifestLimit, faults)
	if err != nil {
		return err
	}
	classes := lo.CountBy(in.Objects, func(o kubefile.Object) bool {
		return strings.EqualFold(o.Kind, computeclass.Kind) && (options.Class == "" || strings.EqualFold(o.Name, options.Class))
	})
	if err := c.roomToGovern(min(classes, govern.MaxClasses), len(options.Editors)+len(options.Namespaces)); err != nil {
		return err
	}
	return c.reply(govern.Classes(in, options))
}

// roomToGovern allows for a reply that repeats every editor and namespace for each class.
func (c *call) roomToGovern(classes, entries int) error {
	const perClass, perEntry, perByte, most = 16 << 10, 512, 8, memoryAtOnce / 4
	each := perClass + perEntry*min(entries, 2*govern.MaxEntries) + perByte*len(c.r.URL.RawQuery)
	if classes*each > most {
		return problem(http.StatusRequestEntityTooLarge, "with these editors and namespaces, the limit is %d classes in one request", most/each)
	}
	return c.moreRoom(int64(classes * each))
}

// pairs reads a parameter whose values are written NAME=VALUE.
func pairs[T any](parameter, example string, items []string, read func(string) (T, error), faults *input.Faults) map[string]T {
	values := map[string]T{}
	for _, item := range items {
		name, text, found := strings.Cut(item, "=")
		value, err := read(text)
		if _, twice := values[name]; twice {
			faults.Add(parameter, "%q is given twice", input.Clip(name))
		} else if !found || err != nil {
			faults.Add(parameter, "want a value such as %s, got %q", example, input.Clip(item))
		}
		values[name] = value
	}
	return values
}
