package deployer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
)

// uninstall removes what the run added. It does not wait for namespaces, which take seconds to go. The next run does.
func (c *Cluster) uninstall(ctx context.Context) error {
	var err error
	switch c.probe(ctx) {
	case gone:
		return nil
	case unresponsive:
		err = errors.New("it does not answer")
	case reachable:
		err = c.removeAdded(ctx)
	}
	if err == nil {
		return nil
	}
	if c.probe(ctx) == gone {
		return nil
	}
	return fmt.Errorf("%s; what is left has the label %s=%s, and the next run from this machine replaces it", firstLine(err), runLabel, c.opts.RunID)
}

func (c *Cluster) removeAdded(ctx context.Context) error {
	if len(c.added) == 0 {
		return nil
	}
	others, err := c.foreignDeployments(ctx)
	if err != nil {
		return err
	}
	var errs []error
	var unused []*object
	for _, o := range c.added {
		if usedByOthers(o, others) {
			errs = append(errs, unlabel(ctx, o))
		} else {
			unused = append(unused, o)
		}
	}
	errs = append(errs, c.remove(ctx, unused))
	return errors.Join(errs...)
}

// unlabel takes the run's marks off an object that stays for others to use.
func unlabel(ctx context.Context, o *object) error {
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null},"annotations":{%q:null}}}`, runLabel, ownerAnnotation)
	_, err := o.client.Patch(ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	return ignoreNotFound(err)
}

// remove deletes objects, last first, if they still belong to the run that their label names.
func (c *Cluster) remove(ctx context.Context, objects []*object) error {
	var errs []error
	for _, o := range slices.Backward(objects) {
		live, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
		runID := o.GetLabels()[runLabel]
		if err == nil && runID != "" && live.GetLabels()[runLabel] == runID && live.GetDeletionTimestamp() == nil {
			err = o.client.Delete(ctx, o.GetName(), *metav1.NewPreconditionDeleteOptions(string(live.GetUID())))
		}
		if ignoreNotFound(err) != nil {
			errs = append(errs, fmt.Errorf("deleting %s: %w", o, err))
		}
	}
	return errors.Join(errs...)
}

// awaitGone polls, rather than start a watch of every kind for one object each.
func awaitGone(ctx context.Context, objects []*object) error {
	for _, o := range objects {
		err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			_, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
			return apierrors.IsNotFound(err), nil
		})
		if err != nil {
			return fmt.Errorf("%s, from an earlier run, is still being deleted: %w", o, context.Cause(ctx))
		}
	}
	return nil
}

// reachability is what teardown can expect of the cluster.
type reachability int

const (
	reachable reachability = iota
	// unresponsive means that the cluster has failed and has not come back, so that requests would only hang.
	unresponsive
	// gone means that all that the run added has gone with the cluster.
	gone
)

// probeTimeout is short, since a refusal from this machine comes at once, and silence counts only after a diagnosis.
const probeTimeout = 500 * time.Millisecond

// probe makes a request that needs both the API server and etcd.
func (c *Cluster) probe(ctx context.Context) reachability {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := c.API.Discovery().RESTClient().Get().AbsPath("/api/v1/namespaces", c.Namespace()).MaxRetries(0).Do(ctx).Error()
	// From a cluster on another machine, a refused connection may only mean a dropped tunnel.
	onThisMachine := !c.preexisting || c.kind != nil
	switch {
	case utilnet.IsConnectionRefused(err) && onThisMachine:
		return gone
	case ignoreNotFound(err) != nil && c.healthy.Err() != nil:
		return unresponsive
	}
	return reachable
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
