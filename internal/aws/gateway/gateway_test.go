package gateway

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
)

// tampering changes the body after the SDK has signed it, and keeps its length.
type tampering struct{ aws.HTTPClient }

func (c tampering) Do(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(strings.NewReader(strings.Replace(string(body), "2015", "2016", 1)))
	return c.HTTPClient.Do(r)
}

type unsigning struct{ aws.HTTPClient }

func (c unsigning) Do(r *http.Request) (*http.Response, error) {
	r.Header.Del("Authorization")
	return c.HTTPClient.Do(r)
}

func TestOnlyTheRunsKeysAreServed(t *testing.T) {
	f := start(t, Options{})
	unsigned, tampered := f.Config(), f.config(f.Keys(Tester))
	unsigned.HTTPClient, tampered.HTTPClient = unsigning{unsigned.HTTPClient}, tampering{tampered.HTTPClient}
	mixed := aws.Credentials{AccessKeyID: f.Keys(Tester).AccessKeyID, SecretAccessKey: f.Keys(Controller).SecretAccessKey}
	for name, tc := range map[string]struct {
		config aws.Config
		want   string
	}{
		"unsigned":           {unsigned, "MissingAuthenticationToken"},
		"another run's keys": {f.config(start(t, Options{}).Keys(Tester)), "InvalidClientTokenId"},
		"wrong secret":       {f.config(mixed), "SignatureDoesNotMatch"},
		"tampered body":      {tampered, "SignatureDoesNotMatch"},
	} {
		if _, err := elbv2.Service.NewClient(tc.config).Call(f.ctx, "DescribeLoadBalancers", nil); code(err) != tc.want {
			t.Errorf("%s: got %v; want %s", name, err, tc.want)
		}
	}
	if lines := f.lines(); f.reached.Load() != 0 || len(lines) != 0 || f.HeardFrom(Tester) {
		t.Errorf("the back end got %d calls, and the journal has %q; want none", f.reached.Load(), summary(lines))
	}
}

func TestOfSTSOnlyGetCallerIdentityIsServed(t *testing.T) {
	f := start(t, Options{})
	client := sts.NewFromConfig(f.Config())
	identity, err := client.GetCallerIdentity(f.ctx, nil)
	check(t, err)
	if _, err := client.GetSessionToken(f.ctx, nil); code(err) != "AccessDenied" || f.reached.Load() != 1 {
		t.Errorf("got %v, and the back end got %d calls; want AccessDenied, and 1", err, f.reached.Load())
	}
	if lines := f.lines(); len(lines) != 2 || lines[0].Reply["Account"] != *identity.Account || lines[1].Status != http.StatusForbidden {
		t.Errorf("want the identity and the refusal in the journal, which is\n%s", &f.journal)
	}
}

var errorCode = regexp.MustCompile(`<Code>(.*)</Code>`)

func TestSignedRequestsInOtherFormsAreRefused(t *testing.T) {
	const elb, form = "elasticloadbalancing", "Action=DescribeLoadBalancers&Version=2015-12-01"
	for name, tc := range map[string]struct {
		method, query, service, body string
		age                          time.Duration
		want                         string
	}{
		"the usual form":     {"POST", "", elb, form, 0, ""},
		"another service":    {"POST", "", "ec2", form, 0, "AccessDenied"},
		"signed for STS":     {"POST", "", "sts", form, 0, "AccessDenied"},
		"old":                {"POST", "", elb, form, time.Hour, "RequestExpired"},
		"from the future":    {"POST", "", elb, form, -time.Hour, "RequestExpired"},
		"PUT":                {"PUT", "", elb, form, 0, "InvalidRequest"},
		"parameters in URL":  {"POST", "?PageSize=1", elb, form, 0, "InvalidRequest"},
		"no action":          {"POST", "", elb, "Version=2015-12-01", 0, "InvalidRequest"},
		"repeated parameter": {"POST", "", elb, form + "&Action=DeleteRule", 0, "InvalidRequest"},
		"malformed":          {"POST", "", elb, form + "&%zz", 0, "InvalidRequest"},
		"too large":          {"POST", "", elb, form + "&Marker=" + strings.Repeat("x", wire.MaxRequestBytes), 0, "InvalidRequest"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Options{})
			request, err := http.NewRequestWithContext(f.ctx, tc.method, f.URL()+"/"+tc.query, strings.NewReader(tc.body))
			check(t, err)
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			hash := sha256.Sum256([]byte(tc.body))
			check(t, v4.NewSigner().SignHTTP(f.ctx, f.Keys(Controller), request, hex.EncodeToString(hash[:]), tc.service, region, time.Now().Add(-tc.age)))
			response, err := f.client.Do(request)
			check(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			check(t, err)
			var got string
			if match := errorCode.FindSubmatch(body); match != nil {
				got = string(match[1])
			}
			if got != tc.want || (f.reached.Load() == 1) != (tc.want == "") {
				t.Errorf("got %s, and the back end got %d calls; want the code %q", body, f.reached.Load(), tc.want)
			}
		})
	}
}

func TestAPanicInTheBackEndIsAnsweredAndJournalled(t *testing.T) {
	f := start(t, Options{Backend: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("staged") })})
	if err := f.describeGroup(Controller, "blue"); code(err) != "InternalFailure" {
		t.Errorf("the caller got %v; want InternalFailure", err)
	}
	calls := f.lines()
	if len(calls) != 1 || calls[0].Status != http.StatusInternalServerError || !strings.Contains(calls[0].Error, "staged") {
		t.Errorf("the journal has %s; want the call, with the panic as its error", &f.journal)
	}
}
