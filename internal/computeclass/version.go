package computeclass

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/internal/input"
)

// Version is a GKE version such as "1.35.3-gke.1290000", or the start of one.
// The empty Version is not known.
type Version string

// The first GKE versions that have each feature.
const (
	SincePriorityScore Version = "1.35.2-gke.1842000"
	SinceZoneTypes     Version = "1.35.2-gke.1842000"
	SinceDynamicDisks  Version = "1.35.3-gke.1290000"
	SinceCapacityQuota Version = "1.36.2"
)

var versionForm = regexp.MustCompile(`^(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4})(?:-gke\.(\d{1,9}))?)?$`)

// ParseVersion reads a version as gcloud or kubectl prints it. Empty text
// gives the empty Version.
func ParseVersion(text string) (Version, error) {
	text = strings.TrimSpace(text)
	version := strings.TrimPrefix(strings.ToLower(text), "v")
	if text != "" && !versionForm.MatchString(version) {
		return "", fmt.Errorf("%q is not a GKE version such as 1.35 or 1.35.3-gke.1290000", input.Clip(text))
	}
	return Version(version), nil
}

// Before reports whether v is known to be older than since. It is false when v
// is empty, or too short to tell: "1.35" may lie on either side of 1.35.2.
func (v Version) Before(since Version) bool {
	return slices.Compare(v.parts(math.MaxInt), since.parts(0)) < 0
}

// parts returns the four numbers, with missing standing for those left out.
func (v Version) parts(missing int) []int {
	parts := []int{missing, missing, missing, missing}
	if match := versionForm.FindStringSubmatch(string(v)); match != nil {
		for i, text := range match[1:] {
			if n, err := strconv.Atoi(text); err == nil {
				parts[i] = n
			}
		}
	}
	return parts
}
