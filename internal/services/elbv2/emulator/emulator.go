package emulator

import (
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const account = "123456789012"

// Emulator is one region of one account. It is safe for concurrent use.
type Emulator struct {
	region     string
	quirks     Quirks
	now        func() time.Time
	serving    sync.WaitGroup
	operations map[string]map[string]operation
	// firstTrustStores are the ARNs of those that the account starts with.
	firstTrustStores []string

	// mu guards the rest. Replies are encoded and requests are served without it, so whatever
	// a stored SDK struct points to is replaced, never changed in place.
	mu          sync.Mutex
	balancers   table[*balancer]
	groups      table[*group]
	listeners   table[*listener]
	rules       table[*rule]
	trustStores table[*trustStore]
	backends    map[backendKey]http.Handler
	closed      bool
}

// New returns an account that holds its Network and nothing else.
func New(region string) *Emulator { return NewWithQuirks(region, Quirks{}) }

// NewWithQuirks is New for an emulator that is closer to an account, and slower.
func NewWithQuirks(region string, quirks Quirks) *Emulator {
	arn := "arn:aws:elasticloadbalancing:" + region + ":" + account + ":"
	e := &Emulator{
		region:      region,
		quirks:      quirks,
		now:         time.Now,
		balancers:   newTable[*balancer](arn+"loadbalancer/", "load balancer", "LoadBalancerNotFound"),
		groups:      newTable[*group](arn+"targetgroup/", "target group", "TargetGroupNotFound"),
		listeners:   newTable[*listener](arn+"listener/", "listener", "ListenerNotFound"),
		rules:       newTable[*rule](arn+"listener-rule/", "rule", "RuleNotFound"),
		trustStores: newTable[*trustStore](arn+"truststore/", "trust store", "TrustStoreNotFound"),
		backends:    map[backendKey]http.Handler{},
	}
	e.operations = e.operationTable()
	for _, name := range numbered("emulated-", 2) {
		e.firstTrustStores = append(e.firstTrustStores, e.addTrustStore(name, nil).arn)
	}
	return e
}

// Close stops every endpoint and cuts its connections. The API keeps answering.
func (e *Emulator) Close() {
	e.mu.Lock()
	e.closed = true
	for _, l := range e.listeners.all {
		l.closeEndpoint()
	}
	e.mu.Unlock()
	e.serving.Wait()
}

func (e *Emulator) getCallerIdentity(*sts.GetCallerIdentityInput) (*sts.GetCallerIdentityOutput, error) {
	return &sts.GetCallerIdentityOutput{
		Account: new(account),
		Arn:     new("arn:aws:iam::" + account + ":user/emulator"),
		UserId:  new("AIDAEMULATOR000000000"),
	}, nil
}
