package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["serve"] = serveInBackground
	scriptCommands["stop-server"] = stopServer
	scriptCommands["http"] = callServer
}

// serveInBackground starts obtain serve on a free port, and sets $URL to the
// address that it prints: serve [ARG...]
func serveInBackground(ts *testscript.TestScript, _ bool, args []string) {
	serve := exec.Command("obtain", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	serve.Dir = ts.MkAbs(".")
	for _, name := range []string{"HOME", "OBTAIN_DATA_DIR", "GOOGLE_APPLICATION_CREDENTIALS", "GOCOVERDIR", "GORACE"} {
		serve.Env = append(serve.Env, name+"="+ts.Getenv(name))
	}
	serve.Stderr = &strings.Builder{}
	stdout, err := serve.StdoutPipe()
	ts.Check(err)
	ts.Check(serve.Start())
	ts.Defer(func() { _ = serve.Process.Kill() }) // It has ended already, unless the script failed.

	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		ts.Fatalf("%v: %s", serve.Wait(), serve.Stderr)
	}
	ts.Setenv("URL", strings.TrimPrefix(strings.TrimSpace(line), "Listening on "))
	scriptServers.Store(ts, serve)
}

// scriptServers holds each script's running server.
var scriptServers sync.Map

// stopServer requires a clean stop on SIGTERM, and leaves the server's log in stderr.
func stopServer(ts *testscript.TestScript, _ bool, _ []string) {
	running, _ := scriptServers.LoadAndDelete(ts)
	serve := running.(*exec.Cmd)
	ts.Check(serve.Process.Signal(syscall.SIGTERM))
	err := serve.Wait()
	fmt.Fprint(ts.Stderr(), serve.Stderr)
	ts.Check(err)
}

// callServer leaves a reply in stdout, its status in stderr, and in $LOCATION what
// was made. It sends the token in the file $TOKEN_FILE: http METHOD PATH [FILE]
func callServer(ts *testscript.TestScript, _ bool, args []string) {
	var body string
	if len(args) > 2 {
		body = ts.ReadFile(args[2])
	}
	request, err := http.NewRequest(args[0], ts.Getenv("URL")+args[1], strings.NewReader(body))
	ts.Check(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded") // As curl does. Only a page reads it.
	if file := ts.Getenv("TOKEN_FILE"); file != "" {
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(ts.ReadFile(file)))
	}
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	if location := response.Header.Get("Location"); location != "" {
		ts.Setenv("LOCATION", location)
	}
	fmt.Fprintln(ts.Stderr(), response.Status)
	_, err = io.Copy(ts.Stdout(), response.Body)
	ts.Check(err)
}
