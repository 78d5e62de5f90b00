package wire

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// sample returns a value for a member. Near the top it has every member, and deeper only those that are required.
func sample(member *model.Member, depth int) any {
	switch shape := member.Shape; {
	case shape.Document:
		return document.Object{"any": []any{1.5, "thing", true}}
	case shape.Type == model.Structure:
		object := document.Object{}
		for _, name := range slices.Sorted(maps.Keys(shape.Members)) {
			// A form cannot hold an empty structure.
			if depth < 3 || slices.Contains(shape.Required, name) || len(object) == 0 && depth < 9 {
				object[name] = sample(shape.Members[name], depth+1)
			}
		}
		return object
	case shape.Type == model.List && depth < 3:
		return []any{sample(shape.Item, depth+1), sample(shape.Item, depth+1)}
	case shape.Type == model.List:
		return []any{sample(shape.Item, depth+1)}
	case shape.Type == model.Map:
		return document.Object{"some-key": sample(shape.Value, depth+1)}
	case shape.Type == model.String && (member.Location == model.InHeader || shape.LastSegment):
		return "plain"
	case shape.Type == model.String:
		return `a/b c&d=<é>"+%`
	case shape.Type == model.Boolean:
		return true
	case shape.Type == model.Timestamp:
		return "2024-02-03T04:05:06Z"
	case shape.Type == model.Blob:
		return "AAEC/w=="
	case shape.Type == model.Float || shape.Type == model.Double:
		return 2.5
	default:
		return 7.0
	}
}

// sampleInput leaves out the headers that clients set for themselves.
func sampleInput(operation *model.Operation) document.Object {
	input := sample(operation.Input, 0).(document.Object)
	return withoutAutomatic(operation, input)
}

func withoutAutomatic(operation *model.Operation, input document.Object) document.Object {
	for name, member := range operation.Input.Shape.Members {
		// botocore takes Expires for a time, although its model says that it is text.
		automatic := []string{"Content-MD5", "Content-Length", "Accept", "Accepts", "x-amz-sdk-checksum-algorithm"}
		if member.Location == model.InHeader && (name == "Expires" || slices.Contains(automatic, member.LocationName)) {
			delete(input, name)
		}
	}
	return input
}

// handlerClient takes requests to a handler, with no socket between.
type handlerClient http.HandlerFunc

func (h handlerClient) Do(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, request)
	return recorder.Result(), nil
}

func configFor(handler http.HandlerFunc) aws.Config {
	return aws.Config{
		BaseEndpoint: aws.String("http://127.0.0.1:1"), Region: "us-west-2", HTTPClient: handlerClient(handler),
		Credentials: credentials.NewStaticCredentialsProvider("id", "secret", ""),
	}
}

func decode(t testing.TB, codec *Codec, request *http.Request) *Request {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		t.Error(err)
	}
	return codec.DecodeRequest(request, body)
}
