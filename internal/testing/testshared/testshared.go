// Package testshared finds the public test files, such as upstream CRDs and
// sample manifests, that are kept outside the repository.
package testshared

import (
	"os"
	"testing"
)

// Dir returns the folder that OBTAIN_TEST_SHARED names. Without one, the test
// ends as Missing says.
func Dir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("OBTAIN_TEST_SHARED")
	if dir == "" {
		Missing(t, "set OBTAIN_TEST_SHARED to the folder of public test files")
	}
	if _, err := os.Stat(dir); err != nil {
		Missing(t, "OBTAIN_TEST_SHARED: "+err.Error())
	}
	return dir
}

// Missing ends a test that lacks something it needs: with a skip, or with a
// failure when CI=true, where every test must run.
func Missing(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(message)
	}
	t.Skip(message)
}
