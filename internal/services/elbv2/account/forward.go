package account

import (
	"context"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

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
