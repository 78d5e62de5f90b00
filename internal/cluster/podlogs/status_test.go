package podlogs

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	began    = time.Unix(1e9, 0)
	finished = began.Add(time.Minute)

	waiting = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}
	running = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(began)}}
)

func terminated(id string) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ContainerID: id, StartedAt: metav1.NewTime(began), FinishedAt: metav1.NewTime(finished),
	}}
}

func live(id string, restart int32) run { return run{id: id, restart: restart, started: began} }

func dead(id string, restart int32) run {
	return run{id: id, restart: restart, started: began, ended: finished, exited: true}
}

func previous(id string, restart int32) run {
	r := dead(id, restart)
	r.previous = true
	return r
}

func TestRuns(t *testing.T) {
	var none corev1.ContainerState
	unstarted := terminated("a")
	unstarted.Terminated.StartedAt = metav1.Unix(0, 0)
	for _, tc := range []struct {
		name        string
		id          string
		count       int32
		state, last corev1.ContainerState
		want        []run
	}{
		{"no state yet", "", 0, none, none, nil},
		{"waiting for its image", "", 0, waiting, none, nil},
		{"created and not started", "a", 0, waiting, none, nil},
		{"running", "a", 0, running, none, []run{live("a", 0)}},
		{"running without an id", "", 0, running, none, nil},
		{"exited", "a", 0, terminated("a"), none, []run{dead("a", 0)}},
		{"exited, with the id only in the state", "", 0, terminated("a"), none, []run{dead("a", 0)}},
		{"could not start", "a", 0, unstarted, none, []run{{id: "a", ended: finished, exited: true}}},
		{"first back-off", "a", 0, waiting, terminated("a"), []run{previous("a", 0)}},
		{"later back-off", "d", 3, waiting, terminated("d"), []run{previous("d", 3)}},
		{"back-off without an id", "", 3, waiting, terminated("d"), []run{previous("d", 3)}},
		{"next instance created and not started", "b", 1, waiting, terminated("a"), []run{previous("a", 0)}},
		{"restarted", "b", 1, running, terminated("a"), []run{previous("a", 0), live("b", 1)}},
		{"restarted and exited", "b", 1, terminated("b"), terminated("a"), []run{previous("a", 0), dead("b", 1)}},
		{"restarted often", "h", 7, running, terminated("g"), []run{previous("g", 6), live("h", 7)}},
		{"restarted, the last one collected", "c", 2, running, none, []run{live("c", 2)}},
		{"one instance in both states", "b", 1, terminated("b"), terminated("b"), []run{dead("b", 1)}},
		{"restarted without being counted", "b", 0, running, terminated("a"), []run{previous("a", 0), live("b", 0)}},
		{"lost", "a", 0, terminated(""), none, nil},
		{"lost, after a restart", "b", 1, terminated(""), terminated("a"), []run{previous("a", 0)}},
		{"lost and waiting", "a", 1, waiting, terminated(""), nil},
		{"lost and restarted", "b", 1, running, terminated(""), []run{live("b", 1)}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := runs(corev1.ContainerStatus{ContainerID: tc.id, RestartCount: tc.count, State: tc.state, LastTerminationState: tc.last})
			if diff := cmp.Diff(tc.want, got, cmp.AllowUnexported(run{})); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestLocate(t *testing.T) {
	pod := &corev1.Pod{Status: corev1.PodStatus{
		InitContainerStatuses:      []corev1.ContainerStatus{{Name: "init", ContainerID: "i", State: terminated("i")}},
		ContainerStatuses:          []corev1.ContainerStatus{{Name: "main", ContainerID: "c", RestartCount: 2, State: running, LastTerminationState: terminated("b")}},
		EphemeralContainerStatuses: []corev1.ContainerStatus{{Name: "debug", ContainerID: "e", State: running}},
	}}
	for _, tc := range []struct {
		container, id string
		want          run
	}{
		{"init", "i", dead("i", 0)},
		{"main", "c", live("c", 2)},
		{"main", "b", previous("b", 1)},
		{"debug", "e", live("e", 0)},
		{"main", "a", run{}},
		{"main", "i", run{}},
		{"main", "", run{}},
	} {
		if got, found := locate(pod, tc.container, tc.id); got != tc.want || found != (tc.want != run{}) {
			t.Errorf("locate(%q, %q) = %+v, %v, want %+v", tc.container, tc.id, got, found, tc.want)
		}
	}
}

func TestWhose(t *testing.T) {
	var noLine time.Time
	early, late, tooLate := finished.Add(-1), finished.Add(lateLines), finished.Add(lateLines+1)
	up, down, moved, dropped := live("a", 0), dead("a", 0), previous("a", 0), run{}
	untimed := run{id: "a", exited: true}
	for _, tc := range []struct {
		name       string
		first      time.Time
		asked, now run
		want       owner
	}{
		{"still running", late, up, up, ours},
		{"still running, and silent", noLine, up, up, ours},
		{"exited meanwhile, line from before", early, up, down, ours},
		{"exited meanwhile, line from its last second", finished, up, down, doubtful},
		{"exited meanwhile, line from long after", tooLate, up, down, neighbours},
		{"restarted meanwhile, line from before", early, up, moved, ours},
		{"restarted meanwhile, line from its last second", finished, up, moved, neighbours},
		{"restarted meanwhile, and silent", noLine, up, moved, neighbours},
		{"dropped from the status, end unknown", early, up, dropped, neighbours},
		{"dropped from the status, line from before", early, moved, dropped, ours},
		{"dropped from the status, line from after", late, moved, dropped, neighbours},
		{"exited, line from before", early, down, down, ours},
		{"exited, line stamped late", late, down, down, doubtful},
		{"exited, line from long after", tooLate, down, down, neighbours},
		{"exited, and silent", noLine, down, down, doubtful},
		{"exited at an unknown time", tooLate, untimed, untimed, doubtful},
		{"exited, then restarted", late, down, moved, neighbours},
		{"previous, line from before", early, moved, moved, ours},
		{"previous, line stamped late", late, moved, moved, doubtful},
		{"previous, line from long after", tooLate, moved, moved, neighbours},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := whose(tc.first, tc.asked, tc.now); got != tc.want {
				t.Errorf("got owner %d, want %d", got, tc.want)
			}
		})
	}
}
