package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// Set OBTAIN_TEST_UPDATE=1 to rewrite the files.
func TestReportsMatchTheirGoldenFiles(t *testing.T) {
	for name, got := range map[string]string{"testdata/job.txt": text(t, job()), "testdata/job.md": string(report.Markdown(job()))} {
		if os.Getenv("OBTAIN_TEST_UPDATE") != "" {
			if err := os.WriteFile(name, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestBothFormsSay(t *testing.T) {
	tests := map[string]struct {
		change        func(*plan.Plan)
		want, wantNot []string
	}{
		"a live plan is not called simulated, and fresh evidence has no age": {
			change:  func(*plan.Plan) {},
			wantNot: []string{"SIMULATED", "before this plan"},
		},
		"a simulated plan is marked": {
			change: func(p *plan.Plan) { p.Origin = evidence.Simulated },
			want:   []string{"SIMULATED"},
		},
		"reused evidence has its age beside the path that rests on it": {
			change: func(p *plan.Plan) {
				p.Evidence[1].ObservedAt, p.Paths.Spot.Evidence = now.Add(-6*time.Hour), []string{"e2"}
			},
			want:    []string{"Spot could not be scored. (Evidence observed 6h before this plan.)"},
			wantNot: []string{"Quota is 16 short. (Evidence"},
		},
		"a yes that rests on quota alone says so": {
			change:  func(p *plan.Plan) { p.Recommendation.Path = catalog.OnDemand },
			want:    []string{"On-Demand in us-central1-a from 2027-03-05T09:00:00Z: quota fits, capacity unverified."},
			wantNot: []string{"Yes:"},
		},
		"an unknown answer is neither a yes nor a no": {
			change:  func(p *plan.Plan) { p.Recommendation.Path, p.Recommendation.Verdict = catalog.Spot, plan.Unknown },
			want:    []string{"Unknown: no path is known to work.", "Must start by"},
			wantNot: []string{"Yes:", "No:", "(recommended)", "Apply by"},
		},
		"a no gives the obstacle and a way forward": {
			change: func(p *plan.Plan) { p.Recommendation = nil },
			want:   []string{"No: no path can serve this request with today's quota.", "Instead"},
		},
		"a calendar that could not be read keeps the answer from being a no": {
			change: func(p *plan.Plan) {
				p.Recommendation, p.Windows, p.Calendar.Judgement = nil, nil, judgement(plan.Unknown, "It was throttled.")
			},
			want:    []string{"Unknown: no path is known to work", "It was throttled."},
			wantNot: []string{"No:"},
		},
		"notes that two sets share are given once": {
			change: func(p *plan.Plan) {
				p.Sets[0].Notes, p.Sets[1].Notes = []string{"One.", "Two.", "Three."}, []string{"One.", "Two.", "Four."}
			},
			want: []string{"The first 2 notes on set 1 hold for this one too.", "Four."},
		},
		"a design has no future windows": {
			change:  func(p *plan.Plan) { p.Kind, p.Calendar, p.Windows = plan.Design, nil, nil },
			want:    []string{"a cluster design for 32 H100 GPUs", "Provisioning paths"},
			wantNot: []string{"Future windows", "Deadline"},
		},
		"a job without a window says why, and gives no terms": {
			change: func(p *plan.Plan) {
				p.Windows, p.Calendar.Judgement = nil, judgement(plan.Blocked, "A booking needs 87h of notice.")
			},
			want:    []string{"A booking needs 87h of notice.", "The job must start by 2027-03-07T21:00:00Z"},
			wantNot: []string{"billed against"},
		},
		"a tie for the first start names what broke it": {
			change: func(p *plan.Plan) {
				p.Windows[1].StartTime, p.Windows[1].Quota = p.Windows[0].StartTime, quota(64, 1)
				delete(p.ZoneStatuses, "us-central1-f")
			},
			want: []string{"with more quota headroom"},
		},
		"with a zone unread, no window is called the earliest": {change: func(*plan.Plan) {}, want: []string{"could be checked"}, wantNot: []string{"the earliest"}},
		"a first start is restated": {
			change: func(p *plan.Plan) { p.Request.NotBefore = "2027-03-02T09:00:00Z" },
			want:   []string{"Not before", "2027-03-02T09:00:00Z (+24h)"},
		},
		"a job that a reservation covers is told not to book": {
			change: func(p *plan.Plan) { p.Recommendation.Path = catalog.Reservation },
			want:   []string{"You need not book"},
		},
		"many zones with one status are counted": {
			change: func(p *plan.Plan) {
				p.Windows, p.ZoneStatuses = nil, map[string]plan.ZoneStatus{}
				for i := range 13 {
					p.ZoneStatuses[fmt.Sprintf("us-far%d-a", i)] = plan.NotSupported
				}
			},
			want:    []string{"all 13 allowed zones"},
			wantNot: []string{"us-far"},
		},
		"hardware without Flex-Start is not warned about it": {
			change:  func(p *plan.Plan) { p.Shape.Paths = []catalog.Path{catalog.OnDemand} },
			want:    []string{"12h, which must include start-up."},
			wantNot: []string{"Flex-Start nodes are deleted"},
		},
		"a window inside four days cannot be cancelled": {
			change: func(p *plan.Plan) { p.Windows[0] = windowAt(1, "us-central1-a", 95*time.Hour) },
			want:   []string{"once booked it cannot be cancelled"},
		},
		"a shortfall is stated beside the window that it does not block": {
			change: func(p *plan.Plan) { p.Windows[0].Quota = quota(8, 0) },
			want:   []string{"A booking needs no GPU or TPU quota", "24 short"},
		},
		"a cheaper path that is not viable is not offered beside a booking": {
			change:  func(p *plan.Plan) { p.Paths.FlexStart.Regions[0].Verdict = plan.Unknown },
			wantNot: []string{"Cheaper"},
		},
		"usage that could not be read is not zero": {
			change: func(p *plan.Plan) { p.Paths.OnDemand.Regions[0].Quota.Usage = nil },
			want:   []string{"at least 16 short", "unknown, of 16"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			p := job()
			tc.change(p)
			for _, got := range []string{text(t, p), string(report.Markdown(p))} {
				for _, want := range tc.want {
					if !strings.Contains(unwrapped(got), want) {
						t.Errorf("no %q in:\n%s", want, got)
					}
				}
				for _, unwanted := range tc.wantNot {
					if strings.Contains(unwrapped(got), unwanted) {
						t.Errorf("%q is in:\n%s", unwanted, got)
					}
				}
			}
		})
	}
}

func TestAWaitIsTickedOnlyIfItEndsInTime(t *testing.T) {
	tests := map[string]struct {
		wait, notBefore string
		kind            plan.Kind
		want            doc.Style
	}{
		"from now":                    {"2h", "", plan.Job, doc.Yes},
		"from notBefore":              {"2h", "2027-03-07T20:00:00Z", plan.Job, doc.Doubtful},
		"after GKE gives up, at 14 d": {"337h", "", plan.Design, doc.Doubtful},
	}
	for name, tc := range tests {
		p := job()
		p.Kind, p.Request.NotBefore = tc.kind, tc.notBefore
		p.Paths.FlexStart.Regions[0].Zones[0].EstimatedWait = tc.wait
		if tc.kind == plan.Design {
			p.MustStartBy = time.Time{}
		}
		if got := report.New(p).Grid.Regions[0].Zones[0].Mark(catalog.FlexStart).Style; got != tc.want {
			t.Errorf("%s: style %v, want %v", name, got, tc.want)
		}
	}
}

// wide spreads the job over regions of three zones each.
func wide(regions int) *plan.Plan {
	p := job()
	for i := range regions {
		region := fmt.Sprintf("us-far%d", i)
		var zones []plan.Zone
		for _, zone := range []string{region + "-a", region + "-b", region + "-c"} {
			zones = append(zones, plan.Zone{Zone: zone, Status: plan.Scored, Obtainability: new(0.5)})
			p.Windows = append(p.Windows, windowAt(len(p.Windows)+1, zone, 120*time.Hour))
			p.Evidence = append(p.Evidence, plan.Citation{ID: zone, Type: evidence.Capacity, ObservedAt: now, Commands: []string{"probe " + zone}})
		}
		for j, name := range plan.Provisioning {
			path := p.Paths.Of(name)
			path.Regions = append(path.Regions, plan.Region{Region: region, Judgement: path.Judgement, Quota: quota(int64(i+j), 0), Zones: zones})
		}
	}
	return p
}

func TestAWidePlanStaysShortOnATerminalAndWholeInMarkdown(t *testing.T) {
	forty, eighty := text(t, wide(40)), text(t, wide(80))
	if a, b := strings.Count(forty, "\n"), strings.Count(eighty, "\n"); a != b || a > 220 {
		t.Errorf("40 regions take %d lines and 80 take %d; want the same, and at most 220", a, b)
	}
	p := wide(40)
	markdown := string(report.Markdown(p))
	for _, w := range p.Windows[2:] {
		for _, want := range []string{"probe " + w.Zone, w.Zone + " starting", "| " + w.Zone + " |"} {
			if !strings.Contains(markdown, want) {
				t.Errorf("the Markdown lacks %q", want)
			}
		}
	}
}

func BenchmarkReports(b *testing.B) {
	for _, regions := range []int{40, 400} {
		p := wide(regions)
		b.Run(fmt.Sprintf("%d regions", regions), func(b *testing.B) {
			for b.Loop() {
				report.Markdown(p)
				text(b, p)
			}
		})
	}
}
