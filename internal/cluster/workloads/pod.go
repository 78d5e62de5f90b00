package workloads

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

const nodeName = "local"

// showRunning writes the objects and statuses that a Deployment with one ready pod has.
func showRunning(ctx context.Context, api *kube.Cluster, controller Controller, kubeletPort int32) error {
	deployments := api.AppsV1().Deployments(controller.Namespace)
	deployment, err := deployments.Get(ctx, controller.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	_, err = api.CoreV1().Nodes().Create(ctx, node(kubeletPort), metav1.CreateOptions{})
	if err != nil {
		return err
	}
	pods := api.CoreV1().Pods(controller.Namespace)
	pod, err := pods.Create(ctx, podOf(deployment), metav1.CreateOptions{})
	if err != nil {
		return err
	}
	markRunning(pod)
	_, err = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	markAvailable(deployment)
	_, err = deployments.UpdateStatus(ctx, deployment, metav1.UpdateOptions{})
	return err
}

// node tells the API server where to ask for the pod's log.
func node(kubeletPort int32) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: nodeName},
		Spec:       corev1.NodeSpec{Unschedulable: true},
		Status: corev1.NodeStatus{
			Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: loopback}},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: kubeletPort}},
			Conditions:      []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
}

// podOf gives the pod only the labels that the Deployment selects. With the run's label too, the
// health monitor would save the log a second time.
func podOf(d *appsv1.Deployment) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: d.Name, Labels: d.Spec.Selector.MatchLabels},
		Spec:       *d.Spec.Template.Spec.DeepCopy(),
	}
	pod.Spec.NodeName = nodeName
	// No kubelet would confirm a graceful deletion.
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	return pod
}

func markRunning(pod *corev1.Pod) {
	now := metav1.Now()
	pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, &now
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: now}}
	for _, c := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: c.Name, Image: c.Image, Ready: true, Started: new(true),
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
		})
	}
}

func markAvailable(d *appsv1.Deployment) {
	now, replicas := metav1.Now(), *d.Spec.Replicas
	d.Status = appsv1.DeploymentStatus{
		ObservedGeneration: d.Generation,
		Replicas:           replicas, UpdatedReplicas: replicas, ReadyReplicas: replicas, AvailableReplicas: replicas,
		Conditions: []appsv1.DeploymentCondition{{
			Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, LastUpdateTime: now, LastTransitionTime: now,
			Reason: "RunsAsProcess", Message: "The controller runs as a process of the tester.",
		}},
	}
}
