package mototest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/jmespath/go-jmespath"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Config gives SDK clients the account with no faults. Their writes show at once, and so end
// the lag of all earlier ones.
func (s *Server) Config() aws.Config {
	return aws.Config{
		Region:       Region,
		BaseEndpoint: &s.moto.url,
		Credentials:  credentials.NewStaticCredentialsProvider("direct", "direct", ""),
		HTTPClient:   directClient{s.moto},
	}
}

type directClient struct{ moto *replicated }

func (d directClient) Do(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	got, err := d.moto.direct(call{service: signatureOf(r).service, target: r.Header.Get("X-Amz-Target"), body: string(body)})
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: got.Status, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(got.Body))}, nil
}

// find makes a call with no faults, and returns the texts that a JMESPath query finds in the reply.
func (s *Server) find(t testing.TB, service, action string, input document.Object, query string) []string {
	t.Helper()
	// The test's own context has ended in a clean-up function.
	reply, err := wire.MustLoad(service).Client(s.Config()).Call(context.Background(), action, input)
	must(t, err)
	found, err := jmespath.Search(query, reply)
	must(t, err)
	return document.Texts(found)
}

// Inventory returns the sorted ARNs of all load balancers and target groups, and of the VPCs,
// subnets and security groups that are not there by default.
func (s *Server) Inventory(t testing.TB) []string {
	t.Helper()
	arns := s.find(t, "elbv2", "DescribeTargetGroups", nil, "TargetGroups[].TargetGroupArn")
	for pages := elb.NewDescribeLoadBalancersPaginator(elb.NewFromConfig(s.Config()), nil); pages.HasMorePages(); {
		page, err := pages.NextPage(context.Background())
		must(t, err)
		for _, balancer := range page.LoadBalancers {
			arns = append(arns, *balancer.LoadBalancerArn)
		}
	}
	for _, list := range []struct{ kind, action, query string }{
		{"vpc", "DescribeVpcs", "Vpcs[?!IsDefault].VpcId"},
		{"subnet", "DescribeSubnets", "Subnets[?!DefaultForAz].SubnetId"},
		{"security-group", "DescribeSecurityGroups", "SecurityGroups[?GroupName != 'default'].GroupId"},
	} {
		for _, id := range s.find(t, "ec2", list.action, nil, list.query) {
			arns = append(arns, fmt.Sprintf("arn:aws:ec2:%s:%s:%s/%s", Region, AccountID, list.kind, id))
		}
	}
	slices.Sort(arns)
	return arns
}

// DefaultSubnets returns the default VPC and three of its subnets, in different zones.
func (s *Server) DefaultSubnets(t testing.TB) (vpc string, subnets []string) {
	t.Helper()
	found := s.find(t, "ec2", "DescribeSubnets", nil, "Subnets[?DefaultForAz] | [[0].VpcId, [:3].SubnetId]")
	return found[0], found[1:]
}

// Certificates makes two certificates in ACM and returns their ARNs.
func (s *Server) Certificates(t testing.TB) []string {
	t.Helper()
	var arns []string
	for _, domain := range []string{"one.example.com", "two.example.com"} {
		arns = append(arns, s.find(t, "acm", "RequestCertificate", document.Object{"DomainName": domain}, "CertificateArn")[0])
	}
	return arns
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("calling moto: %v", err)
	}
}
