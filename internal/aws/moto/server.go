// Package moto runs moto, the stand-in for services that have no emulator here, and forwards calls
// to it or to any other stand-in.
//
// A stand-in's faults must not be blamed on the controller. So a reply which means that the stand-in
// could not serve a call becomes the error NotImplemented, and a file of Corrections can repair others.
package moto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/cluster/daemon"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Version is the release of moto that the built-in corrections and known defects are for.
const Version = "5.1.22"

// Log is moto's log, inside the artifacts folder.
const Log = "moto.log"

const (
	startTimeout = 2 * time.Minute
	// moto answers nothing while it loads a service, which for EC2 on a busy machine takes long.
	maxSilence = time.Minute
)

// Find returns the path of $MOTO_SERVER, or else of moto_server.
func Find() (string, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("MOTO_SERVER"), "moto_server"))
	if err != nil {
		return "", fmt.Errorf("moto is missing (%w); install it with `pipx install 'moto[server]==%s'`, or name its moto_server in MOTO_SERVER", err, Version)
	}
	return path, nil
}

// IsNamed reports whether the user has said where moto is, and so wants it, whether or not it is there.
func IsNamed() bool { return os.Getenv("MOTO_SERVER") != "" }

// versionOf looks for the package that Python has installed beside a moto_server, since that cannot tell its own version.
func versionOf(server string) string {
	if target, err := filepath.EvalSymlinks(server); err == nil {
		server = target
	}
	found, _ := fs.Glob(os.DirFS(filepath.Dir(filepath.Dir(server))), "lib/python*/*-packages/moto-*.dist-info") // The pattern is valid.
	if len(found) == 0 {
		return "of an unknown version"
	}
	return strings.TrimSuffix(strings.TrimPrefix(filepath.Base(found[0]), "moto-"), ".dist-info")
}

// Config says how to run moto.
type Config struct {
	Corrections Corrections
	// Artifacts is the folder that gets Log.
	Artifacts string
	Redactor  *redact.Redactor
	// Fail is called if moto, having been ready, ends or hangs before Stop.
	Fail func(*report.Diagnosis)
}

// Server is a running moto. It listens on loopback, and cannot outlive the tester.
type Server struct {
	URL, Version string

	corrections Corrections
	exceptions  *exceptionLog
	daemon      *daemon.Daemon
	heartbeat   *health.Heartbeat
	// busy has room for the one call that may be in flight.
	busy chan struct{}
}

func newServer(url string, corrections Corrections) *Server {
	return &Server{URL: url, corrections: corrections, exceptions: newExceptionLog(), busy: make(chan struct{}, 1)}
}

// announcement has the HOST:PORT that moto prints once it listens there.
var announcement = regexp.MustCompile(`Running on http://(127\.0\.0\.1:\d+)`)

// Start returns once moto is ready. The caller must Stop the result.
func Start(ctx context.Context, config Config) (*Server, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	// moto chooses its own port, since one that was chosen for it could be taken while it loads.
	cmd := exec.Command(path, "--host", "127.0.0.1", "--port", "0")
	cmd.Env = environment(slices.Concat(config.Corrections.environment, os.Environ()))

	const name = "the stand-in for AWS has failed: moto"
	s := newServer("", config.Corrections)
	var address atomic.Pointer[string]
	readLine := func(line []byte) {
		if match := announcement.FindSubmatch(line); match != nil {
			address.CompareAndSwap(nil, new(string(match[1])))
		}
		s.exceptions.readLine(line)
	}
	ready := func(ctx context.Context, _ *daemon.Daemon) error {
		if address.Load() == nil {
			return errors.New("it has not said where it listens")
		}
		return connectionProbe(*address.Load())(ctx)
	}
	s.daemon, err = daemon.StartReady(ctx, cmd, daemon.Config{
		Name: name, Artifacts: config.Artifacts, Log: Log, Redactor: config.Redactor, OnLine: readLine, OnExit: config.Fail,
	}, ready, startTimeout)
	if err != nil {
		return nil, err
	}
	s.URL, s.Version = "http://"+*address.Load(), versionOf(path)
	probe := connectionProbe(*address.Load())
	s.heartbeat = health.StartHeartbeat(health.Check{Name: name, Probe: health.OnlySilence(probe), Timeout: maxSilence, Log: Log, Fail: config.Fail})
	return s, nil
}

// connectionProbe succeeds if the server ends a connection that brings no request. Only a process that is
// running can, and unlike a request it leaves no line in the log.
func connectionProbe(address string) health.Probe {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		defer conn.Close()
		stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
		defer stop()
		if err := conn.(*net.TCPConn).CloseWrite(); err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, conn)
		return cmp.Or(ctx.Err(), err)
	}
}

// environment keeps what Python needs to find moto, and the user's settings for it, but nothing that leads to AWS.
func environment(inherited []string) []string {
	// Of two values for a name, the later counts.
	env := []string{
		"MOTO_EC2_LOAD_DEFAULT_AMIS=false", // They take seconds to load.
		"PYTHONUNBUFFERED=1",
		"NO_COLOR=1",
	}
	for _, variable := range inherited {
		if !strings.HasPrefix(variable, "AWS_") && !strings.HasPrefix(variable, "MOTO_PORT=") {
			env = append(env, variable)
		}
	}
	return append(env, "AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
}

// Stop kills moto, whose state is worth nothing. The error is from saving its log.
func (s *Server) Stop() error {
	s.heartbeat.Stop()
	return s.daemon.Stop()
}

// maxLockTime keeps a call that waits on purpose, such as a long poll of a queue, from holding up all others.
const maxLockTime = 5 * time.Second

// lock lets one call through at a time. moto gives each request a thread, and has no locks of its own:
// attaching a policy while another is being created ends in an exception.
func (s *Server) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case s.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	locked, unlock := context.WithTimeout(ctx, maxLockTime)
	context.AfterFunc(locked, func() { <-s.busy })
	return unlock, nil
}

// Forwarder returns a back end for the gateway. It has moto load the service, which would
// otherwise delay the controller's first call by seconds.
func (s *Server) Forwarder(ctx context.Context, codec *wire.Codec) *Forwarder {
	f := NewForwarder(s.URL, codec)
	f.moto = s
	operations := codec.Service().Operations
	for _, action := range slices.Sorted(maps.Keys(operations)) {
		if cloud.IsRead(action) && len(operations[action].Input.Shape.Required) == 0 {
			_, _ = codec.Client(cloud.DirectConfig(f)).Call(ctx, action, nil) // Any answer will do.
			break
		}
	}
	return f
}
