package emulator

import (
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const account = "123456789012"

// AWS's default quotas.
const (
	maxBalancers       = 50 // of each type
	maxGroups          = 3000
	maxListeners       = 50  // on a load balancer
	maxRules           = 100 // on a load balancer, default rules aside
	maxBalancerGroups  = 100
	maxActionGroups    = 5
	maxGroupTargets    = 1000
	maxConditionValues = 5 // in a rule
	maxTags            = 50
)

// Emulator is one region of one account. It is safe for concurrent use.
type Emulator struct {
	region  string
	now     func() time.Time
	serving sync.WaitGroup

	// mu guards the rest. Replies are encoded and requests are served without it, so whatever
	// a stored SDK struct points to is replaced, never changed in place.
	mu        sync.Mutex
	balancers table[*balancer]
	groups    table[*group]
	listeners table[*listener]
	rules     table[*rule]
	backends  map[backendKey]*attachment
	closed    bool
}

// New returns an account that holds its Network and nothing else.
func New(region string) *Emulator {
	arn := "arn:aws:elasticloadbalancing:" + region + ":" + account + ":"
	return &Emulator{
		region:    region,
		now:       time.Now,
		balancers: newTable[*balancer](arn+"loadbalancer/", "load balancer", "LoadBalancerNotFound"),
		groups:    newTable[*group](arn+"targetgroup/", "target group", "TargetGroupNotFound"),
		listeners: newTable[*listener](arn+"listener/", "listener", "ListenerNotFound"),
		rules:     newTable[*rule](arn+"listener-rule/", "rule", "RuleNotFound"),
		backends:  map[backendKey]*attachment{},
	}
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
