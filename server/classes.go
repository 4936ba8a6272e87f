package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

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

// withObjects runs work on the Kubernetes objects of the body, under a name
// for findings to use. work sends the reply.
func (c *call) withObjects(limit bodyLimit, file string, faults input.Faults, work func(*kubefile.Input)) {
	if len(faults) > 0 {
		c.fail(faults)
		return
	}
	if in, err := c.objects(limit, cmp.Or(file, kubefile.Stdin)); err != nil {
		c.fail(err)
	} else if len(in.Objects) == 0 && len(in.Problems) == 0 {
		c.fail(input.Bad("", "the body is empty"))
	} else {
		work(in)
	}
}

// mayProbe admits a request that names a project before its body is read, as the
// guard does on the routes that always ask Google. It returns the project's id.
func (s *Server) mayProbe(c *call, project string) (string, error) {
	if project == "" {
		return "", nil
	}
	id, ok := plan.ProjectID(project)
	if !ok {
		return "", input.Bad("project", "%q is not a project id", input.Clip(project))
	}
	return id, s.awaitTurn(c, id)
}

func gkeVersion(text string) (computeclass.Version, input.Faults) {
	version, err := computeclass.ParseVersion(text)
	if err != nil {
		return "", input.Bad("gkeVersion", "%v", err)
	}
	return version, nil
}

// LintClasses reviews ComputeClasses, and with a project asks Google about them.
func (s *Server) LintClasses(_ http.ResponseWriter, r *http.Request, params openapi.LintClassesParams) {
	c := callOf(r)
	project, err := s.mayProbe(c, params.Project)
	if err != nil {
		c.fail(err)
		return
	}
	version, faults := gkeVersion(params.GkeVersion)
	if project == "" && params.Region != "" {
		faults.Add("project", "a region is for asking Google, which needs a project")
	}
	c.withObjects(manifestLimit, params.File, faults, func(in *kubefile.Input) {
		var result lint.Result
		if options := (lint.Options{GKEVersion: version}); project == "" {
			result = lint.Check(in, options)
		} else {
			result, err = s.app.Lint(c.ctx, c.caller, in, options, project, params.Region)
		}
		if err != nil || params.Output != openapi.SARIFOutput {
			c.reply(result, err)
			return
		}
		data, err := json.Marshal(result.SARIF())
		c.send(http.StatusOK, "application/sarif+json", data, err)
	})
}

// FixClasses corrects ComputeClasses.
func (*Server) FixClasses(_ http.ResponseWriter, r *http.Request, params openapi.FixClassesParams) {
	c := callOf(r)
	version, faults := gkeVersion(params.GkeVersion)
	c.withObjects(manifestLimit, params.File, faults, func(in *kubefile.Input) {
		c.reply(fix.Apply(in, lint.Options{GKEVersion: version}), nil)
	})
}

// ExplainClasses diagnoses the classes of a saved cluster.
func (s *Server) ExplainClasses(_ http.ResponseWriter, r *http.Request, params openapi.ExplainClassesParams) {
	c := callOf(r)
	var request app.ExplainRequest
	request.Class, request.Pod, request.Now = params.Class, params.Pod, valueOr(params.Now, time.Time{})
	request.Locations, request.Nodes, request.Interruptible = params.Location, valueOr(params.Nodes, 0), valueOr(params.Interruptible, false)
	var err error
	if request.Project, err = s.mayProbe(c, params.Project); err == nil {
		err = request.Check()
	}
	if err != nil {
		c.fail(err)
		return
	}
	c.withObjects(snapshotLimit, params.File, nil, func(in *kubefile.Input) {
		snapshot := cluster.New()
		if err := snapshot.AddFiles(in); err != nil {
			c.fail(err)
			return
		}
		c.reply(s.app.Explain(c.ctx, c.caller, snapshot, request))
	})
}

// ConvertNodePools turns Karpenter's NodePools into ComputeClasses.
func (*Server) ConvertNodePools(_ http.ResponseWriter, r *http.Request, params openapi.ConvertNodePoolsParams) {
	c := callOf(r)
	version, faults := gkeVersion(params.GkeVersion)
	c.withObjects(manifestLimit, params.File, faults, func(in *kubefile.Input) {
		c.reply(convert.NodePools(in, convert.Options{GKEVersion: version, Namespace: params.Namespace}))
	})
}

// GovernClasses writes the objects that guard ComputeClasses.
func (*Server) GovernClasses(_ http.ResponseWriter, r *http.Request, params openapi.GovernClassesParams) {
	c := callOf(r)
	version, faults := gkeVersion(params.GkeVersion)
	options := govern.Options{
		Class: params.Class, Editors: params.Editor, Namespaces: params.Namespace, Enforce: valueOr(params.Enforce, false), GKEVersion: version,
		Limits:    pairs("limit", "cpu=512", params.Limit, func(text string) (string, error) { return text, nil }, &faults),
		Committed: pairs("committed", "n4=100", params.Committed, strconv.Atoi, &faults),
	}
	c.withObjects(manifestLimit, params.File, faults, func(in *kubefile.Input) { c.reply(govern.Classes(in, options)) })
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
