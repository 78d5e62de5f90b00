//go:build moto

package moto

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

func TestWithMoto(t *testing.T) {
	g, artifacts := NewWithT(t), t.TempDir()
	var corrections Corrections
	g.Expect(corrections.Read(os.DirFS("../../../suites"), "s3/moto-corrections.yaml", "")).To(Succeed())
	corrections.environment = []string{"MOTO_EC2_ENABLE_INSTANCE_TYPE_VALIDATION=true"}
	server, err := Start(t.Context(), Config{Corrections: corrections, Artifacts: artifacts, Fail: func(d *report.Diagnosis) { t.Error(d) }})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = server.Stop() })

	t.Run("every protocol reads as in botocore", func(t *testing.T) { testProtocols(t, server) })
	t.Run("errors", func(t *testing.T) { testErrors(t, server) })
	t.Run("CBOR", func(t *testing.T) { expectNoCBOR(t, server.Forwarder(t.Context(), wire.MustLoad("cloudwatch"))) })

	g.Expect(server.Stop()).To(Succeed())
	g.Expect(NewForwarder(server.URL, nil).Probe(t.Context())).To(MatchError(ContainSubstring("refused")))
	g.Expect(os.ReadFile(filepath.Join(artifacts, Log))).To(ContainSubstring("NotImplementedError"))
}

func call(t *testing.T, server *Server, service, action, input string) (document.Object, error) {
	var document document.Object
	NewWithT(t).Expect(json.Unmarshal([]byte(input), &document)).To(Succeed())
	codec := wire.MustLoad(service)
	return codec.Client(cloud.DirectConfig(server.Forwarder(t.Context(), codec))).Call(t.Context(), action, document)
}

func testProtocols(t *testing.T, server *Server) {
	const queue = `"QueueUrl": "http://127.0.0.1/123456789012/q"`
	const policy = `"{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"sts:AssumeRole\",\"Principal\":{\"Service\":\"ec2.amazonaws.com\"}}]}"`
	type read struct {
		Service, Action string
		Input           json.RawMessage
		ours            document.Object
	}
	g := NewWithT(t)
	var reads []read
	// Want is something that an earlier write sent, and a read must show.
	for _, step := range []struct{ service, action, input, want string }{
		{"iam", "CreateRole", `{"RoleName": "r", "AssumeRolePolicyDocument": ` + policy + `, "MaxSessionDuration": 7200, "Tags": [{"Key": "k", "Value": "a b=é"}]}`, ""},
		{"iam", "GetRole", `{"RoleName": "r"}`, `"Principal":{"Service":"ec2.amazonaws.com"}`},
		{"iam", "ListRoleTags", `{"RoleName": "r"}`, `"a b=é"`},
		{"sns", "CreateTopic", `{"Name": "t", "Attributes": {"DisplayName": "shown"}}`, ""},
		{"sns", "GetTopicAttributes", `{"TopicArn": "arn:aws:sns:us-west-2:123456789012:t"}`, `"DisplayName":"shown"`},
		{"ec2", "CreateVpc", `{"CidrBlock": "10.9.0.0/16", "TagSpecifications": [{"ResourceType": "vpc", "Tags": [{"Key": "k", "Value": "v"}]}]}`, ""},
		{"ec2", "DescribeVpcs", `{"Filters": [{"Name": "tag:k", "Values": ["v"]}]}`, `"CidrBlock":"10.9.0.0/16"`},
		{"ec2", "DescribeSecurityGroups", `{}`, `"GroupName":"default"`},
		{"sqs", "CreateQueue", `{"QueueName": "q", "Attributes": {"DelaySeconds": "7"}}`, ""},
		{"sqs", "GetQueueAttributes", `{` + queue + `, "AttributeNames": ["All"]}`, `"DelaySeconds":"7"`},
		{"ecr", "CreateRepository", `{"repositoryName": "a/b", "imageScanningConfiguration": {"scanOnPush": true}}`, ""},
		{"ecr", "DescribeRepositories", `{"repositoryNames": ["a/b"]}`, `"scanOnPush":true`},
		{"apigateway", "CreateRestApi", `{"name": "api", "endpointConfiguration": {"types": ["REGIONAL"]}}`, ""},
		{"apigateway", "GetRestApis", `{"limit": 5}`, `"types":["REGIONAL"]`},
		{"s3", "CreateBucket", `{"Bucket": "bucket", "CreateBucketConfiguration": {"LocationConstraint": "us-west-2"}}`, ""},
		{"s3", "PutBucketCors", `{"Bucket": "bucket", "CORSConfiguration": {"CORSRules": [{"AllowedMethods": ["GET", "PUT"], "AllowedOrigins": ["*"]}]}}`, ""},
		{"s3", "PutObject", `{"Bucket": "bucket", "Key": "a b/é", "Body": "AAEC", "Metadata": {"m": "n"}}`, ""},
		{"s3", "GetBucketCors", `{"Bucket": "bucket"}`, `"AllowedMethods":["GET","PUT"]`},
		{"s3", "GetBucketLocation", `{"Bucket": "bucket"}`, `"us-west-2"`},
		{"s3", "GetBucketAcl", `{"Bucket": "bucket"}`, `"Type":"CanonicalUser"`},
		{"s3", "HeadObject", `{"Bucket": "bucket", "Key": "a b/é"}`, `"ContentLength":3`},
		{"route53", "CreateHostedZone", `{"Name": "example.test", "CallerReference": "1", "HostedZoneConfig": {"Comment": "mine"}}`, ""},
		{"route53", "ListHostedZones", `{}`, `"Comment":"mine"`},
	} {
		output, err := call(t, server, step.service, step.action, step.input)
		g.Expect(err).NotTo(HaveOccurred(), step.action)
		if cloud.IsRead(step.action) {
			g.Expect(json.Marshal(output)).To(ContainSubstring(step.want))
			reads = append(reads, read{step.service, step.action, json.RawMessage(step.input), output})
		}
	}

	calls, err := json.Marshal(reads)
	g.Expect(err).NotTo(HaveOccurred())
	python := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(os.Getenv("MOTO_SERVER")), "python"), "testdata/read.py", server.URL)
	python.Stdin, python.Stderr, python.Env = bytes.NewReader(calls), os.Stderr, environment(nil)
	printed, err := python.Output()
	g.Expect(err).NotTo(HaveOccurred())
	outputs := json.NewDecoder(bytes.NewReader(printed))
	for _, r := range reads {
		var theirs document.Object
		g.Expect(outputs.Decode(&theirs)).To(Succeed())
		if diff := cmp.Diff(theirs, r.ours); diff != "" {
			t.Errorf("%s:\n%s", r.Action, diff)
		}
	}
}

func testErrors(t *testing.T, server *Server) {
	g := NewWithT(t)
	for _, tc := range []struct{ service, action, input, code string }{
		{"iam", "GetRole", `{"RoleName": "absent"}`, "NoSuchEntity"},
		{"ec2", "DeleteVpc", `{"VpcId": "vpc-0"}`, "InvalidVpcID.NotFound"},
		{"ec2", "RunInstances", `{"MinCount": 1, "MaxCount": 1, "ImageId": "ami-1", "InstanceType": "huge"}`, "InvalidInstanceType.NotFound"}, // by the setting
		{"sqs", "GetQueueUrl", `{"QueueName": "absent"}`, "AWS.SimpleQueueService.NonExistentQueue"},
		{"ecr", "DeleteRepository", `{"repositoryName": "absent"}`, "RepositoryNotFoundException"},
		{"efs", "DeleteFileSystem", `{"FileSystemId": "fs-0"}`, "FileSystemNotFound"},
		{"s3", "GetBucketTagging", `{"Bucket": "absent"}`, "NoSuchBucket"},
		{"iam", "ListOrganizationsFeatures", `{}`, cloud.NotImplemented},
		{"ec2", "DescribeIpams", `{}`, cloud.NotImplemented},
		{"ecr", "GetAccountSetting", `{"name": "a"}`, cloud.NotImplemented},
		{"efs", "DescribeAccountPreferences", `{}`, cloud.NotImplemented},
		{"keyspaces", "ListKeyspaces", `{}`, cloud.NotImplemented},
	} {
		_, err := call(t, server, tc.service, tc.action, tc.input)
		refusal, _ := errors.AsType[*wire.Error](err)
		if refusal == nil || refusal.Code != tc.code || tc.code == cloud.NotImplemented && !strings.Contains(refusal.Message, "does not implement "+tc.action) {
			t.Errorf("%s: got %v; want %s", tc.action, err, tc.code)
		}
	}

	g.Expect(call(t, server, "sqs", "CreateQueue", `{"QueueName": "crash", "Attributes": {"DelaySeconds": "soon"}}`)).Error().To(
		MatchError(HavePrefix("NotImplemented: moto crashed in CreateQueue, with ValueError: ")))

	g.Expect(call(t, server, "s3", "CreateBucket", `{"Bucket": "plain", "CreateBucketConfiguration": {"LocationConstraint": "us-west-2"}}`)).Error().NotTo(HaveOccurred())
	uncorrected := wire.MustLoad("s3").Client(cloud.DirectConfig(NewForwarder(server.URL, wire.MustLoad("s3"))))
	g.Expect(uncorrected.Call(t.Context(), "GetBucketEncryption", document.Object{"Bucket": "plain"})).Error().To(HaveOccurred(), "moto needs the correction no longer")
	output, err := call(t, server, "s3", "GetBucketEncryption", `{"Bucket": "plain"}`)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(output)).To(ContainSubstring(`"SSEAlgorithm":"AES256"`))
	g.Expect(call(t, server, "s3", "GetBucketEncryption", `{"Bucket": "absent"}`)).Error().To(HaveField("Code", "NoSuchBucket"))
}
