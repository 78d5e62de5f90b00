package prow

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"github.com/ackdrift/ackdrift/internal/run/options"
)

// podIdentity is for tests in which only the fake aws command would use it.
const podIdentity = "AWS_CONTAINER_CREDENTIALS_FULL_URI=http://127.0.0.1/unused"

// expiringAWS is the Pod Identity agent and STS. The role's first keys have expired by the time they arrive.
func expiringAWS(t *testing.T) *httptest.Server {
	var issued atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("GET /identity", func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "pod-token" {
			t.Errorf("the agent was given the token %q", got)
		}
		fmt.Fprintf(w, `{"AccessKeyId":"POD","SecretAccessKey":"s","Token":"t","Expiration":%q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	})
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("RoleArn") != testRole || r.FormValue("RoleSessionName") != "job-1" || !strings.Contains(r.Header.Get("Authorization"), "Credential=POD/") {
			t.Errorf("STS was asked %v, with %s", r.Form, r.Header.Get("Authorization"))
		}
		number, lifetime := issued.Add(1), time.Hour
		if number == 1 {
			lifetime = -time.Minute
		}
		fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLE%d</AccessKeyId>
			<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>%s</Expiration>
			</Credentials></AssumeRoleResult></AssumeRoleResponse>`, number, time.Now().Add(lifetime).Format(time.RFC3339))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

// onlyTo keeps a mistake in the settings from sending the SDK to AWS.
type onlyTo struct{ server *httptest.Server }

func (o onlyTo) Do(r *http.Request) (*http.Response, error) {
	if r.URL.Host != o.server.Listener.Addr().String() {
		return nil, fmt.Errorf("%s is not this test's server", r.URL.Host)
	}
	return o.server.Client().Do(r)
}

func TestSDKRenewsTheRolesKeysInTheTestersEnvironment(t *testing.T) {
	server, p := expiringAWS(t), newPod(t)
	p.write("token", "pod-token")
	p.env = append(p.env,
		"AWS_CONTAINER_CREDENTIALS_FULL_URI="+server.URL+"/identity", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE="+p.dir+"/token",
		"AWS_REGION=us-west-2", "AWS_ACCESS_KEY_ID=STATIC", "AWS_SECRET_ACCESS_KEY=s")
	p.fake(tester, `env | grep ^AWS_; event tester started; pause`)
	p.start("--role-parameter=/roles/elbv2", "--", tester)
	p.await("tester started")

	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for _, line := range p.lines {
		if name, value, _ := strings.Cut(line, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, value)
		}
	}
	t.Setenv("AWS_ENDPOINT_URL_STS", server.URL) // a profile's role is assumed without regard to AWS_ENDPOINT_URL
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	if !strings.HasPrefix(os.Getenv("AWS_CONFIG_FILE"), p.dir) {
		t.Fatalf("the tester has no profile of its own:\n%s", p)
	}
	sdk, err := awsconfig.LoadDefaultConfig(t.Context(), awsconfig.WithHTTPClient(onlyTo{server}))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"ROLE1", "ROLE2"} {
		if keys, err := sdk.Credentials.Retrieve(t.Context()); err != nil || keys.AccessKeyID != want {
			t.Errorf("the SDK has the key %q (%v), want %s", keys.AccessKeyID, err, want)
		}
	}
	p.proceed()
	p.end(options.ExitPassed, "aws ssm get-parameter --name /roles/elbv2 ")
}

func TestMissingRoleIsFatal(t *testing.T) {
	for _, test := range []struct{ env, aws, want string }{
		{"AWS_REGION=us-west-2", defaultFakes["aws"], "the pod has no EKS Pod Identity"},
		{podIdentity, `exit 254`, "cannot read the test role from the SSM parameter /roles/elbv2"},
		{podIdentity, `echo None`, "the SSM parameter /roles/elbv2 does not hold"},
		{podIdentity, `echo ` + testRole + `; echo region = elsewhere`, "the SSM parameter /roles/elbv2 does not hold"},
	} {
		p := newPod(t)
		p.env = append(p.env, test.env)
		p.fake("aws", test.aws)
		p.start("--role-parameter=/roles/elbv2", "--", tester)
		p.end(options.ExitEnvironment, "entrypoint: "+test.want)
		p.never("tester ran")
	}
}
