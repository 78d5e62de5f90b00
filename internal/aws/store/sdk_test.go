package store

import (
	"errors"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/amp"
	amptypes "github.com/aws/aws-sdk-go-v2/service/amp/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	watchtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// served returns the configuration of a real client, for a store on loopback.
func served(t *testing.T, service string) aws.Config {
	server := httptest.NewServer(New(wire.MustLoad(service), Rules{}))
	t.Cleanup(server.Close)
	return aws.Config{Region: cloud.StandInRegion, BaseEndpoint: &server.URL, Credentials: credentials.StaticCredentialsProvider{Value: cloud.StandInKeys}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func isA[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

const awkward = `a<b> & "é" 100%+`

func TestTheSDKInJSON(t *testing.T) {
	g, ctx, client := NewWithT(t), t.Context(), sqs.NewFromConfig(served(t, "sqs"))
	creation := &sqs.CreateQueueInput{QueueName: new("one"), Attributes: map[string]string{"DelaySeconds": "5", "Policy": awkward}, Tags: map[string]string{"team": awkward}}
	url := must(client.CreateQueue(ctx, creation)).QueueUrl
	g.Expect(must(client.CreateQueue(ctx, creation)).QueueUrl).To(Equal(url))
	g.Expect(client.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new("one")})).Error().To(Satisfy(isA[*sqstypes.QueueNameExists]))

	must(client.SetQueueAttributes(ctx, &sqs.SetQueueAttributesInput{QueueUrl: url, Attributes: map[string]string{"VisibilityTimeout": "7", "Policy": ""}}))
	g.Expect(must(client.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: url})).Attributes).To(And(
		HaveKeyWithValue("DelaySeconds", "5"), HaveKeyWithValue("VisibilityTimeout", "7"), Not(HaveKey("Policy")),
		HaveKeyWithValue("QueueArn", "arn:aws:sqs:us-west-2:123456789012:one")))
	g.Expect(must(client.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: url})).Tags).To(Equal(creation.Tags))

	must(client.DeleteQueue(ctx, &sqs.DeleteQueueInput{QueueUrl: url}))
	_, err := client.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: url})
	g.Expect(err).To(Satisfy(isA[*sqstypes.QueueDoesNotExist]))
	g.Expect(cloud.Code(err)).To(Equal("AWS.SimpleQueueService.NonExistentQueue"))
}

func TestTheSDKInRESTJSON(t *testing.T) {
	g, ctx, client := NewWithT(t), t.Context(), amp.NewFromConfig(served(t, "prometheusservice"))
	workspace := must(client.CreateWorkspace(ctx, &amp.CreateWorkspaceInput{Alias: new(awkward), Tags: map[string]string{"a": "1", "b": "2"}}))
	id := workspace.WorkspaceId
	must(client.UntagResource(ctx, &amp.UntagResourceInput{ResourceArn: workspace.Arn, TagKeys: []string{"a"}}))
	shown := must(client.DescribeWorkspace(ctx, &amp.DescribeWorkspaceInput{WorkspaceId: id})).Workspace
	g.Expect(shown).To(And(HaveField("Alias", HaveValue(Equal(awkward))), HaveField("Tags", Equal(map[string]string{"b": "2"})),
		HaveField("Status.StatusCode", amptypes.WorkspaceStatusCodeActive), HaveField("CreatedAt", Not(BeNil()))))

	must(client.CreateRuleGroupsNamespace(ctx, &amp.CreateRuleGroupsNamespaceInput{WorkspaceId: id, Name: new("rules"), Data: []byte{0, 255}}))
	must(client.PutRuleGroupsNamespace(ctx, &amp.PutRuleGroupsNamespaceInput{WorkspaceId: id, Name: new("rules"), Data: []byte{1, 254}}))
	read := &amp.DescribeRuleGroupsNamespaceInput{WorkspaceId: id, Name: new("rules")}
	g.Expect(must(client.DescribeRuleGroupsNamespace(ctx, read)).RuleGroupsNamespace.Data).To(Equal([]byte{1, 254}))

	must(client.DeleteWorkspace(ctx, &amp.DeleteWorkspaceInput{WorkspaceId: id}))
	g.Expect(client.DescribeRuleGroupsNamespace(ctx, read)).Error().To(Satisfy(isA[*amptypes.ResourceNotFoundException]))
}

func TestTheSDKInQuery(t *testing.T) {
	config := served(t, "elbv2")
	g, ctx, client := NewWithT(t), t.Context(), elb.NewFromConfig(config)
	var arns []string
	for _, name := range []string{"a", "b", "c"} {
		arns = append(arns, *must(client.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{Name: &name, Port: new(int32(80))})).TargetGroups[0].TargetGroupArn)
	}
	must(client.ModifyTargetGroup(ctx, &elb.ModifyTargetGroupInput{TargetGroupArn: &arns[1], HealthCheckPath: new(awkward)}))
	g.Expect(must(client.DescribeTargetGroups(ctx, &elb.DescribeTargetGroupsInput{Names: []string{"b"}})).TargetGroups).To(
		ConsistOf(And(HaveField("HealthCheckPath", HaveValue(Equal(awkward))), HaveField("Port", HaveValue(BeEquivalentTo(80))))))

	var sizes []int
	for pages := elb.NewDescribeTargetGroupsPaginator(client, &elb.DescribeTargetGroupsInput{PageSize: new(int32(2))}); pages.HasMorePages(); {
		sizes = append(sizes, len(must(pages.NextPage(ctx)).TargetGroups))
	}
	g.Expect(sizes).To(Equal([]int{2, 1}))

	g.Expect(client.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{Name: new("d"), Port: new(int32(70000))})).Error().To(MatchError(ContainSubstring("Port: it must be at most 65535")))
	must(client.DeleteTargetGroup(ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: &arns[1]}))
	g.Expect(client.DescribeTargetGroups(ctx, &elb.DescribeTargetGroupsInput{Names: []string{"b"}})).Error().To(Satisfy(isA[*elbtypes.TargetGroupNotFoundException]))
	g.Expect(must(sts.NewFromConfig(config).GetCallerIdentity(ctx, nil)).Account).To(HaveValue(Equal(cloud.StandInAccount)))
}

func TestTheSDKInCBOR(t *testing.T) {
	g, ctx, client := NewWithT(t), t.Context(), cloudwatch.NewFromConfig(served(t, "cloudwatch"))
	alarm := &cloudwatch.PutMetricAlarmInput{
		AlarmName: new("high"), AlarmDescription: new(awkward), Threshold: new(1.5), EvaluationPeriods: new(int32(2)),
		ComparisonOperator: watchtypes.ComparisonOperatorGreaterThanThreshold, Dimensions: []watchtypes.Dimension{{Name: new("n"), Value: new("v")}},
	}
	must(client.PutMetricAlarm(ctx, alarm))
	alarm.Threshold, alarm.Dimensions = new(3.0), nil
	must(client.PutMetricAlarm(ctx, alarm))
	read := &cloudwatch.DescribeAlarmsInput{AlarmNames: []string{"high"}}
	g.Expect(must(client.DescribeAlarms(ctx, read)).MetricAlarms).To(ConsistOf(And(
		HaveField("AlarmDescription", HaveValue(Equal(awkward))), HaveField("Threshold", HaveValue(Equal(3.0))),
		HaveField("EvaluationPeriods", HaveValue(BeEquivalentTo(2))), HaveField("Dimensions", BeEmpty()))))

	must(client.DeleteAlarms(ctx, &cloudwatch.DeleteAlarmsInput{AlarmNames: []string{"high"}}))
	g.Expect(must(client.DescribeAlarms(ctx, read)).MetricAlarms).To(BeEmpty())
	g.Expect(client.GetDashboard(ctx, &cloudwatch.GetDashboardInput{DashboardName: new("none")})).Error().To(Satisfy(isA[*watchtypes.DashboardNotFoundError]))
}
