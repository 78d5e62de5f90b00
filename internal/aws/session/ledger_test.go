package session

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// leftAfter makes the calls of a script, in which a line is ACTION INPUT, and optionally " => " and the
// body of the reply, or " !! " and an error's code.
func leftAfter(t *testing.T, service, kinds, script string) []string {
	g, replies := NewWithT(t), make(chan wire.Reply, 1)
	scripted(t, func(w http.ResponseWriter, _ *http.Request) { (<-replies).Send(w) })
	backend, client := unguarded(t, service, strings.Fields(kinds)...)
	for line := range strings.Lines(strings.TrimSpace(script)) {
		line, code, refused := strings.Cut(strings.TrimSpace(line), " !! ")
		line, body, _ := strings.Cut(line, " => ")
		action, text, _ := strings.Cut(line, " ")
		var input document.Object
		g.Expect(json.Unmarshal([]byte(text), &input)).To(Succeed(), line)
		reply := wire.Reply{Status: http.StatusOK, Body: []byte(body)}
		if refused {
			reply = wire.MustLoad(service).ErrorReply(wire.Errorf(code, "no"))
		}
		replies <- reply
		_, _ = client.Call(t.Context(), action, input) // A reply that the script leaves empty need not decode.
		g.Expect(replies).To(BeEmpty(), "%s was not sent", action)
	}
	return backend.Left()
}

func TestEachCreationIsListedUntilItsDeletion(t *testing.T) {
	const record = `{"HostedZoneId":"Z1","ChangeBatch":{"Changes":[{"Action":"ACTION","ResourceRecordSet":{"Name":"a.example.","Type":"A"}}]}}`
	for name, tc := range map[string]struct{ service, kinds, creation, want, deletion string }{
		"restored": {"rds", "DBInstance DBSnapshot", `
			RestoreDBInstanceFromDBSnapshot {"DBInstanceIdentifier":"db","DBSnapshotIdentifier":"snap"}
			DeleteDBSnapshot {"DBSnapshotIdentifier":"snap"}`,
			"DBInstance db, from RestoreDBInstanceFromDBSnapshot", `DeleteDBInstance {"DBInstanceIdentifier":"db","SkipFinalSnapshot":true}`},
		"a copy, which outlives its source": {"rds", "DBSnapshot", `
			CreateDBSnapshot {"DBSnapshotIdentifier":"a","DBInstanceIdentifier":"db"}
			CopyDBSnapshot {"SourceDBSnapshotIdentifier":"a","TargetDBSnapshotIdentifier":"b"}
			DeleteDBSnapshot {"DBSnapshotIdentifier":"a"}`,
			"DBSnapshot b, from CopyDBSnapshot", `DeleteDBSnapshot {"DBSnapshotIdentifier":"b"}`},
		"a snapshot, which outlives its instance": {"rds", "DBInstance DBSnapshot", `
			CreateDBInstance {"DBInstanceIdentifier":"x","DBInstanceClass":"c","Engine":"e"}
			CreateDBSnapshot {"DBSnapshotIdentifier":"x","DBInstanceIdentifier":"x"}
			DeleteDBInstance {"DBInstanceIdentifier":"x"}`,
			"DBSnapshot x, from CreateDBSnapshot", `DeleteDBSnapshot {"DBSnapshotIdentifier":"x"}`},
		"a final snapshot": {"rds", "DBInstance", `
			CreateDBInstance {"DBInstanceIdentifier":"db","DBInstanceClass":"c","Engine":"e"}
			DeleteDBInstance {"DBInstanceIdentifier":"db","FinalDBSnapshotIdentifier":"last"}`,
			"DBSnapshot last, from DeleteDBInstance", `DeleteDBSnapshot {"DBSnapshotIdentifier":"last"}`},
		"a replica": {"rds", "DBInstance", `
			CreateDBInstanceReadReplica {"DBInstanceIdentifier":"replica","SourceDBInstanceIdentifier":"db"}
			DeleteDBInstance {"DBInstanceIdentifier":"db"}`,
			"DBInstance replica, from CreateDBInstanceReadReplica", `DeleteDBInstance {"DBInstanceIdentifier":"replica"}`},
		"subscribed": {"sns", "Subscription", `Subscribe {"TopicArn":"arn:t","Protocol":"sqs"} => <SubscribeResult><SubscriptionArn>arn:t:1</SubscriptionArn></SubscribeResult>`,
			"Subscription arn:t:1, from Subscribe", `Unsubscribe {"SubscriptionArn":"arn:t:1"}`},
		"put, under another noun": {"cloudwatch", "MetricAlarm:PutMetricAlarm:DeleteAlarms", `PutMetricAlarm {"AlarmName":"a"}`,
			"MetricAlarm a, from PutMetricAlarm", `DeleteAlarms {"AlarmNames":["a"]}`},
		"put on somebody else's resource": {"iam", "Role", `PutRolePolicy {"RoleName":"r","PolicyName":"p","PolicyDocument":"{}"}`,
			"RolePolicy p, from PutRolePolicy", `DeleteRolePolicy {"RoleName":"r","PolicyName":"p"}`},
		"requested": {"acm", "Certificate:RequestCertificate:DeleteCertificate", `RequestCertificate {"DomainName":"a.example"} => {"CertificateArn":"arn:certificate/1"}`,
			"Certificate arn:certificate/1, from RequestCertificate", `DeleteCertificate {"CertificateArn":"arn:certificate/1"}`},
		"refused with the code that its read has for not found": {"sagemaker", "Endpoint:CreateEndpoint:DeleteEndpoint:ValidationException", `
			CreateEndpoint {"EndpointName":"e","EndpointConfigName":"c"}
			DeleteEndpoint {"EndpointName":"e"} !! ValidationException`,
			"Endpoint e, from CreateEndpoint", `DeleteEndpoint {"EndpointName":"e"}`},
		"registered": {"ecs", "TaskDefinition:RegisterTaskDefinition:DeregisterTaskDefinition", `RegisterTaskDefinition {"family":"f","containerDefinitions":[]} => {"taskDefinition":{"taskDefinitionArn":"arn:task-definition/f:1"}}`,
			"TaskDefinition arn:task-definition/f:1, from RegisterTaskDefinition", `DeregisterTaskDefinition {"taskDefinition":"f:1"}`},
		"published, and numbered": {"lambda", "LayerVersion:PublishLayerVersion:DeleteLayerVersion", `
			PublishLayerVersion {"LayerName":"l","Content":{}} => {"LayerVersionArn":"arn:l:1","Version":1}
			PublishLayerVersion {"LayerName":"l","Content":{}} => {"LayerVersionArn":"arn:l:2","Version":2}
			DeleteLayerVersion {"LayerName":"l","VersionNumber":1}`,
			"LayerVersion arn:l:2, from PublishLayerVersion", `DeleteLayerVersion {"LayerName":"l","VersionNumber":2}`},
		"published, with no deletion of its own": {"lambda", "Function Version:PublishVersion:DeleteFunction", `
			PublishVersion {"FunctionName":"f"} => {"FunctionArn":"arn:f:1","Version":"1"}`,
			"Version 1, from PublishVersion", `DeleteFunction {"FunctionName":"f","Qualifier":"1"}`},
		"associated": {"route53resolver", "ResolverRule ResolverRuleAssociation:AssociateResolverRule:DisassociateResolverRule", `
			AssociateResolverRule {"ResolverRuleId":"r","VPCId":"v"} => {"ResolverRuleAssociation":{"Id":"a"}}`,
			"ResolverRuleAssociation a, from AssociateResolverRule", `DisassociateResolverRule {"ResolverRuleId":"r","VPCId":"v"}`},
		"started": {"emrcontainers", "JobRun:StartJobRun:CancelJobRun", `StartJobRun {"virtualClusterId":"c","clientToken":"t"} => {"id":"j"}`,
			"JobRun j, from StartJobRun", `CancelJobRun {"virtualClusterId":"c","id":"j"}`},
		"changed": {"route53", "RecordSet", "ChangeResourceRecordSets " + strings.Replace(record, "ACTION", "CREATE", 1),
			"ResourceRecordSet a.example., from ChangeResourceRecordSets", "ChangeResourceRecordSets " + strings.Replace(record, "ACTION", "DELETE", 1)},
		"deleted on a schedule": {"kms", "Key", `
			CreateKey {} => {"KeyMetadata":{"KeyId":"k"}}
			DisableKey {"KeyId":"k"}`,
			"Key k, from CreateKey", `ScheduleKeyDeletion {"KeyId":"k","PendingWindowInDays":7}`},
		"deleted with a member that its creation left out": {"eventbridge", "Rule:PutRule:DeleteRule", `
			PutRule {"Name":"r"} => {"RuleArn":"arn:rule/r"}
			DeleteRule {"Name":"other","EventBusName":"default"}
			DeleteRule {"Name":"r","EventBusName":"other"} !! ResourceNotFoundException`,
			"Rule arn:rule/r, from PutRule", `DeleteRule {"Name":"r","EventBusName":"default"}`},
		"the same name under another parent": {"eventbridge", "Rule:PutRule:DeleteRule", `
			PutRule {"Name":"r","EventBusName":"a"} => {"RuleArn":"arn:rule/a/r"}
			DeleteRule {"Name":"r","EventBusName":"b"}`,
			"Rule arn:rule/a/r, from PutRule", `DeleteRule {"Name":"r","EventBusName":"a"}`},
		"a function, which outlives its version": {"lambda", "Function Version:PublishVersion:DeleteFunction", `
			CreateFunction {"FunctionName":"f","Role":"r","Code":{}} => {"FunctionArn":"arn:f"}
			DeleteFunction {"FunctionName":"f","Qualifier":"7"}`,
			"Function arn:f, from CreateFunction", `DeleteFunction {"FunctionName":"f"}`},
		"copied, with no kind": {"ec2", "", `CopySnapshot {"SourceRegion":"r","SourceSnapshotId":"a"} => <R><snapshotId>b</snapshotId></R>`,
			"Snapshot b, from CopySnapshot", `DeleteSnapshot {"SnapshotId":"b"}`},
		"deleted in a batch": {"ec2", "VPCEndpoint", `CreateVpcEndpoint {"VpcId":"v"} => <R><vpcEndpoint><vpcEndpointId>e</vpcEndpointId></vpcEndpoint></R>`,
			"VPCEndpoint e, from CreateVpcEndpoint", `DeleteVpcEndpoints {"VpcEndpointIds":["e"]}`},
		"renamed": {"iam", "Group", `
			CreateGroup {"GroupName":"old"}
			UpdateGroup {"GroupName":"old","NewGroupName":"new"}`,
			"Group old, from CreateGroup, renamed to new", `DeleteGroup {"GroupName":"new"}`},
		"another's name in a tag": {"iam", "User", `
			CreateUser {"UserName":"a","Tags":[{"Key":"friend","Value":"b"}]}
			DeleteUser {"UserName":"b"}`,
			"User a, from CreateUser", `DeleteUser {"UserName":"a"} !! NoSuchEntity`},
		"a lock token that moves on": {"wafv2", "IPSet", `
			CreateIPSet {"Name":"n","Scope":"REGIONAL","IPAddressVersion":"IPV4","Addresses":[]} => {"Summary":{"Id":"i","LockToken":"1"}}`,
			"IPSet i, from CreateIPSet", `DeleteIPSet {"Name":"n","Scope":"REGIONAL","Id":"i","LockToken":"2"}`},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(leftAfter(t, tc.service, tc.kinds, tc.creation)).To(ConsistOf(tc.want))
			g.Expect(leftAfter(t, tc.service, tc.kinds, tc.creation+"\n"+tc.deletion)).To(BeEmpty())
		})
	}
}

func TestWhatHasGoneOrNeverWasIsNotListed(t *testing.T) {
	for name, tc := range map[string]struct{ service, kinds, script string }{
		"a version goes with its policy": {"iam", "Policy", `
			CreatePolicy {"PolicyName":"p","PolicyDocument":"{}"} => <CreatePolicyResult><Policy><Arn>arn:policy/p</Arn></Policy></CreatePolicyResult>
			CreatePolicyVersion {"PolicyArn":"arn:policy/p","PolicyDocument":"{}"}
			DeletePolicy {"PolicyArn":"arn:policy/p"}`},
		"settings go with their bucket": {"s3", "Bucket", `
			CreateBucket {"Bucket":"b"}
			PutBucketPolicy {"Bucket":"b","Policy":"{}"}
			PutBucketVersioning {"Bucket":"b","VersioningConfiguration":{}}
			PutPublicAccessBlock {"Bucket":"b","PublicAccessBlockConfiguration":{}}
			DeleteBucket {"Bucket":"b"}`},
		"a route goes with its table": {"ec2", "RouteTable", `
			CreateRouteTable {"VpcId":"v"} => <R><routeTable><routeTableId>rtb-1</routeTableId></routeTable></R>
			CreateRoute {"RouteTableId":"rtb-1","DestinationCidrBlock":"0.0.0.0/0"}
			AssociateRouteTable {"RouteTableId":"rtb-1","SubnetId":"s"}
			DeleteRouteTable {"RouteTableId":"rtb-1"}`},
		"a subscription is found to have gone with its topic": {"sns", "Topic Subscription", `
			Subscribe {"TopicArn":"arn:t","Protocol":"sqs"} => <SubscribeResult><SubscriptionArn>arn:t:1</SubscriptionArn></SubscribeResult>
			Publish {"TopicArn":"arn:t","Message":"m"}
			DeleteTopic {"TopicArn":"arn:t"}
			GetSubscriptionAttributes {"SubscriptionArn":"arn:t:1"} !! NotFound`},
		"an id that the reply gives as a path": {"route53", "HostedZone", `
			CreateHostedZone {"Name":"a.","CallerReference":"c"} => <R><HostedZone><Id>/hostedzone/Z1</Id></HostedZone></R>
			DeleteHostedZone {"Id":"Z1"}`},
		"calls that make nothing to delete": {"sagemaker", "NotebookInstance", `
			CreatePresignedNotebookInstanceUrl {"NotebookInstanceName":"n"}
			StartNotebookInstance {"NotebookInstanceName":"n"}`},
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(leftAfter(t, tc.service, tc.kinds, tc.script)).To(BeEmpty()) })
	}
}

func TestAReadThatLagsDoesNotClearACreation(t *testing.T) {
	NewWithT(t).Expect(leftAfter(t, "iam", "User", `
		CreateUser {"UserName":"a"}
		GetUser {"UserName":"a"} !! NoSuchEntity`)).To(HaveLen(1))
}
