package options

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
)

const someARN = "arn:aws:iam::123456789012:role/a"

func TestMain(m *testing.M) {
	_ = os.Unsetenv("FEATURE_GATES") // Prow sets both
	_ = os.Unsetenv("ARTIFACTS")
	_ = os.Unsetenv(EndpointVariable)
	m.Run()
}

func parse(t *testing.T, args ...string) *Options {
	t.Helper()
	o, err := Parse(args)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return o
}

func TestRefusals(t *testing.T) {
	for _, tc := range []struct{ args, want string }{
		{"--nope", "unknown flag: --nope"},
		{"--help --nope", "unknown flag: --nope"},
		{"--strict false", `unexpected argument "false"`},
		{"--cluster", "needs an argument"},
		{"--timeout=30", `invalid argument "30" for "--timeout"`},
		{"--feature-gates=A", `--feature-gates: "A" is not a feature gate`},

		{"--cluster=eks", `--cluster is "eks"`},
		{"--aws=localstack", `--aws is "localstack"`},
		{"--aws=endpoint", "needs the stand-in's URL in $AWS_ENDPOINT_URL"},
		{"--aws=moto --aws-unguarded", "--aws-unguarded needs --aws=account"},
		{"--aws=account --aws-unguarded --sweep", "--sweep cannot find"},
		{"--parallel=0", "--parallel is 0"},
		{fmt.Sprint("--parallel=", MaxParallel+1), fmt.Sprint("want 1 to ", MaxParallel)},
		{"--timeout=0", "--timeout must be more than zero"},
		{"--wait-timeout=0", "--wait-timeout must be more than zero"},
		{"--aws=account --wait-timeout=3s", "more than --aws-read-lag"},
		{"--aws-read-lag=-1s", "can be negative"},
		{"--sweep --sweep-min-age=-1s", "can be negative"},
		{"--gateway-address=0.0.0.0", "--gateway-address is"},
		{"--gateway-address=[::]:80", "--gateway-address is"},
		{"--gateway-address=:80", "--gateway-address is"},
		{"--gateway-address=a.test:65536", "--gateway-address is"},
		{"--gateway-address=http://a.test", "--gateway-address is"},
		{"--gateway-address=a.test,b.test", "--gateway-address is"},
		{"--cluster=local --controller-image=img", "cannot run an image"},
		{"--cluster=local --kind-config=a", "--cluster=local creates no kind cluster"},
		{"--cluster=existing --kind-config=a", "--cluster=existing creates no kind cluster"},
		{"--exec=", "--exec needs a command"},
		{"--controller-arg=--feature-gates=A=true", "give gates with --feature-gates"},
		{"--controller-arg --feature-gates", "give gates with --feature-gates"},

		{"--focus-regex=(", "--focus-regex: error parsing"},
		{"--skip-regex=(", "--skip-regex: error parsing"},
		{"--label-filter=a&&", "not a Ginkgo label expression"},

		{"--aws-role-arn=" + someARN, "--aws-role-arn needs --aws=account"},
		{"--aws-subnets=subnet-1", "--aws-subnets needs --aws=account"},
		{"--aws-certificate-arns=" + someARN, "--aws-certificate-arns needs --aws=account"},
		{"--aws=account --aws-role-arn=a", `--aws-role-arn: "a" is not an ARN`},
		{"--aws=account --aws-certificate-arns=" + someARN + ",b", `--aws-certificate-arns: "b" is not an ARN`},
		{"--aws=account --aws-subnets=subnet-1,vpc-1", `"vpc-1" is not a subnet's id`},

		{"--dry-run", "--dry-run needs --sweep"},
		{"--sweep-min-age=1h", "--sweep-min-age needs --sweep"},
		{"--sweep --list --prepare", "--list and --prepare and --sweep exclude one another"},
		{"--sweep --exec=true", "--exec and --sweep exclude one another"},
		{"--exec=true --scenarios=a", "--scenarios would do nothing"},
		{"--exec=true --focus-regex=a", "--focus-regex would do nothing"},
		{"--exec=true --skip-regex=a", "--skip-regex would do nothing"},
		{"--exec=true --label-filter=a", "--label-filter would do nothing"},
		{"--exec=true --aws-read-lag=1s", "--aws-read-lag would do nothing"},
	} {
		if _, err := Parse(strings.Fields(tc.args)); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%s gives %v; want %s", tc.args, err, tc.want)
		}
	}
}

func TestValues(t *testing.T) {
	for _, tc := range []struct {
		args string
		// change turns the defaults into what args must give.
		change func(*Flags)
	}{
		{"", func(*Flags) {}},
		{"-v -h --strict", func(f *Flags) { f.Verbose, f.Help, f.Strict = true, true, true }},
		{"--controller-arg=--tags=a=1,b=2 --controller-arg -v", func(f *Flags) { f.ControllerArgs = List{"--tags=a=1,b=2", "-v"} }},
		{"--scenarios=a,b --scenarios=c", func(f *Flags) { f.Scenarios = List{"a,b", "c"} }},
		{"--aws=account --aws-subnets=subnet-1,subnet-2 --aws-subnets=subnet-3", func(f *Flags) {
			f.AWS, f.AWSSubnets, f.AWSReadLag, f.WaitTimeout = "account", []string{"subnet-1", "subnet-2", "subnet-3"}, 3*time.Second, 10*time.Minute
		}},
		{"--aws=account --aws-read-lag=0 --wait-timeout=1s", func(f *Flags) { f.AWS, f.WaitTimeout = "account", time.Second }},
		{"--kind-config=a", func(f *Flags) { f.Cluster, f.KindConfig = "kind", "a" }},
		{"--prepare --exec=true", func(f *Flags) { f.Prepare, f.Exec = true, "true" }},
		{"--sweep --dry-run --sweep-min-age=0", func(f *Flags) { f.Sweep, f.DryRun, f.SweepMinAge = true, true, 0 }},
		{"--gateway-address=Host.test:80", func(f *Flags) { f.GatewayAddress = "Host.test:80" }},
		{"--gateway-address=fd00::1", func(f *Flags) { f.GatewayAddress = "fd00::1" }},
	} {
		want := Flags{
			Cluster: "auto", Controller: DefaultController, ControllerLogLevel: "debug", AWS: "auto", Parallel: 12, Artifacts: "_artifacts",
			Timeout: 30 * time.Minute, WaitTimeout: 30 * time.Second, SweepMinAge: 2 * time.Hour,
		}
		tc.change(&want)
		if diff := cmp.Diff(want, parse(t, strings.Fields("--seed=0 "+tc.args)...).Flags); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tc.args, diff)
		}
	}
}

func TestSeedIsRandomUnlessGiven(t *testing.T) {
	if a, b, c := parse(t).Seed, parse(t).Seed, parse(t).Seed; a == b && b == c {
		t.Errorf("three runs have the seed %d", a)
	}
}

func TestFlagsWinOverTheEnvironment(t *testing.T) {
	t.Setenv("FEATURE_GATES", "A=true,B=true")
	t.Setenv("ARTIFACTS", "prow")
	for args, want := range map[string]string{
		"": "A=true,B=true prow",
		"--feature-gates=B=false,IgnoreFieldDrift=false --artifacts=mine": "A=true,B=false,IgnoreFieldDrift=false mine",
	} {
		if o := parse(t, strings.Fields(args)...); o.UserGates.String()+" "+o.Artifacts != want {
			t.Errorf("%q gives %s %s; want %s", args, o.UserGates, o.Artifacts, want)
		}
	}
}

// The command that repeats a run is made with Given and Value.
func TestValueRoundTrips(t *testing.T) {
	for _, arg := range []string{"--strict", "--strict=false", "--timeout=90m", "--wait-timeout=1.5s", "--aws-read-lag=250us", "--aws-read-lag=0", "--parallel=12"} {
		name, _, _ := strings.Cut(arg[2:], "=")
		first := parse(t, "--seed=1", arg)
		if again := parse(t, "--seed=1", "--"+name+"="+first.Value(name)); !cmp.Equal(first.Flags, again.Flags) {
			t.Errorf("%s comes back as %s", arg, first.Value(name))
		}
		if !first.Given(name) || parse(t).Given(name) {
			t.Errorf("Given(%q) is %t with the flag, and %t without", name, first.Given(name), parse(t).Given(name))
		}
	}
}

func TestUsageAndMarkdownListEveryFlag(t *testing.T) {
	usage, markdown := Usage(), Markdown()
	newOptions().set.VisitAll(func(f *pflag.Flag) {
		if f.Usage == "" || !strings.Contains(usage, "--"+f.Name+"\n") || !strings.Contains(markdown, "--"+f.Name+"` | ") {
			t.Errorf("--%s is not described", f.Name)
		}
	})
	for _, want := range []string{"(default 30m0s)\n", "  -v, --verbose\n        say more\n", "  3  the environment failed"} {
		if !strings.Contains(usage, want) {
			t.Errorf("the usage lacks %q:\n%s", want, usage)
		}
	}
}

func TestHelpGivesTheBoundOfParallel(t *testing.T) {
	if want := fmt.Sprint("at once, from 1 to ", MaxParallel, " "); !strings.Contains(Usage(), want) {
		t.Errorf("--help lacks %q", want)
	}
}
