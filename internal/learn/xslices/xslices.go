// Package xslices has what the learner's packages need of slices, and the standard library lacks.
package xslices

import "golang.org/x/sync/errgroup"

// Partition splits items into those that pass a test and those that do not, each in their order.
func Partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// First returns at most some number of items.
func First[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// Unlimited lets InParallel start on all items at once.
const Unlimited = -1

// InParallel calls do for each item, with at most limit calls at once, and returns when all have ended.
func InParallel[T any](limit int, items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = group.Wait() // No goroutine returns an error.
}
