// Package workloads lets kubectl and test suites treat the local control plane as a cluster.
//
// That control plane has no kubelet and no kube-controller-manager, so whatever waits for one of
// them would wait for ever. This package does their part for the controller's Deployment, its log
// and the deletion of namespaces, and has the API server refuse all other workloads.
package workloads

import (
	"context"
	"fmt"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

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

const (
	policyName = "ackdrift-local"
	noNodes    = "--cluster=local runs the controller as a process, and can run no container; use --cluster=kind"
)

// refuseWorkloads makes the creation of what could never start fail with the reason.
func refuseWorkloads(ctx context.Context, api *kube.Cluster) error {
	admission := api.AdmissionregistrationV1()
	_, err := admission.ValidatingAdmissionPolicies().Create(ctx, &admissionv1.ValidatingAdmissionPolicy{
		ObjectMeta: metav1.ObjectMeta{Name: policyName},
		Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{
				creationOf("", "pods", "replicationcontrollers", "persistentvolumeclaims"),
				creationOf("apps", "deployments", "replicasets", "statefulsets", "daemonsets"),
				creationOf("batch", "jobs", "cronjobs"),
			}},
			Validations: []admissionv1.Validation{{Expression: "false", Message: noNodes, Reason: new(metav1.StatusReasonForbidden)}},
		},
	}, metav1.CreateOptions{})
	if apierrors.IsNotFound(err) {
		return nil // Before Kubernetes 1.30 there are no such policies, and the rest still works.
	}
	if err != nil {
		return err
	}
	_, err = admission.ValidatingAdmissionPolicyBindings().Create(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: metav1.ObjectMeta{Name: policyName},
		Spec:       admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: policyName, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	return awaitRefusal(ctx, api)
}

func creationOf(group string, resources ...string) admissionv1.NamedRuleWithOperations {
	return admissionv1.NamedRuleWithOperations{RuleWithOperations: admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{group}, APIVersions: []string{"*"}, Resources: resources},
	}}
}

// awaitRefusal asks with a dry run, because the API server loads its policies once a second and does not say when it has.
func awaitRefusal(ctx context.Context, api *kube.Cluster) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: policyName},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "none", Image: "none"}}},
	}
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, kube.FillTimeout, true, func(ctx context.Context) (bool, error) {
		_, err := api.CoreV1().Pods(metav1.NamespaceDefault).Create(ctx, pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil && strings.Contains(err.Error(), noNodes) {
			return true, nil
		}
		return false, err
	})
}
