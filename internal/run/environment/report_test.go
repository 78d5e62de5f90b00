package environment

import (
	"strings"
	"testing"
)

func TestNoFirewallAdviceOnLoopback(t *testing.T) {
	for _, tc := range []struct {
		cluster, endpoint string
		advice, firewall  bool
	}{
		{"local", "http://127.0.0.1:80", false, false},
		{"local", "http://[::1]:80", false, false},
		{"local", "http://localhost:80", false, false},
		{"kind", "http://127.0.0.1:80", true, false},
		{"kind", "http://gateway.test:80", true, true},
	} {
		got := strings.Join(gatewayAdvice(tc.cluster, tc.endpoint), "")
		if (got != "") != tc.advice || strings.Contains(got, "firewall") != tc.firewall {
			t.Errorf("%s at %s: got %q", tc.cluster, tc.endpoint, got)
		}
	}
}
