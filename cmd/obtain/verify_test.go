package main

import (
	"context"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
)

func init() { scriptCommands["bundle-of-version"] = bundleOfVersion }

// bundleOfVersion seals a plan as another planner would have, and writes its
// bundle: bundle-of-version VERSION BUILD FILE
func bundleOfVersion(ts *testscript.TestScript, _ bool, args []string) {
	ctx := context.Background()
	s, err := store.Open(ctx, store.Options{DataDir: ts.Getenv("OBTAIN_DATA_DIR")})
	ts.Check(err)
	defer s.Close()
	ts.Check(s.SavePlan(ctx, &plan.Plan{ID: "old", PlannerVersion: args[0], PlannerBuild: args[1]}, []byte(`{}`), nil, nil))
	file, err := s.Bundle(ctx, "old")
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), file, 0o600))
}
