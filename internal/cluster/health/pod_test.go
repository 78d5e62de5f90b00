package health

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type (
	state  = corev1.ContainerState
	status = corev1.PodStatus
)

var running = state{Running: &corev1.ContainerStateRunning{}}

func waiting(reason, message string) state {
	return state{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func ended(reason string, code int32, message string) state {
	return state{Terminated: &corev1.ContainerStateTerminated{Reason: reason, ExitCode: code, Message: message}}
}

func container(name string, restarts int32, now, last state) []corev1.ContainerStatus {
	return []corev1.ContainerStatus{{Name: name, Image: "img", RestartCount: restarts, State: now, LastTerminationState: last}}
}

func mainIs(restarts int32, now, last state) status {
	return status{ContainerStatuses: container("main", restarts, now, last)}
}

func unschedulable(since time.Time) status {
	return status{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(since),
		Reason: "Unschedulable", Message: "0/1 nodes are available",
	}}}
}

func podWith(name string, s status) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ack", Name: name, Labels: map[string]string{"run": "1"}},
		Spec: corev1.PodSpec{
			InitContainers: []corev1.Container{{Name: "init"}, {Name: "sidecar", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}},
			Containers:     []corev1.Container{{Name: "main"}},
		},
		Status: s,
	}
}

func TestExamine(t *testing.T) {
	const (
		crashed = "the controller crashed: container main of pod p ended with exit code 2"
		oom     = "the controller ran out of memory (OOMKilled): container main of pod p ended with exit code 137"
		stuck   = "the controller cannot start: container main of pod p, with image img"
		gone    = "the controller's pod p was deleted or evicted in mid-run, and is being replaced"
	)
	now, none := time.Now(), state{}
	crash, killed, done, backOff := ended("Error", 2, ""), ended("OOMKilled", 137, ""), ended("Completed", 0, ""), waiting("CrashLoopBackOff", "back-off 10s")
	initIs := func(name string, restarts int32, now, last state) status {
		return status{InitContainerStatuses: container(name, restarts, now, last), ContainerStatuses: container("main", 0, waiting("PodInitializing", ""), none)}
	}
	for _, tc := range []struct {
		name    string
		status  status
		deleted bool
		want    problem
	}{
		{name: "new"},
		{name: "creating", status: mainIs(0, waiting("ContainerCreating", ""), none)},
		{name: "running", status: mainIs(0, running, none)},

		{name: "crash", status: mainIs(0, ended("Error", 2, "last words"), none), want: problem{crashed, "last words", "main", 0}},
		{name: "clean exit", status: mainIs(0, done, none),
			want: problem{"the controller exited: container main of pod p ended with exit code 0", "", "main", 0}},
		{name: "no such binary", status: mainIs(0, ended("StartError", 128, "no such file"), none),
			want: problem{"the controller could not start: container main of pod p ended with exit code 128", "no such file", "main", 0}},
		{name: "running again", status: mainIs(1, running, crash), want: problem{crashed, "", "main", 0}},
		{name: "running for the fourth time", status: mainIs(3, running, crash), want: problem{crashed, "", "main", 2}},
		{name: "second crash", status: mainIs(1, crash, killed), want: problem{crashed, "", "main", 1}},
		{name: "first back-off", status: mainIs(0, backOff, crash), want: problem{crashed, "", "main", 0}},
		{name: "later back-off", status: mainIs(3, backOff, crash), want: problem{crashed, "", "main", 3}},
		{name: "the kubelet lost the count", status: mainIs(0, running, crash), want: problem{crashed, "", "main", 0}},
		{name: "the kubelet lost the dead instance", status: mainIs(2, running, none),
			want: problem{"the controller restarted: container main of pod p is no longer in its first run", "", "main", 1}},
		{name: "OOM", status: mainIs(0, killed, none), want: problem{oom, "", "main", 0}},
		{name: "OOM and running again", status: mainIs(1, running, killed), want: problem{oom, "", "main", 0}},

		{name: "init running", status: initIs("init", 0, running, none)},
		{name: "init done", status: initIs("init", 0, done, none)},
		{name: "init crash", status: initIs("init", 0, crash, none),
			want: problem{"the controller crashed: container init of pod p ended with exit code 2", "", "init", 0}},
		{name: "init done at the second try", status: initIs("init", 1, done, crash),
			want: problem{"the controller crashed: container init of pod p ended with exit code 2", "", "init", 0}},
		{name: "crash after init", status: status{InitContainerStatuses: container("init", 0, done, none), ContainerStatuses: container("main", 0, crash, none)},
			want: problem{crashed, "", "main", 0}},
		{name: "sidecar running", status: initIs("sidecar", 0, running, none)},
		{name: "sidecar done", status: initIs("sidecar", 0, done, none),
			want: problem{"the controller exited: container sidecar of pod p ended with exit code 0", "", "sidecar", 0}},
		{name: "second container crash", status: status{ContainerStatuses: append(container("proxy", 0, running, none), container("main", 0, crash, none)...)},
			want: problem{crashed, "", "main", 0}},

		{name: "pull error", status: mainIs(0, waiting("ErrImagePull", "not found"), none), want: problem{summary: stuck, kubelet: "ErrImagePull: not found"}},
		{name: "pull back-off", status: mainIs(0, waiting("ImagePullBackOff", ""), none), want: problem{summary: stuck, kubelet: "ImagePullBackOff"}},
		{name: "image not loaded", status: mainIs(0, waiting("ErrImageNeverPull", ""), none), want: problem{summary: stuck, kubelet: "ErrImageNeverPull"}},
		{name: "bad image name", status: mainIs(0, waiting("InvalidImageName", ""), none), want: problem{summary: stuck, kubelet: "InvalidImageName"}},
		{name: "missing Secret", status: mainIs(0, waiting("CreateContainerConfigError", "no secret"), none),
			want: problem{summary: stuck, kubelet: "CreateContainerConfigError: no secret"}},

		{name: "scheduled long ago", status: status{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionTrue}}}},
		{name: "unschedulable within the grace", status: unschedulable(now.Add(-schedulingGrace + time.Millisecond))},
		{name: "unschedulable", status: unschedulable(now.Add(-schedulingGrace)),
			want: problem{summary: "the controller's pod p cannot be scheduled", kubelet: "Unschedulable: 0/1 nodes are available"}},
		{name: "refused by the node", status: status{Phase: corev1.PodFailed, Reason: "OutOfcpu", Message: "no room"},
			want: problem{summary: "the controller's pod p failed", kubelet: "OutOfcpu: no room"}},

		{name: "evicted, so no crash", status: status{Phase: corev1.PodFailed, Reason: "Evicted", Message: "low on memory", ContainerStatuses: container("main", 0, crash, none)},
			want: problem{summary: gone, kubelet: "Evicted: low on memory"}},
		{name: "deleted", status: mainIs(0, running, none), deleted: true, want: problem{summary: gone}},
		{name: "deleted, so no crash", status: mainIs(0, crash, none), deleted: true, want: problem{summary: gone}},
		{name: "preempted", status: status{Conditions: []corev1.PodCondition{{Type: corev1.DisruptionTarget, Reason: "PreemptionByScheduler", Message: "made room"}}},
			deleted: true, want: problem{summary: gone, kubelet: "PreemptionByScheduler: made room"}},
	} {
		pod := podWith("p", tc.status)
		if tc.deleted {
			pod.DeletionTimestamp = new(metav1.NewTime(now))
		}
		var got problem
		if p := examine(pod, now); p != nil {
			got = *p
		}
		if got != tc.want {
			t.Errorf("%s:\n got %+v\nwant %+v", tc.name, got, tc.want)
		}
	}
}
