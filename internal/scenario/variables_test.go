package scenario

import (
	"strings"
	"testing"
)

func TestNetworkLacksNamesTheRemedy(t *testing.T) {
	for variable, remedy := range map[string]string{
		"network.certificate2":     "--aws-certificate-arns",
		"network.dualStackSubnet1": "--aws-subnets",
		"network.address16":        "--aws-subnets",
		"network.ipv6Address1":     "the emulator has it",
		"network.function1":        "the emulator has it",
	} {
		if reason := NetworkLacks(variable); !strings.Contains(reason, "${"+variable+"}") || !strings.Contains(reason, remedy) {
			t.Errorf("%s: got %q, want its name and %q", variable, reason, remedy)
		}
	}
}
