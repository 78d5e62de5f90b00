package query

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// untidy is a reply as a templated server, or one newer than the SDK, writes it.
const untidy = `<?xml version="1.0"?>
<DescribeListenersResponse xmlns="` + xmlns + `">
  <ResponseMetadata><RequestId>1</RequestId></ResponseMetadata>
  <DescribeListenersResult>
    <Listeners>
      <member><Novelty><Port>1</Port></Novelty><Port> 80 </Port><SslPolicy><![CDATA[a<]]>b</SslPolicy></member>
      <!-- a comment -->
      <member><Port/><Certificates/></member>
    </Listeners>
  </DescribeListenersResult>
</DescribeListenersResponse>`

func TestDecodeReplyIsTolerant(t *testing.T) {
	var out elb.DescribeListenersOutput
	equal(t, DecodeReply([]byte(untidy), &out), nil)
	equal(t, out.Listeners, []types.Listener{{Port: aws.Int32(80), SslPolicy: new("a<b")}, {Certificates: []types.Certificate{}}})
}

func TestDecodeReplyRefusesWhatIsNoResult(t *testing.T) {
	for body, want := range map[string]string{
		"":                                      "EOF",
		untidy[:len(untidy)-10]:                 "EOF",
		"<html/>":                               "holds no result",
		"<ErrorResponse/>":                      "holds no result",
		strings.Replace(untidy, " 80 ", "x", 1): "Listeners: member: Port",
	} {
		if err := DecodeReply([]byte(body), &elb.DescribeListenersOutput{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", body, err, want)
		}
	}
}

// Whatever decodes can be written, and then decodes to the same.
func FuzzDecodeReply(f *testing.F) {
	f.Add([]byte(untidy))
	f.Add([]byte("<ErrorResponse><Error><Type>Receiver</Type><Code>a</Code></Error></ErrorResponse>"))
	f.Add([]byte("<AResponse><AResult><LoadBalancers><member><CreatedTime>2024-01-02T03:04:05.678Z</CreatedTime></member></LoadBalancers></AResult></AResponse>"))
	f.Add(replyTo("A", &elb.DescribeListenersOutput{Listeners: []types.Listener{{DefaultActions: []types.Action{{
		AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{AuthenticationRequestExtraParams: map[string]string{"a": "b"}, UseExistingClientSecret: new(true)},
	}}}}}))
	f.Fuzz(func(t *testing.T, body []byte) {
		if err := DecodeError(body); err != nil && err.Code == "" {
			t.Error("got an error with no code")
		}
		_ = DecodeReply(body, &elb.DescribeLoadBalancersOutput{}) // a time is rounded when written, so it only must not crash
		var first, second elb.DescribeListenersOutput
		if DecodeReply(body, &first) != nil {
			return
		}
		if err := DecodeReply(replyTo("A", &first), &second); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("the reply changed when written and read again: %v", err)
		}
	})
}
