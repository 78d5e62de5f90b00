package wire

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// oneOfEach has a service for each protocol.
var oneOfEach = []string{"iam", "ec2", "sqs", "ecr", "lambda", "s3", "route53"}

func TestEveryOperationReadsBackAsItWasWritten(t *testing.T) {
	for _, name := range model.Names() {
		codec := MustLoad(name)
		for action, operation := range codec.Service().Operations {
			var got *Request
			input := sampleInput(operation)
			_, err := codec.Client(configFor(func(_ http.ResponseWriter, r *http.Request) { got = decode(t, codec, r) })).Call(t.Context(), action, input)
			if got == nil {
				t.Errorf("%s %s was not sent: %v", name, action, err)
				continue
			}
			expectDecoded(t, name, operation, input, got)
		}
	}
}

func expectDecoded(t *testing.T, service string, operation *model.Operation, input document.Object, got *Request) {
	t.Helper()
	// A superseded operation can have the very route of its successor.
	if got.Operation() != nil && got.Action != operation.Name && operation.Deprecated && got.Operation().HTTP == operation.HTTP {
		return
	}
	if got.Action != operation.Name || got.Err != nil {
		t.Errorf("%s %s was read as %s, with the error %v", service, operation.Name, got.Action, got.Err)
		return
	}
	if !reflect.DeepEqual(input, withoutAutomatic(operation, got.Input)) {
		t.Errorf("%s %s:\n%s", service, operation.Name, cmp.Diff(input, got.Input))
	}
}

func TestErrorsReadBackAfterOneAttempt(t *testing.T) {
	for _, name := range oneOfEach {
		codec, attempts := MustLoad(name), 0
		want := &Error{Status: http.StatusServiceUnavailable, Code: "Throttling", Message: `too <many> & "fast"`}
		client := codec.Client(configFor(func(w http.ResponseWriter, r *http.Request) {
			attempts++
			decode(t, codec, r).ErrorReply(want).Send(w)
		}))
		for action, operation := range codec.Service().Operations {
			_, err := client.Call(t.Context(), action, sampleInput(operation))
			if got, _ := errors.AsType[*Error](err); attempts != 1 || !cmp.Equal(got, want) {
				t.Errorf("%s %s: got %v after %d attempts", name, action, err, attempts)
			}
			break
		}
	}
}

func TestTheSDKIsUnderstoodAndUnderstands(t *testing.T) {
	g, codec := NewWithT(t), MustLoad("sts")
	client := sts.NewFromConfig(configFor(func(w http.ResponseWriter, r *http.Request) {
		call := decode(t, codec, r)
		g.Expect(call.Input).To(Equal(document.Object{
			"RoleArn": "arn", "RoleSessionName": "a b", "DurationSeconds": 900.0, "TransitiveTagKeys": []any{}}))
		call.ErrorReply(Errorf("AccessDenied", "not %s", call.Action)).Send(w)
	}))
	_, err := client.AssumeRole(t.Context(), &sts.AssumeRoleInput{
		RoleArn: new("arn"), RoleSessionName: new("a b"), DurationSeconds: new(int32(900)), TransitiveTagKeys: []string{}})
	refusal, _ := errors.AsType[smithy.APIError](err)
	g.Expect(refusal).To(And(HaveField("ErrorCode()", "AccessDenied"), HaveField("ErrorMessage()", "not AssumeRole")))
}

func TestKeysComeFromTheCallsContext(t *testing.T) {
	type tag struct{}
	var token string
	config := configFor(func(_ http.ResponseWriter, r *http.Request) { token = r.Header.Get("X-Amz-Security-Token") })
	config.Credentials = aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "id", SecretAccessKey: "secret", SessionToken: ctx.Value(tag{}).(string)}, nil
	})
	client := MustLoad("iam").Client(config)
	for _, want := range []string{"first", "second"} {
		_, err := client.Call(context.WithValue(t.Context(), tag{}, want), "ListRoles", nil)
		if err != nil || token != want {
			t.Errorf("got the token %q, %v; want %q", token, err, want)
		}
	}
}

func TestBadInputIsNotSent(t *testing.T) {
	for _, tc := range []struct {
		service, action string
		input           document.Object
		want            string
	}{
		{"iam", "GetRoll", nil, `iam has no operation "GetRoll"`},
		{"iam", "GetRole", nil, "RoleName is required"},
		{"iam", "GetRole", document.Object{"RoleName": "a", "Colour": "red"}, "there is no parameter Colour"},
		{"iam", "TagRole", document.Object{"RoleName": "a", "Tags": []any{document.Object{"Key": 1, "Value": ""}}}, "Tags: item 1: Key: want a value of the type string"},
		{"iam", "ListRoles", document.Object{"MaxItems": 1 << 40}, "out of range"},
		{"sqs", "TagQueue", document.Object{"QueueUrl": "a", "Tags": document.Object{"k": true}}, "Tags: k: want"},
		{"s3", "DeleteObject", document.Object{"Bucket": "a", "Key": ""}, "Key must not be empty"},
		{"lambda", "Invoke", document.Object{"FunctionName": "a", "Payload": "{}"}, "Payload: illegal base64"},
	} {
		client := MustLoad(tc.service).Client(configFor(func(http.ResponseWriter, *http.Request) { t.Errorf("%s was sent", tc.action) }))
		_, err := client.Call(t.Context(), tc.action, tc.input)
		NewWithT(t).Expect(err).To(And(MatchError(ErrBadInput), MatchError(ContainSubstring(tc.want))))
	}
}

func TestWhatCannotBeDecodedSaysWhy(t *testing.T) {
	for _, tc := range []struct {
		service, method, path, target, body string
		action                              string
		input                               document.Object
		why                                 string
	}{
		{"iam", "POST", "/", "", "Action=Fly&To=moon", "Fly", document.Object{"To": "moon"}, "has no operation"},
		{"iam", "POST", "/", "", "Action=GetRole&RoleName=a&New.1=b", "GetRole", document.Object{"RoleName": "a", "New.1": "b"}, "no place for New.1"},
		{"iam", "POST", "/", "", "Action=ListRoles&MaxItems=many", "ListRoles", document.Object{"MaxItems": "many"}, "no place for MaxItems"},
		{"iam", "POST", "/", "", "Action=GetRole&Action=DeleteRole", "GetRole", document.Object{}, "ambiguous"},
		{"sqs", "POST", "/", "AmazonSQS.CreateQueue", `{"QueueName": "a", "tags": [`, "CreateQueue", document.Object{"QueueName": "a"}, "tags"},
		{"cloudwatch", "POST", "/service/G/operation/ListMetrics", "", "\xa0", "POST /service/G/operation/ListMetrics", document.Object{}, "no protocol"},
		{"lambda", "GET", "/2099-01-01/new?a=b", "", "", "GET /2099-01-01/new", document.Object{"a": "b"}, "has no operation"},
		{"s3", "PUT", "/b?tagging", "", "<Tagging><TagSet>", "PutBucketTagging", document.Object{"Bucket": "b"}, "EOF"},
	} {
		request := httptest.NewRequest(tc.method, tc.path, strings.NewReader(tc.body))
		request.Header.Set("X-Amz-Target", tc.target)
		got := decode(t, MustLoad(tc.service), request)
		if got.Action != tc.action || !cmp.Equal(got.Input, tc.input) || got.Err == nil || !strings.Contains(got.Err.Error(), tc.why) {
			t.Errorf("%s: got %s %v, %v; want %s %v, %s", tc.body, got.Action, got.Input, got.Err, tc.action, tc.input, tc.why)
		}
	}
}

func TestAnErrorWithNoCodeIsNamedForItsStatus(t *testing.T) {
	client := MustLoad("s3").Client(configFor(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotFound) }))
	_, err := client.Call(t.Context(), "HeadBucket", document.Object{"Bucket": "b"})
	NewWithT(t).Expect(err).To(And(HaveField("Code", "NotFound"), HaveField("Status", http.StatusNotFound)))
}

func TestBodiesAreBounded(t *testing.T) {
	g := NewWithT(t)
	huge := strings.Repeat("x", MaxReplyBytes+1)
	_, refusal := ReadBody(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(huge[:MaxRequestBytes+1])))
	g.Expect(refusal).To(MatchError(ContainSubstring("limit of 8 MiB")))
	g.Expect(ReadReply(&http.Response{Body: io.NopCloser(strings.NewReader(huge))})).Error().To(MatchError(ErrReplyTooLarge))

	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"Item":{"a":`+strings.Repeat(`{"L":[`, 100_000)))
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810.PutItem")
	g.Expect(decode(t, MustLoad("dynamodb"), request).Err).To(MatchError(errTooDeep))
}

func FuzzDecode(f *testing.F) {
	f.Add(0, "POST", "/", "", "Action=TagRole&Tags.member.1.Key=a", "<TagRoleResponse/>")
	f.Add(0, "POST", "/", "", "Action=GetAccountSummary", "<GetAccountSummaryResult><SummaryMap><entry><key>a</key></entry></SummaryMap></GetAccountSummaryResult>")
	f.Add(1, "POST", "/", "", "Action=DescribeVpcs&VpcId.1=a", "<R><vpcSet><item><vpcId>a</vpcId></item></vpcSet></R>")
	f.Add(2, "POST", "/", "AmazonSQS.ListQueueTags", `{"QueueUrl":"a"}`, `{"Tags":{"a":null}}`)
	f.Add(4, "GET", "/2015-03-31/functions/a?Qualifier=1", "", "", `{"Configuration":{"Layers":[{"CodeSize":1}]}}`)
	f.Add(5, "PUT", "/b?cors", "", "<C><CORSRule><AllowedMethod>GET</AllowedMethod></CORSRule></C>", "<Error><Code>A</Code></Error>")
	f.Fuzz(func(t *testing.T, service int, method, path, target, body, reply string) {
		request, err := http.NewRequest(method, "http://127.0.0.1:1"+path, strings.NewReader(body))
		if err != nil {
			t.Skip()
		}
		request.Header.Set("X-Amz-Target", target)
		call := decode(t, MustLoad(oneOfEach[uint(service)%uint(len(oneOfEach))]), request)
		if call.Action == "" || call.Operation() == nil && call.Err == nil {
			t.Errorf("got the action %q, and the error %v", call.Action, call.Err)
		}
		if output, err := call.DecodeReply(Reply{Status: http.StatusOK, Body: []byte(reply)}); (output == nil) == (err == nil) {
			t.Errorf("got the output %v, and the error %v", output, err)
		}
		if call.DecodeError(Reply{Status: http.StatusBadRequest, Body: []byte(reply)}).Code == "" {
			t.Error("an error has no code")
		}
	})
}
