package account

import (
	"context"
	"errors"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
)

// maxLag is how long AWS is given to admit that a new resource exists.
const maxLag = 15 * time.Second

// errNotYet is what a check gives to await while AWS does not show what it should.
var errNotYet = errors.New("AWS does not show it yet")

// await repeats try, for at most limit, while it gives errNotYet or a NotFound error.
func await(ctx context.Context, limit time.Duration, try func() error) error {
	deadline := time.Now().Add(limit)
	for attempt := 1; ; attempt++ {
		err := try()
		lagging := errors.Is(err, errNotYet) || cloud.IsNotFound(err)
		if !lagging || time.Now().After(deadline) {
			return err
		}
		if err := session.Pause(ctx, min(attempt, 4)); err != nil {
			return err
		}
	}
}

// forbidden reports whether IAM refused a call, which no retry will change.
func forbidden(err error) bool {
	code := session.Code(err)
	return code == "AccessDenied" || code == "UnauthorizedOperation"
}
