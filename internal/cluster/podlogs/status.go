package podlogs

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// run is an instance as a container's status shows it.
type run struct {
	id             string
	restart        int32
	started, ended time.Time
	exited         bool
	previous       bool // how to ask the kubelet for its log
}

func statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses, pod.Status.EphemeralContainerStatuses)
}

// runs returns the instances whose logs the kubelet serves under this status, oldest first.
func runs(status corev1.ContainerStatus) []run {
	var all []run
	var current run
	if s := status.State.Running; s != nil {
		current = run{id: status.ContainerID, started: s.StartedAt.Time}
	} else if s := status.State.Terminated; s != nil {
		current = exited(s)
	}
	current.restart = status.RestartCount

	// A container that the kubelet lost track of is reported as terminated, with no id.
	if s := status.LastTerminationState.Terminated; s != nil && s.ContainerID != "" && s.ContainerID != current.id {
		// During a back-off, the last instance is both the current and the previous log, and the
		// count is still its own. Only "previous" keeps that meaning through the restart.
		last := exited(s)
		last.previous, last.restart = true, status.RestartCount
		if status.ContainerID != "" && status.ContainerID != last.id {
			last.restart = max(0, last.restart-1)
		}
		all = append(all, last)
	}
	if current.id != "" {
		all = append(all, current)
	}
	return all
}

func exited(s *corev1.ContainerStateTerminated) run {
	r := run{id: s.ContainerID, ended: s.FinishedAt.Time, exited: true}
	if s.StartedAt.Unix() > 0 { // one that could not start has the epoch here
		r.started = s.StartedAt.Time
	}
	return r
}

// locate finds an instance in pod, if the kubelet still serves it.
func locate(pod *corev1.Pod, container, id string) (run, bool) {
	for _, status := range statuses(pod) {
		for _, r := range runs(status) {
			if status.Name == container && r.id == id {
				return r, true
			}
		}
	}
	return run{}, false
}

// owner says whose log a stream is.
type owner int

const (
	ours owner = iota
	neighbours
	doubtful // ours, unless the kubelet has a restart that it is just about to report
)

// lateLines is how long after an instance's reported end its output can still be stamped. The
// status has whole seconds, and the runtime stamps a line when it gets round to reading it.
const lateLines = 3 * time.Second

// whose judges a stream by its first new line's time, which is zero if it has none. A request
// cannot name an instance, so a restart can hand it a later one. asked is the instance as it stood
// before the request, and now is the same in a status fetched after the reply began.
func whose(first time.Time, asked, now run) owner {
	ended := now.ended
	if ended.IsZero() {
		ended = asked.ended
	}
	switch {
	case !first.IsZero() && first.Before(ended):
		return ours
	case now.id != asked.id || now.previous != asked.previous:
		return neighbours
	case !now.exited:
		return ours
	case !ended.IsZero() && first.After(ended.Add(lateLines)):
		return neighbours
	default:
		return doubtful
	}
}
