package ack

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// crdOf returns a CRD whose spec has a text at each of some dotted paths. A key that ends in [] is a list.
func crdOf(kind, paths string) apiextensionsv1.CustomResourceDefinition {
	var add func(apiextensionsv1.JSONSchemaProps, []string) apiextensionsv1.JSONSchemaProps
	add = func(at apiextensionsv1.JSONSchemaProps, keys []string) apiextensionsv1.JSONSchemaProps {
		if len(keys) == 0 {
			return apiextensionsv1.JSONSchemaProps{Type: "string"}
		}
		if at.Properties == nil {
			at = apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{}}
		}
		key, isList := strings.CutSuffix(keys[0], "[]")
		member := add(at.Properties[key], keys[1:])
		if isList {
			member = apiextensionsv1.JSONSchemaProps{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(member)}}
		}
		at.Properties[key] = member
		return at
	}
	var root apiextensionsv1.JSONSchemaProps
	for path := range strings.FieldsSeq(paths) {
		root = add(root, strings.Split("spec."+path, "."))
	}
	return apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Names:    apiextensionsv1.CustomResourceDefinitionNames{Kind: kind},
		Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Storage: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root}}},
	}}
}

// filled returns the first of some kinds, which are named as in "ecr Repository", with the real model of their service.
// An empty generator stands for no file.
func filled(t *testing.T, names, paths, generator string) *Kind {
	t.Helper()
	g, dir, words := NewWithT(t), t.TempDir(), strings.Fields(names)
	if generator != "" {
		g.Expect(os.WriteFile(filepath.Join(dir, "generator.yaml"), []byte(generator), 0o600)).To(Succeed())
	}
	service, err := model.Load(words[0])
	g.Expect(err).NotTo(HaveOccurred())
	var crds []apiextensionsv1.CustomResourceDefinition
	for _, kind := range words[1:] {
		crds = append(crds, crdOf(kind, paths))
	}
	kinds := KindsOf(crds)
	g.Expect(kinds.Fill(service, dir)).To(Succeed())
	return kinds[words[1]]
}

func TestFill(t *testing.T) {
	const recordSet = `operations:
  ChangeResourceRecordSets: {operation_type: [Create, Delete], resource_name: [RecordSet]}
  ListResourceRecordSets: {operation_type: read_many, resource_name: RecordSet}`
	for _, tc := range []struct {
		name, kinds, paths, generator string
		topic                         Topic
		// want has the topic's facts, with semicolons between.
		want string
	}{
		{"the conventional creation, in any case", "ec2 VPC", "", "", Creation, "CreateVpc (from botocore)"},
		{"a declared creation", "route53 RecordSet", "", recordSet, Creation, "ChangeResourceRecordSets (from generator.yaml)"},
		{"a declared operation that AWS lacks", "sns Subscription", "", "operations: {Join: {operation_type: CREATE, resource_name: Subscription}}", Creation, ""},
		{"an ignored operation", "ec2 VPC", "", "ignore: {operations: [CreateVpc]}", Creation, ""},
		{"an operation that is given to another kind", "ec2 VPC", "", "operations: {CreateVpc: {operation_type: Create, resource_name: Other}}", Creation, ""},
		{"a record's read is not its zone's", "route53 RecordSet", "", recordSet, Read, "ListResourceRecordSets (from generator.yaml)"},
		{"a secret's read is not the look-up by name", "secretsmanager Secret", "", "", Read, "DescribeSecret (from botocore)"},
		{"a cluster's read is not the look-up by name", "kafka Cluster", "", "", Read, "DescribeCluster (from botocore)"},
		{"attributes before a list", "sns Subscription", "", "", Read, "GetSubscriptionAttributes (from botocore)"},
		{"a plural", "ec2 SecurityGroup", "", "", Read, "DescribeSecurityGroups (from botocore)"},
		{"a plural in ies", "ecr Repository", "", "", Read, "DescribeRepositories (from botocore)"},
		{"a plural in es", "kms Alias", "", "", Read, "ListAliases (from botocore)"},
		{"a custom read", "s3 Bucket", "", "resources: {Bucket: {find_operation: {custom_method_name: find}}}", Read, ""},
		{"the conventional deletion", "secretsmanager Secret", "", "", Deletion, "DeleteSecret (from botocore)"},
		{"a declared deletion", "kms Key", "", "operations: {ScheduleKeyDeletion: {operation_type: DELETE, resource_name: Key}}", Deletion, "ScheduleKeyDeletion (from generator.yaml)"},

		{"terminal codes", "ec2 VPC", "", "resources: {Vpc: {exceptions: {terminal_codes: [B, A]}}}", TerminalErrors, "A, B (from generator.yaml)"},
		{"synced and a waiter", "dynamodb Table", "", "resources: {Table: {synced: {when: [{path: Status.TableStatus, in: [ARCHIVED]}]}}}", Ready,
			"TableStatus=ARCHIVED (from generator.yaml); Table.TableStatus=ACTIVE (from botocore)"},
		{"synced on a boolean", "sns Subscription", "", "resources: {Subscription: {synced: {when: [{path: Status.Pending, in: [false]}]}}}", Ready, "Pending=false (from generator.yaml)"},
		{"no waiting from a deletion's waiter", "elbv2 LoadBalancer", "", "", Waiting, "LoadBalancers.State.Code=provisioning (from botocore)"},
		{"a deletion's waiter", "ecs Service", "", "", Gone, "services.status=INACTIVE (from botocore)"},
		{"the waiter of another read", "ecs Cluster", "", "", Gone, ""},

		{"a renamed primary key", "kms Alias", "", "resources: {Alias: {fields: {Label: {is_primary_key: true}}, renames: {operations: {CreateAlias: {input_fields: {AliasName: Label}}}}}}", IDs,
			"AliasName, Label (from generator.yaml)"},
		{"a composite identifier", "apigatewayv2 Route", "", "", IDs, "RouteId (from CloudFormation)"},
		{"a composite identifier of names", "eks Addon", "", "", IDs, ""},
		{"a parent's id as the key", "prometheusservice AlertManagerDefinition Workspace", "", "resources: {AlertManagerDefinition: {fields: {WorkspaceID: {is_primary_key: true}}}}", IDs, ""},
		{"a type of another name", "elbv2 Rule", "", "", IDs, "RuleArn (from CloudFormation)"},

		{"create-only in the CRD's words", "ecr Repository", "name encryptionConfiguration.kmsKey imageTagMutability", "resources: {Repository: {update_operation: {custom_method_name: update}}}", CreateOnly,
			"encryptionConfiguration, encryptionConfiguration.kmsKey, name (from CloudFormation)"},
		{"a reference to what is create-only", "ec2 SecurityGroup", "description vpcID vpcRef.from.name", "", CreateOnly, "description, vpcID, vpcRef (from CloudFormation)"},
		{"no update", "dynamodb Backup", "backupName tableName", "", CreateOnly, "backupName, tableName (from botocore)"},
		{"no update, but tags", "sfn Activity", "name tags[].key", "", CreateOnly, "name (from botocore)"},
		{"an update hook", "dynamodb Backup", "tableName", "resources: {Backup: {hooks: {sdk_update_pre_build_request: {code: a}}}}", CreateOnly, ""},
		{"a custom update", "dynamodb Backup", "tableName", "resources: {Backup: {update_operation: {custom_method_name: update}}}", CreateOnly, ""},
		{"a declared update", "dynamodb Backup", "tableName", "operations: {UpdateTable: {operation_type: Update, resource_name: Backup}}", CreateOnly, ""},
		{"AWS takes a new name", "iam Group", "name", "", CreateOnly, ""},
		{"an update takes the member", "ecr PullThroughCacheRule", "credentialARN ecrRepositoryPrefix", "", CreateOnly, "ecrRepositoryPrefix (from CloudFormation)"},

		{"in no read, whatever CloudFormation says", "secretsmanager Secret", "name forceOverwriteReplicaSecret secretString replicaRegions[].region",
			"resources: {Secret: {renames: {operations: {CreateSecret: {input_fields: {AddReplicaRegions: ReplicaRegions}}}}}}", WriteOnly, "forceOverwriteReplicaSecret (from botocore)"},
		{"in no read of the kind", "apigatewayv2 Deployment", "stageName description", "", WriteOnly, "stageName (from CloudFormation)"},
		{"shown in parts", "elbv2 LoadBalancer", "subnets[] subnetMappings[].subnetID", "", WriteOnly, ""},
		{"shown as enabled", "cloudtrail Trail", "enableLogFileValidation", "", WriteOnly, ""},
		{"shown by a read of that name", "dynamodb Table", "resourcePolicy", "", WriteOnly, ""},
		{"read back by CloudFormation", "ec2 VPCPeeringConnection", "peerVPCID", "", WriteOnly, ""},
		{"shown among attributes", "sns PlatformEndpoint", "customUserData", "resources: {PlatformEndpoint: {fields: {CustomUserData: {is_attribute: true}}}}", WriteOnly, ""},

		{"lists with no order", "eventbridge Rule", "targets[].id name", "", Unordered, "targets (from CloudFormation)"},
		{"secrets", "lambda Function", "handler environment.variables role", "resources: {Function: {fields: {Handler: {is_secret: true}}}}", Secret,
			"handler (from generator.yaml); environment.variables (from botocore)"},
		{"a secret of another call", "secretsmanager Secret", "text", "resources: {Secret: {fields: {Text: {from: {operation: PutSecretValue, path: RotationToken}}}}}", Secret, "text (from botocore)"},
		{"documents", "eventbridge Rule", "eventPattern targets[].input", "resources: {Rule: {fields: {Targets..Input: {is_document: true}}}}", Documents,
			"targets.input (from generator.yaml); eventPattern (from CloudFormation)"},
		{"a marked policy", "sqs Queue", "policy redrivePolicy", "resources: {Queue: {fields: {Policy: {is_iam_policy: true}}}}", IAMPolicies, "policy (from generator.yaml)"},
		{"a policy by its name", "iam Role", "assumeRolePolicyDocument", "", IAMPolicies, "assumeRolePolicyDocument (from a rule about names)"},
		{"a filter is no policy", "sns Subscription", "filterPolicy", "", IAMPolicies, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var got []string
			for _, fact := range filled(t, tc.kinds, tc.paths, tc.generator).Facts() {
				if fact.Topic == tc.topic {
					got = append(got, strings.TrimPrefix(fact.String(), string(tc.topic)+": "))
				}
			}
			NewWithT(t).Expect(strings.Join(got, "; ")).To(Equal(tc.want))
		})
	}
}

func TestAnUnreadableGeneratorFileIsNamed(t *testing.T) {
	for _, text := range []string{"resources: [", "resources: [Widget]", "operations: {A: {operation_type: {b: c}}}"} {
		g, file := NewWithT(t), filepath.Join(t.TempDir(), "generator.yaml")
		g.Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())
		g.Expect(Kinds{}.Fill(nil, filepath.Dir(file))).To(MatchError(HavePrefix(file + " is not a configuration")))
	}
}

func TestTarget(t *testing.T) {
	kind := filled(t, "ec2 Instance", "policies[] vpcID securityGroups[] securityGroupIDs[] routes[].gatewayID",
		"resources: {Instance: {fields: {SecurityGroupIds: {references: {resource: SecurityGroup, path: Status.ID}}}}}")
	g := NewWithT(t)
	for path, want := range map[string]string{
		"policyRefs": "policies", "vpcRef": "vpcID", "securityGroupRefs": "securityGroupIDs", "routes.gatewayRef": "routes.gatewayID", "subnetRef": "", "vpcID": "",
	} {
		g.Expect(kind.Target(path)).To(Equal(want), path)
	}
	to, _ := Kinds{"Instance": kind}.Clone()["Instance"].Reference("securityGroupIDs")
	g.Expect(to).To(Equal(Reference{Kind: "SecurityGroup", Path: "Status.ID"}))
}

func TestLeavesAreTheScalarsAmongThePaths(t *testing.T) {
	kind := filled(t, "ec2 Instance", "a b[] c[].d.e", "")
	g := NewWithT(t)
	g.Expect(kind.Paths()).To(Equal([]string{"a", "b", "c", "c.d", "c.d.e"}))
	g.Expect(kind.Leaves()).To(Equal([]string{"a", "b", "c.d.e"}))
}
