package options

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/onsi/ginkgo/v2/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// MaxParallel keeps a shared load balancer within its 50 listeners.
const MaxParallel = 32

func (o *Options) validate() error {
	for _, check := range []func() error{o.checkValues, o.checkFilters, o.checkAWS, o.checkModes, o.checkLearn} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) checkValues() error {
	switch {
	case !slices.Contains([]string{"auto", "kind", "local", "existing"}, o.Cluster):
		return fmt.Errorf("--cluster is %q; want kind, local, existing or auto", o.Cluster)
	case !slices.Contains([]string{Auto, Emulator, Moto, Store, Endpoint, Account}, o.AWS):
		return fmt.Errorf("--aws is %q; want emulator, moto, store, endpoint, account or auto", o.AWS)
	case !slices.Contains([]string{"debug", "info", "warn", "error"}, o.ControllerLogLevel):
		return fmt.Errorf("--controller-log-level is %q; want debug, info, warn or error", o.ControllerLogLevel)
	case o.Parallel < 1 || o.Parallel > MaxParallel:
		return fmt.Errorf("--parallel is %d; want 1 to %d", o.Parallel, MaxParallel)
	case o.Timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case o.WaitTimeout <= 0 || o.WaitTimeout <= o.AWSReadLag:
		return errors.New("--wait-timeout must be more than zero, and more than --aws-read-lag")
	case o.AWSReadLag < 0 || o.SweepMinAge < 0:
		return errors.New("neither --aws-read-lag nor --sweep-min-age can be negative")
	case o.GatewayAddress != "" && !validAddress(o.GatewayAddress):
		return fmt.Errorf("--gateway-address is %q; want the one HOST or HOST:PORT at which pods reach this machine", o.GatewayAddress)
	case o.ControllerImage != "" && o.Cluster == "local":
		return errors.New("--cluster=local cannot run an image; drop --controller-image, or use --cluster=kind")
	case o.ControllerImage != "" && o.Runtime != "":
		return errors.New("--runtime needs a build, and --controller-image is built already; drop one of them")
	case o.KindConfig != "" && o.Cluster != "kind":
		return fmt.Errorf("--cluster=%s creates no kind cluster; drop --kind-config, or use --cluster=kind", o.Cluster)
	case o.Given("exec") && strings.TrimSpace(o.Exec) == "":
		return errors.New("--exec needs a command")
	}
	for _, arg := range o.ControllerArgs {
		if name, _, _ := strings.Cut(arg, "="); name == "--feature-gates" {
			return errors.New("give gates with --feature-gates, not --controller-arg, so that the specs know of them")
		}
	}
	return nil
}

func validAddress(address string) bool {
	if host, port, err := net.SplitHostPort(address); err == nil {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return false
		}
		address = host
	}
	if ip, err := netip.ParseAddr(address); err == nil {
		return !ip.IsUnspecified()
	}
	return validation.IsDNS1123Subdomain(strings.ToLower(address)) == nil
}

func (o *Options) checkFilters() error {
	if _, err := regexp.Compile(o.FocusRegex); err != nil {
		return fmt.Errorf("--focus-regex: %w", err)
	}
	if _, err := regexp.Compile(o.SkipRegex); err != nil {
		return fmt.Errorf("--skip-regex: %w", err)
	}
	if _, err := types.ParseLabelFilter(o.LabelFilter); err != nil {
		return fmt.Errorf("--label-filter %q is not a Ginkgo label expression, such as 'Listener && !traffic'", o.LabelFilter)
	}
	return nil
}

func (o *Options) checkAWS() error {
	for _, name := range []string{"aws-unguarded", "aws-role-arn", "aws-subnets", "aws-certificate-arns"} {
		if o.Given(name) && !o.Account() {
			return fmt.Errorf("--%s needs --aws=account", name)
		}
	}
	if endpoint := os.Getenv(EndpointVariable); o.AWS == Endpoint && !validEndpoint(endpoint) {
		return fmt.Errorf("--aws=endpoint needs the stand-in's URL in $%s, such as http://127.0.0.1:4566, with no user or query", EndpointVariable)
	}
	if o.AWSUnguarded && o.Sweep {
		return errors.New("--sweep cannot find what a run with --aws-unguarded left; that run's report lists it")
	}
	if o.AWSRoleARN != "" && !arn.IsARN(o.AWSRoleARN) {
		return fmt.Errorf("--aws-role-arn: %q is not an ARN", o.AWSRoleARN)
	}
	for _, certificate := range o.AWSCertificates {
		if !arn.IsARN(certificate) {
			return fmt.Errorf("--aws-certificate-arns: %q is not an ARN", certificate)
		}
	}
	for _, subnet := range o.AWSSubnets {
		if !strings.HasPrefix(subnet, "subnet-") {
			return fmt.Errorf("--aws-subnets: %q is not a subnet's id", subnet)
		}
	}
	return nil
}

func validEndpoint(text string) bool {
	endpoint, err := url.Parse(text)
	return err == nil && (endpoint.Scheme == "http" || endpoint.Scheme == "https") && endpoint.Hostname() != "" && endpoint.User == nil && endpoint.RawQuery == ""
}

func (o *Options) checkModes() error {
	for _, name := range []string{"dry-run", "sweep-min-age"} {
		if o.Given(name) && !o.Sweep {
			return fmt.Errorf("--%s needs --sweep", name)
		}
	}
	var chosen []string
	for name, on := range map[string]bool{"--exec": o.Exec != "" && !o.Prepare, "--prepare": o.Prepare, "--sweep": o.Sweep, "--list": o.List, "--print-known-defects": o.PrintKnownDefects} {
		if on {
			chosen = append(chosen, name)
		}
	}
	if len(chosen) > 1 {
		slices.Sort(chosen)
		return fmt.Errorf("%s exclude one another", strings.Join(chosen, " and "))
	}
	for _, name := range []string{"scenarios", "learn", "focus-regex", "skip-regex", "label-filter", "baseline", "isolate", "aws-read-lag"} {
		if o.Given(name) && o.Exec != "" {
			return fmt.Errorf("--exec runs no specs, so --%s would do nothing", name)
		}
	}
	return nil
}

func (o *Options) checkLearn() error {
	switch {
	case len(o.Learn) == 0:
		return nil
	case o.Account():
		return errors.New("--learn tries values that nobody has reviewed, so it never runs in an account; learn on a stand-in, and give the result with --scenarios")
	case len(o.Scenarios) > 0:
		return errors.New("--learn and --scenarios exclude one another")
	case o.List:
		return errors.New("--list starts nothing, so it cannot know what --learn would give; learn first, and list the result with --scenarios")
	}
	return nil
}
