// Package options is the tester's command line. docs/flags.md is generated from it.
package options

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/octago/sflags/gen/gpflag"
	"github.com/spf13/pflag"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
)

// Program is the name under which kubetest2 finds the tester.
const Program = "kubetest2-tester-ackdrift"

// DefaultController is the release that the built-in known defects are for.
const DefaultController = "github.com/aws-controllers-k8s/elbv2-controller@v1.11.0"

// The values of --aws.
const (
	Auto     = "auto"
	Emulator = "emulator"
	Moto     = "moto"
	Store    = "store"
	Endpoint = "endpoint"
	Account  = "account"
)

// EndpointVariable holds the URL of the stand-in for --aws=endpoint.
const EndpointVariable = "AWS_ENDPOINT_URL"

// Flags holds the command line as it was given.
type Flags struct {
	Cluster            string `flag:"cluster" desc:"kind, local (kube-apiserver and etcd as processes), existing (the cluster in $KUBECONFIG), or auto: kind where a container engine answers, else local"`
	NodeImage          string `flag:"node-image" desc:"image for a kind cluster that the tester creates, if not kind's own"`
	KindConfig         string `flag:"kind-config" desc:"kind's own configuration file, for a cluster that the tester creates"`
	Controller         string `flag:"controller" desc:"MODULE@VERSION, or the folder of a checkout; supplies the code and the manifests"`
	Runtime            string `flag:"runtime" desc:"MODULE@VERSION or a checkout of ACK's runtime, to build the controller with instead of its own"`
	ControllerImage    string `flag:"controller-image" desc:"a prebuilt image to run instead of building one"`
	ControllerArgs     List   `flag:"controller-arg" desc:"one more argument for the controller; repeatable"`
	ControllerLogLevel string `flag:"controller-log-level" desc:"debug, info, warn or error; every line that the controller writes is saved"`
	FeatureGates       string `flag:"feature-gates" desc:"Name=bool pairs, merged over $FEATURE_GATES; IgnoreFieldDrift=true is added unless either names it"`

	AWS             string        `flag:"aws" desc:"emulator, moto (the tester starts and stops it), store (built in, for any service), endpoint (a throwaway stand-in at $AWS_ENDPOINT_URL), account (the SDK's usual credentials, region and endpoint), or auto: the emulator where the service has one, else moto where it is installed and serves, and the store for the rest"`
	AWSUnguarded    bool          `flag:"aws-unguarded" desc:"allow --aws=account for a service that has no rules to keep a run to its own resources"`
	AWSRoleARN      string        `flag:"aws-role-arn" desc:"a role to assume in the account"`
	AWSSubnets      []string      `flag:"aws-subnets" desc:"subnets of the account, in up to three zones, to use instead of a new VPC"`
	AWSCertificates []string      `flag:"aws-certificate-arns" desc:"two ACM certificates of the account, for the TLS scenarios"`
	AWSReadLag      time.Duration `flag:"aws-read-lag" desc:"how long after a write a read may show the old state; 3s for an account unless given"`
	GatewayAddress  string        `flag:"gateway-address" desc:"HOST or HOST:PORT at which pods reach this machine; found out for kind"`

	Scenarios    List          `flag:"scenarios" desc:"a scenario file or folder to run instead of the default specs; repeatable"`
	Learn        List          `flag:"learn" desc:"a manifest, or a folder of them, to learn scenarios from, which run instead of the default specs; repeatable. Unless given, test/e2e/resources of a controller that lacks scenarios"`
	KnownDefects string        `flag:"known-defects" desc:"the list to use instead of the controller's test/ackdrift/known-defects.yaml, or the built-in one"`
	Baseline     string        `flag:"baseline" desc:"a report.json, or a controller to run first, as MODULE@VERSION or a folder; only what got worse then fails the run"`
	Strict       bool          `flag:"strict" desc:"known defects and inconclusive specs fail the run"`
	FocusRegex   string        `flag:"focus-regex" desc:"run only the specs whose id matches"`
	SkipRegex    string        `flag:"skip-regex" desc:"leave out the specs whose id matches"`
	LabelFilter  string        `flag:"label-filter" desc:"run only the specs whose labels satisfy this Ginkgo expression"`
	Parallel     int           `flag:"parallel" desc:"how many resources are tested at once, from 1 to 32"`
	Isolate      bool          `flag:"isolate" desc:"give every check a fresh resource; otherwise a scenario's checks run in sequence on two"`
	Seed         int64         `flag:"seed" desc:"decides the order of the specs; random unless given"`
	Timeout      time.Duration `flag:"timeout" desc:"for the whole run; teardown gets a bounded grace after it"`
	WaitTimeout  time.Duration `flag:"wait-timeout" desc:"for each wait on the controller; 30s unless given, or 10m for an account"`
	Artifacts    string        `flag:"artifacts" desc:"the output folder; $ARTIFACTS unless given, else ./_artifacts"`

	Exec              string        `flag:"exec" desc:"a shell command to run in the prepared environment instead of the specs"`
	Prepare           bool          `flag:"prepare" desc:"download and build all that a run with these flags needs, then exit"`
	Sweep             bool          `flag:"sweep" desc:"remove what dead runs left, then exit"`
	SweepMinAge       time.Duration `flag:"sweep-min-age" desc:"with --sweep, leave the AWS resources of runs that started less than this long ago"`
	DryRun            bool          `flag:"dry-run" desc:"with --sweep, only list what would be removed"`
	List              bool          `flag:"list" desc:"print the ids of the selected specs, then exit"`
	PrintKnownDefects bool          `flag:"print-known-defects" desc:"print the known-defect list in force, then exit"`
	Verbose           bool          `flag:"verbose v" desc:"say more"`
	Version           bool          `flag:"version" desc:"print the version, then exit"`
	// pflag would stop at its own --help. kubetest2 puts that first, and the arguments after it must still be checked.
	Help bool `flag:"help h" desc:"print this help, then exit"`
}

// Options is a valid command line, with its defaults filled in.
type Options struct {
	Flags
	// UserGates are those of $FEATURE_GATES and --feature-gates.
	UserGates gates.Gates

	// Args is the command line as it was given, but for what ReplacePath has changed.
	Args []string

	set *pflag.FlagSet
}

// List is a repeatable flag whose values may hold commas.
type List []string

// Set implements pflag.Value.
func (l *List) Set(value string) error { *l = append(*l, value); return nil }

// String implements pflag.Value.
func (l *List) String() string { return strings.Join(*l, " ") }

// Type implements pflag.Value.
func (*List) Type() string { return "string" }

func newOptions() *Options {
	o := &Options{
		Flags: Flags{Cluster: "auto", Controller: DefaultController, ControllerLogLevel: "debug", AWS: Auto, Parallel: 12, Timeout: 30 * time.Minute, SweepMinAge: 2 * time.Hour},
		set:   pflag.NewFlagSet(Program, pflag.ContinueOnError),
	}
	o.set.SortFlags = false
	o.set.SetOutput(io.Discard)
	if err := gpflag.ParseTo(&o.Flags, o.set); err != nil {
		panic(err) // only a bad struct tag does this
	}
	return o
}

// Parse reads and checks args, and has no side effect.
func Parse(args []string) (*Options, error) {
	o := newOptions()
	o.Args = args
	if err := o.set.Parse(args); err != nil {
		return nil, err
	}
	if o.set.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q: the tester takes only flags", o.set.Arg(0))
	}
	var err error
	o.UserGates, err = gates.Merge(os.Getenv("FEATURE_GATES"), o.FeatureGates)
	if err != nil {
		return nil, err
	}
	o.setDefaults()
	return o, o.validate()
}

// setDefaults fills in the defaults that depend on other flags, or on the environment.
func (o *Options) setDefaults() {
	o.Artifacts = cmp.Or(o.Artifacts, DefaultArtifacts())
	if o.Cluster == "auto" && (o.ControllerImage != "" || o.KindConfig != "") {
		o.Cluster = "kind"
	}
	if !o.Given("seed") {
		o.Seed = rand.Int64N(1_000_000)
	}
	if !o.Given("aws-read-lag") && o.Account() {
		o.AWSReadLag = 3 * time.Second
	}
	if !o.Given("wait-timeout") {
		o.WaitTimeout = 30 * time.Second
		if o.Account() {
			o.WaitTimeout = 10 * time.Minute // A load balancer takes minutes to provision.
		}
	}
}

// DefaultArtifacts is the output folder of a run without --artifacts.
func DefaultArtifacts() string { return cmp.Or(os.Getenv("ARTIFACTS"), "_artifacts") }

// GivenFlags lists the flags that were on the command line.
func (o *Options) GivenFlags() (names []string) {
	o.set.Visit(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}

// Given reports whether a flag was on the command line.
func (o *Options) Given(name string) bool { return o.set.Changed(name) }

// Account reports whether the back end is an AWS account.
func (o *Options) Account() bool { return o.AWS == Account }

// Value is the value of a flag that is not a list, as the command line would give it.
func (o *Options) Value(name string) string { return o.set.Lookup(name).Value.String() }

// Filters gives the flags that select specs, and is empty if all are selected.
func (o *Options) Filters() string {
	var flags []string
	for _, name := range []string{"focus-regex", "skip-regex", "label-filter"} {
		if value := o.Value(name); value != "" {
			flags = append(flags, "--"+name+"="+value)
		}
	}
	return strings.Join(flags, " ")
}

// FlagPath is a value of a flag that can name a file or a folder to read.
type FlagPath struct{ Flag, Path string }

// visitPaths calls do with each such value that is set.
func (o *Options) visitPaths(do func(flag string, path *string)) {
	visit := func(flag string, path *string) {
		if *path != "" {
			do(flag, path)
		}
	}
	visit("kind-config", &o.KindConfig)
	visit("controller", &o.Controller)
	visit("runtime", &o.Runtime)
	for i := range o.Scenarios {
		visit("scenarios", &o.Scenarios[i])
	}
	for i := range o.Learn {
		visit("learn", &o.Learn[i])
	}
	visit("known-defects", &o.KnownDefects)
	visit("baseline", &o.Baseline)
}

// Paths lists the files and folders that the flags name as inputs. One may also be a MODULE@VERSION.
func (o *Options) Paths() (paths []FlagPath) {
	o.visitPaths(func(flag string, path *string) { paths = append(paths, FlagPath{flag, *path}) })
	return paths
}

// ReplacePath puts another path in the place of an input's, in the flags and in Args.
func (o *Options) ReplacePath(old, next string) {
	o.Args = slices.Clone(o.Args)
	o.visitPaths(func(flag string, path *string) {
		if *path != old {
			return
		}
		*path = next
		for i, arg := range o.Args {
			if arg == "--"+flag+"="+old {
				o.Args[i] = "--" + flag + "=" + next
			} else if arg == old && i > 0 && o.Args[i-1] == "--"+flag {
				o.Args[i] = next
			}
		}
	})
}
