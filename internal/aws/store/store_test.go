package store

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jmespath/go-jmespath"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// line is a call, and perhaps what must come of it: ACTION INPUT => QUERY = JSON, or ACTION INPUT => the start of an error.
var line = regexp.MustCompile(`^(\w+) (\{.*?\})(?: => (?:(.+) = (.+)|(.+)))?$`)

// play makes the calls of a script. $ stands for the text that the last query which expected $ has given.
func play(t *testing.T, service string, rules Rules, script string) {
	t.Helper()
	g, codec, saved := NewWithT(t), wire.MustLoad(service), ""
	client := codec.Client(cloud.DirectConfig(New(codec, rules)))
	for text := range strings.Lines(strings.TrimSpace(script)) {
		parts := line.FindStringSubmatch(strings.TrimSpace(text))
		var input document.Object
		g.Expect(json.Unmarshal([]byte(strings.ReplaceAll(parts[2], "$", saved)), &input)).To(Succeed(), text)
		reply, err := client.Call(t.Context(), parts[1], input)
		if parts[5] != "" {
			g.Expect(err).To(MatchError(HavePrefix(parts[5])), text)
			continue
		}
		g.Expect(err).NotTo(HaveOccurred(), text)
		if parts[3] == "" {
			continue
		}
		if got := must(jmespath.Search(parts[3], reply)); parts[4] == "$" {
			saved = got.(string)
		} else {
			g.Expect(json.Marshal(got)).To(MatchJSON(parts[4]), text)
		}
	}
}

func TestShapesOfOperations(t *testing.T) {
	for _, tc := range []struct{ name, service, script string }{
		{"a document of its own, with its own error", "ecr", `
			CreateRepository {"repositoryName":"one"}
			GetRepositoryPolicy {"repositoryName":"one"} => RepositoryPolicyNotFoundException
			SetRepositoryPolicy {"repositoryName":"one","policyText":"p"}
			GetLifecyclePolicy {"repositoryName":"one"} => LifecyclePolicyNotFoundException
			GetRepositoryPolicy {"repositoryName":"one"} => policyText = "p"
			DeleteRepositoryPolicy {"repositoryName":"one"}
			GetRepositoryPolicy {"repositoryName":"one"} => RepositoryPolicyNotFoundException
			GetRepositoryPolicy {"repositoryName":"two"} => RepositoryNotFoundException`},
		{"a setting that the resource shows, with a default only where one is published", "ecr", `
			CreateRepository {"repositoryName":"one"} => repository.[imageTagMutability, imageScanningConfiguration] = ["MUTABLE", null]
			CreateRepository {"repositoryName":"one"} => RepositoryAlreadyExistsException
			PutImageScanningConfiguration {"repositoryName":"one","imageScanningConfiguration":{}}
			DescribeRepositories {"repositoryNames":["one"]} => repositories[].imageScanningConfiguration = [{"scanOnPush":false}]
			DescribeRepositories {"repositoryNames":["two"]} => RepositoryNotFoundException`},
		{"what the model states", "ecr", `
			CreateRepository {"repositoryName":"A"} => InvalidParameterException: repositoryName: it must match
			CreateRepository {"repositoryName":"a"} => InvalidParameterException: repositoryName: its length must be at least 2
			CreateRepository {"repositoryName":"one","imageTagMutability":"SOMETIMES"} => InvalidParameterException: imageTagMutability: it must be one of
			DescribeRepositories {"maxResults":0} => InvalidParameterException: maxResults: it must be at least 1
			DescribeRepositories {} => repositories = []`},
		{"attachments, and things under a parent", "iam", `
			CreateRole {"RoleName":"r","AssumeRolePolicyDocument":"{}"} => Role.[Arn, MaxSessionDuration] = ["arn:aws:iam::123456789012:role/r", 3600]
			AttachRolePolicy {"RoleName":"r","PolicyArn":"arn:aws:iam::aws:policy/A"}
			AttachRolePolicy {"RoleName":"r","PolicyArn":"arn:aws:iam::aws:policy/B"}
			DetachRolePolicy {"RoleName":"r","PolicyArn":"arn:aws:iam::aws:policy/A"}
			ListAttachedRolePolicies {"RoleName":"r"} => AttachedPolicies[].PolicyArn = ["arn:aws:iam::aws:policy/B"]
			PutRolePolicy {"RoleName":"r","PolicyName":"a","PolicyDocument":"{\"n\":1}"}
			PutRolePolicy {"RoleName":"r","PolicyName":"b","PolicyDocument":"{\"n\":2}"}
			PutRolePolicy {"RoleName":"r","PolicyName":"a","PolicyDocument":"{\"n\":3}"}
			GetRolePolicy {"RoleName":"r","PolicyName":"a"} => PolicyDocument = {"n":3}
			ListRolePolicies {"RoleName":"r","MaxItems":1} => [PolicyNames, IsTruncated, Marker] = [["a"], true, "1"]
			ListRolePolicies {"RoleName":"r","Marker":"1"} => [PolicyNames, IsTruncated] = [["b"], false]
			CreateInstanceProfile {"InstanceProfileName":"p"}
			AddRoleToInstanceProfile {"InstanceProfileName":"p","RoleName":"r"}
			GetInstanceProfile {"InstanceProfileName":"p"} => InstanceProfile.Roles[].Arn = ["arn:aws:iam::123456789012:role/r"]
			DeleteRole {"RoleName":"r"}
			GetRolePolicy {"RoleName":"r","PolicyName":"b"} => NoSuchEntity`},
		{"members that are named otherwise in the reply", "iam", `
			CreateUser {"UserName":"u"}
			PutUserPermissionsBoundary {"UserName":"u","PermissionsBoundary":"arn:aws:iam::aws:policy/A"}
			UpdateUser {"UserName":"u","NewPath":"/new/"}
			GetUser {"UserName":"u"} => User.[Path, PermissionsBoundary.PermissionsBoundaryArn] = ["/new/", "arn:aws:iam::aws:policy/A"]
			DeleteUserPermissionsBoundary {"UserName":"u"}
			GetUser {"UserName":"u"} => User.PermissionsBoundary = null
			CreateOpenIDConnectProvider {"Url":"https://a","ClientIDList":["x"]} => OpenIDConnectProviderArn = $
			AddClientIDToOpenIDConnectProvider {"OpenIDConnectProviderArn":"$","ClientID":"y"}
			RemoveClientIDFromOpenIDConnectProvider {"OpenIDConnectProviderArn":"$","ClientID":"x"}
			GetOpenIDConnectProvider {"OpenIDConnectProviderArn":"$"} => ClientIDList = ["y"]`},
		{"versions, of which one is the default", "iam", `
			CreatePolicy {"PolicyName":"p","PolicyDocument":"{\"n\":1}"} => Policy.Arn = $
			CreatePolicyVersion {"PolicyArn":"$","PolicyDocument":"{\"n\":2}","SetAsDefault":true}
			ListPolicyVersions {"PolicyArn":"$"} => Versions[].[Document.n, IsDefaultVersion] = [[1, false], [2, true]]`},
		{"flags that show as states, and lists of changes", "dynamodb", `
			CreateTable {"TableName":"one","BillingMode":"PAY_PER_REQUEST"} => TableDescription.[TableStatus, BillingModeSummary.BillingMode] = ["ACTIVE", "PAY_PER_REQUEST"]
			DescribeTimeToLive {"TableName":"one"} => TimeToLiveDescription = {"TimeToLiveStatus":"DISABLED"}
			UpdateTimeToLive {"TableName":"one","TimeToLiveSpecification":{"Enabled":true,"AttributeName":"t"}}
			DescribeTimeToLive {"TableName":"one"} => TimeToLiveDescription = {"TimeToLiveStatus":"ENABLED","AttributeName":"t"}
			UpdateTable {"TableName":"one","ReplicaUpdates":[{"Create":{"RegionName":"a"}},{"Create":{"RegionName":"b"}}]}
			UpdateTable {"TableName":"one","ReplicaUpdates":[{"Delete":{"RegionName":"a"}}]} => TableDescription.Replicas = [{"RegionName":"b","ReplicaStatus":"ACTIVE"}]`},
		{"a Put that replaces, and a list of items with ids", "eventbridge", `
			PutRule {"Name":"r","Description":"d","Tags":[{"Key":"k","Value":"v"}]} => RuleArn = $
			PutTargets {"Rule":"r","Targets":[{"Id":"a","Arn":"1"},{"Id":"b","Arn":"2"}]}
			PutTargets {"Rule":"r","Targets":[{"Id":"a","Arn":"3"}]}
			RemoveTargets {"Rule":"r","Ids":["b"]}
			PutRule {"Name":"r","ScheduleExpression":"s"}
			DisableRule {"Name":"r"}
			DescribeRule {"Name":"r"} => [Description, ScheduleExpression, State] = [null, "s", "DISABLED"]
			ListTargetsByRule {"Rule":"r"} => Targets = [{"Id":"a","Arn":"3"}]
			ListTagsForResource {"ResourceARN":"$"} => Tags = [{"Key":"k","Value":"v"}]`},
		{"a token that makes a creation happen once", "prometheusservice", `
			CreateWorkspace {"clientToken":"t"}
			CreateWorkspace {"clientToken":"t"}
			CreateWorkspace {"clientToken":"u"}
			ListWorkspaces {} => length(workspaces) = 2`},
		{"one attribute at a time", "sns", `
			CreateTopic {"Name":"t","Attributes":{"DisplayName":"d"}} => TopicArn = $
			SetTopicAttributes {"TopicArn":"$","AttributeName":"Policy","AttributeValue":"p"}
			GetTopicAttributes {"TopicArn":"$"} => Attributes.[DisplayName, Policy] = ["d", "p"]`},
		{"structures that are merged, and structures of changes", "eks", `
			CreateNodegroup {"clusterName":"c","nodegroupName":"n","nodeRole":"r","subnets":["s"],"scalingConfig":{"minSize":1,"maxSize":2},"labels":{"a":"1","b":"2"},"taints":[{"key":"t"}]}
			UpdateNodegroupConfig {"clusterName":"c","nodegroupName":"n","scalingConfig":{"maxSize":3},"labels":{"addOrUpdateLabels":{"c":"3"},"removeLabels":["a"]},"taints":{"addOrUpdateTaints":[{"key":"u"}]}}
			DescribeNodegroup {"clusterName":"c","nodegroupName":"n"} => nodegroup.[scalingConfig, labels, taints[].key] = [{"minSize":1,"maxSize":3}, {"b":"2","c":"3"}, ["t","u"]]
			CreateAddon {"clusterName":"c","addonName":"x","addonVersion":"1"}
			CreateAddon {"clusterName":"c","addonName":"x","addonVersion":"2"} => ResourceInUseException`},
		{"parts that a second key tells apart", "eks", `
			CreateCluster {"name":"c","roleArn":"r","resourcesVpcConfig":{}}
			AssociateAccessPolicy {"clusterName":"c","principalArn":"arn:1","policyArn":"arn:p","accessScope":{"type":"cluster"}}
			ListAssociatedAccessPolicies {"clusterName":"c","principalArn":"arn:1"} => associatedAccessPolicies[].policyArn = ["arn:p"]
			ListAssociatedAccessPolicies {"clusterName":"c","principalArn":"arn:2"} => associatedAccessPolicies = null`},
		{"texts that show as structures, and a Put that replaces a part", "lambda", `
			CreateFunction {"FunctionName":"f","Role":"arn:aws:iam::123456789012:role/r","Code":{},"Layers":["arn:aws:lambda:us-west-2:123456789012:layer:l:1"]} => length(Layers[].Arn) = 1
			GetFunctionCodeSigningConfig {"FunctionName":"f"} => FunctionName = "f"
			PutFunctionEventInvokeConfig {"FunctionName":"f","MaximumEventAgeInSeconds":60}
			PutFunctionEventInvokeConfig {"FunctionName":"f","MaximumRetryAttempts":1}
			GetFunctionEventInvokeConfig {"FunctionName":"f"} => [MaximumEventAgeInSeconds, MaximumRetryAttempts] = [null, 1]`},
		{"a field that is named after its operation, and a listing by a reference", "kms", `
			CreateKey {"Description":"d"} => KeyMetadata.KeyId = $
			UpdateKeyDescription {"KeyId":"$","Description":"e"}
			DescribeKey {"KeyId":"$"} => KeyMetadata.Description = "e"
			CreateAlias {"AliasName":"alias/a","TargetKeyId":"$"}
			CreateAlias {"AliasName":"alias/b","TargetKeyId":"other"}
			ListAliases {"KeyId":"$"} => Aliases[].AliasName = ["alias/a"]`},
		{"an id that is unique where the name is not, and flags that show as enums", "elasticache", `
			CreateUser {"UserId":"u","UserName":"n","Engine":"redis","AccessString":"on"}
			CreateUser {"UserId":"v","UserName":"n","Engine":"redis","AccessString":"on"}
			CreateUser {"UserId":"u","UserName":"o","Engine":"redis","AccessString":"on"} => UserAlreadyExists
			CreateReplicationGroup {"ReplicationGroupId":"g","ReplicationGroupDescription":"d","MultiAZEnabled":true} => ReplicationGroup.MultiAZ = "enabled"`},
		{"a new name", "iam", `
			CreateUser {"UserName":"u"}
			UpdateUser {"UserName":"u","NewUserName":"v"}
			CreateUser {"UserName":"v"} => EntityAlreadyExists
			CreateUser {"UserName":"u"}`},
		{"an ARN and tags under other names", "keyspaces", `
			CreateKeyspace {"keyspaceName":"k","tags":[{"key":"a","value":"b"}]} => resourceArn = $
			ListTagsForResource {"resourceArn":"$"} => tags = [{"key":"a","value":"b"}]`},
		{"a flag that allows a Put to replace, and a filter by name", "ssm", `
			PutParameter {"Name":"p","Value":"q"}
			PutParameter {"Name":"q","Value":"v"}
			PutParameter {"Name":"p","Value":"w"} => ParameterAlreadyExists
			DescribeParameters {"ParameterFilters":[{"Key":"Name","Values":["q"]}]} => Parameters[].Name = ["q"]
			PutParameter {"Name":"p","Value":"w","Overwrite":true}
			GetParameter {"Name":"p"} => Parameter.Value = "w"`},
		{"what it cannot derive", "apigateway", `
			CreateRestApi {"name":"a"} => id = $
			ImportRestApi {"body":"e30="} => NotImplemented
			UpdateRestApi {"restApiId":"$","patchOperations":[{"op":"replace","path":"/name","value":"b"}]}
			UpdateRestApi {"restApiId":"$","patchOperations":[{"op":"replace","path":"/name","value":"b"}]}
			UpdateRestApi {"restApiId":"$","patchOperations":[{"op":"replace","path":"/name","value":"b"}]} => NotImplemented: the store cannot answer UpdateRestApi: it finds no member`},
		{"a value that it cannot show, which the caller goes on sending by another call", "ram", `
			CreatePermission {"name":"p","resourceType":"a:B","policyTemplate":"t"} => permission.arn = $
			CreatePermissionVersion {"permissionArn":"$","policyTemplate":"t"}
			CreatePermissionVersion {"permissionArn":"$","policyTemplate":"t"} => NotImplemented`},
		{"a needless write of what it does show", "eventbridge", `
			CreateEventBus {"Name":"b","Description":"d"}
			UpdateEventBus {"Name":"b","Description":"d"}
			UpdateEventBus {"Name":"b","Description":"d"}
			UpdateEventBus {"Name":"b","Description":"d"}
			UpdateEventBus {"Name":"b","Description":"d"} => Description = "d"`},
		{"a protocol that it does not speak", "ec2", `
			DescribeVpcs {} => NotImplemented: the store cannot answer DescribeVpcs: it does not speak ec2`},
	} {
		t.Run(tc.name, func(t *testing.T) { play(t, tc.service, Rules{}, tc.script) })
	}
}

func readRules(text string) (rules Rules, err error) {
	err = rules.Read(fstest.MapFS{"f": {Data: []byte(text)}}, "f", "f")
	return rules, err
}

func TestRulesSupplyWhatNoModelSays(t *testing.T) {
	play(t, "athena", Rules{}, `GetWorkGroup {"WorkGroup":"w"} => NotImplemented: the store cannot answer GetWorkGroup: the resource does not exist, and the model has no error`)
	play(t, "athena", must(readRules(`
--- {formatVersion: 1, service: athena, operations: {GetWorkGroup: {source: s, notFound: "InvalidRequestException: it is not found"}}}
--- {formatVersion: 1, service: athena, operations: {CreateWorkGroup: {source: s, values: {Description: "of ${Name} in ${region}"}}}}
`)), `
		GetWorkGroup {"WorkGroup":"w"} => InvalidRequestException: it is not found
		CreateWorkGroup {"Name":"w"}
		GetWorkGroup {"WorkGroup":"w"} => WorkGroup.Description = "of w in us-west-2"`)
}

func TestBadRulesNameTheCause(t *testing.T) {
	for operations, want := range map[string]string{
		`{CreateQueu: {source: s}}`:                              `f:1: unknown sqs operation "CreateQueu"; did you mean "CreateQueue"?`,
		`{CreateQueue: {repeatable: true}}`:                      "source",
		`{CreateQueue: }`:                                        "f:1",
		`{CreateQueue: {source: s, lik: CreateThing}}`:           `did you mean "like"?`,
		`{CreateQueue: {source: s, like: "?"}}`:                  "is not a name as AWS writes them",
		`{CreateQueue: {source: s, members: {Name: Label}}}`:     "unknown member of CreateQueue's input",
		`{CreateQueue: {source: s, unique: [Name]}}`:             "unknown member of CreateQueue's input",
		`{CreateQueue: {source: s, values: {Arn: "${Nam}"}}}`:    `unknown variable "Nam"`,
		`{CreateQueue: {source: s, values: {Arn: [a, b]}}}`:      "f:1",
		`{CreateQueue: {source: s, values: {Arn: {a: {b: c}}}}}`: "f:1",
	} {
		_, err := readRules("{formatVersion: 1, service: sqs, operations: " + operations + "}")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), operations)
	}
}
