package app

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/plan"
)

// MaxLintShapes is how many different shapes one review may ask Google about.
const MaxLintShapes = 100

// LintOptions reads a review's options as a caller spelled them. Any may be empty.
func LintOptions(gkeVersion, mode, project, region string) (options lint.Options, faults input.Faults) {
	var err error
	if options.GKEVersion, err = computeclass.ParseVersion(gkeVersion); err != nil {
		faults.Add("gkeVersion", "%v", err)
	}
	if options.Mode, err = computeclass.ParseMode(mode); err != nil {
		faults.Add("mode", "%v", err)
	}
	if project == "" && region != "" {
		faults.Add("project", "a region is for asking Google, which needs a project")
	}
	return options, faults
}

// Lint reviews ComputeClasses, with a live verdict on each priority in a
// project and a region. The probes are stored as evidence.
func (a *App) Lint(ctx context.Context, caller access.Caller, in *kubefile.Input, options lint.Options, project, region string) (lint.Result, error) {
	ctx, done, err := a.admitRequest(ctx, caller, plan.Request{Project: project})
	if err != nil {
		return lint.Result{}, err
	}
	defer done()
	if region = lower(region); !catalog.IsRegion(region) {
		return lint.Result{}, input.Bad("region", "want the cluster's region, such as us-central1, got %q", input.Clip(region))
	}
	result, err := lint.NewReview(in, options).Live(region, func(questions []lint.Question) ([]plan.Weighed, error) {
		return a.answer(ctx, project, questions)
	})
	result.Origin = a.origin
	return result, err
}

// batch is the shapes to weigh in one set of locations, each once.
type batch struct {
	locations []string
	shapes    []catalog.Shape
	weighed   []plan.Weighed
}

func (b *batch) indexOf(shape catalog.Shape) int {
	return slices.IndexFunc(b.shapes, func(other catalog.Shape) bool { return reflect.DeepEqual(shape, other) })
}

func (a *App) answer(ctx context.Context, project string, questions []lint.Question) ([]plan.Weighed, error) {
	batches, batchOf, shapes := map[string]*batch{}, make([]*batch, len(questions)), 0
	for i, q := range questions {
		key := strings.Join(q.Locations, " ")
		if batches[key] == nil {
			batches[key] = &batch{locations: q.Locations}
		}
		batchOf[i] = batches[key]
		if batchOf[i].indexOf(q.Shape) < 0 {
			batchOf[i].shapes = append(batchOf[i].shapes, q.Shape)
			shapes++
		}
		if shapes > MaxLintShapes {
			return nil, input.Bad("", "the priorities come to more than the limit of %d shapes to probe; review fewer classes at once", MaxLintShapes)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, b := range batches {
		group.Go(func() error { return a.weighBatch(ctx, project, b) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	answers := make([]plan.Weighed, len(questions))
	for i, q := range questions {
		answers[i] = batchOf[i].weighed[batchOf[i].indexOf(q.Shape)]
	}
	return answers, nil
}

// weighBatch takes a zone that does not exist as a fault of its priorities,
// which must not keep the others from being judged.
func (a *App) weighBatch(ctx context.Context, project string, b *batch) (err error) {
	b.weighed, err = a.weigh(ctx, project, b.locations, b.shapes)
	faults, isBadInput := errors.AsType[input.Faults](err)
	if !isBadInput || slices.ContainsFunc(faults, func(f input.Fault) bool { return !strings.HasPrefix(f.Path, "locations") }) {
		return err
	}
	if catalog.IsRegion(b.locations[0]) {
		return input.Bad("region", "%s", faults[0].Message)
	}
	unknown := plan.Path{Judgement: plan.Judgement{
		Verdict: plan.Unknown, Reasons: []plan.Reason{{Code: plan.ReasonUnknownZone, Message: "It was not probed: " + faults[0].Message}}, Evidence: []string{},
	}}
	all := plan.Weighed{Paths: plan.Paths{OnDemand: unknown, Spot: unknown, FlexStart: unknown}, Reservation: unknown.Judgement}
	b.weighed = slices.Repeat([]plan.Weighed{all}, len(b.shapes))
	return nil
}
