package mototest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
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
	got, err := d.moto.direct(call{service: signatureOf(r).service, body: string(body)})
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: got.Status, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(got.Body))}, nil
}

// Inventory returns the sorted ARNs of all load balancers and target groups, and of the VPCs,
// subnets and security groups that are not there by default.
func (s *Server) Inventory(t testing.TB) []string {
	t.Helper()
	ctx := context.Background() // the test's own has ended in a clean-up function
	balancing, compute := elb.NewFromConfig(s.Config()), ec2.NewFromConfig(s.Config())
	var arns []string
	add := func(kind string, id *string) {
		arns = append(arns, fmt.Sprintf("arn:aws:ec2:%s:%s:%s/%s", Region, AccountID, kind, *id))
	}

	for pages := elb.NewDescribeLoadBalancersPaginator(balancing, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		must(t, err)
		for _, balancer := range page.LoadBalancers {
			arns = append(arns, *balancer.LoadBalancerArn)
		}
	}
	targets, err := balancing.DescribeTargetGroups(ctx, nil)
	must(t, err)
	for _, group := range targets.TargetGroups {
		arns = append(arns, *group.TargetGroupArn)
	}
	vpcs, err := compute.DescribeVpcs(ctx, nil)
	must(t, err)
	for _, vpc := range vpcs.Vpcs {
		if !aws.ToBool(vpc.IsDefault) {
			add("vpc", vpc.VpcId)
		}
	}
	subnets, err := compute.DescribeSubnets(ctx, nil)
	must(t, err)
	for _, subnet := range subnets.Subnets {
		if !aws.ToBool(subnet.DefaultForAz) {
			add("subnet", subnet.SubnetId)
		}
	}
	groups, err := compute.DescribeSecurityGroups(ctx, nil)
	must(t, err)
	for _, group := range groups.SecurityGroups {
		if aws.ToString(group.GroupName) != "default" {
			add("security-group", group.GroupId)
		}
	}
	slices.Sort(arns)
	return arns
}

// DefaultSubnets returns the default VPC and three of its subnets, in different zones.
func (s *Server) DefaultSubnets(t testing.TB) (vpc string, subnets []string) {
	t.Helper()
	out, err := ec2.NewFromConfig(s.Config()).DescribeSubnets(t.Context(), nil)
	must(t, err)
	for _, subnet := range out.Subnets {
		if aws.ToBool(subnet.DefaultForAz) && len(subnets) < 3 {
			vpc, subnets = *subnet.VpcId, append(subnets, *subnet.SubnetId)
		}
	}
	return vpc, subnets
}

// Certificates makes two certificates in ACM and returns their ARNs.
func (s *Server) Certificates(t testing.TB) []string {
	t.Helper()
	var arns []string
	for _, domain := range []string{"one.example.com", "two.example.com"} {
		got, err := s.moto.direct(call{"acm", "CertificateManager.RequestCertificate", fmt.Sprintf(`{"DomainName":%q}`, domain)})
		must(t, err)
		var out struct{ CertificateArn string }
		if err := json.Unmarshal(got.Body, &out); err != nil || out.CertificateArn == "" {
			t.Fatalf("moto made no certificate: %s", got.Body)
		}
		arns = append(arns, out.CertificateArn)
	}
	return arns
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("calling moto: %v", err)
	}
}
