package drift

import "testing"

func TestUndescribed(t *testing.T) {
	declared := parsed(t, `{"subnets":["a","b","c"],"password":"secret","roleRef":{"from":{"name":"admin"}}}`)
	shown := texts("a", "b", "c", "admin")
	for spec, want := range map[string]string{`{"subnets":["c","b","a"]}`: "", `{"subnets":["a","b"]}`: "c", `{}`: "a"} {
		if _, got := undescribed(declared, parsed(t, spec), shown); got != want {
			t.Errorf("%s lacks %q; want %q", spec, got, want)
		}
	}
}
