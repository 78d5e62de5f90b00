// Package workloads lets kubectl and test suites treat the local control plane as a cluster.
//
// That control plane has no kubelet and no kube-controller-manager, so whatever waits for one of
// them would wait for ever. This package does their part for the controller's Deployment, its log
// and the deletion of namespaces, and has the API server refuse all other workloads.
package workloads

import (
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

// Controller is the controller's process, which is ready.
type Controller struct {
	// Namespace and Name are those of its Deployment.
	Namespace, Name string
	LogFile         string
}

// Start does the work of the missing parts of the cluster, and returns once all is in force. A later failure goes
// to fail, from any goroutine. Stop cuts the streams of logs, and abandons any deletion that is under way.
func Start(ctx context.Context, api *kube.Cluster, controller Controller, fail func(error)) (stop func(), err error) {
	kubelet, err := startKubelet(controller.LogFile)
	if err != nil {
		return nil, fmt.Errorf("serving the controller's log: %w", err)
	}
	defer func() {
		if err != nil {
			kubelet.stop()
		}
	}()
	err = showRunning(ctx, api, controller, kubelet.port)
	if err != nil {
		return nil, fmt.Errorf("showing the controller as a running pod: %w", err)
	}
	// This comes after the controller's pod, which it would refuse too.
	err = refuseWorkloads(ctx, api)
	if err != nil {
		return nil, fmt.Errorf("making the API server refuse workloads: %w", err)
	}
	stopDeleter, err := startNamespaceDeleter(ctx, api, fail)
	if err != nil {
		return nil, err
	}
	return func() {
		stopDeleter()
		kubelet.stop()
	}, nil
}
