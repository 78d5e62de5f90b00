package mototest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// replicaID is a second account in the same moto. It receives each write late, and serves the
// lagging reads. Both make the same ids, because moto is seeded alike before a write and its replay.
const replicaID = "210987654321"

// call is a request to one of moto's services.
type call struct {
	service string
	// target names the operation in a JSON protocol, and is empty for a form.
	target string
	body   string
}

func (c call) action() string {
	if c.target != "" {
		return c.target[strings.LastIndexByte(c.target, '.')+1:]
	}
	form, _ := url.ParseQuery(c.body) // moto refuses a malformed one
	return form.Get("Action")
}

func (c call) isRead() bool { return strings.HasPrefix(c.action(), "Describe") }

// write is a call that the replica has yet to receive.
type write struct {
	call
	seed int
	at   time.Time
}

// replicated is moto with its lagging copy of the account. It takes one call at a time, so that nothing else draws random numbers after a seed.
type replicated struct {
	url    string
	lag    time.Duration
	client *http.Client

	mu      sync.Mutex
	seed    int
	backlog []write
}

func startMoto(t testing.TB, lag time.Duration) *replicated {
	t.Helper()
	m := &replicated{url: startProcess(t), lag: lag, client: &http.Client{
		Transport: &http.Transport{DisableKeepAlives: true},
		Timeout:   2 * time.Minute,
	}}
	// A service's first call is slow, and EC2's makes the default VPC, which both accounts must share.
	// The very first draws more random numbers than the others, so it goes to a third account.
	for _, c := range []call{
		{service: "sts", body: "Action=GetCallerIdentity&Version=2011-06-15"},
		{service: "ec2", body: "Action=DescribeVpcs&Version=2016-11-15"},
		{service: "elasticloadbalancing", body: "Action=DescribeLoadBalancers&Version=2015-12-01"},
	} {
		for _, account := range []string{"000000000000", AccountID, replicaID} {
			if got, err := m.seeded(account, write{call: c}); err != nil || got.Status != http.StatusOK {
				t.Fatalf("moto does not answer %s: %v %s", c.action(), err, got.Body)
			}
		}
	}
	return m
}

// lagging makes a call as a client of the account would see it.
func (m *replicated) lagging(c call) (wire.Reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.lag == 0 || !c.isRead() {
		return m.primary(c)
	}
	if err := m.replay(time.Now().Add(-m.lag)); err != nil {
		return wire.Reply{}, err
	}
	return m.send(replicaID, c)
}

// direct reads the present state, and makes a write that shows at once, along with all before it.
func (m *replicated) direct(c call) (wire.Reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	got, err := m.primary(c)
	if err != nil || c.isRead() {
		return got, err
	}
	return got, m.replay(time.Now())
}

func (m *replicated) primary(c call) (wire.Reply, error) {
	if m.lag == 0 || c.isRead() || c.service == "sts" {
		return m.send(AccountID, c)
	}
	m.seed++
	got, err := m.seeded(AccountID, write{call: c, seed: m.seed})
	if got.Status == http.StatusOK {
		m.backlog = append(m.backlog, write{c, m.seed, time.Now()})
	}
	return got, err
}

func (m *replicated) replay(until time.Time) error {
	for len(m.backlog) > 0 && !m.backlog[0].at.After(until) {
		w := m.backlog[0]
		m.backlog = m.backlog[1:]
		got, err := m.seeded(replicaID, w)
		if err != nil {
			return err
		}
		if got.Status != http.StatusOK {
			return fmt.Errorf("the lagging copy of the account refused %s: %s", w.action(), got.Body)
		}
	}
	return nil
}

func (m *replicated) seeded(account string, w write) (wire.Reply, error) {
	response, err := m.client.Post(fmt.Sprintf("%s/moto-api/seed?a=%d", m.url, w.seed), "", nil)
	if err != nil {
		return wire.Reply{}, err
	}
	_ = response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return wire.Reply{}, fmt.Errorf("seeding moto: %s", response.Status)
	}
	return m.send(account, w.call)
}

func (m *replicated) send(account string, c call) (wire.Reply, error) {
	body := strings.ReplaceAll(c.body, AccountID, account)
	request, err := http.NewRequest(http.MethodPost, m.url, strings.NewReader(body))
	if err != nil {
		return wire.Reply{}, err
	}
	// moto picks the service and region from the signature's scope, and checks nothing else in it.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=moto/20000101/"+Region+"/"+c.service+"/aws4_request, SignedHeaders=host, Signature=0")
	request.Header.Set("X-Moto-Account-Id", account)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.target != "" {
		request.Header.Set("Content-Type", "application/x-amz-json-1.1")
		request.Header.Set("X-Amz-Target", c.target)
	}
	response, err := m.client.Do(request)
	if err != nil {
		return wire.Reply{}, err
	}
	defer response.Body.Close()
	got, err := wire.ReadReply(response)
	got.Header = http.Header{"Content-Type": {response.Header.Get("Content-Type")}}
	got.Body = bytes.ReplaceAll(got.Body, []byte(account), []byte(AccountID))
	return got, err
}
