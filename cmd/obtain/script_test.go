package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/obtain/internal/simulator"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"obtain": main})
}

// scriptCommands are added to testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits": exits, "use-cloud": useCloud, "remember": remember, "first-id": firstID,
}

// TestScripts runs testdata/script/*.txtar, each in a home of its own and with
// no credentials to find. $EXAMPLES is the examples folder.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("OBTAIN_TEST_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("OBTAIN_DATA_DIR", filepath.Join(env.WorkDir, "data"))
			env.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(env.WorkDir, "missing-credentials.json"))
			env.Setenv("EXAMPLES", examples)
			return nil
		},
	})
}

// exits runs a program and checks its exact status: exits 2 obtain plan x.yaml
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM [ARG...]")
	}
	err := ts.Exec(args[1], args[2:]...)
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// useCloud serves a scenario, and points later commands at it: use-cloud FILE
func useCloud(ts *testscript.TestScript, _ bool, args []string) {
	scenario, err := simulator.Load([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	cloud, err := simulator.Start(scenario, "")
	ts.Check(err)
	ts.Defer(func() { cloud.Close() })
	ts.Setenv("OBTAIN_GCP_ENDPOINT", cloud.URL)
}

// remember sets a variable to a pattern's first group: remember NAME FILE PATTERN
func remember(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if match == nil {
		ts.Fatalf("no match for %s in %s", args[2], args[1])
	}
	ts.Setenv(args[0], match[1])
}

// firstID sets a variable to the id of the object, or first item, that was just printed: first-id NAME
func firstID(ts *testscript.TestScript, _ bool, args []string) {
	var printed struct {
		ID    string
		Items []struct{ ID string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &printed))
	if len(printed.Items) > 0 {
		printed.ID = printed.Items[0].ID
	}
	ts.Setenv(args[0], printed.ID)
}
