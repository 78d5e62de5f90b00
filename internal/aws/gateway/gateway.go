package gateway

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// Options configures a Gateway.
type Options struct {
	Service cloud.Service
	Region  string
	// Backend answers the calls: a stand-in for AWS, or an account.
	Backend http.Handler
	// Others answer in its place for the subjects that are registered with their names.
	Others map[string]http.Handler
	// AnyService also lets calls to other services through to Backend.
	AnyService bool
	// Journal gets one line of JSON for each call, in one write.
	Journal  io.Writer
	Redactor *redact.Redactor
	// ReadLag is how long after a write the back end may still answer reads with the old state.
	// The gateway delays such reads.
	ReadLag time.Duration
}

// Gateway is a running gateway.
type Gateway struct {
	opts     Options
	codec    *wire.Codec
	keys     map[Caller]aws.Credentials
	listener net.Listener
	server   *http.Server
	client   *http.Client
	stop     context.CancelFunc
	serving  sync.WaitGroup
	// secretValues has the values of the run's Secrets, and secretMembers the names, in lower case, of what specs fill from them.
	secretValues, secretMembers sync.Map

	// mu guards the rest, and the changing part of each Subject.
	mu sync.Mutex
	// sequence is that of the journal's last call.
	sequence   int64
	journalErr error
	subjects   []*Subject
	// registered counts the subjects so far, to give each a token of its own.
	registered int
	// heardFrom has the callers that have made a call.
	heardFrom map[Caller]bool
	// account is the one that GetCallerIdentity has named.
	account string
	// strays and gaps have the first such call of each action.
	strays, gaps []*Call
}

// Start serves on listener until Close.
func Start(listener net.Listener, opts Options) *Gateway {
	ctx, stop := context.WithCancel(context.Background())
	g := &Gateway{
		opts:      opts,
		codec:     opts.Service.Codec(),
		keys:      map[Caller]aws.Credentials{Controller: randomKeys(), Tester: randomKeys()},
		listener:  listener,
		client:    wire.DirectClient(),
		stop:      stop,
		heardFrom: map[Caller]bool{},
	}
	for _, keys := range g.keys {
		opts.Redactor.Add(keys.AccessKeyID, keys.SecretAccessKey)
	}
	g.server = &http.Server{
		Handler:           http.HandlerFunc(g.serve),
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0),
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	g.serving.Go(func() { _ = g.server.Serve(listener) })
	return g
}

// URL is where this machine reaches the gateway.
func (g *Gateway) URL() string { return "http://" + g.listener.Addr().String() }

// Keys returns the keys that make a request count as caller's.
func (g *Gateway) Keys(caller Caller) aws.Credentials { return g.keys[caller] }

// Config configures an SDK client to call through the gateway, as the tester. See also Subject.Context.
func (g *Gateway) Config() aws.Config {
	return aws.Config{
		Region:       g.opts.Region,
		BaseEndpoint: aws.String(g.URL()),
		HTTPClient:   g.client,
		Credentials: aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
			keys := g.keys[Tester]
			keys.SessionToken, _ = ctx.Value(subjectKey{}).(string)
			return keys, nil
		}),
	}
}

// Close stops serving, and lets no call through afterwards. It returns the journal's first write error.
func (g *Gateway) Close() error {
	g.stop()
	g.client.CloseIdleConnections()
	// Calls in flight end with their context, and must reach the journal first.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if err := g.server.Shutdown(ctx); err != nil {
		_ = g.server.Close()
	}
	g.serving.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.journalErr
}
