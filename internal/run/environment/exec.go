package environment

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/cluster/workloads"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Exec runs the command of --exec, and returns its error. A failure of the environment ends Context instead.
// The writer gets a copy of the command's output, except of what goes to a terminal.
func (e *Environment) Exec(output io.Writer) error {
	if e.cluster.Mode == "local" {
		controllerLog := filepath.Join(e.folder.Dir, e.controller.Instances()[0].Path)
		stop, err := e.simulateWorkloads(controllerLog)
		if err != nil {
			return err
		}
		defer stop()
	}
	return proc.Shell(e.ctx, e.opts.Exec, e.commandEnv(), output)
}

// simulateWorkloads keeps the command from waiting for the parts of a cluster that the local one lacks.
// A failure ends Context, and the error is only what to say of the command.
func (e *Environment) simulateWorkloads(controllerLog string) (stop func(), err error) {
	deployment := e.Target.Manifests.Deployment
	controller := workloads.Controller{Namespace: deployment.Namespace, Name: deployment.Name, LogFile: controllerLog}
	stop, err = workloads.Start(e.ctx, e.cluster.API, controller, e.failUnlessEnded)
	if err != nil {
		e.failUnlessEnded(err)
		return nil, errors.New("not started")
	}
	return stop, nil
}

func (e *Environment) commandEnv() []string {
	env, network := os.Environ(), e.backends[0].Network
	if !e.opts.Account() {
		// A profile, a token or one service's endpoint would lead the command past the stand-in, to AWS.
		env = slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, "AWS_") })
		keys := e.gateway.Keys(gateway.Tester)
		env = append(env,
			"AWS_ENDPOINT_URL="+e.gateway.URL(), "AWS_ACCESS_KEY_ID="+keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+keys.SecretAccessKey,
			"AWS_REGION="+e.backends[0].Region, "AWS_DEFAULT_REGION="+e.backends[0].Region, "AWS_EC2_METADATA_DISABLED=true",
			"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	}
	// The commands of findings.md take each part of the network from one of these.
	for variable, value := range scenario.NetworkVariables(network) {
		if value != "" {
			env = append(env, recipe.EnvironmentName(document.LastKey(variable))+"="+value)
		}
	}
	return append(env,
		"KUBECONFIG="+e.cluster.Kubeconfig,
		"ARTIFACTS="+e.folder.Dir,
		"FEATURE_GATES="+e.gates.Named.String(),
		"ACKDRIFT_RUN_ID="+e.ID,
		"ACKDRIFT_NAMESPACE="+e.cluster.Namespace(),
		"ACKDRIFT_VPC="+network.VPC,
		"ACKDRIFT_SUBNETS="+strings.Join(network.Subnets, ","),
		"ACKDRIFT_SECURITY_GROUPS="+strings.Join(network.SecurityGroups, ","),
		"ACKDRIFT_FUNCTIONS="+strings.Join(network.Functions, ","),
		"ACKDRIFT_CERTIFICATES="+strings.Join(network.Certificates, ","))
}
