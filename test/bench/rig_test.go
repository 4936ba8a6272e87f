package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/plan"
)

// roundTrip is what each call to Google takes.
const roundTrip = 150 * time.Millisecond

var binary = flag.String("binary", "../../bin/obtain", "the binary to measure; `make build` makes it")

// rig is a data folder, and a cloud of 40 regions with three zones
// each, all of which have H100s.
type rig struct {
	dir     string
	cloud   *simulator.Server
	regions []string
	env     []string
	// capMiB, unless zero, is the most memory that the kernel lets a command write to.
	capMiB int
}

func newRig(b *testing.B, latency time.Duration, changes ...func(*simulator.Scenario)) *rig {
	r := &rig{dir: b.TempDir(), regions: catalog.RegionsOf(catalog.Zones())[:40]}
	scenario := simulator.Demo()
	scenario.Latency, scenario.Reservations, scenario.FutureReservations, scenario.Offers = simulator.Duration(latency), nil, nil, nil
	for i, region := range r.regions {
		for j, zone := range []string{region + "-a", region + "-b", region + "-c"} {
			supply := simulator.Supply{Score: []float64{0.9, 0.5, 0.1}[(i+j)%3], Wait: simulator.Duration(1+(i+j)%7) * simulator.Hour}
			scenario.Zones = append(scenario.Zones, zone)
			scenario.Offers = append(scenario.Offers, simulator.Offer{
				Hardware: "h100", Locations: []string{zone}, Spot: supply, Flex: supply,
				Windows:    []simulator.Window{{Start: simulator.Duration(100+i+5*j) * simulator.Hour}},
				Preemption: []float64{0.11, 0.23, 0.17, 0.31}, SpotPrices: []float64{3.1, 3.4, 2.9},
			})
		}
	}
	scenario.Quotas = slices.DeleteFunc(scenario.Quotas, func(q simulator.Quota) bool { return q.Region != "" })
	for _, change := range changes {
		change(scenario)
	}
	var err error
	r.cloud, err = simulator.Start(scenario, "")
	check(b, err)
	r.cloud.StopLogging()
	b.Cleanup(func() { r.cloud.Close() })
	return r
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// job asks for 32 H100s in the first few regions.
func (r *rig) job(regions int) string { return jobIn(r.regions[:regions], "") }

func (r *rig) twoZones(maxEvidenceAge string) string {
	return jobIn([]string{r.regions[0] + "-a", r.regions[1] + "-b"}, maxEvidenceAge)
}

func jobIn(locations []string, maxEvidenceAge string) string {
	request, _ := json.Marshal(plan.Request{
		Project: "bench-ml", Shape: catalog.Want{Accelerator: "h100", Accelerators: new(32)},
		Locations: locations, Duration: "20h", Within: "9d", MaxEvidenceAge: maxEvidenceAge,
	})
	return string(request)
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(*binary, args...)
	if r.capMiB > 0 {
		cmd = exec.Command("/bin/sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, r.capMiB<<10), "sh"}, cmd.Args...)...)
	}
	cmd.Env = append([]string{"OBTAIN_DATA_DIR=" + r.dir, "OBTAIN_GCP_ENDPOINT=" + r.cloud.URL}, r.env...)
	return cmd
}

// run runs the binary to its end. An answer of no is not a failure.
func (r *rig) run(b *testing.B, stdin string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := r.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	output, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 3 {
		b.Fatalf("obtain %v: %v: %s", args, err, &stderr)
	}
	return output
}

func (r *rig) write(b *testing.B, name string, data []byte) string {
	path := filepath.Join(r.dir, name)
	check(b, os.WriteFile(path, data, 0o600))
	return path
}

type server struct {
	url    string
	pid    int
	client *http.Client
}

// serve starts a server whose limits of rate, calls and time do not bind.
func (r *rig) serve(b *testing.B, args ...string) *server {
	config := r.write(b, "server.yaml", []byte("{google: {callsPerMinute: 10000000, timeLimit: 5m}, rateLimit: {requestsPerMinute: 10000000, burst: 100000}}"))
	cmd := r.command(append([]string{"serve", "--listen=127.0.0.1:0", "--config=" + config}, args...)...)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(b, err)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}
	b.Cleanup(client.CloseIdleConnections)
	return &server{regexp.MustCompile(`http://[0-9.:]+[0-9]`).FindString(line), cmd.Process.Pid, client}
}

// call gets a path, or posts to it if there is a body. It is safe in any goroutine.
func (s *server) call(b *testing.B, path, body string) []byte {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, _ := http.NewRequest(method, s.url+path, strings.NewReader(body))
	response, err := s.client.Do(request)
	if err != nil {
		b.Error(err)
		return nil
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		b.Errorf("%s %s: %d %v %.300s", method, path, response.StatusCode, err, reply)
	}
	return reply
}

// submit sends a page's form, and returns the path of the page that it leads to.
func (s *server) submit(b *testing.B, path string, form url.Values) string {
	response, err := s.client.PostForm(s.url+path, form)
	check(b, err)
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %d %.3000s", path, response.StatusCode, page)
	}
	return response.Request.URL.Path
}

// decode reads a plan, which must be a yes with no failed probe: one that gave
// up on Google would be quick for the wrong reason.
func decode(b *testing.B, reply []byte) *plan.Plan {
	var p plan.Plan
	check(b, json.Unmarshal(reply, &p))
	if !p.Viable() || slices.ContainsFunc(p.Evidence, func(c plan.Citation) bool { return c.Failure != nil }) {
		b.Fatalf("the plan is not whole: %+v", p.Findings)
	}
	return &p
}

func (s *server) residentMB(b *testing.B) float64 {
	output, err := exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(s.pid)).Output()
	check(b, err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	check(b, err)
	return kilobytes * 1024 / 1e6
}

// inRounds is b.Loop for work so slow that a second of it would give no steady median.
func inRounds(b *testing.B, rounds int, work func()) (total int) {
	for b.Loop() {
		for range rounds {
			work()
			total++
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(total), "ns/op")
	return total
}

// sample collects the times of one piece of work.
type sample []time.Duration

func (s *sample) time(work func()) {
	began := time.Now()
	work()
	*s = append(*s, time.Since(began))
}

func (s sample) median() time.Duration { return slices.Sorted(slices.Values(s))[len(s)/2] }

func (s sample) over(d time.Duration) float64 { return float64(s.median()) / float64(d) }
