package health

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"

	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	beat = 250 * time.Millisecond
	// A refused connection means that nothing listens. Silence may only mean a busy machine.
	maxRefusals = 3
	maxSilence  = 20 * time.Second
)

// Heartbeat returns a diagnosis when the API server has vanished, or nil when ctx ends.
// Watches would go on retrying in silence.
func Heartbeat(ctx context.Context, client rest.Interface) *report.Diagnosis {
	heard, refusals := time.Now(), 0
	for tick := time.Tick(beat); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		err := client.Get().AbsPath("/livez/ping").MaxRetries(0).Timeout(maxSilence / 4).Do(ctx).Error()
		if status, answered := errors.AsType[*apierrors.StatusError](err); err == nil || answered && status.Status().Code < 500 {
			heard, refusals = time.Now(), 0
		} else if utilnet.IsConnectionRefused(err) {
			refusals++
		}
		if ctx.Err() == nil && (refusals >= maxRefusals || time.Since(heard) > maxSilence) {
			return &report.Diagnosis{
				Summary: fmt.Sprintf("the cluster has vanished: its API server last answered %.1f s ago", time.Since(heard).Seconds()),
				Quotes:  []string{fmt.Sprint(err)},
			}
		}
	}
}
