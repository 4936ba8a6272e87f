package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
)

// Kinds of volume besides catalog.DiskTypes.
const (
	// anyNode is a volume that rules out no machine: it is no disk, or GKE
	// picks the disk's type and then keeps its pod to nodes that take it.
	anyNode = ""
	// someDisk is a disk of a type that the input does not give.
	someDisk = "some"
	// firstNodesDisk takes the type that suits its first node, and nothing
	// keeps its pod to such nodes afterwards.
	firstNodesDisk = "dynamic"
)

// dynamicClass is GKE's StorageClass that picks a disk to suit the node.
const dynamicClass = "dynamic-rwo"

// volume is a persistent volume, as far as it limits the machines.
type volume struct {
	disk string
	// owner names it in a message.
	owner string
	// doubt is what had to be assumed. It is empty when nothing was.
	doubt string
}

// storage is the StorageClasses and claims of an input.
type storage struct {
	// disks has the kind of volume that each StorageClass makes.
	disks        map[string]string
	defaultClass string
	// claims has each claim's spec, by namespace and name.
	claims map[[2]string]kubefile.Value
	used   map[[2]string]bool
}

func readStorage(objects []kubefile.Object, version computeclass.Version) *storage {
	dynamic := anyNode
	if version.Before(computeclass.SinceDynamicDisks) {
		dynamic = firstNodesDisk
	}
	s := &storage{
		disks:  map[string]string{"standard": "pd-standard", "standard-rwo": "pd-balanced", "premium-rwo": "pd-ssd", dynamicClass: dynamic},
		claims: map[[2]string]kubefile.Value{}, used: map[[2]string]bool{},
	}
	for _, o := range objects {
		switch o.Kind {
		case "PersistentVolumeClaim":
			s.claims[[2]string{namespaceOf(o), o.Name}] = o.Get("spec")
		case "StorageClass":
			s.disks[o.Name] = diskOf(o, dynamic)
			if o.Get("metadata", "annotations", "storageclass.kubernetes.io/is-default-class").Text() == "true" {
				s.defaultClass = o.Name
			}
		}
	}
	return s
}

func diskOf(class kubefile.Object, dynamic string) string {
	disk := cmp.Or(strings.ToLower(class.Get("parameters", "type").Text()), "pd-standard")
	switch provisioner := class.Get("provisioner").Text(); {
	case provisioner != "pd.csi.storage.gke.io" && provisioner != "kubernetes.io/gce-pd":
		return anyNode
	case disk == firstNodesDisk && class.Get("parameters", "use-allowed-disk-topology").Text() == "true":
		return dynamic
	case disk == firstNodesDisk || slices.Contains(catalog.DiskTypes, disk):
		return disk
	}
	return someDisk
}

func (s *storage) volumesOf(o kubefile.Object, owner string, pod kubefile.Value) []volume {
	var volumes []volume
	add := func(name string, claim kubefile.Value) {
		volumes = append(volumes, s.volume(claim, "volume "+input.Clip(name)+" of "+owner))
	}
	if o.Kind == "StatefulSet" {
		for _, template := range o.Get("spec", "volumeClaimTemplates").Items() {
			add(template.Get("metadata", "name").Text(), template.Get("spec"))
		}
	}
	for _, v := range pod.Get("volumes").Items() {
		if claim := v.Get("ephemeral", "volumeClaimTemplate", "spec"); claim.Exists() {
			add(v.Get("name").Text(), claim)
		} else if name := v.Get("persistentVolumeClaim", "claimName").Text(); name != "" {
			key := [2]string{namespaceOf(o), name}
			s.used[key] = true
			add(name, s.claims[key])
		}
	}
	return volumes
}

func (s *storage) volume(claim kubefile.Value, owner string) volume {
	named := claim.Get("storageClassName")
	class := cmp.Or(named.Text(), s.defaultClass)
	disk, known := s.disks[class]
	switch {
	case !claim.Exists() || named.Exists() && named.Text() == "":
		return volume{someDisk, owner, "its type of disk is not in the input"}
	case known:
		return volume{disk: disk, owner: owner}
	case class == "":
		return volume{"pd-balanced", owner, "if the cluster's default StorageClass is still standard-rwo"}
	case slices.Contains(catalog.DiskTypes, class):
		return volume{class, owner, "going by the name of its StorageClass, which is not in the input"}
	}
	return volume{someDisk, owner, "its StorageClass is not in the input"}
}

// unclaimed returns the claims that no workload of the input mounts.
func (s *storage) unclaimed() []volume {
	var volumes []volume
	for _, key := range slices.SortedFunc(maps.Keys(s.claims), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if !s.used[key] {
			v := s.volume(s.claims[key], "claim "+input.Clip(key[1]))
			v.doubt = cmp.Or(v.doubt, "if this class's pods mount it")
			volumes = append(volumes, v)
		}
	}
	return volumes
}

func (k *classCheck) disks() {
	for _, v := range k.Demand.volumes {
		switch v.disk {
		case anyNode:
		case someDisk, firstNodesDisk:
			k.sharedDisk(v)
		default:
			for _, p := range k.priorities {
				k.attachable(p, v)
			}
		}
	}
}

func (k *classCheck) attachable(p priority, v volume) {
	rule, otherwise := DiskGenerationMix, ", or give new volumes the "+dynamicClass+" StorageClass"
	if strings.HasPrefix(v.disk, "hyperdisk") {
		rule, otherwise = HyperdiskIncompatible, ""
	}
	switch {
	case p.attaching == nil || k.confidentialDisk(v.disk):
	case p.refuses(v.disk):
		if p.unsettled(v.disk) {
			v.doubt = cmp.Or(v.doubt, "by the catalog, which may be incomplete here")
		}
		k.add(rule, errorIf(v.doubt == ""), p.hardwareField(), "%s cannot attach %s, which %s uses%s; use a family that can%s",
			p.title(), v.disk, v.owner, aside(v.doubt), otherwise)
	case p.attaching[v.disk] < len(p.machines):
		smallest, _ := lo.Find(p.machines, func(m catalog.Machine) bool { return m.Attaches(v.disk) })
		k.add(rule, Warning, p.hardwareField(), "only some %s machines can attach %s, which %s uses%s; narrow the priority to those, of which the smallest is %s",
			p.title(), v.disk, v.owner, aside(v.doubt), smallest.MachineType)
	}
}

// unsettled reports whether the machines may take the disk although the catalog
// does not list it, because Google's tables are unclear.
func (p priority) unsettled(disk string) bool {
	if p.family == "n2" {
		const leastForExtreme = 80
		return disk == "hyperdisk-extreme" && p.smallestVCPUs() >= leastForExtreme
	}
	onlyBootDiskKnown := p.family == "n4d" || len(p.machines) > 0 && p.machines[0].AcceleratorType == "nvidia-h200-141gb"
	return onlyBootDiskKnown && strings.HasPrefix(disk, "hyperdisk")
}

// sharedDisk flags each priority that has no everyday type of disk in common
// with those above it, for a volume whose own type is not known.
func (k *classCheck) sharedDisk(v volume) {
	if v.disk == firstNodesDisk {
		v.doubt = cmp.Or(v.doubt, "its type follows its first node, and GKE keeps it to such nodes only with use-allowed-disk-topology, from "+string(computeclass.SinceDynamicDisks))
	}
	common := []string{"pd-balanced", "hyperdisk-balanced"}
	for _, p := range k.priorities {
		if left := slices.DeleteFunc(slices.Clone(common), p.refuses); len(left) > 0 {
			common = left
			continue
		}
		k.add(DiskGenerationMix, Warning, p.hardwareField(), "%s shares no type of disk with the priorities above it, so %s cannot move between them%s",
			p.title(), v.owner, aside(v.doubt))
	}
}

func aside(remark string) string {
	if remark == "" {
		return ""
	}
	return " (" + remark + ")"
}
