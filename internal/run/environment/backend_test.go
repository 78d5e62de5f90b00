package environment

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/services"
)

func TestChooseBackends(t *testing.T) {
	for _, tc := range []struct {
		service string
		flags   options.Flags
		hasMoto bool
		want    string
	}{
		{"elbv2", options.Flags{AWS: "auto"}, true, "[emulator] <nil>"},
		{"elbv2", options.Flags{AWS: "moto"}, true, "[moto] <nil>"},
		{"elbv2", options.Flags{AWS: "account"}, true, "[account] <nil>"},
		{"sqs", options.Flags{AWS: "auto"}, true, "[moto store] <nil>"},
		{"sqs", options.Flags{AWS: "auto"}, false, "[store] <nil>"},
		{"sqs", options.Flags{AWS: "store"}, true, "[store] <nil>"},
		{"sqs", options.Flags{AWS: "moto"}, true, "[moto] <nil>"},
		{"s3", options.Flags{AWS: "auto"}, false, "[moto] <nil>"},
		{"ec2", options.Flags{AWS: "store"}, true, "the store does not speak ec2, the protocol of ec2; use --aws=moto"},
		{"sqs", options.Flags{AWS: "endpoint"}, true, "[endpoint] <nil>"},
		{"sqs", options.Flags{AWS: "emulator"}, true, "no emulator of sqs"},
		{"sqs", options.Flags{AWS: "account"}, true, "add --aws-unguarded"},
		{"sqs", options.Flags{AWS: "account", AWSUnguarded: true}, true, "[account] <nil>"},
		{"sqs", options.Flags{AWS: "account", AWSUnguarded: true, AWSSubnets: []string{"subnet-1"}}, true, "would do nothing"},
	} {
		service, err := services.Lookup(tc.service)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(chooseBackends(tc.flags, service, tc.hasMoto)); !strings.Contains(got, tc.want) {
			t.Errorf("%s with --aws=%s: got %s; want %s", tc.service, tc.flags.AWS, got, tc.want)
		}
	}
}

func TestAStoredScenarioKeepsItsStandInOrSaysWhatToInstall(t *testing.T) {
	t.Setenv("MOTO_SERVER", "")
	t.Setenv("PATH", t.TempDir())
	for _, tc := range []struct {
		service, backend string
		isAuto           bool
		scenario         scenario.Scenario
		want             string
	}{
		{"sqs", "store", true, scenario.Scenario{StandIn: "store"}, "<nil> [store]"},
		{"sqs", "store", true, scenario.Scenario{StandIn: "moto"}, "a has `standIn: moto`, and moto is missing"},
		{"sqs", "store", true, scenario.Scenario{}, "pipx install"},
		{"sqs", "store", true, scenario.Scenario{BuiltIn: true}, "<nil> [store]"},
		{"sqs", "store", false, scenario.Scenario{StandIn: "moto"}, "<nil> [store]"},
		{"elbv2", "emulator", true, scenario.Scenario{}, "<nil> [emulator]"},
		{"elbv2", "emulator", true, scenario.Scenario{StandIn: "store"}, "<nil> [emulator store]"},
		{"s3", "moto", true, scenario.Scenario{StandIn: "store"}, "does not speak rest-xml"},
	} {
		service, err := services.Lookup(tc.service)
		if err != nil {
			t.Fatal(err)
		}
		target := Target{Service: service, Backends: []string{tc.backend}, isAuto: tc.isAuto}
		tc.scenario.Name = "a"
		err = target.Provide([]*scenario.Scenario{&tc.scenario})
		if got := fmt.Sprint(err, target.Backends); !strings.Contains(got, tc.want) {
			t.Errorf("%s on %s, for %q: got %s; want %s", tc.service, tc.backend, tc.scenario.StandIn, got, tc.want)
		}
	}
}
