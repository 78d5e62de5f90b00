package session

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inProcess answers without a network, so a wrong endpoint is seen and never dialled.
type inProcess struct{ hosts []string }

func (c *inProcess) Do(r *http.Request) (*http.Response, error) {
	c.hosts = append(c.hosts, r.URL.Host)
	reply := httptest.NewRecorder()
	fmt.Fprint(reply, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>a</AccessKeyId><SecretAccessKey>b</SecretAccessKey>
<SessionToken>c</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
	return reply.Result(), nil
}

func useProfiles(t *testing.T, profiles string) {
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(profiles), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_CONFIG_FILE", file)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
}

func TestCredentialProcessIsNotQuoted(t *testing.T) {
	useProfiles(t, "[default]\nregion = us-west-2\ncredential_process = echo welcome, the-secret-key\n")
	_, err := loadConfig(t.Context(), Options{}, &inProcess{})
	if err == nil || !strings.Contains(err.Error(), "credential_process") || strings.Contains(err.Error(), "the-secret-key") {
		t.Errorf("got the error %v", err)
	}
}

func TestProfileRoleIsAssumedAtTheGivenEndpoint(t *testing.T) {
	useProfiles(t, "[default]\nregion = us-west-2\nrole_arn = arn:aws:iam::123456789012:role/r\nsource_profile = keys\n"+
		"[profile keys]\naws_access_key_id = id\naws_secret_access_key = secret\n")
	client := &inProcess{}
	if _, err := loadConfig(t.Context(), Options{}, client); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(client.hosts, " "); got != "127.0.0.1:1" {
		t.Errorf("the role was assumed at %q", got)
	}
}
