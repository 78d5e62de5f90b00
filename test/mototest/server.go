// Package mototest stands in for an AWS account in tests: moto on loopback, behind a proxy that
// checks signatures and adds the faults that AWS has and moto lacks.
package mototest

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// The account that a Server plays.
const (
	AccountID = "123456789012"
	Region    = "us-west-2"
	// RoleARN is a role that can be assumed.
	RoleARN = "arn:aws:iam::" + AccountID + ":role/tester"
)

// Faults say how a Server misbehaves. The zero value is a healthy account.
type Faults struct {
	// Throttle is the fraction of calls that are throttled, chosen by Seed.
	Throttle float64
	Seed     uint64
	// ReadLag makes each Describe call see the account as it was that long ago.
	ReadLag time.Duration
	// CredentialTTL makes credentials expire that often. They then come from a container
	// credentials endpoint. Those of an assumed role expire as fast, but claim to last longer.
	CredentialTTL time.Duration
	// Fail can refuse a call that nothing else has refused. It may block, and runs concurrently.
	Fail func(action string) *wire.Error
}

// Counts say how often a Server has refused calls, so that a test can show that its faults bit.
type Counts struct{ Throttled, Expired int }

// Server is a running stand-in for an account.
type Server struct {
	faults Faults
	moto   *replicated
	// corrections are those of the ELBv2 suite.
	corrections moto.Corrections
	keys        *keyring
	url         string

	mu     sync.Mutex
	random *rand.Rand
	counts Counts
}

// Start runs moto_server, from $MOTO_SERVER or else PATH, until the test ends.
func Start(t testing.TB, f Faults) *Server {
	t.Helper()
	s := &Server{
		faults:      f,
		moto:        startMoto(t, f.ReadLag),
		corrections: readCorrections(t),
		keys:        newKeyring(f.CredentialTTL),
		random:      rand.New(rand.NewPCG(f.Seed, 0)),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /credentials", s.keys.serveCurrent)
	mux.HandleFunc("POST /", s.proxy)
	front := httptest.NewServer(mux)
	t.Cleanup(front.Close)
	s.url = front.URL
	return s
}

// Env returns a whole AWS environment, as NAME=VALUE. Appended to another, it blanks the
// variables there that would lead an SDK elsewhere.
func (s *Server) Env() []string {
	var id, secret, container string
	if s.faults.CredentialTTL > 0 {
		container = s.url + "/credentials"
	} else {
		k := s.keys.current()
		id, secret = k.AccessKeyID, k.SecretAccessKey
	}
	env := []string{
		"AWS_ENDPOINT_URL=" + s.url,
		"AWS_REGION=" + Region,
		"AWS_DEFAULT_REGION=" + Region,
		"AWS_ACCESS_KEY_ID=" + id,
		"AWS_SECRET_ACCESS_KEY=" + secret,
		"AWS_CONTAINER_CREDENTIALS_FULL_URI=" + container,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	set := strings.Join(env, " ")
	for _, inherited := range os.Environ() {
		name, _, _ := strings.Cut(inherited, "=")
		if strings.HasPrefix(name, "AWS_") && !strings.Contains(set, name+"=") {
			env = append(env, name+"=")
		}
	}
	return env
}

// Setenv puts Env into the test's own process.
func (s *Server) Setenv(t testing.TB) {
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// Secrets returns every secret key and session token handed out so far.
func (s *Server) Secrets() []string { return s.keys.secrets() }

// Counts returns the refusals so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}
