package agent

import "testing"

func TestCommandsBecomeToolsWhereThereIsOne(t *testing.T) {
	for text, want := range map[string]string{
		"re-check: obtain claims report c1 STATE, or obtain recheck p1": "re-check: report_progress c1 STATE, or recheck_plan p1",
		"Edit the class; 'obtain class lint' reviews it.":               "Edit the class; 'review_class' reviews it.",
		"'obtain plan --workload FILE' writes both.":                    "'plan_capacity with workload' writes both.",
		"run: obtain why NAMESPACE/NAME FILE":                           "run: explain_pending_pod",
		"see `obtain doctor`, to obtain acceptance":                     "see `obtain doctor`, to obtain acceptance",
	} {
		if got := withTools(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
