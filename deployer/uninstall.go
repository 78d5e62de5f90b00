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
	"k8s.io/apimachinery/pkg/util/wait"
)

// uninstall removes what the run added. It leaves it to the next run to wait for the namespaces, which take seconds to go.
func (c *Cluster) uninstall(ctx context.Context) error {
	var err error
	switch c.reachability(ctx) {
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
	if c.reachability(ctx) == gone {
		return nil // The cluster went meanwhile, and took all with it.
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

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
