package harness

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAFlagThatWouldDoNothingIsRefused(t *testing.T) {
	for _, flag := range strings.Fields(`--learn=a --known-defects=a --baseline=a --strict --focus-regex=a --skip-regex=a --label-filter=a
		--isolate --seed=1 --timeout=1m --exec=true --prepare --sweep --sweep-min-age=1h --dry-run --list --print-known-defects
		--verbose --version --help --node-image=a --controller=b --artifacts=b`) {
		name, _, _ := strings.Cut(flag, "=")
		if _, err := (Options{Controller: "a", Artifacts: "a", Flags: []string{flag}}).parse(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives %v", flag, err)
		}
	}
}

func TestTheFlagsOfTheEnvironmentAreTaken(t *testing.T) {
	for _, flags := range []string{
		"--cluster=kind --node-image=a --kind-config=a --controller-image=a --gateway-address=127.0.0.1",
		"--controller=a --runtime=a --controller-arg=a --controller-log-level=info --feature-gates=A=true",
		"--aws=account --aws-unguarded --aws-role-arn=arn:aws:iam::1:role/a --aws-subnets=subnet-a --aws-certificate-arns=arn:aws:acm:::a --aws-read-lag=1s",
		"--scenarios=a --parallel=1 --wait-timeout=1m --artifacts=a",
	} {
		_, err := Options{Flags: strings.Fields(flags)}.parse()
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
	}
}
