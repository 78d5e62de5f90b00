package learn

import (
	"context"
	"errors"
	"testing"
)

func TestAPanicEndsOnlyTheExperimentThatCausedIt(t *testing.T) {
	var panics Panics
	owns := func(own string) func(string) bool { return func(name string) bool { return name == own } }
	var panicked error
	bystander := panics.guard(t.Context(), owns("ad-1"), func(ctx context.Context) error {
		panicked = panics.guard(t.Context(), owns("ad-2"), func(ctx context.Context) error {
			panics.Report("ad-2", "nil pointer")
			return ctx.Err()
		})
		return ctx.Err()
	})
	if bystander != nil {
		t.Errorf("the other experiment ended with %v", bystander)
	}
	if !errors.Is(panicked, errPanic) || panicked.Error() != "the controller panicked: nil pointer" {
		t.Errorf("the experiment ended with %v", panicked)
	}
}
