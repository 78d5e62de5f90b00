package emulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// sdkClient returns the real SDK client, talking to handler on loopback.
func sdkClient(t *testing.T, handler http.HandlerFunc) *elb.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return elb.New(elb.Options{
		Region:           "eu-west-1",
		Credentials:      credentials.NewStaticCredentialsProvider("key", "secret", ""),
		BaseEndpoint:     &server.URL,
		HTTPClient:       server.Client(),
		RetryMaxAttempts: 1,
	})
}

// populate gives every field under v a value of its own, with characters that need escaping.
func populate(v reflect.Value, n *int) {
	*n++
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(1_700_000_000_123).UTC()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Name != "ResultMetadata" {
				populate(v.Field(i), n)
			}
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		populate(v.Index(0), n)
		populate(v.Index(1), n)
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range 2 {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			populate(key, n)
			populate(value, n)
			v.SetMapIndex(key, value)
		}
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprintf(" <é&%d>+=%%\"\r\n", *n))
	case v.Kind() == reflect.Bool:
		v.SetBool(*n%2 == 0)
	case v.CanInt():
		v.SetInt(int64(*n))
	default:
		v.SetFloat(float64(*n) + 0.25)
	}
}

func populated(pointer reflect.Type) any {
	v := reflect.New(pointer.Elem())
	populate(v.Elem(), new(int))
	return v.Interface()
}

// The SDK's generated code is the reference: every member of every operation has to survive it.
func TestEveryOperationRoundTrips(t *testing.T) {
	operations := 0
	for method := range reflect.TypeFor[*elb.Client]().Methods() {
		if method.Type.NumIn() != 4 {
			continue
		}
		operations++
		t.Run(method.Name, func(t *testing.T) {
			in, out := method.Type.In(2), method.Type.Out(0)
			c := sdkClient(t, func(w http.ResponseWriter, r *http.Request) {
				received := reflect.New(in.Elem()).Interface()
				body, _ := wire.ReadBody(w, r)
				call := wire.MustLoad("elbv2").DecodeRequest(r, body)
				if err := fill(received, call); err != nil {
					t.Error(err)
				}
				equal(t, received, populated(in))
				reply := wire.QueryReply(namespaces[elbVersion], method.Name, populated(out))
				reply.Send(w)

				// The model can be older than the SDK, and must still have a place for every member.
				output, err := call.DecodeReply(reply)
				equal(t, errors.Join(call.Err, err), nil)
				equal(t, call.Input, documentOf(t, populated(in)))
				equal(t, output, documentOf(t, populated(out)))
			})
			results := method.Func.Call([]reflect.Value{reflect.ValueOf(c), reflect.ValueOf(t.Context()), reflect.ValueOf(populated(in))})
			if !results[1].IsNil() {
				t.Fatal(results[1])
			}
			results[0].Elem().FieldByName("ResultMetadata").SetZero()
			equal(t, results[0].Interface(), populated(out))
		})
	}
	if operations < 50 {
		t.Errorf("found only %d operations", operations)
	}
}

func documentOf(t *testing.T, value any) (document document.Object) {
	text, err := json.Marshal(value)
	equal(t, errors.Join(err, json.Unmarshal(text, &document)), nil)
	delete(document, "ResultMetadata")
	return document
}

// Drift often is the difference between absent, empty and zero.
func TestEmptyIsNotAbsent(t *testing.T) {
	in := &elb.ModifyListenerInput{ListenerArn: new(""), Port: aws.Int32(0), AlpnPolicy: []string{}}
	want := []types.Listener{{SslPolicy: new(""), Port: aws.Int32(0), AlpnPolicy: []string{}, MutualAuthentication: &types.MutualAuthenticationAttributes{}}}
	out, err := sdkClient(t, func(w http.ResponseWriter, r *http.Request) {
		received := &elb.ModifyListenerInput{}
		body, _ := wire.ReadBody(w, r)
		equal(t, fill(received, wire.MustLoad("elbv2").DecodeRequest(r, body)), nil)
		equal(t, received, in)
		wire.QueryReply(namespaces[elbVersion], "ModifyListener", &elb.ModifyListenerOutput{Listeners: want}).Send(w)
	}).ModifyListener(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, out.Listeners, want)
}
