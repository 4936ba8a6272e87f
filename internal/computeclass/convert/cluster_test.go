package convert_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/obtain/internal/computeclass/convert"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/testing/testkube"
	"example.com/obtain/internal/testing/testshared"
)

// linted returns the result's YAML, having checked that it reads back whole and
// lints without errors.
func linted(t interface{ Fatalf(string, ...any) }, result convert.Result) []byte {
	text, err := emit.YAML(result.Summary(), result.Objects)
	in := kubefile.Parse("out.yaml", text)
	if err != nil || len(in.Objects) != len(result.Objects) {
		t.Fatalf("%v\n%s", err, text)
	}
	for _, finding := range lint.Check(in, lint.Options{}).Findings {
		if finding.Severity == lint.Error || finding.Rule == lint.DuplicatePriority || finding.Rule == lint.PathNotOffered {
			t.Fatalf("%s: %s\n%s", finding.Rule, finding.Sentence(), text)
		}
	}
	return text
}

func TestPublicNodePoolsConvertOrAreRefused(t *testing.T) {
	refusals := map[string]string{"karpenter-provider-aws__spot-3.yaml": "Provisioners", "karpenter-provider-aws__windows-2022.yaml": "no Linux nodes"}
	files, _ := filepath.Glob(filepath.Join(testshared.Dir(t), "corpus", "karpenter", "*.yaml"))
	if len(files) == 0 {
		t.Fatal("no files")
	}
	server := testkube.Start(t)
	for _, file := range append(files, "../../../examples/convert/nodepools.yaml") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			result, err := convert.NodePools(disk.Objects([]string{file}, nil), convert.Options{})
			reason, refused := refusals[filepath.Base(file)]
			if err != nil || refused != (len(result.Refused) > 0) || !strings.Contains(result.Summary(), reason) {
				t.Fatal(err, result.Summary())
			}
			if text := linted(t, result); !refused {
				if err := server.DryRun(t, text); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestWhateverIsWrittenLintsAndIsAccepted(t *testing.T) {
	server := testkube.Start(t)
	some := func(t *rapid.T, separator string, most int, choices ...string) string {
		key := func(choice string) string { return strings.Fields(choice)[0] }
		return strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 0, most, key).Draw(t, "choices"), separator)
	}
	rapid.Check(t, func(rt *rapid.T) {
		var text strings.Builder
		for i := range rapid.IntRange(1, 4).Draw(rt, "pools") {
			text.WriteString(nodePool(fmt.Sprint("pool-", i),
				some(rt, ";", 3, "capacity In spot,on-demand,reserved", "capacity In reserved,on-demand", "capacity In spot", "arch In amd64,arm64",
					"aws/category In g,p", "aws/category In r", "aws/family In m5,r7g,c6a,t3,p5,g5", "gcp/family In a3,n4,h3,m2", "aws/cpu Gt 63",
					"type In n2-standard-4,n2-highmem-8,g2-standard-8,m5.metal", "zone In us-east4-a", "team In ml"),
				some(rt, ",", 3, "weight: 10", "weight: 20", "replicas: 2", "limits: {cpu: 1k, memory: 100Ti}", "disruption: {consolidateAfter: Never}",
					"disruption: {budgets: [{nodes: 0, schedule: '30 22 * * 6', duration: 50h}]}"),
				some(rt, ",", 1, "taints: [{key: nvidia.com/gpu, value: 'True', effect: NoSchedule}]")))
		}
		if result := converted(t, text.String()); len(result.Objects) > 0 {
			if err := server.DryRun(t, linted(rt, result)); err != nil {
				rt.Fatal(err)
			}
		}
	})
}

func FuzzNodePools(f *testing.F) {
	example, err := os.ReadFile("../../../examples/convert/nodepools.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(example)
	f.Add([]byte(nodePool("a", "gcp/family In n1,g2; aws/gpu-name In t4; aws/cpu Gt 4; zone In a-b1-c", "replicas: 1, limits: {memory: 1Gi}", "")))
	f.Add([]byte(nodePool("a", "type In Standard_D4s_v5,r5.2xlarge", "disruption: {budgets: [{nodes: 0, schedule: '*/20 1 ? * 1', duration: 5m}]}", "")))
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := convert.NodePools(kubefile.Parse("pools.yaml", data), convert.Options{})
		if _, bad := errors.AsType[input.Faults](err); !bad && (err != nil || len(result.Objects)+len(result.Refused) == 0) {
			t.Fatalf("neither converted nor refused: %v", err)
		}
		linted(t, result)
	})
}
