package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/report"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testshared"
)

// printedCommands has one gcloud command of each form that Obtain or its manual prints.
func printedCommands(t *testing.T) map[string]string {
	t.Helper()
	var texts []string
	add := func(value any) {
		texts = append(texts, stringsIn(decode(t, lo.Must(json.Marshal(value))))...)
	}
	const week, cluster = ", duration: 12h, within: 14d", ", kubernetes: {clusters: [{name: prod, location: us-central1-a}]}"
	scenario := demo()
	scenario.Reservations = append(scenario.Reservations,
		sim.Reservation{Project: "owner", Name: "shared", Zone: "us-central1-a", MachineType: "a3-highgpu-8g", Count: 4, NameOnly: true, SharedWith: []string{"acme"}})
	s := serve(t, scenario, unbudgeted)
	for _, request := range []string{
		h100Design + week + central, h100Design + week + cluster + central, h100Design + week + central + ", reservationProjects: [owner]",
		a100Design + central, "shape: {machineType: n4-standard-32, nodes: 200}" + central,
		"shape: {accelerator: h100, accelerators: 640}" + week + central,
		"shape: {accelerator: t4, nodes: 2}" + week + central,
		"shape: {accelerator: b200, nodes: 2}" + week + central,
		"shape: {accelerator: gb200, nodes: 16}" + week + central,
		"shape: {machineType: h4d-standard-192, nodes: 2}" + week + central,
		"shape: {accelerator: v5e, accelerators: 4}" + week + ", locations: [us-west4]",
		"shape: {accelerator: v5e, nodes: 4}" + week + ", locations: [us-west4]",
		"shape: {accelerator: v5p-32}" + week + ", locations: [us-east5]",
		"shape: {accelerator: v6e, accelerators: 64}" + week + ", locations: [us-east5]",
		"shape: {accelerator: tpu7x, accelerators: 16}" + week + central,
	} {
		add(s.Plan(t, body(request)))
	}
	for _, kind := range []sim.Kind{sim.APIOff, sim.Unauthorized, sim.NoQuotaProject, sim.QuotaProjectDenied} {
		add(lo.Must(serve(t, sim.Scenario{Faults: []sim.Fault{{Kind: kind}}}).App.Doctor(t.Context(), access.Operator, "acme", "")))
	}
	add(report.AskedBefore("acme"))
	for _, page := range []string{"permissions.md", "first-run.md"} {
		manual := strings.NewReplacer("\\\n", "", "PROJECT", "acme").Replace(read(t, "..", "..", "docs", page))
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(manual, -1) {
			texts = append(texts, strings.Split(block[1], "\n")...)
		}
	}

	commands := map[string]string{}
	for _, text := range texts {
		for _, match := range gcloudCommand.FindAllStringSubmatch(text, -1) {
			command := match[1] + match[2] + match[3]
			commands[formOf(command)] = command
			if update := strings.Replace(command, "preferences create", "preferences update earlier", 1); update != command {
				commands[formOf(update)] = update
			}
		}
	}
	return commands
}

// gcloudCommand finds a command that is a whole text, is quoted in one, or is part of another.
var gcloudCommand = regexp.MustCompile("^(gcloud .*)$|`(gcloud [^`]*)`|\\$\\((gcloud [^)]*)\\)")

func stringsIn(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		return lo.FlatMap(value, func(item any, _ int) []string { return stringsIn(item) })
	case map[string]any:
		return lo.FlatMap(slices.Sorted(maps.Keys(value)), func(key string, _ int) []string { return stringsIn(value[key]) })
	}
	return nil
}

var (
	// A command's name ends with its verb.
	commandName = regexp.MustCompile(`^gcloud .*?(create|update|describe|list|enable|login|get-credentials|add-iam-policy-binding|set-quota-project|print-access-token|advice \S+)\b`)
	// Most values are free text, but gcloud checks these against a list.
	commandFlag = regexp.MustCompile(`--(tpu-version|workload-type|provisioning-model|deployment-type)=\w+|--[a-z-]+`)
)

// formOf is a command's name with its flags.
func formOf(command string) string {
	name := lo.CoalesceOrEmpty(commandName.FindString(command), command)
	return strings.Join(append([]string{name}, commandFlag.FindAllString(command, -1)...), " ")
}

// gcloud runs a command with no account, and with every address that gcloud
// could call set to the simulator's.
func gcloud(t *testing.T, cloud *sim.Server, command string) (string, error) {
	t.Helper()
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = home, []string{
		"PATH=" + os.Getenv("OBTAIN_TEST_GCLOUD") + ":" + os.Getenv("PATH"), "HOME=" + home, "CLOUDSDK_CONFIG=" + filepath.Join(home, "config"), "KUBECONFIG=" + filepath.Join(home, "kubeconfig"),
		"CLOUDSDK_AUTH_ACCESS_TOKEN=made-up", "CLOUDSDK_CORE_DISABLE_PROMPTS=true",
		"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true", "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
		// Unless told its environment, gcloud asks the metadata server even with the check off.
		"CLOUDSDK_CORE_CHECK_GCE_METADATA=false", "CLOUDSDK_METRICS_ENVIRONMENT=test", "GCE_METADATA_ROOT=" + strings.TrimPrefix(cloud.URL, "http://"),
		"https_proxy=" + cloud.URL, "http_proxy=" + cloud.URL, "no_proxy=127.0.0.1",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE=" + cloud.URL + "/compute/v1/",
	}
	for _, api := range []string{"CLOUDQUOTAS", "CLOUDRESOURCEMANAGER", "CONTAINER", "IAM", "ORGPOLICY", "SERVICEUSAGE"} {
		cmd.Env = append(cmd.Env, "CLOUDSDK_API_ENDPOINT_OVERRIDES_"+api+"="+cloud.URL+"/")
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestARealGcloudTakesEveryPrintedCommand(t *testing.T) {
	// One that happens to be on the PATH may be older than the commands.
	if _, err := os.Stat(filepath.Join(os.Getenv("OBTAIN_TEST_GCLOUD"), "gcloud")); err != nil {
		testshared.Missing(t, "set OBTAIN_TEST_GCLOUD to a folder with gcloud 588 or later: "+err.Error())
	}
	commands := printedCommands(t)
	for _, name := range []string{
		"compute regions describe", "quotas info describe", "quotas preferences create", "quotas preferences list", "org-policies describe", "services enable",
		"set-quota-project", "iam roles create", "future-reservations create", "node-pools create", "resource-policies create", "advice calendar-mode",
	} {
		says(t, strings.Join(lo.Keys(commands), "\n"), name)
	}
	each(t, commands, func(t *testing.T, command string) {
		cloud := lo.Must(sim.Start(new(demo()), ""))
		defer cloud.Close()
		switch {
		case strings.Contains(command, " advice capacity"):
			// These are only in gcloud's alpha and beta components, which conda-forge's build lacks.
			hasRecordedFlags(t, command)
			return
		case strings.HasPrefix(command, "gcloud auth "):
			// Signing in cannot be kept to loopback, so a last flag stops it once it is parsed.
			output, _ := gcloud(t, cloud, command+" --stop-here")
			says(t, strings.Join(strings.Fields(output), " "), "unrecognized arguments: --stop-here")
			return
		}
		// Calendar mode takes the same flags without beta.
		output, err := gcloud(t, cloud, strings.Replace(command, "gcloud beta compute advice ", "gcloud compute advice ", 1))

		// What creates things gets as far as the simulator, which has no such method.
		calls := cloud.Calls()
		unserved := func(call sim.Call) bool { return call.Method == "" }
		if len(calls) == 0 || err != nil && !slices.ContainsFunc(calls, unserved) || strings.Contains(output, "gcloud crashed") {
			t.Errorf("%s\nmade %d calls, and ended with %v:\n%s", command, len(calls), err, output)
		}
		for _, call := range calls {
			if call.HTTPMethod == "CONNECT" || strings.Contains(call.URL, "computeMetadata") {
				t.Errorf("%s tried to reach %s", command, call.URL)
			}
		}
	})
}

// hasRecordedFlags holds a command to those that were recorded from a gcloud with every component.
func hasRecordedFlags(t *testing.T, command string) {
	t.Helper()
	known := []string{"--project"}
	name := func(command string) string {
		return strings.Replace(commandName.FindString(command), " alpha ", " beta ", 1)
	}
	for _, r := range sentByGcloud(t) {
		if name(r.Command) == name(command) {
			known = append(known, commandFlag.FindAllString(r.Command, -1)...)
		}
	}
	if unknown := lo.Without(commandFlag.FindAllString(command, -1), known...); len(unknown) > 0 {
		t.Errorf("no recorded command has %v, of %s", unknown, command)
	}
}
