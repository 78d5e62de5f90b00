package cloud

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// The two stand-ins that serve any service, by their names in --aws, in scenario files and in reports.
const (
	Moto  = "moto"
	Store = "store"
)

// The region and the account of a run whose AWS is not real.
const (
	StandInRegion  = "us-west-2"
	StandInAccount = "123456789012"
)

// StandInKeys are good for nothing, whatever a stand-in turns out to be.
var StandInKeys = aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}

// NotImplemented is the error code by which a stand-in for AWS says that it lacks something.
const NotImplemented = "NotImplemented"

// Lacks returns the error that blames the stand-in. The SDK does not retry its status, as it does 500.
func Lacks(format string, args ...any) *wire.Error {
	return &wire.Error{Status: http.StatusNotImplemented, Code: NotImplemented, Message: fmt.Sprintf(format, args...)}
}

// IdentityAction is the one operation of STS's without which no controller starts.
const IdentityAction = "GetCallerIdentity"

// IdentityReply answers that for a stand-in that has no STS.
func IdentityReply() wire.Reply {
	return wire.QueryReply("https://sts.amazonaws.com/doc/2011-06-15/", IdentityAction,
		document.Object{"Account": StandInAccount, "Arn": "arn:aws:iam::" + StandInAccount + ":root", "UserId": StandInAccount})
}

// DirectConfig makes a client call a stand-in as the gateway does, but past the journal.
func DirectConfig(standIn http.Handler) aws.Config {
	return aws.Config{
		Region:       StandInRegion,
		BaseEndpoint: aws.String("http://127.0.0.1"),
		Credentials:  credentials.StaticCredentialsProvider{Value: StandInKeys},
		HTTPClient:   inProcess{standIn},
	}
}

// inProcess takes a client's requests straight to a handler.
type inProcess struct{ http.Handler }

func (p inProcess) Do(request *http.Request) (*http.Response, error) {
	if request.Body == nil {
		request.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, request)
	return recorder.Result(), request.Context().Err()
}
