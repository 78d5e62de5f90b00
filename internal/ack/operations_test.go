package ack

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestACreationNeedNotStartWithCreate(t *testing.T) {
	for _, tc := range []struct{ service, kind, action, other string }{
		{"eventbridge", "Rule", "PutRule", "PutTargets"},
		{"ecs", "TaskDefinition", "RegisterTaskDefinition", "CreateTaskSet"},
		{"lambda", "Version", "PublishVersion", "CreateFunction"},
		{"acm", "Certificate", "RequestCertificate", "ImportCertificate"},
		{"route53resolver", "ResolverRuleAssociation", "AssociateResolverRule", "CreateResolverRule"},
		{"emrcontainers", "JobRun", "StartJobRun", "CancelJobRun"},
		{"route53", "RecordSet", "ChangeResourceRecordSets", "CreateHostedZone"},
		{"sns", "Subscription", "Subscribe", "CreateTopic"},
	} {
		kind := filled(t, tc.service+" "+tc.kind, "", fmt.Sprintf("operations: {%s: {operation_type: Create, resource_name: %s}}", tc.action, tc.kind))
		if !kind.Creates(tc.action) || kind.Creates(tc.other) {
			t.Errorf("a %s is created by %v; want only %s", tc.kind, kind.Values(Creation), tc.action)
		}
	}
}

func TestCreatesGoesByNameOnlyIfNothingIsKnown(t *testing.T) {
	g, kind := NewWithT(t), &Kind{Name: "Snapshot"}
	g.Expect(kind.Creates("CopySnapshot")).To(BeTrue())
	g.Expect(kind.Creates("CreateVolume")).To(BeFalse())
	kind.Override(Creation, "a file")
	g.Expect(kind.Creates("CopySnapshot")).To(BeFalse())
}

func TestDeletes(t *testing.T) {
	grant := filled(t, "kms Grant", "", "operations: {RevokeGrant: {operation_type: Delete, resource_name: Grant}}")
	overridden := &Kind{Name: "Key"}
	overridden.Override(Deletion, "a file", "DisableKey")
	for _, tc := range []struct {
		kind             *Kind
		action, creation string
		want             bool
	}{
		{grant, "RevokeGrant", "CreateGrant", true},
		{grant, "DeleteAlias", "CreateGrant", false},
		{filled(t, "kms Key", "", ""), "ScheduleKeyDeletion", "CreateKey", true},
		{filled(t, "sns Subscription", "", ""), "Unsubscribe", "Subscribe", true},
		{filled(t, "iam Role", "", ""), "DeleteRolePolicy", "CreateRole", false},
		{overridden, "DisableKey", "CreateKey", true},
		{overridden, "ScheduleKeyDeletion", "CreateKey", false},
	} {
		NewWithT(t).Expect(tc.kind.Deletes(tc.action, tc.creation)).To(Equal(tc.want), "%s of a %s", tc.action, tc.kind.Name)
	}
}

func TestIsNotFound(t *testing.T) {
	for _, tc := range []struct {
		service, kind, declared, code, message string
		want                                   bool
	}{
		{"wafv2", "IPSet", "", "WAFNonexistentItemException", "", true},
		{"ssm", "Document", "", "InvalidDocument", "", false},
		{"ssm", "Document", "code: InvalidDocument", "InvalidDocument", "anything", true},
		{"ssm", "Document", "code: InvalidDocument", "", "", false},
		{"backup", "BackupVault", "code: AccessDeniedException", "AccessDeniedException", "", true},
		{"sagemaker", "Model", "code: ValidationException, message_prefix: Could not find", "ValidationException", "Could not find a", true},
		{"sagemaker", "Model", "code: ValidationException, message_prefix: Could not find", "ValidationException", "Bad name", false},
		{"sagemaker", "Model", "code: ValidationException, message_suffix: is absent.", "ValidationException", "It is absent.", true},
		{"sagemaker", "Model", "code: ValidationException, message_suffix: is absent.", "ValidationException", "Bad name", false},
	} {
		kind := filled(t, tc.service+" "+tc.kind, "", fmt.Sprintf("resources: {%s: {exceptions: {errors: {404: {%s}}}}}", tc.kind, tc.declared))
		NewWithT(t).Expect(kind.IsNotFound(tc.code, tc.message)).To(Equal(tc.want), "%+v", tc)
	}
	kind := &Kind{}
	kind.Override(NotFound, "a file")
	NewWithT(t).Expect(kind.IsNotFound("NotFound", "")).To(BeFalse())
}

func TestIsID(t *testing.T) {
	g, group := NewWithT(t), filled(t, "ec2 SecurityGroup", "", "")
	for member, want := range map[string]bool{"SecurityGroupArn": true, "GroupIds": true, "name": true, "VpcId": false, "Description": false} {
		g.Expect(group.IsID(member)).To(Equal(want), member)
	}
	reply := document.Object{"Group": document.Object{"GroupId": "own", "VpcId": "parent", "Peer": document.Object{"GroupId": "other"}}}
	g.Expect(group.IDsInReply(reply)).To(Equal([]string{"own"}))
	g.Expect(group.IDsIn(reply)).To(BeEmpty())
	g.Expect(filled(t, "ecr RepositoryCreationTemplate", "", "").IsID("prefix")).To(BeTrue())
	group.Override(IDs, "a file", "GroupId")
	g.Expect(group.IsID("name")).To(BeFalse())
}

func TestHasUpdate(t *testing.T) {
	for kind, want := range map[string]bool{"dynamodb Table": true, "kms Alias": true, "kms Grant": false, "sfn Activity": false} {
		service, _, _ := strings.Cut(kind, " ")
		NewWithT(t).Expect(filled(t, kind, "", "").HasUpdate(wire.MustLoad(service).Service())).To(Equal(want), kind)
	}
}
