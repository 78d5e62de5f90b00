package gateway

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

func parse(t *testing.T, text string) (parsed document.Object) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &parsed))
	return parsed
}

func TestSubjectOf(t *testing.T) {
	g := &Gateway{codec: wire.MustLoad("ec2")}
	for _, s := range []struct{ resource, spec, status, state string }{
		{"LoadBalancer/web", `{"name":"web"}`, `{"ackResourceMetadata":{"arn":"arn:lb"}}`, "fixture"},
		{"TargetGroup/web", `{"name":"web","targets":[{"id":"10.0.0.1"}]}`, `{"ackResourceMetadata":{"arn":"arn:tg"}}`, "held"},
		{"Listener/old", `{"loadBalancerARN":"arn:lb","port":80}`, `{"ackResourceMetadata":{"arn":"arn:old"}}`, "held"},
		{"Listener/a", `{"loadBalancerARN":"arn:lb","port":81}`, `{}`, "reconciling"},
		{"Listener/b", `{"loadBalancerARN":"arn:lb","port":82}`, `{}`, "reconciling"},
		{"SecurityGroup/peer", `{"vpcID":"vpc-1"}`, `{"id":"sg-1"}`, "fixture"},
		{"SecurityGroup/own", `{"vpcID":"vpc-1"}`, `{"id":"sg-2"}`, "reconciling"},
		{"VPC/old", `{"cidrBlocks":["10.0.0.0/16"]}`, `{"vpcID":"vpc-1"}`, "reconciling"},
		{"VPC/new", `{"cidrBlocks":["10.0.0.0/16"]}`, `{}`, "reconciling"},
		{"Bucket/idle", `{"name":"idle"}`, `{}`, "held"},
		{"Bucket/busy", `{"name":"busy"}`, `{}`, "reconciling"},
		{"Queue/a", `{"queueName":"a"}`, `{"queueURL":"http://a"}`, "reconciling"},
		{"Queue/b", `{"queueName":"b"}`, `{"queueURL":"http://b"}`, "reconciling"},
		{"Alias/a", `{"name":"key-a"}`, `{}`, "reconciling"},
		{"DHCPOptions/a", `{"vpc":["vpc-1"]}`, `{"dhcpOptionsID":"dopt-1"}`, "reconciling"},
		{"Attachment/new", `{"vpcID":"vpc-1"}`, `{}`, "reconciling"},
	} {
		kind, name, _ := strings.Cut(s.resource, "/")
		subject, err := g.Register(t.Context(), &ack.Kind{Name: kind}, name, "", parse(t, s.spec))
		check(t, err)
		subject.Update(parse(t, s.spec), parse(t, s.status))
		subject.SetReconciling(s.state == "reconciling")
		if s.state == "fixture" {
			subject.Release()
		}
	}
	for _, tc := range []struct{ name, kind, action, parameters, token, want string }{
		{"by name", "TargetGroup", "DescribeTargetGroups", `{"Names":["web"]}`, "", "TargetGroup/web"},
		{"by the same name of another kind", "LoadBalancer", "DescribeLoadBalancers", `{"Names":["web"]}`, "", "LoadBalancer/web"},
		{"by ARN, beside its parent's", "Listener", "DescribeListeners", `{"LoadBalancerArn":"arn:lb","ListenerArns":["arn:old"]}`, "", "Listener/old"},
		{"by URL", "Queue", "GetQueueAttributes", `{"QueueUrl":"http://b"}`, "", "Queue/b"},
		{"by id, beside a fixture's", "SecurityGroup", "AuthorizeSecurityGroupIngress", `{"GroupId":"sg-2","Pairs":[{"GroupId":"sg-1"}]}`, "", "SecurityGroup/own"},
		{"a creation, by its fields", "Listener", "CreateListener", `{"LoadBalancerArn":"arn:lb","Port":82}`, "", "Listener/b"},
		{"a creation, as the one without an id", "VPC", "CreateVpc", `{"CidrBlock":"10.0.0.0/16"}`, "", "VPC/new"},
		{"a list, by who is reconciling", "Bucket", "ListBuckets", `{}`, "", "Bucket/busy"},
		{"by its token", "Queue", "ListQueues", `{}`, "subject-12", "Queue/a"},
		{"by its token, though it names only a part of itself", "VPC", "DisassociateVpcCidrBlock", `{"AssociationId":"a-1"}`, "subject-8", "VPC/old"},
		{"its own tags", "VPC", "CreateTags", `{"Resources":["vpc-1"]}`, "subject-8", "VPC/old"},
		{"by its name, with a prefix", "Alias", "DeleteAlias", `{"AliasName":"alias/key-a"}`, "", "Alias/a"},
		{"by its token, with a prefix to its name", "Alias", "DeleteAlias", `{"AliasName":"alias/key-a"}`, "subject-14", "Alias/a"},
		{"by its token, putting the default in its place", "DHCPOptions", "AssociateDhcpOptions", `{"DhcpOptionsId":"default","VpcId":"vpc-1"}`, "subject-15", "DHCPOptions/a"},
		{"by its token, a creation under another verb", "Attachment", "Attach", `{"VpcId":"vpc-1"}`, "subject-16", "Attachment/new"},
		{"the tester's, by what it names", "", "ModifyListener", `{"ListenerArn":"arn:old","TargetGroupArn":"arn:lb"}`, "", "Listener/old"},

		{"a list that two could have asked for", "Queue", "ListQueues", `{}`, "", ""},
		{"a creation that fits two", "Listener", "CreateListener", `{"LoadBalancerArn":"arn:lb"}`, "", ""},
		{"a creation that fits none", "Bucket", "CreateBucket", `{"Name":"other"}`, "", ""},
		{"a read of somebody else's", "Bucket", "GetBucketPolicy", `{"BucketName":"other"}`, "", ""},
		{"a write to somebody else's", "TargetGroup", "DeregisterTargets", `{"TargetGroupArn":"arn:x","Targets":[{"Id":"10.0.0.1"}]}`, "", ""},
		{"a write to a resource of another kind", "Listener", "DeleteTargetGroup", `{"TargetGroupArn":"arn:tg"}`, "", ""},
		{"a write to a neighbour, whatever its token", "Queue", "SetQueueAttributes", `{"QueueUrl":"http://b"}`, "subject-12", ""},
		{"a write to a stranger, whatever its token", "Queue", "DeleteQueue", `{"QueueUrl":"http://c"}`, "subject-12", ""},
		{"a neighbour's tags, whatever its token", "VPC", "CreateTags", `{"Resources":["sg-2"]}`, "subject-8", ""},
		{"a stranger's name with a prefix", "Alias", "DeleteAlias", `{"AliasName":"alias/key-b"}`, "subject-14", ""},
		{"a write to what it refers to", "DHCPOptions", "DeleteVpc", `{"VpcId":"vpc-1"}`, "subject-15", ""},
		{"somebody else's tags", "VPC", "CreateTags", `{"Resources":["vpc-9"]}`, "", ""},
		{"the token of a subject that is gone", "Bucket", "ListBuckets", `{}`, "subject-99", ""},
	} {
		header := http.Header{tokenHeader: {tc.token}}
		if tc.kind != "" {
			header.Set("User-Agent", "aws-controllers-k8s/x (BuildDate/; CRDKind/"+tc.kind+"; CRDVersion/v1alpha1)")
		}
		got := ""
		if subject := g.subjectOf(&Call{Caller: Controller, Action: tc.action, Parameters: parse(t, tc.parameters)}, header); subject != nil {
			got = subject.resource
		}
		if got != tc.want {
			t.Errorf("%s: the call is about %q; want %q", tc.name, got, tc.want)
		}
	}
}

func TestResourcesThatLookAlikeAreCreatedOneAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, spec := &Gateway{codec: wire.MustLoad("ec2")}, document.Object{"port": 80}
		first, err := g.Register(t.Context(), &ack.Kind{Name: "Listener"}, "first", "", spec)
		check(t, err)
		registered := make(chan error, 1)
		go func() {
			_, err := g.Register(t.Context(), &ack.Kind{Name: "Listener"}, "second", "", spec)
			registered <- err
		}()
		synctest.Wait()
		if len(registered) > 0 {
			t.Fatal("the second did not wait")
		}
		g.mu.Lock()
		first.keep(&Call{Caller: Controller, Action: "CreateListener", Reply: parse(t, `{"Listeners":[{"ListenerArn":"arn:first"}]}`)})
		g.mu.Unlock()
		check(t, <-registered)
	})
}

func TestAnAssumedRoleMakesEveryCallItsSubjects(t *testing.T) {
	f := start(t, Options{})
	client := sts.NewFromConfig(f.config(f.Keys(Controller)))
	identity, err := client.GetCallerIdentity(f.ctx, nil)
	check(t, err)
	blue := f.register("blue")
	blue.Release()
	if !strings.HasPrefix(blue.RoleARN(), "arn:aws:iam::"+*identity.Account+":role/") {
		t.Errorf("the role %s is not in the account %s", blue.RoleARN(), *identity.Account)
	}
	role, err := client.AssumeRole(f.ctx, &sts.AssumeRoleInput{RoleArn: new(blue.RoleARN()), RoleSessionName: new("test")})
	check(t, err)
	keys := f.Keys(Controller)
	keys.SessionToken = *role.Credentials.SessionToken
	_, err = sts.NewFromConfig(f.config(keys)).GetCallerIdentity(f.ctx, nil)
	check(t, err)
	_, err = sts.NewFromConfig(f.Config()).GetCallerIdentity(blue.Context(f.ctx), nil)
	check(t, err)
	if got, want := summary(blue.Calls(0)), "controller GetCallerIdentity, tester GetCallerIdentity"; got != want {
		t.Errorf("the subject's calls are %s; want %s", got, want)
	}

	_, err = client.AssumeRole(f.ctx, &sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::123456789012:role/admin"), RoleSessionName: new("test")})
	if code(err) != "AccessDenied" {
		t.Errorf("assuming another role gave %v", err)
	}
}
