package model

import (
	"strings"
	"testing"
)

func TestAnUnknownServiceIsExplained(t *testing.T) {
	_, err := Load("../toys")
	if err == nil || !strings.Contains(err.Error(), "make models") || !strings.Contains(err.Error(), "elbv2, emr") {
		t.Errorf("got %v; want the way to add it, and the known names", err)
	}
}

func TestCommandIsTheCLIs(t *testing.T) {
	for _, c := range [][3]string{
		{"iam", "ListOpenIDConnectProviders", "iam list-open-id-connect-providers"},
		{"wafv2", "ListWebACLs", "wafv2 list-web-acls"},
		{"cloudfront", "ListDistributionsByWebACLId", "cloudfront list-distributions-by-web-acl-id"},
		{"sfn", "DescribeActivity", "stepfunctions describe-activity"},
		{"s3", "GetBucketPolicy", "s3api get-bucket-policy"},
	} {
		service, err := Load(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got := service.Command(c[1]); got != c[2] {
			t.Errorf("got %q; want %q", got, c[2])
		}
	}
}
