package session

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

const sessionToken = "the-session-token"

// scripted points the SDK at a loopback server that knows the caller, and leaves the rest to answer.
func scripted(t *testing.T, answer http.HandlerFunc) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wire.ScopeOf(r).SigningName != "sts" {
			answer(w, r)
			return
		}
		fmt.Fprint(w, `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>123456789012</Account>
<Arn>arn:aws:iam::123456789012:root</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`)
	}))
	t.Cleanup(server.Close)
	useProfiles(t, "")
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_REGION", "us-west-2")
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	t.Setenv("AWS_SESSION_TOKEN", sessionToken)
}

func open(t *testing.T) *Session {
	s, err := Open(t.Context(), Options{Name: "ackdrift-0123abcd"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(s.Close)
	return s
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	for variable, want := range map[string]string{"AWS_REGION": "no AWS region", "AWS_ACCESS_KEY_ID": "no AWS credentials"} {
		scripted(t, http.NotFound)
		t.Setenv(variable, "")
		NewWithT(t).Expect(Open(t.Context(), Options{})).Error().To(MatchError(ContainSubstring(want)))
	}
}

// No call is made to any of these endpoints.
func TestEndpointOf(t *testing.T) {
	g := NewWithT(t)
	scripted(t, http.NotFound)
	t.Setenv("AWS_ENDPOINT_URL_CLOUDWATCH_LOGS", "http://127.0.0.1:2")
	s := open(t)
	endpointOf := func(service string) (Endpoint, error) {
		return s.EndpointOf(t.Context(), wire.MustLoad(service).Service())
	}

	g.Expect(endpointOf("cloudwatchlogs")).To(Equal(Endpoint{"http://127.0.0.1:2", "us-west-2"}))
	g.Expect(endpointOf("iam")).To(Equal(Endpoint{*s.Config.BaseEndpoint, "us-west-2"}))
	s.Config.BaseEndpoint = nil
	g.Expect(endpointOf("iam")).To(Equal(Endpoint{"https://iam.amazonaws.com", "us-east-1"}))
	g.Expect(endpointOf("ecr")).To(Equal(Endpoint{"https://api.ecr.us-west-2.amazonaws.com", "us-west-2"}))
	s.Partition = "aws-cn"
	g.Expect(endpointOf("iam")).Error().To(MatchError(ContainSubstring("set AWS_ENDPOINT_URL_IAM")))
}

// unguarded returns the back end for a service, and a client that calls it with keys of its own.
// unguarded takes each kind as NAME, or as NAME:CREATION:DELETION for one whose operations are known.
func unguarded(t *testing.T, service string, described ...string) (*Unguarded, *wire.Client) {
	kinds := map[string]Kind{}
	for _, description := range described {
		words := strings.Split(description, ":")
		kind := &ack.Kind{Name: words[0]}
		if len(words) > 1 {
			kind.Add(ack.Creation, ack.FromGenerator, words[1])
			kind.Add(ack.Deletion, ack.FromGenerator, words[2])
			kind.Add(ack.NotFound, ack.FromGenerator, words[3:]...)
		}
		kinds[kind.Name] = kind
	}
	backend, err := open(t).Unguarded(t.Context(), wire.MustLoad(service), kinds)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	front := httptest.NewServer(backend)
	t.Cleanup(front.Close)
	return backend, wire.MustLoad(service).Client(aws.Config{
		Region: "us-west-2", BaseEndpoint: &front.URL, HTTPClient: front.Client(),
		Credentials: credentials.NewStaticCredentialsProvider("run", "run", "subject-1"),
	})
}

func TestCallsAreSignedAgainAndOutlastThrottling(t *testing.T) {
	g, attempts := NewWithT(t), 0
	scripted(t, func(w http.ResponseWriter, r *http.Request) {
		attempts++
		refusal := wire.Errorf("SlowDown", "")
		if attempts == 3 {
			token := r.Header.Get("X-Amz-Security-Token")
			refusal = wire.Errorf("SignatureDoesNotMatch", "%s %s %s % x", r.URL, strings.Fields(r.Header.Get("Authorization"))[1][:14], token, token)
		}
		wire.MustLoad("s3").ErrorReply(refusal).Send(w)
	})
	_, client := unguarded(t, "s3")
	_, err := client.Call(t.Context(), "GetBucketTagging", document.Object{"Bucket": "b"})
	g.Expect(err).To(MatchError("SignatureDoesNotMatch: /b?tagging= Credential=id/ REDACTED REDACTED"))
}

func TestUnguardedListsWhatWasCreatedAndNotDeleted(t *testing.T) {
	type call struct {
		action string
		input  document.Object
		status int
		reply  string
	}
	role := func(name string) document.Object {
		return document.Object{"RoleName": name, "AssumeRolePolicyDocument": "{}"}
	}
	roleReply := func(name string) string {
		return "<CreateRoleResult><Role><RoleId>A1</RoleId><Arn>arn:role/" + name + "</Arn></Role></CreateRoleResult>"
	}
	route := func(block string) document.Object {
		return document.Object{"RouteTableId": "rtb-1", "DestinationCidrBlock": block}
	}
	for service, tc := range map[string]struct {
		calls []call
		want  []string
	}{
		"iam": {[]call{
			{"CreateRole", role("gone"), 200, roleReply("gone")},
			{"CreateRole", role("kept"), 200, roleReply("kept")},
			{"CreateRole", role("refused"), 409, ""},
			{"CreateRole", role("unsure"), 500, ""},
			{"PutRolePolicy", document.Object{"RoleName": "kept", "PolicyName": "p", "PolicyDocument": "{}"}, 200, ""},
			{"DeleteRole", document.Object{"RoleName": "gone"}, 200, ""},
			{"DeleteRole", document.Object{"RoleName": "kept"}, 409, ""},
			{"DeleteUser", document.Object{"UserName": "kept"}, 200, ""},
		}, []string{"Role arn:role/kept, from CreateRole", "Role unsure, from CreateRole, which got no clear answer"}},
		"ec2": {[]call{
			{"CreateSubnet", document.Object{"VpcId": "vpc-1"}, 200, "<R><subnet><vpcId>vpc-1</vpcId><subnetId>subnet-1</subnetId></subnet></R>"},
			{"CreateTags", document.Object{"Resources": []any{"subnet-1"}, "Tags": []any{}}, 200, ""},
			{"RunInstances", document.Object{"MinCount": 1, "MaxCount": 1}, 200, "<R><instancesSet><item><instanceId>i-1</instanceId></item></instancesSet></R>"},
			{"TerminateInstances", document.Object{"InstanceIds": []any{"i-0", "i-1"}}, 200, ""},
			{"CreateRoute", route("10.0.0.0/8"), 200, ""},
			{"DeleteRoute", route("0.0.0.0/0"), 200, ""},
			{"CreateDhcpOptions", document.Object{"DhcpConfigurations": []any{}}, 200, "<R><dhcpOptions><dhcpOptionsId>dopt-1</dhcpOptionsId></dhcpOptions></R>"},
		}, []string{"Subnet subnet-1, from CreateSubnet", "Route with no name, from CreateRoute", "DhcpOptions dopt-1, from CreateDhcpOptions"}},
		"eventbridge": {[]call{
			{"PutRule", document.Object{"Name": "r"}, 200, `{"RuleArn":"arn:rule/r"}`},
			{"PutRule", document.Object{"Name": "r"}, 200, `{"RuleArn":"arn:rule/r"}`},
		}, []string{"Rule arn:rule/r, from PutRule"}},
		"s3": {[]call{{"CreateBucket", document.Object{"Bucket": "b"}, 200, ""}}, []string{"Bucket b, from CreateBucket"}},
	} {
		next := make(chan call, 1)
		scripted(t, func(w http.ResponseWriter, _ *http.Request) {
			c := <-next
			wire.Reply{Status: c.status, Body: []byte(c.reply)}.Send(w)
		})
		backend, client := unguarded(t, service, "Role", "Policy", "Rule")
		for _, c := range tc.calls {
			next <- c
			if _, err := client.Call(t.Context(), c.action, c.input); (err == nil) != (c.status == http.StatusOK) {
				t.Fatalf("%s: %v", c.action, err)
			}
		}
		NewWithT(t).Expect(backend.Left()).To(Equal(tc.want))
	}
}

func TestUnguardedListsACreationThatIsStillInFlight(t *testing.T) {
	g := NewWithT(t)
	arrived, answer := make(chan struct{}), make(chan struct{})
	scripted(t, func(http.ResponseWriter, *http.Request) {
		close(arrived)
		<-answer
	})
	backend, client := unguarded(t, "s3")
	var caller sync.WaitGroup
	caller.Go(func() { _, _ = client.Call(t.Context(), "CreateBucket", document.Object{"Bucket": "b"}) })
	<-arrived
	inFlight := backend.Left()
	close(answer)
	caller.Wait()

	g.Expect(inFlight).To(Equal([]string{"Bucket b, from CreateBucket, which got no clear answer"}))
	g.Expect(backend.Left()).To(Equal([]string{"Bucket b, from CreateBucket"}))
}
