package emulator

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func fromHost(host string) func(*http.Request) { return func(r *http.Request) { r.Host = host } }

func TestConditionsMatchRequests(t *testing.T) {
	f := newFixture(t)
	listener := f.listener(fixed("default"))
	f.rule(listener, 1, fixed("both"), onHost("*.example.com"), onPath("/img/*"))
	f.rule(listener, 2, fixed("path"), onPath("/img/*", "/v?.x"))
	f.rule(listener, 3, fixed("regex"), types.RuleCondition{Field: new("path-pattern"), RegexValues: []string{`^/\d+$`}})
	f.rule(listener, 4, fixed("header"), types.RuleCondition{
		Field: new("http-header"), HttpHeaderConfig: &types.HttpHeaderConditionConfig{HttpHeaderName: new("x-lane"), Values: []string{"can*"}},
	})
	f.rule(listener, 5, fixed("method"), types.RuleCondition{
		Field: new("http-request-method"), HttpRequestMethodConfig: &types.HttpRequestMethodConditionConfig{Values: []string{"PUT"}},
	})
	f.rule(listener, 6, fixed("query"), types.RuleCondition{Field: new("query-string"), QueryStringConfig: &types.QueryStringConditionConfig{
		Values: []types.QueryStringKeyValuePair{{Key: new("v"), Value: new("two")}, {Value: new(`star\*`)}},
	}})
	for i, block := range []string{"10.0.0.0/8", "127.0.0.0/8"} {
		source := types.RuleCondition{Field: new("source-ip"), SourceIpConfig: &types.SourceIpConditionConfig{Values: []string{block}}}
		f.rule(listener, int32(7+i), fixed(block), onPath("/source"), source)
	}
	plain := func(*http.Request) {}
	for _, c := range []struct {
		target string
		change func(*http.Request)
		want   string
	}{
		{"/img/a/b", fromHost("A.Example.com:8080"), "both"},
		{"/img/a", fromHost("example.com"), "path"},
		{"/", fromHost("a.example.com"), "default"},
		{"/IMG/a", plain, "default"},
		{"/a/img/a", plain, "default"},
		{"/v1.x?a=b", plain, "path"},
		{"/v12.x", plain, "default"},
		{"/v1-x", plain, "default"},
		{"/12", plain, "regex"},
		{"/", func(r *http.Request) { r.Header["X-Lane"] = []string{"slow", "CANARY"} }, "header"},
		{"/", func(r *http.Request) { r.Method = http.MethodPut }, "method"},
		{"/?V=Two", plain, "query"},
		{"/?w=two", plain, "default"},
		{"/?any=star*", plain, "query"},
		{"/?any=stars", plain, "default"},
		{"/source", plain, "127.0.0.0/8"},
	} {
		if got := f.get(f.endpoint(listener)+c.target, c.change); got != "200 "+c.want {
			t.Errorf("%s: got %q, want %q", c.target, got, c.want)
		}
	}
}

func TestRedirectsAndTransformsShapeRequests(t *testing.T) {
	f := newFixture(t)
	listener := f.listener(redirecting(types.RedirectActionConfig{Protocol: new("HTTPS"), Port: new("443"), Path: new("/#{port}/#{path}")}))
	group := f.serving(0)
	f.emulator.Attach(f.Addresses[0], 80, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host, r.URL) }))
	in := ruleInput(listener, 1, forward(group), onPath("/api/*"))
	in.Transforms = []types.RuleTransform{rewriteURL(`^/api/(\w+)`, "/$1_v2"), {
		Type:                    "host-header-rewrite",
		HostHeaderRewriteConfig: &types.HostHeaderRewriteConfig{Rewrites: []types.RewriteConfig{{Regex: new(`^a\.`), Replace: new("b.")}}},
	}}
	must(f, f.CreateRule, in)
	address := f.endpoint(listener)
	equal(t, f.get(address+"/x?y=1", fromHost("a.invalid")), "301 https://a.invalid:443/80/x?y=1")
	equal(t, f.get(address+"/api/x?y=1", fromHost("a.invalid")), "200 b.invalid/x_v2?y=1")

	guarded := f.secure(listenerInput(f.balancer("application"), 443, ordered(oidc(new("s"), false), fixed(""))...), "HTTPS")
	equal(t, f.get(f.endpoint(must(f, f.CreateListener, guarded).Listeners[0].ListenerArn)), "501")
}
