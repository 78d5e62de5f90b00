package wire

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/document"
)

func TestAnOutputSurvivesBeingWordedAgainInEachProtocol(t *testing.T) {
	tags := []any{document.Object{"Key": "a", "Value": "<1>"}, document.Object{"Key": "b", "Value": "2"}}
	for _, c := range []struct {
		service, action string
		output          document.Object
	}{
		{"iam", "GetRole", document.Object{"Role": document.Object{"AssumeRolePolicyDocument": `{ "b" : 1, "a" : "+%" }`, "Tags": tags}}},
		{"ec2", "DescribeVpcs", document.Object{"Vpcs": []any{document.Object{"State": "pending", "Tags": tags}}, "NextToken": "next"}},
		{"s3", "GetBucketTagging", document.Object{"TagSet": tags}},
		{"s3", "GetBucketPolicy", document.Object{"Policy": `{ "b" : 1 }`}},
		{"sqs", "GetQueueAttributes", document.Object{"Attributes": document.Object{"Policy": `{ "b" : 1 }`}}},
		{"lambda", "GetPolicy", document.Object{"Policy": `{ "b" : 1 }`}},
	} {
		codec := MustLoad(c.service)
		request := &Request{Action: c.action, codec: codec, protocol: codec.preferred(), operation: codec.operation(c.action)}
		reply, err := request.Reply(c.output)
		if err != nil {
			t.Errorf("%s: %v", c.action, err)
		} else if got, err := request.Output(reply); err != nil || document.Text(got) != document.Text(c.output) {
			t.Errorf("%s came back as %s, %v, from %s", c.action, document.Text(got), err, reply.Body)
		}
	}
}
