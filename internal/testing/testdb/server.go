package testdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// watchdog waits for its input to close, which it does at the latest when the
// test binary dies, and then clears up.
const watchdog = `read -r _; "$1" stop -D "$2/data" -m immediate; rm -rf "$2"`

// Server is a Postgres server that listens only on a socket in its own folder.
type Server struct {
	// URL is that of an empty database.
	URL string

	bin, dir, settings string
	// owner is set for root, as whom Postgres refuses to run.
	owner    *syscall.Credential
	watchdog *exec.Cmd
	lifeline io.Closer
}

// NewServer starts a server with Postgres's default durability for one test,
// which may stop and start it. It needs the server binaries.
func NewServer(t testing.TB) *Server {
	t.Helper()
	s, err := startServer("")
	need(t, err)
	t.Cleanup(func() { need(t, s.remove()) })
	return s
}

// Stop ends the server and its connections at once, as a crash would.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	need(t, s.run("pg_ctl", "stop", "-D", "data", "-m", "immediate"))
}

// Start brings a stopped server back at the same URL, and waits until it answers.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	need(t, s.start())
}

// Binary returns the path of one of Postgres's programs, such as pgbench.
func Binary(t testing.TB, name string) string {
	t.Helper()
	bin, err := binaries()
	need(t, err)
	return filepath.Join(bin, name)
}

func binaries() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		path, err = filepath.EvalSymlinks(path)
		return filepath.Dir(path), err
	}
	// Debian and Ubuntu keep them off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		return "", errNoPostgres
	}
	return filepath.Dir(found[len(found)-1]), nil
}

func startServer(settings string) (*Server, error) {
	bin, err := binaries()
	if err != nil {
		return nil, err
	}
	// Not TMPDIR: a socket's path must be short, and another user must reach it.
	dir, err := os.MkdirTemp("/tmp", "obtain-postgres-")
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "postgres://postgres@/postgres?host=" + url.QueryEscape(dir), bin: bin, dir: dir, settings: settings}
	if err := s.watch(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err = s.run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"); err == nil {
		err = s.start()
	}
	if err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

// watch hands the folder to the server's user, and starts the watchdog.
func (s *Server) watch() (err error) {
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		if err != nil {
			return err
		}
		uid, _ := strconv.ParseUint(nobody.Uid, 10, 32)
		gid, _ := strconv.ParseUint(nobody.Gid, 10, 32)
		s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(s.dir, int(s.owner.Uid), int(s.owner.Gid)); err != nil {
			return err
		}
	}
	s.watchdog = s.command("/bin/sh", "-c", watchdog, "watchdog", filepath.Join(s.bin, "pg_ctl"), s.dir)
	if s.lifeline, err = s.watchdog.StdinPipe(); err != nil {
		return err
	}
	return s.watchdog.Start()
}

func (s *Server) start() error {
	options := fmt.Sprintf("-c listen_addresses= -c max_connections=300 -k %s %s", s.dir, s.settings)
	err := s.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

func (s *Server) remove() error { return errors.Join(s.lifeline.Close(), s.watchdog.Wait()) }

func (s *Server) run(program string, args ...string) error {
	if output, err := s.command(filepath.Join(s.bin, program), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func (s *Server) command(path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), path, args...)
	cmd.Dir = s.dir
	// In a group of its own, the watchdog outlives a Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner, Setpgid: true}
	return cmd
}
