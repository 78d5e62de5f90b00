package health

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// The scheduler calls a pod unschedulable while a new node still has its not-ready taint.
const schedulingGrace = 5 * time.Second

// permanentFailures are reasons for which a container waits. The kubelet retries them for ever, so waiting would only hide them.
var permanentFailures = []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError",
	"CreateContainerConfigError", "CreateContainerError", "RunContainerError"}

// problem is what is wrong with a pod.
type problem struct {
	summary string
	// kubelet is the kubelet's or the scheduler's own message, if it has one.
	kubelet string
	// container and restart name the instance that ended, if one did.
	container string
	restart   int32
}

// examine returns the first problem of a pod that should have started once and kept running.
func examine(pod *corev1.Pod, now time.Time) *problem {
	// Its containers are ending because they were told to.
	if pod.DeletionTimestamp != nil || pod.Status.Reason == "Evicted" {
		return removed(pod)
	}
	for i, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if p := examineContainer(pod, status, i < len(pod.Status.InitContainerStatuses) && !isSidecar(pod, status.Name)); p != nil {
			return p
		}
	}
	if pod.Status.Phase == corev1.PodFailed {
		return &problem{summary: fmt.Sprintf("the controller's pod %s failed", pod.Name), kubelet: joinReason(pod.Status.Reason, pod.Status.Message)}
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse && now.Sub(c.LastTransitionTime.Time) >= schedulingGrace {
			return &problem{summary: fmt.Sprintf("the controller's pod %s cannot be scheduled", pod.Name), kubelet: joinReason(c.Reason, c.Message)}
		}
	}
	return nil
}

// isSidecar reports whether an init container is meant to keep running.
func isSidecar(pod *corev1.Pod, name string) bool {
	return slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool {
		return c.Name == name && c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
	})
}

func removed(pod *corev1.Pod) *problem {
	p := &problem{
		summary: fmt.Sprintf("the controller's pod %s was deleted or evicted in mid-run, and is being replaced", pod.Name),
		kubelet: joinReason(pod.Status.Reason, pod.Status.Message),
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.DisruptionTarget {
			p.kubelet = joinReason(c.Reason, c.Message)
		}
	}
	return p
}

func examineContainer(pod *corev1.Pod, status corev1.ContainerStatus, init bool) *problem {
	what := fmt.Sprintf("container %s of pod %s", status.Name, pod.Name)
	ended, restart := status.State.Terminated, status.RestartCount
	if init && ended != nil && ended.ExitCode == 0 {
		ended = nil
	}
	if ended == nil && status.LastTerminationState.Terminated != nil {
		ended = status.LastTerminationState.Terminated
		if status.State.Waiting == nil { // during back-off the count is still the dead instance's
			restart--
		}
	}
	switch waiting := status.State.Waiting; {
	case ended != nil:
		how := "crashed"
		switch ended.Reason {
		case "OOMKilled":
			how = "ran out of memory (OOMKilled)"
		case "StartError", "ContainerCannotRun":
			how = "could not start"
		case "Completed":
			how = "exited"
		}
		return &problem{fmt.Sprintf("the controller %s: %s ended with exit code %d", how, what, ended.ExitCode), ended.Message, status.Name, max(0, restart)}
	case status.RestartCount > 0:
		return &problem{"the controller restarted: " + what + " is no longer in its first run", "", status.Name, restart - 1}
	case waiting != nil && slices.Contains(permanentFailures, waiting.Reason):
		return &problem{summary: fmt.Sprintf("the controller cannot start: %s, with image %s", what, status.Image), kubelet: joinReason(waiting.Reason, waiting.Message)}
	}
	return nil
}

func joinReason(reason, message string) string { return strings.Trim(reason+": "+message, ": ") }

// describe says where a pod that is not ready has got to.
func describe(pod *corev1.Pod) string {
	parts := []string{fmt.Sprintf("pod %s is %s", pod.Name, pod.Status.Phase)}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := status.State.Waiting; waiting != nil {
			parts = append(parts, status.Name+" waits: "+joinReason(waiting.Reason, waiting.Message))
		}
	}
	return strings.Join(parts, "; ")
}

func ready(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func started(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.State.Waiting == nil || s.LastTerminationState.Terminated != nil
	})
}
