package elbv2

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
)

const (
	backendPort = 8080
	// slowHeader names a slowRequest.
	slowHeader = "X-Ackdrift-Slow"
)

// backends answer for the network's addresses, each with its own name. All traffic specs share them.
type backends struct {
	// slow has each *slowRequest, by the value of slowHeader.
	slow sync.Map
}

// slowRequest stays in one back end until it is let go.
type slowRequest struct {
	backend           string
	arrived, finished chan struct{}
}

// backendName names the back end at ${network.addressN}.
func backendName(n int) string {
	if n <= 2 {
		return []string{"blue", "green"}[n-1]
	}
	return fmt.Sprintf("target-%02d", n)
}

func backendAddress(f *step.Field, n int) (string, error) {
	return f.Var(fmt.Sprint("network.address", n))
}

// serve makes sure that the back ends answer before a script starts.
func (b *backends) serve(_ context.Context, f *step.Field) error {
	return engine.Once(f.Trial.Engine, b, func() error {
		for n := 1; n <= 2*targetCount; n++ {
			address, err := backendAddress(f, n)
			if err != nil {
				return err
			}
			f.Trial.Engine.Backend.DataPlane.Attach(address, backendPort, b.handler(backendName(n)))
		}
		return nil
	})
}

func (b *backends) handler(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found, _ := b.slow.Load(r.Header.Get(slowHeader))
		if slow, isSlow := found.(*slowRequest); isSlow && slow.backend == name {
			close(slow.arrived)
			select {
			case <-slow.finished:
			case <-r.Context().Done():
			}
		}
		fmt.Fprint(w, name)
	}
}
