package server_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"golang.org/x/mod/sumdb/tlog"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

func TestTheGeneratedClientGoesFromARequestToABundleThatVerifies(t *testing.T) {
	t.Parallel()
	s, ctx := testserver.Start(t, testserver.Options{}), t.Context()
	api, err := openapi.NewClientWithResponses(s.URL, openapi.WithHTTPClient(s.HTTP))
	if err != nil {
		t.Fatal(err)
	}
	made, err := api.CreatePlanWithResponse(ctx, &openapi.CreatePlanParams{}, plan.Request{
		Project: home, Shape: catalog.Want{Accelerator: "tpu-v5e", Nodes: new(64)}, Locations: []string{"us-central1-a"}, Duration: "12h", Within: "48h",
	})
	if err != nil || made.JSON201 == nil {
		t.Fatalf("making a plan: %v, %+v", err, made)
	}
	p := made.JSON201
	if again := s.Get(t, made.HTTPResponse.Header.Get("Location")); !bytes.Equal(again.Body, made.Body) {
		t.Errorf("the plan reads back changed: %.300s", again.Body)
	}
	list, err := api.ListPlansWithResponse(ctx, &openapi.ListPlansParams{Kind: plan.Job, Since: &p.CreatedAt})
	if err != nil || list.JSON200 == nil || len(list.JSON200.Items) != 1 || list.JSON200.Items[0].Caller != "local" {
		t.Errorf("listing plans: %v, %+v", err, list.JSON200)
	}
	manifests, err := api.GetPlanManifestsWithResponse(ctx, p.ID, &openapi.GetPlanManifestsParams{})
	if err != nil || !bytes.Contains(manifests.Body, []byte("kind: Job")) {
		t.Errorf("getting the manifests: %v", err)
	}
	missing, err := api.GetPlanWithResponse(ctx, "missing")
	if err != nil || missing.ApplicationProblemJSONDefault.Status != http.StatusNotFound {
		t.Errorf("getting a missing plan: %v, %+v", err, missing)
	}
	verification, err := app.Verify(ctx, s.Get(t, "/v1/plans/"+p.ID+"/bundle").Body, s.Get(t, "/v1/log/key").Body)
	if err != nil || !verification.Replayed {
		t.Errorf("verifying the bundle: %v, %+v", err, verification)
	}
}

func TestManifestsComeOneSetAtATime(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	p := s.Plan(t, job(home))
	path := "/v1/plans/" + p.ID + "/manifests"
	byDefault := s.Get(t, path).Want(t, http.StatusOK).Body
	unknown := s.Get(t, path+"?pairId=other").Want(t, http.StatusNotFound).Body
	for _, set := range p.Sets {
		chosen := s.Get(t, path+"?pairId="+set.PairID).Want(t, http.StatusOK).Body
		if recommended := set.PairID == p.Recommendation.PairID; bytes.Equal(chosen, byDefault) != recommended {
			t.Errorf("set %s, recommended: %t, and the default disagree", set.PairID, recommended)
		}
		if !bytes.Contains(unknown, []byte(set.PairID)) {
			t.Errorf("the 404 does not offer %s: %s", set.PairID, unknown)
		}
	}
}

func TestEachProbeIsStoredAndPassesTheSchemaThatIsServedForIt(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	const request = "{project: acme-ml, region: us-central1, shape: {accelerator: h100, nodes: 1}, duration: 12h, within: 7d}"
	for kind, want := range map[string]evidence.Type{
		"quota": evidence.Quota, "reservations": evidence.Reservations, "capacity": evidence.Capacity,
		"capacity-history": evidence.CapacityHistory, "calendar": evidence.Calendar,
	} {
		made := s.Post(t, "/v1/probes/"+kind, request).Want(t, http.StatusCreated)
		read := s.Get(t, made.Header.Get("Location")).Want(t, http.StatusOK)
		record := testserver.JSON[openapi.LoggedEvidence](t, read).Record
		if record.Type != want || record.Status != evidence.Completed || !json.Valid(record.Exchanges[0].ResponseBody.Bytes) {
			t.Errorf("%s: got %.300s", kind, read.Body)
		}
		if diff := cmp.Diff(testserver.JSON[evidence.Record](t, made), record); diff != "" {
			t.Errorf("%s reads back changed:\n%s", kind, diff)
		}
		schema := jsonschema.MustCompileString("urn:schema", string(s.Get(t, "/v1/schemas/"+string(want)).Body))
		if err := schema.Validate(testserver.JSON[any](t, made)); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestFiltersNarrowAListAndPagesCoverIt(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	first := s.Plan(t, job(home, "name: first"))
	design := s.Plan(t, "{project: other, shape: {machineType: n2-standard-8, nodes: 2}, locations: [europe-west4]}")
	list := func(path string) (ids []string) {
		for token := ""; ; {
			page := testserver.JSON[struct {
				Items         []struct{ ID string }
				NextPageToken string
			}](t, s.Get(t, path+"&pageSize=3&pageToken="+token).Want(t, http.StatusOK))
			for _, item := range page.Items {
				ids = append(ids, item.ID)
			}
			if token = page.NextPageToken; token == "" {
				return slices.Sorted(slices.Values(ids))
			}
		}
	}
	cited := func(p *plan.Plan, only evidence.Type) (ids []string) {
		for _, c := range p.Evidence {
			if only == "" || c.Type == only {
				ids = append(ids, c.ID)
			}
		}
		return slices.Sorted(slices.Values(ids))
	}
	tomorrow := url.QueryEscape(first.CreatedAt.Add(24 * time.Hour).Format("2006/01/02 15:04 -07:00"))
	for path, want := range map[string][]string{
		"/v1/plans?project=ACME-ML":                               {first.ID},
		"/v1/plans?name=First&until=" + tomorrow:                  {first.ID},
		"/v1/plans?kind=Design":                                   {design.ID},
		"/v1/plans?machineType=n2-standard-8":                     {design.ID},
		"/v1/plans?verdict=blocked":                               nil,
		"/v1/plans?previousPlanId=" + first.ID:                    nil,
		"/v1/plans?since=" + tomorrow:                             nil,
		"/v1/plans?until=2020-01-01T00:00:00Z":                    nil,
		"/v1/plans?project=projects/":                             nil,
		"/v1/evidence?planId=" + first.ID:                         cited(first, ""),
		"/v1/evidence?project=acme-ml&origin=simulated":           cited(first, ""),
		"/v1/evidence?type=quota_check&region=Europe-West4":       cited(design, evidence.Quota),
		"/v1/evidence?type=quota_check&machineType=n2-standard-8": cited(design, evidence.Quota),
		"/v1/evidence?status=failed":                              nil,
		"/v1/evidence?origin=live":                                nil,
		"/v1/evidence?since=" + tomorrow:                          nil,
		"/v1/evidence?until=2020-01-01T00:00:00Z":                 nil,
	} {
		if diff := cmp.Diff(want, list(path)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}

func TestAConsistencyProofJoinsTwoCheckpoints(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	grow := func() tlog.Tree {
		s.Plan(t, job(home))
		lines := strings.Split(string(s.Get(t, "/v1/log/checkpoint").Body), "\n")
		size, _ := strconv.ParseInt(lines[1], 10, 64)
		root, _ := tlog.ParseHash(lines[2])
		return tlog.Tree{N: size, Hash: root}
	}
	earlier, later := grow(), grow()
	proof := testserver.JSON[openapi.ConsistencyProof](t, s.Get(t, "/v1/log/consistency?from="+strconv.FormatInt(earlier.N, 10)).Want(t, http.StatusOK))
	if err := tlog.CheckTree(proof.Hashes, later.N, later.Hash, earlier.N, earlier.Hash); err != nil {
		t.Error(err)
	}
	s.Get(t, "/v1/log/consistency?from=1&to=1").Want(t, http.StatusOK)
	if got := s.Get(t, "/v1/log/consistency?from=1&to=1000000").Faults(t); !slices.Equal(got, []string{"to"}) {
		t.Errorf("a size beyond the log: faults at %q", got)
	}
}
