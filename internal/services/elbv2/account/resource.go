package account

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

// kind is a resource's type, as its ARN spells it.
type kind string

const (
	loadBalancer  kind = "loadbalancer"
	listener      kind = "listener"
	rule          kind = "listener-rule"
	targetGroup   kind = "targetgroup"
	securityGroup kind = "security-group"
	subnet        kind = "subnet"
	vpc           kind = "vpc"
)

// deletionOrder puts each tagged kind before those that it uses. Listeners and rules go with
// their load balancer.
var deletionOrder = []kind{loadBalancer, targetGroup, securityGroup, subnet, vpc}

// resource is an ARN.
type resource string

// split returns what comes before the kind, the kind, and what follows its slash.
func (r resource) split() (prefix string, k kind, id string) {
	head, id, _ := strings.Cut(string(r), "/")
	i := strings.LastIndexByte(head, ':') + 1
	return head[:i], kind(head[i:]), id
}

func (r resource) kind() kind {
	_, k, _ := r.split()
	return k
}

func (r resource) inELB() bool {
	parsed, err := arn.Parse(string(r))
	return err == nil && parsed.Service == "elasticloadbalancing"
}

// root returns the resource whose tag speaks for r: the load balancer of a listener or a rule,
// whose TYPE/NAME/ID starts their own id, and otherwise r.
func (r resource) root() resource {
	prefix, k, id := r.split()
	parts := strings.Split(id, "/")
	if k == listener && len(parts) == 4 || k == rule && len(parts) == 5 {
		return resource(prefix + string(loadBalancer) + "/" + strings.Join(parts[:3], "/"))
	}
	return r
}

func (a *Account) ec2Resource(k kind, id string) resource {
	return resource(arn.ARN{
		Partition: a.session.Partition, Service: "ec2", Region: a.Region(), AccountID: a.session.Account, Resource: string(k) + "/" + id,
	}.String())
}

// inDeletionOrder sorts resources in place and drops repeats.
func inDeletionOrder(resources []resource) []resource {
	slices.SortFunc(resources, func(a, b resource) int {
		return cmp.Or(slices.Index(deletionOrder, a.kind())-slices.Index(deletionOrder, b.kind()), cmp.Compare(a, b))
	})
	return slices.Compact(resources)
}
