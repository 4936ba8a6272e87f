package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/obtain/internal/testing/testserver"
)

func TestAGovernReplyThatWouldBeHugeIsRefused(t *testing.T) {
	t.Parallel()
	var classes, editors strings.Builder
	for i := range 500 {
		fmt.Fprintf(&classes, "---\n{apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: c%d}}\n", i)
		fmt.Fprintf(&editors, "&editor=team-%d", i)
	}
	s := testserver.Start(t, testserver.Options{})
	for query, want := range map[string]int{"class=c7": http.StatusOK, "enforce=false": http.StatusRequestEntityTooLarge} {
		s.Post(t, "/v1/computeclasses/govern?"+query+editors.String(), classes.String()).Want(t, want)
	}
}
