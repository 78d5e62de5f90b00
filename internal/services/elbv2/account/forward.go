package account

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// resolveEndpoint returns the endpoint that the SDK's own client uses.
func resolveEndpoint(ctx context.Context, o elb.Options) (session.Endpoint, error) {
	resolved, err := o.EndpointResolverV2.ResolveEndpoint(ctx, elb.EndpointParameters{
		Region:       &o.Region,
		Endpoint:     o.BaseEndpoint,
		UseFIPS:      new(o.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled),
		UseDualStack: new(o.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled),
	})
	return session.Endpoint{URL: resolved.URI.String(), Region: o.Region}, err
}

// reply is AWS's answer to a call.
type reply struct {
	wire.Reply
	call *wire.Request
}

// forward sends call in the form in which it was checked, with none of the caller's headers. If AWS
// refuses for good, it returns both that reply and an error.
func (a *Account) forward(ctx context.Context, call request) (*reply, error) {
	service, to := "elbv2", a.endpoint
	if call.action() == "GetCallerIdentity" {
		service, to = "sts", a.session.STS
	}
	form, err := http.NewRequestWithContext(ctx, http.MethodPost, "/", nil)
	if err != nil {
		return nil, err
	}
	form.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer := &reply{call: wire.MustLoad(service).Identify(form, []byte(call.Encode()))}
	answer.Reply, err = a.session.Forward(ctx, to, answer.call, func(code string) bool { return a.lagging(call, code) })
	if err != nil {
		return nil, err
	}
	if answer.Failed() {
		return answer, answer.call.DecodeError(answer.Reply)
	}
	return answer, nil
}

var missingKinds = map[string]kind{
	"LoadBalancerNotFound": loadBalancer,
	"TargetGroupNotFound":  targetGroup,
	"ListenerNotFound":     listener,
	"RuleNotFound":         rule,
}

// lagging reports whether code denies the existence of something that the run has just created.
func (a *Account) lagging(call request, code string) bool {
	missing, ok := missingKinds[code]
	if !ok {
		return false
	}
	named := call.resources()
	if len(a.ledger.withoutDeleted(slices.Clone(named))) < len(named) {
		return false
	}
	return slices.ContainsFunc(named, func(r resource) bool { return r.kind() == missing && a.ledger.mayLag(r) })
}

// maxLag is how long AWS is given to admit that a new resource exists.
const maxLag = 15 * time.Second

// errNotYet is what a check gives to await while AWS does not show what it should.
var errNotYet = errors.New("AWS does not show it yet")

// await repeats try, for at most limit, while it gives errNotYet or a NotFound error.
func await(ctx context.Context, limit time.Duration, try func() error) error {
	deadline := time.Now().Add(limit)
	for attempt := 1; ; attempt++ {
		err := try()
		lagging := errors.Is(err, errNotYet) || cloud.IsNotFound(err)
		if !lagging || time.Now().After(deadline) {
			return err
		}
		if err := session.Pause(ctx, min(attempt, 4)); err != nil {
			return err
		}
	}
}

// forbidden reports whether IAM refused a call, which no retry will change.
func forbidden(err error) bool {
	code := cloud.Code(err)
	return code == "AccessDenied" || code == "UnauthorizedOperation"
}
