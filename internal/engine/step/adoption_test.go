package step

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
)

func TestUndescribed(t *testing.T) {
	declared := gatewaytest.Parse(t, `{"subnets":["a","b","c"],"password":"secret","roleRef":{"from":{"name":"admin"}}}`)
	shown := document.Leaves("a", "b", "c", "admin")
	for spec, want := range map[string]string{`{"subnets":["c","b","a"]}`: "", `{"subnets":["a","b"]}`: "c", `{}`: "a"} {
		if _, got := undescribed(declared, gatewaytest.Parse(t, spec), shown); got != want {
			t.Errorf("%s lacks %q; want %q", spec, got, want)
		}
	}
}

func TestAdoptionFieldsHaveTheParentThatTheSpecOnlyRefersTo(t *testing.T) {
	text := &model.Member{Shape: &model.Shape{Type: model.String}}
	f := &Field{Resource: &engine.Resource{}}
	f.Kind = &ack.Kind{Name: "Route", Spec: &model.Shape{Type: model.Structure, Members: map[string]*model.Member{"apiID": text}}}
	f.Seen.Unstructured = &unstructured.Unstructured{Object: gatewaytest.Parse(t, `{"spec":{"apiRef":{"from":{"name":"a"}}},"status":{"routeID":"r"}}`)}
	f.LastRound = gateway.Calls{{Action: "GetRoute", Parameters: gatewaytest.Parse(t, `{"ApiId":"p","RouteId":"r"}`)}}
	if got, want := f.AdoptionFields(), `{"apiID":"p","routeID":"r"}`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}
