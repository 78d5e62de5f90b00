package artifacts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/document/redact"
)

const (
	eventsFile     = "cluster/events.txt"
	deploymentFile = "cluster/deployment.yaml"
	podsFile       = "cluster/pods.yaml"
)

// DumpCluster saves a Deployment, its pods, and the events of its namespace and another.
// What the cluster cannot give is noted in the file. The error is from the disk.
func (f *Folder) DumpCluster(ctx context.Context, client kubernetes.Interface, namespace, name, otherNamespace string) error {
	if err := f.reclaim(); err != nil {
		return err
	}
	var events []byte
	for _, namespace := range []string{namespace, otherNamespace} {
		list, err := client.CoreV1().Events(namespace).List(ctx, metav1.ListOptions{Limit: 2000})
		events = append(events, eventLines(list.Items, err)...)
	}

	deployment, err := client.AppsV1().Deployments(namespace).Get(ctx, name, metav1.GetOptions{})
	deployment.APIVersion, deployment.Kind = "apps/v1", "Deployment"
	scrub(&deployment.ObjectMeta, &deployment.Spec.Template.Spec)
	deploymentText := document(deployment, err)

	pods := &corev1.PodList{}
	if err == nil {
		pods, err = client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)})
	}
	pods.APIVersion, pods.Kind = "v1", "PodList"
	for i := range pods.Items {
		scrub(&pods.Items[i].ObjectMeta, &pods.Items[i].Spec)
	}
	if _, absent := os.Stat(f.path(podsFile)); err != nil && absent == nil {
		return nil // an earlier dump says more than a cluster that has gone since
	}
	return errors.Join(
		f.write(eventsFile, f.redactor.Bytes(events)),
		f.write(deploymentFile, f.redactor.Bytes(deploymentText)),
		f.write(podsFile, f.redactor.Bytes(document(pods, err))),
	)
}

// scrub also covers keys that somebody has put into the Deployment behind the tester's back.
func scrub(meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	meta.ManagedFields = nil
	delete(meta.Annotations, corev1.LastAppliedConfigAnnotation)
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		for i, v := range c.Env {
			if v.Value != "" && redact.SecretName(v.Name) {
				c.Env[i].Value = redact.Mark
			}
		}
	}
}

func document[T any](object *T, err error) []byte {
	var text []byte
	if err == nil {
		text, err = yaml.Marshal(object)
	}
	if err != nil {
		return unavailable(err)
	}
	return text
}

func eventLines(events []corev1.Event, err error) (text []byte) {
	if err != nil {
		return unavailable(err)
	}
	slices.SortStableFunc(events, func(a, b corev1.Event) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	for _, e := range events {
		text = fmt.Appendf(text, "%s %s %s %s/%s/%s: %s\n", e.CreationTimestamp.UTC().Format(time.RFC3339),
			e.Type, e.Reason, e.Namespace, e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Message)
	}
	return text
}

func unavailable(err error) []byte {
	return []byte("# not available: " + strings.ReplaceAll(err.Error(), "\n", " ") + "\n")
}
