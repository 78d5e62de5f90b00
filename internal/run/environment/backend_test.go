package environment

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services"
)

func TestChooseBackend(t *testing.T) {
	for _, tc := range []struct {
		service string
		flags   options.Flags
		want    string
	}{
		{"elbv2", options.Flags{AWS: "auto"}, "emulator <nil>"},
		{"elbv2", options.Flags{AWS: "moto"}, "moto <nil>"},
		{"elbv2", options.Flags{AWS: "account"}, "account <nil>"},
		{"sqs", options.Flags{AWS: "auto"}, "moto <nil>"},
		{"sqs", options.Flags{AWS: "endpoint"}, "endpoint <nil>"},
		{"sqs", options.Flags{AWS: "emulator"}, "no emulator of sqs"},
		{"sqs", options.Flags{AWS: "account"}, "add --aws-unguarded"},
		{"sqs", options.Flags{AWS: "account", AWSUnguarded: true}, "account <nil>"},
		{"sqs", options.Flags{AWS: "account", AWSUnguarded: true, AWSSubnets: []string{"subnet-1"}}, "would do nothing"},
	} {
		service, err := services.Lookup(tc.service)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(chooseBackend(tc.flags, service)); !strings.Contains(got, tc.want) {
			t.Errorf("%s with --aws=%s: got %s; want %s", tc.service, tc.flags.AWS, got, tc.want)
		}
	}
}
