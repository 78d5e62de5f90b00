package run

import (
	"os"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/proc"
)

func (r *run) runCommand() string {
	if err := proc.Shell(r.ctx, r.opts.Exec, r.commandEnv()); err != nil {
		r.failure = "the command failed: " + err.Error()
		return err.Error()
	}
	return "exit status 0"
}

func (r *run) commandEnv() []string {
	env, network := os.Environ(), r.backend.Network()
	if !r.opts.Account() {
		// A profile, a token or one service's endpoint would lead the command past the emulator, to AWS.
		env = slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, "AWS_") })
		keys := r.gateway.Keys(gateway.Tester)
		env = append(env,
			"AWS_ENDPOINT_URL="+r.gateway.URL(), "AWS_ACCESS_KEY_ID="+keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+keys.SecretAccessKey,
			"AWS_REGION="+emulatorRegion, "AWS_DEFAULT_REGION="+emulatorRegion, "AWS_EC2_METADATA_DISABLED=true",
			"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	}
	return append(env,
		"KUBECONFIG="+r.cluster.Kubeconfig,
		"ARTIFACTS="+r.folder.Dir,
		"FEATURE_GATES="+r.opts.Gates.String(),
		"ACKDRIFT_RUN_ID="+r.id,
		"ACKDRIFT_NAMESPACE="+r.cluster.Namespace(),
		"ACKDRIFT_VPC="+network.VPC,
		"ACKDRIFT_SUBNETS="+strings.Join(network.Subnets, ","),
		"ACKDRIFT_SECURITY_GROUPS="+strings.Join(network.SecurityGroups, ","),
		"ACKDRIFT_CERTIFICATES="+strings.Join(network.Certificates, ","))
}
