package agent

import (
	"regexp"
	"strings"
)

// toolFor has each command that a tool does the work of, with whatever of its usage the tool has no use for.
var toolFor = []struct {
	command *regexp.Regexp
	tool    string
}{
	{regexp.MustCompile(`\bobtain plan --workload( FILE)?`), "plan_capacity with workload"},
	{regexp.MustCompile(`\bobtain recheck\b`), "recheck_plan"},
	{regexp.MustCompile(`\bobtain accept (\S+) --set\b`), "accept_plan $1 with set"},
	{regexp.MustCompile(`\bobtain accept\b`), "accept_plan"},
	{regexp.MustCompile(`\bobtain claims report\b`), "report_progress"},
	{regexp.MustCompile(`\bobtain claims release\b`), "release_claim"},
	{regexp.MustCompile(`\bobtain class (lint|fix)\b`), "review_class"},
	{regexp.MustCompile(`\bobtain why\b( NAMESPACE/NAME FILE)?`), "explain_pending_pod"},
}

// withTools rewrites advice that was worded for a terminal.
func withTools(text string) string {
	if strings.Contains(text, "obtain ") {
		for _, t := range toolFor {
			text = t.command.ReplaceAllString(text, t.tool)
		}
	}
	return text
}
