package run

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/proc"
	"github.com/ackdrift/ackdrift/internal/workloads"
)

func (r *run) runCommand() string {
	if r.cluster.Mode == "local" {
		standIn, err := r.standInForCluster()
		if err != nil {
			r.fail(err)
			return "not started"
		}
		defer standIn.Stop()
	}
	if err := proc.Shell(r.ctx, r.opts.Exec, r.commandEnv()); err != nil {
		r.failure = "the command failed: " + err.Error()
		return err.Error()
	}
	return "exit status 0"
}

// standInForCluster keeps the command from waiting for the parts of a cluster that the local one lacks.
func (r *run) standInForCluster() (*workloads.StandIn, error) {
	deployment := r.manifests.Deployment
	return workloads.Start(r.ctx, r.cluster.API, workloads.Controller{
		Namespace: deployment.Namespace,
		Name:      deployment.Name,
		LogFile:   filepath.Join(r.folder.Dir, r.controller.Instances()[0].Path),
	}, r.fail)
}

func (r *run) commandEnv() []string {
	env, network := os.Environ(), r.backend.network
	if !r.opts.Account() {
		// A profile, a token or one service's endpoint would lead the command past the stand-in, to AWS.
		env = slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, "AWS_") })
		keys := r.gateway.Keys(gateway.Tester)
		env = append(env,
			"AWS_ENDPOINT_URL="+r.gateway.URL(), "AWS_ACCESS_KEY_ID="+keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+keys.SecretAccessKey,
			"AWS_REGION="+r.backend.region, "AWS_DEFAULT_REGION="+r.backend.region, "AWS_EC2_METADATA_DISABLED=true",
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
		"ACKDRIFT_FUNCTIONS="+strings.Join(network.Functions, ","),
		"ACKDRIFT_CERTIFICATES="+strings.Join(network.Certificates, ","))
}
