package step

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/document"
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
