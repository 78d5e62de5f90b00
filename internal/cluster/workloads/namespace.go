package workloads

import (
	"context"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/util/retry"

	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

// startNamespaceDeleter empties each namespace that is being deleted, and then lets it go.
func startNamespaceDeleter(ctx context.Context, api *kube.Cluster, fail func(error)) (stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	var deleting sync.WaitGroup
	begun := map[types.UID]bool{}
	onChange := func(namespace *corev1.Namespace, gone bool) {
		if gone || namespace.DeletionTimestamp == nil || begun[namespace.UID] {
			return
		}
		begun[namespace.UID] = true
		deleting.Go(func() {
			err := finishDeletion(ctx, api, namespace.Name)
			if err != nil && ctx.Err() == nil {
				fail(fmt.Errorf("the namespace %s will stay Terminating: %w", namespace.Name, err))
			}
		})
	}
	watch, err := kube.Start(ctx, api.CoreV1().Namespaces(), &corev1.Namespace{},
		kube.Options[*corev1.Namespace]{What: "namespaces", Fill: kube.FillTimeout, OnChange: onChange})
	if err != nil {
		cancel()
		return nil, err
	}
	return func() {
		watch.Stop()
		cancel()
		deleting.Wait()
	}, nil
}

func finishDeletion(ctx context.Context, api *kube.Cluster, namespace string) error {
	resources, err := deletableResources(ctx, api)
	if err != nil {
		return err
	}
	// All are deleted before any is awaited, since AWS keeps a target group until its listener is gone.
	// NotFound means that the kind's CRD has been deleted meanwhile, and its objects with it.
	for resource := range resources {
		err := api.Dynamic.Resource(resource).Namespace(namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("deleting its %s: %w", resource.Resource, err)
		}
	}
	for resource := range resources {
		err := awaitNone(ctx, api, resource, namespace)
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("waiting for its %s to go: %w", resource.Resource, err)
		}
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error { return removeFinalizer(ctx, api, namespace) })
}

func deletableResources(ctx context.Context, api *kube.Cluster) (map[schema.GroupVersionResource]struct{}, error) {
	lists, err := discovery.ToDiscoveryInterfaceWithContext(api.Discovery()).ServerPreferredNamespacedResourcesWithContext(ctx)
	if err != nil {
		return nil, err
	}
	deletable := discovery.SupportsAllVerbs{Verbs: []string{"deletecollection", "list", "watch"}}
	return discovery.GroupVersionResources(discovery.FilteredBy(deletable, lists))
}

// awaitNone waits for the objects that have finalizers, such as the controller's.
func awaitNone(ctx context.Context, api *kube.Cluster, resource schema.GroupVersionResource, namespace string) error {
	left, err := api.Dynamic.Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil || len(left.Items) == 0 {
		return err
	}
	return api.AwaitNone(ctx, resource, namespace)
}

func removeFinalizer(ctx context.Context, api *kube.Cluster, name string) error {
	namespace, err := api.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	namespace.Spec.Finalizers = slices.DeleteFunc(namespace.Spec.Finalizers, func(f corev1.FinalizerName) bool { return f == corev1.FinalizerKubernetes })
	_, err = api.CoreV1().Namespaces().Finalize(ctx, namespace, metav1.UpdateOptions{})
	return err
}
