package explain

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Reasons that the code asks for by name. Events and logs do not say why a
// node group is in backoff, so inBackoff is Obtain's own.
const (
	quotaExceeded = "QuotaExceeded"
	internalError = "InternalError"
	inBackoff     = "InBackoff"
)

// cause is one way for a scale-up to fail, as a condition's reason, an event's
// message and the autoscaler's log each name it.
type cause struct {
	reason, event, log string
	owner              Owner
	advice             string
}

var causes = []cause{
	{"OutOfResources", "out of resources", "out.of.resources", Google, "wait, or add a rule"},
	{"CapacityConstrained", "", "", Google, "wait, or add a rule"},
	{quotaExceeded, "quota exceeded", "quota.exceeded", You, "raise the quota or free some"},
	{"IpSpaceExhausted", "ip space exhausted", "ip.space.exhausted", You, "add a node or pod address range"},
	{"ReservationCapacityExceeded", "reservation capacity exceeded", "reservation.capacity.exceeded", You, "the reservation is full"},
	{"ReservationCapacityExceeded", "", "any.affinity.reservations.no.capacity", You, ""},
	{"InvalidReservation", "invalid reservation", "invalid.reservation", You, "check the reservation's name, zone, machine and sharing"},
	{"InvalidReservation", "reservation not found", "reservation.not.found", You, ""},
	{"InvalidReservation", "reservation incompatible", "reservation.incompatible", You, ""},
	{"InvalidReservation", "", "any.affinity.reservations.not.available", You, ""},
	{"ReservationNotReady", "reservation not ready", "reservation.not.ready", You, "the reservation has not started"},
	{"VmExternalIpAccessPolicyConstraint", "", "", You, "an organization policy forbids external addresses"},
	{"ServiceAccountDeleted", "service account was deleted", "service.account.deleted", You, "restore the nodes' service account"},
	{"InvalidTpuTopology", "invalid tpu topology", "tpu.topology.invalid", Config, "edit the class"},
	{"InvalidTpuConfiguration", "invalid tpu configuration", "tpu.configuration.invalid", Config, "edit the class"},
	{"Timeout", "failed to appear in time", "waiting.for.instances.timeout", OwnerUnknown, "the nodes did not start in time"},
}

func causeOf(reason string) cause {
	if i := slices.IndexFunc(causes, func(c cause) bool { return strings.EqualFold(c.reason, reason) }); i >= 0 {
		return causes[i]
	}
	return cause{reason: reason, owner: OwnerUnknown, advice: "see Compute Engine's operations log"}
}

// eventReasons lists the causes that a FailedScaleUp event names.
func eventReasons(message string) (reasons []string) {
	message = strings.ToLower(message)
	for _, c := range causes {
		if c.event != "" && strings.Contains(message, c.event) && !slices.Contains(reasons, c.reason) {
			reasons = append(reasons, c.reason)
		}
	}
	if reasons == nil {
		return []string{internalError}
	}
	return reasons
}

func logReason(messageID string) string {
	for _, c := range causes {
		if c.log != "" && messageID == "scale.up.error."+c.log {
			return c.reason
		}
	}
	return internalError
}

var zonesForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`in zones (.*?) ?associated`) })

// eventZones lists the zones that a FailedScaleUp event names, sorted.
func eventZones(message string) []string {
	match := zonesForm().FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	zones := strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune("[], /", r) })
	slices.Sort(zones)
	return slices.Compact(zones)
}
