// Package network creates in a stand-in what the manifests of any service may need beside them: a VPC with subnets and
// security groups, roles, buckets, keys and the like.
package network

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

type object = document.Object

// Create makes three of most things, which is what a scenario needs to declare, drift and edit a field.
//
// A stand-in that lacks a service cannot look for that service's resources either, so for those an id of the right form will do.
func Create(ctx context.Context, standIn aws.Config, runID string) (cloud.Network, error) {
	m := &maker{ctx: ctx, standIn: standIn}
	n := cloud.Network{VPC: m.create("ec2", "CreateVpc", object{"CidrBlock": "10.0.0.0/16"}, ".Vpc.VpcId", "vpc-0a000000000000000")}
	for i := 1; i <= 3; i++ {
		name, number := fmt.Sprintf("ackdrift-%s-%d", runID, i), strconv.Itoa(i)
		subnet := object{"VpcId": n.VPC, "CidrBlock": "10.0." + number + ".0/24", "AvailabilityZone": cloud.StandInRegion + string(rune('a'+i-1))}
		group := object{"VpcId": n.VPC, "GroupName": name, "Description": name}
		bucket := object{"Bucket": name, "CreateBucketConfiguration": object{"LocationConstraint": cloud.StandInRegion}}
		role := m.create("iam", "CreateRole", object{"RoleName": name, "AssumeRolePolicyDocument": trustPolicy}, ".Role.Arn", "arn:aws:iam::"+cloud.StandInAccount+":role/"+name)
		function := object{"FunctionName": name, "Role": role, "Runtime": "python3.12", "Handler": "index.handler", "Code": object{"ZipFile": emptyArchive()}}
		id := "00000000-0000-4000-8000-00000000000" + number

		n.Subnets = append(n.Subnets, m.create("ec2", "CreateSubnet", subnet, ".Subnet.SubnetId", "subnet-0a00000000000000"+number))
		n.SecurityGroups = append(n.SecurityGroups, m.create("ec2", "CreateSecurityGroup", group, ".GroupId", "sg-0a00000000000000"+number))
		n.Addresses = append(n.Addresses, "10.0."+number+".10")
		n.Roles = append(n.Roles, role)
		n.Buckets = append(n.Buckets, m.create("s3", "CreateBucket", bucket, "", name))
		n.Keys = append(n.Keys, m.create("kms", "CreateKey", object{}, ".KeyMetadata.Arn", arn("kms", "key/"+id)))
		n.Topics = append(n.Topics, m.create("sns", "CreateTopic", object{"Name": name}, ".TopicArn", arn("sns", name)))
		n.Queues = append(n.Queues, m.create("sqs", "CreateQueue", object{"QueueName": name}, "", arn("sqs", name)))
		n.LogGroups = append(n.LogGroups, m.create("cloudwatchlogs", "CreateLogGroup", object{"logGroupName": name}, "", arn("logs", "log-group:"+name+":*")))
		n.Functions = append(n.Functions, m.create("lambda", "CreateFunction", function, ".FunctionArn", arn("lambda", "function:"+name)))
		n.Certificates = append(n.Certificates, m.create("acm", "RequestCertificate", object{"DomainName": name + ".example.com"}, ".CertificateArn", arn("acm", "certificate/"+id)))
	}
	return n, m.err
}

// trustPolicy lets any service assume a role. No such role is ever made in an account.
const trustPolicy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"*"},"Action":"sts:AssumeRole"}]}`

func arn(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, cloud.StandInRegion, cloud.StandInAccount, resource)
}

func emptyArchive() []byte {
	var archive bytes.Buffer
	_ = zip.NewWriter(&archive).Close() // Writing to memory cannot fail.
	return archive.Bytes()
}

// maker keeps the first failure, after which it makes no more calls.
type maker struct {
	ctx     context.Context
	standIn aws.Config
	err     error
}

// create returns what the reply has at a path, or else the usual id.
func (m *maker) create(service, action string, input object, path, usual string) string {
	if m.err != nil {
		return ""
	}
	reply, err := wire.MustLoad(service).Client(m.standIn).Call(m.ctx, action, input)
	if code := cloud.Code(err); err != nil && (code == "" || code == "ServiceUnavailable") {
		m.err = fmt.Errorf("creating what scenarios may need, %s failed: %w", action, err)
	}
	for _, leaf := range document.Leaves(reply) {
		if leaf.Path == path {
			return leaf.Text
		}
	}
	return usual
}
