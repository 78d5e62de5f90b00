package emulator

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"pgregory.net/rapid"
)

// transport follows no redirect and uses no proxy, so a request goes only to the endpoint.
var transport = &http.Transport{}

func (f *fixture) endpoint(listener *string) string {
	f.t.Helper()
	address, err := f.emulator.Endpoint(*listener)
	if err != nil {
		f.t.Fatal(err)
	}
	return address
}

// get returns "STATUS BODY", or "STATUS LOCATION" for a redirect, or "STATUS" for a failure.
func (f *fixture) get(address string, changes ...func(*http.Request)) string {
	r, err := http.NewRequestWithContext(f.t.Context(), http.MethodGet, address, nil)
	if err != nil {
		return err.Error()
	}
	for _, change := range changes {
		change(r)
	}
	reply, err := transport.RoundTrip(r)
	if err != nil {
		return "no reply"
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	switch location := reply.Header.Get("Location"); {
	case err != nil:
		return err.Error()
	case reply.StatusCode >= http.StatusInternalServerError:
		return strconv.Itoa(reply.StatusCode)
	case location != "":
		return fmt.Sprint(reply.StatusCode, " ", location)
	}
	return fmt.Sprintf("%d %s", reply.StatusCode, body)
}

func (f *fixture) gets(address string, n int) []string {
	var replies []string
	for range n {
		replies = append(replies, f.get(address))
	}
	return replies
}

// serving returns a group with a target for each address, which answers with its index.
func (f *fixture) serving(indexes ...int) *string {
	group := f.group("HTTP")
	for _, i := range indexes {
		f.register(group, f.Addresses[i])
		f.emulator.Attach(f.Addresses[i], 80, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, i) }))
	}
	return group
}

func tally(replies []string) map[string]int {
	counts := map[string]int{}
	for _, reply := range replies {
		counts[reply]++
	}
	return counts
}

func TestEveryWindowSplitsExactly(t *testing.T) {
	f := newFixture(t)
	groups := []*string{f.serving(0), f.serving(1), f.serving(2)}
	listener := f.listener(fixed(""))
	address := f.endpoint(listener)
	for _, c := range []struct {
		weights []int32
		want    map[string]int
	}{
		{[]int32{100, 0}, map[string]int{"200 0": 1}},
		{[]int32{90, 10}, map[string]int{"200 0": 9, "200 1": 1}},
		{[]int32{50, 50}, map[string]int{"200 0": 1, "200 1": 1}},
		{[]int32{0, 100}, map[string]int{"200 1": 1}},
		{[]int32{6, 10, 14}, map[string]int{"200 0": 3, "200 1": 5, "200 2": 7}},
		{[]int32{0, 3, 2}, map[string]int{"200 1": 3, "200 2": 2}},
		{[]int32{0, 0}, map[string]int{"503": 1}},
	} {
		window, action := 0, weighted(groups, c.weights...)
		for _, n := range c.want {
			window += n
		}
		var replies []string
		for range 2*window + 1 {
			// The same weights again, in another order, before each request.
			slices.Reverse(action.ForwardConfig.TargetGroups)
			must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: ordered(action)})
			replies = append(replies, f.get(address))
		}
		for start := range window + 2 {
			equal(t, tally(replies[start:start+window]), c.want)
		}
	}
}

func TestAnyWeightsRepeatExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		weights := rapid.SliceOfN(rapid.Int32Range(0, 999), 1, 5).Draw(t, "weights")
		r := &rule{credit: make([]int32, len(weights))}
		var total, gcd int32
		for _, weight := range weights {
			r.actions.shares, total = append(r.actions.shares, share{&group{}, weight}), total+weight
			for weight != 0 {
				gcd, weight = weight, gcd%weight
			}
		}
		gcd = max(gcd, 1)
		for range rapid.IntRange(0, 5000).Draw(t, "earlier requests") {
			r.nextGroup()
		}
		counts := map[*group]int32{}
		for range total / gcd {
			counts[r.nextGroup()]++
		}
		for _, s := range r.actions.shares {
			if counts[s.group] != s.weight/gcd {
				t.Fatalf("weight %d got %d of %d requests", s.weight, counts[s.group], total/gcd)
			}
		}
	})
}

func TestRequestsFollowTheTargets(t *testing.T) {
	f := newFixture(t)
	group, empty := f.serving(0, 1, 2), f.group("HTTP")
	listener := f.listener(forward(group))
	address := f.endpoint(listener)
	equal(t, f.gets(address, 4), []string{"200 0", "200 1", "200 2", "200 0"})
	f.deregister(group, f.Addresses[1])
	equal(t, tally(f.gets(address, 4)), map[string]int{"200 0": 2, "200 2": 2})

	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: ordered(weighted([]*string{group, empty}, 1, 1))})
	f.deregister(group, f.Addresses[2])
	equal(t, tally(f.gets(address, 4)), map[string]int{"200 0": 2, "503": 2})

	f.register(empty, f.Addresses[3])
	equal(t, tally(f.gets(address, 2)), map[string]int{"200 0": 1, "502": 1})
	f.emulator.Attach(f.Addresses[3], 80, http.NotFoundHandler())
	f.emulator.Attach(f.Addresses[3], 80, http.RedirectHandler("/new", http.StatusFound))
	equal(t, tally(f.gets(address, 2)), map[string]int{"200 0": 1, "302 /new": 1})
}

func TestDrainingTargetFinishesItsRequest(t *testing.T) {
	f := newFixture(t)
	group, old := f.serving(0), f.Addresses[0]
	address := f.endpoint(f.listener(forward(group)))
	started, release, slow := make(chan struct{}), make(chan struct{}), make(chan string)
	f.emulator.Attach(old, 80, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(started)
		<-release
		fmt.Fprint(w, "finished")
	}))
	go func() { slow <- f.get(address) }()
	<-started
	f.deregister(group, old)
	equal(t, f.get(address), "503")
	close(release)
	equal(t, <-slow, "200 finished")
	f.states(group, old+":80 draining")
}

func TestSplitHoldsUnderConcurrentWrites(t *testing.T) {
	f := newFixture(t)
	action := weighted([]*string{f.serving(0), f.serving(1)}, 90, 10)
	listener := f.listener(action)
	address := f.endpoint(listener)
	var clients sync.WaitGroup
	replies := make([][]string, 4)
	for i := range replies {
		clients.Go(func() { replies[i] = f.gets(address, 50) })
		clients.Go(func() {
			for range 10 {
				equal(t, try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: []types.Action{action}}), nil)
				equal(t, try(f.DescribeRules, &elb.DescribeRulesInput{ListenerArn: listener}), nil)
			}
		})
	}
	clients.Wait()
	equal(t, tally(slices.Concat(replies...)), map[string]int{"200 0": 180, "200 1": 20})
}

func TestEndpointLifeCycle(t *testing.T) {
	f := newFixture(t)
	deleted, kept := f.listener(fixed("a")), f.listener(fixed("b"))
	first, second := f.endpoint(deleted), f.endpoint(kept)
	equal(t, f.endpoint(deleted), first)
	equal(t, strings.HasPrefix(first, "http://127.0.0.1:"), true)
	equal(t, []string{f.get(first), f.get(second)}, []string{"200 a", "200 b"})
	fails := func(listener *string, want string) {
		t.Helper()
		if _, err := f.emulator.Endpoint(*listener); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	tcp := listenerInput(f.balancer("network"), 80, forward(f.group("TCP")))
	tcp.Protocol = "TCP"
	fails(must(f, f.CreateListener, tcp).Listeners[0].ListenerArn, "network load balancer")

	must(f, f.DeleteListener, &elb.DeleteListenerInput{ListenerArn: deleted})
	equal(t, []string{f.get(first), f.get(second)}, []string{"no reply", "200 b"})
	fails(deleted, "ListenerNotFound")
	f.emulator.Close()
	equal(t, f.get(second), "no reply")
	fails(kept, "closed")
}
