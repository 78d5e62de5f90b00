package emulator

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// route decides what answers a request, from the state at this moment.
func (e *Emulator) route(l *listener, r *http.Request) http.Handler {
	e.mu.Lock()
	defer e.mu.Unlock()
	i := slices.IndexFunc(l.rules, func(candidate *rule) bool { return candidate.conditions.match(r) })
	if i < 0 {
		return failure(http.StatusServiceUnavailable, "the listener has been deleted")
	}
	matched := l.rules[i]
	switch action := matched.actions.last; {
	case matched.actions.authentication != "":
		return failure(http.StatusNotImplemented, "the emulator's data plane does not implement "+string(matched.actions.authentication))
	case action.RedirectConfig != nil:
		return redirect(action.RedirectConfig, &l.Listener, r)
	case action.FixedResponseConfig != nil:
		return fixedResponse(action.FixedResponseConfig)
	}
	return e.forward(matched)
}

func (e *Emulator) forward(matched *rule) http.Handler {
	g := matched.nextGroup()
	if g == nil {
		return failure(http.StatusServiceUnavailable, "every target group has the weight 0")
	}
	// As in AWS, an empty group keeps its share: its requests do not go to another.
	t := g.nextTarget()
	if t == nil {
		return failure(http.StatusServiceUnavailable, "the target group "+g.name+" has no usable target")
	}
	backend, trans := e.backends[t.backendKey], matched.transforms
	if backend == nil {
		return failure(http.StatusBadGateway, fmt.Sprintf("the target %s:%d has no back end", t.address, t.port))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r, err := trans.apply(r)
		if err != nil {
			http.Error(w, "the rule's transform failed: "+err.Error(), http.StatusInternalServerError)
			return
		}
		backend.ServeHTTP(w, r)
	})
}

// nextGroup is a smooth weighted round robin: each group earns its weight, and the richest pays
// the total. Its choices repeat every total/gcd requests, so any such run splits exactly.
func (r *rule) nextGroup() *group {
	total, richest := int32(0), 0
	for i, s := range r.actions.shares {
		total += s.weight
		r.credit[i] += s.weight
		if r.credit[i] > r.credit[richest] {
			richest = i
		}
	}
	if total == 0 {
		return nil
	}
	r.credit[richest] -= total
	return r.actions.shares[richest].group
}

func (g *group) nextTarget() *target {
	usable := slices.DeleteFunc(slices.Clone(g.targets), func(t *target) bool {
		health := g.health(t)
		return health != healthy && health != unchecked
	})
	if len(usable) == 0 {
		return nil
	}
	t := usable[g.turn%len(usable)]
	g.turn++
	return t
}

func redirect(c *types.RedirectActionConfig, l *types.Listener, r *http.Request) http.Handler {
	expand := strings.NewReplacer(
		sameProtocol, strings.ToLower(string(l.Protocol)),
		sameHost, hostOf(r),
		samePort, strconv.Itoa(int(*l.Port)),
		"#{path}", strings.TrimPrefix(r.URL.EscapedPath(), "/"),
		sameQuery, r.URL.RawQuery,
	).Replace
	location := expand(strings.ToLower(*c.Protocol) + "://" + *c.Host + ":" + *c.Port + *c.Path)
	if rawQuery := expand(*c.Query); rawQuery != "" {
		location += "?" + rawQuery
	}
	if c.StatusCode == types.RedirectActionStatusCodeEnumHttp301 {
		return http.RedirectHandler(location, http.StatusMovedPermanently)
	}
	return http.RedirectHandler(location, http.StatusFound)
}

func fixedResponse(c *types.FixedResponseActionConfig) http.Handler {
	status, _ := strconv.Atoi(*c.StatusCode) // completeFixedResponse has checked it
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", *c.ContentType)
		w.WriteHeader(status)
		fmt.Fprint(w, aws.ToString(c.MessageBody))
	})
}

func failure(status int, reason string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, reason, status) })
}

type endpoint struct {
	url    string
	server *http.Server
	socket net.Listener
}

// Endpoint returns the URL at which a listener of an application load balancer takes requests.
// It is plain HTTP on loopback, whatever the listener's protocol and port. The first call starts
// it, and it lasts until the listener is deleted or the emulator is closed.
func (e *Emulator) Endpoint(listenerARN string) (string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	l, err := e.listeners.withARN(listenerARN)
	switch {
	case err != nil:
		return "", err
	case e.closed:
		return "", errors.New("the emulator is closed")
	case l.balancer.Type != application:
		return "", unimplemented("a data plane for the " + string(l.balancer.Type) + " load balancer " + l.balancer.name)
	case l.endpoint != nil:
		return l.endpoint.url, nil
	}
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("opening an endpoint for %s: %w", listenerARN, err)
	}
	server := &http.Server{
		ReadHeaderTimeout: time.Minute,
		// The route is chosen under the lock and served outside it, so a request in flight
		// outlasts any change, its target's deregistration included.
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.route(l, r).ServeHTTP(w, r) }),
	}
	l.endpoint = &endpoint{"http://" + socket.Addr().String(), server, socket}
	e.serving.Go(func() { _ = server.Serve(socket) }) // it ends with closeEndpoint
	return l.endpoint.url, nil
}

func (l *listener) closeEndpoint() {
	if l.endpoint != nil {
		l.endpoint.server.Close()
		l.endpoint.socket.Close() // the server does not know it until Serve has started
		l.endpoint = nil
	}
}

// Attach makes the target at address and port lead to backend, in every group and in place of
// any earlier back end. A target is never dialled: one with no back end answers 502.
func (e *Emulator) Attach(address string, port int32, backend http.Handler) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.backends[backendKey{address, port}] = backend
}
