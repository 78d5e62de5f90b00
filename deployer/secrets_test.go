package deployer

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

func TestSecretsInTheControllersLogAreHiddenByTheirPlace(t *testing.T) {
	for _, tc := range []struct{ service, line, want string }{
		{"ssm",
			`{"kind":"Parameter","name":"a","diff":[{"Path":{"Parts":["Spec","Value"]},"A":"a","B":null},{"Path":{"Parts":["Spec","Tier"]},"A":"a","B":"b"}]}`,
			`{"kind":"Parameter","name":"a","diff":[{"Path":{"Parts":["Spec","Value"]},"A":"[redacted]","B":null},{"Path":{"Parts":["Spec","Tier"]},"A":"a","B":"b"}]}`},
		{"ssm",
			`{"kind":"Parameter","json":"{\"spec\":{\"tags\":[{\"key\":\"k\",\"value\":\"a\"}],\"value\":\"a\"}}"}`,
			`{"kind":"Parameter","json":"{\"spec\":{\"tags\":[{\"key\":\"k\",\"value\":\"a\"}],\"value\":\"[redacted]\"}}"}`},
		{"lambda",
			"INFO\tchanged\t" + `{"kind": "Function", "diff": [{"Path":{"Parts":["Spec","Environment","Variables"]},"A":{"X":"1"},"B":{"X":"drifted"}}]}`,
			"INFO\tchanged\t" + `{"kind": "Function", "diff": [{"Path":{"Parts":["Spec","Environment","Variables"]},"A":{"X":"[redacted]"},"B":{"X":"drifted"}}]}`},
		{"iam", `{"kind":"Role","json":"{\"spec\":{\"path\":\"/\", \"description\":\"a\"}}"}`, `{"kind":"Role","json":"{\"spec\":{\"path\":\"/\", \"description\":\"a\"}}"}`},
		{"iam", `a "diff": that is no JSON {`, `a "diff": that is no JSON {`},
	} {
		if got := string(hideLoggedSecrets(wire.MustLoad(tc.service).Service(), []byte("before\n"+tc.line+"\n"))); got != "before\n"+tc.want+"\n" {
			t.Errorf("got  %swant %s", got, tc.want)
		}
	}
}
