package account

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const sessionToken = "the-session-token"

// scripted points the SDK at a loopback server that knows the caller and leaves the rest to answer.
func scripted(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, action string)) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		action := r.FormValue("Action")
		if action != "GetCallerIdentity" {
			answer(w, r, action)
			return
		}
		succeed(w, action, &sts.GetCallerIdentityOutput{Account: new("123456789012"), Arn: new("arn:aws:iam::123456789012:root")})
	}))
	t.Cleanup(server.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_REGION", "us-west-2")
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	t.Setenv("AWS_SESSION_TOKEN", sessionToken)
}

func connect(t *testing.T) *Account {
	t.Helper()
	s, err := session.Open(t.Context(), session.Options{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	a, err := New(t.Context(), s, cloud.GuardOptions{RunID: "0123abcd"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return a
}

func refuse(w http.ResponseWriter, err *wire.Error) { wire.MustLoad("elbv2").ErrorReply(err).Send(w) }

func post(t *testing.T, form string) string {
	t.Helper()
	a := connect(t)
	w := httptest.NewRecorder()
	a.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(form)))
	NewWithT(t).Expect(a.ledger.roots()).To(BeEmpty())
	return w.Body.String()
}

func unexpected(t *testing.T) func(http.ResponseWriter, *http.Request, string) {
	return func(_ http.ResponseWriter, _ *http.Request, action string) { t.Errorf("%s reached AWS", action) }
}

func TestAmbiguousRequestsAreNotForwarded(t *testing.T) {
	scripted(t, unexpected(t))
	for form, want := range map[string]string{
		"Action=CreateLoadBalancer&Version=2012-06-01&Name=a":             "is not ELBv2",
		"Action=DescribeTags&Action=DeleteTargetGroup&Version=2015-12-01": "more than once",
		"Action=DescribeTags&Version=2015-12-01&action=DeleteTargetGroup": "more than once",
		"Action=DescribeTags&Version=2015-12-01&ResourceArns.member.1=%":  "MalformedQueryString",
	} {
		NewWithT(t).Expect(post(t, form)).To(ContainSubstring(want))
	}
}

func TestRepliesDoNotQuoteTheSessionToken(t *testing.T) {
	scripted(t, func(w http.ResponseWriter, r *http.Request, _ string) {
		refuse(w, wire.Errorf("SignatureDoesNotMatch", "x-amz-security-token:%s", r.Header.Get("X-Amz-Security-Token")))
	})
	NewWithT(t).Expect(post(t, "Action=DescribeTargetGroups&Version=2015-12-01")).To(
		And(ContainSubstring("SignatureDoesNotMatch"), Not(ContainSubstring(sessionToken))))
}

// moto never answers a create with an existing resource, as AWS does.
func TestCreateDoesNotAdoptWhatReadsHid(t *testing.T) {
	theirs := elbPrefix + "targetgroup/a/1"
	scripted(t, func(w http.ResponseWriter, _ *http.Request, action string) {
		switch action {
		case "DescribeTargetGroups":
			refuse(w, wire.Errorf("TargetGroupNotFound", "not yet"))
		case "CreateTargetGroup":
			succeed(w, action, &elb.CreateTargetGroupOutput{TargetGroups: []types.TargetGroup{{TargetGroupArn: &theirs}}})
		case "DescribeTags":
			succeed(w, action, &elb.DescribeTagsOutput{TagDescriptions: []types.TagDescription{
				{ResourceArn: &theirs, Tags: []types.Tag{{Key: new(tagKey), Value: new("another")}}},
			}})
		}
	})
	NewWithT(t).Expect(post(t, "Action=CreateTargetGroup&Version=2015-12-01&Name=a")).To(ContainSubstring("belongs to the run another"))
}

// moto describes the tags of what does not exist, where AWS fails the whole batch.
func TestTagsAreReadDespiteAVanishedResource(t *testing.T) {
	var all []resource
	for i := range tagBatch + 2 {
		all = append(all, resource(fmt.Sprint(elbPrefix, "targetgroup/a/", i)))
	}
	scripted(t, func(w http.ResponseWriter, r *http.Request, action string) {
		var out elb.DescribeTagsOutput
		for i, named := range (request{r.Form}).resources() {
			if named == all[3] || i == tagBatch {
				refuse(w, wire.Errorf("TargetGroupNotFound", "gone"))
				return
			}
			out.TagDescriptions = append(out.TagDescriptions,
				types.TagDescription{ResourceArn: new(string(named)), Tags: []types.Tag{{Key: new(tagKey), Value: new("any")}}})
		}
		succeed(w, action, &out)
	})
	a := connect(t)
	NewWithT(t).Expect(a.elbTags(t.Context(), all)).To(And(HaveLen(len(all)-1), Not(HaveKey(all[3]))))
}

func succeed(w http.ResponseWriter, action string, output any) {
	wire.QueryReply("", action, output).Send(w)
}
