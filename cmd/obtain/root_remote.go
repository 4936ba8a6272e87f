//nolint:bodyclose // remote.JSON and remote.Bytes close the bodies.
package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/remote"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/textfile"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

const (
	tokenVariable = "OBTAIN_TOKEN"
	maxTokenBytes = 32 << 10
)

// errNeedsLocal stops a command from quietly using another store than the one that was named.
var errNeedsLocal error = input.Bad("--server", "this command needs this machine's own database, key or Google credentials, so it cannot run on a server; "+
	"to run it here, leave out --server and unset OBTAIN_SERVER")

// client returns the client for --server.
func (a *cli) client(cmd *cobra.Command) (*openapi.Client, error) {
	token, err := a.token(cmd)
	if err != nil {
		return nil, err
	}
	return remote.New(remote.Options{URL: a.server, Token: token, OnRetry: func(cause error, wait time.Duration) {
		cmd.PrintErrf("obtain: %s; trying again in %s\n", doc.Inert(cause.Error()), wait)
	}})
}

// token never quotes what it read.
func (a *cli) token(cmd *cobra.Command) (string, error) {
	source, token := tokenVariable, os.Getenv(tokenVariable)
	if a.tokenFile != "" {
		data, err := readFile(cmd, a.tokenFile, maxTokenBytes)
		if err != nil {
			return "", input.Bad("--token-file", "%v", err)
		}
		source, token = "--token-file", string(textfile.UTF8(data))
	}
	token = strings.TrimSpace(token)
	if token == "" && a.tokenFile != "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", input.Bad(source, "want one token and nothing else, as 'obtain token' prints it")
	}
	return token, nil
}

// served has a server make and keep the plans.
type served struct{ client *openapi.Client }

func (s served) MakePlan(ctx context.Context, order app.Order) (*plan.Plan, error) {
	if faults := slices.Clone(order.Faults); len(faults) > 0 {
		// The server would plan what is left of the request, so its other faults are
		// found here. Whether a project is missing, only the server's defaults can say.
		faults.Merge(planner.Check(planner.Input{Now: time.Now(), Request: order.Request, Defaults: plan.Defaults{Project: demoProject}}))
		return nil, faults
	}
	return remote.JSON[*plan.Plan](s.client.CreatePlan(ctx, nil, order.Request))
}

func (s served) Plan(ctx context.Context, id string) (*plan.Plan, error) {
	return remote.JSON[*plan.Plan](s.client.GetPlan(ctx, id))
}

func (s served) Plans(ctx context.Context, f store.PlanFilter) (store.Page[plan.Summary], error) {
	return remote.JSON[store.Page[plan.Summary]](s.client.ListPlans(ctx, &openapi.ListPlansParams{
		Project: f.Project, Name: f.Name, Kind: f.Kind, Verdict: f.Verdict, MachineType: f.MachineType, PreviousPlanID: f.PreviousPlanID,
		Since: unlessZero(f.Since), Until: unlessZero(f.Until), PageSize: unlessZero(f.PageSize), PageToken: f.PageToken,
	}))
}

func (s served) Bundle(ctx context.Context, planID string) ([]byte, error) {
	return remote.Bytes(s.client.GetPlanBundle(ctx, planID))
}

func (s served) Record(ctx context.Context, id string) (store.LoggedRecord, error) {
	return remote.JSON[store.LoggedRecord](s.client.GetEvidence(ctx, id))
}

func (s served) Records(ctx context.Context, f store.RecordFilter) (store.Page[evidence.Record], error) {
	return remote.JSON[store.Page[evidence.Record]](s.client.ListEvidence(ctx, &openapi.ListEvidenceParams{
		Project: f.Project, PlanID: f.PlanID, Type: f.Type, Status: f.Status, Region: f.Region, MachineType: f.MachineType, Origin: f.Origin,
		Since: unlessZero(f.Since), Until: unlessZero(f.Until), PageSize: unlessZero(f.PageSize), PageToken: f.PageToken,
	}))
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
