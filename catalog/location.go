package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

var (
	regionName = regexp.MustCompile(`^[a-z]+-[a-z]+\d+$`)
	zoneName   = regexp.MustCompile(`^[a-z]+-[a-z]+\d+-[a-z][a-z0-9]*$`)
	aiZoneName = regexp.MustCompile(`-ai\d+[a-z]$`)
)

// IsRegion reports whether name has the form of a region.
func IsRegion(name string) bool { return regionName.MatchString(name) }

// IsZone reports whether name has the form of a zone.
func IsZone(name string) bool { return zoneName.MatchString(name) }

// IsAIZone reports whether zone is one that a project must enable, and that
// GKE avoids unless it is named.
func IsAIZone(zone string) bool { return aiZoneName.MatchString(zone) }

// RegionOf returns the region of a zone; a region is returned as it is.
func RegionOf(location string) string {
	if strings.Count(location, "-") < 2 {
		return location
	}
	return location[:strings.LastIndex(location, "-")]
}

// RegionsOf returns the regions of some locations, sorted, each once.
func RegionsOf(locations []string) []string {
	regions := lo.Map(locations, func(location string, _ int) string { return RegionOf(location) })
	slices.Sort(regions)
	return slices.Compact(regions)
}

// ZonesIn returns those of zones that are in region.
func ZonesIn(region string, zones []string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return RegionOf(zone) != region })
}

// Zones lists every zone in the catalog, sorted.
func Zones() []string {
	var zones []string
	for region, suffixes := range data().regions {
		for _, suffix := range suffixes {
			zones = append(zones, region+"-"+suffix)
		}
	}
	slices.Sort(zones)
	return zones
}
