package suites

import (
	"fmt"
	"net/http"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

const (
	backendPort = 8080
	// slowHeader names a slowRequest.
	slowHeader = "X-Ackdrift-Slow"
)

// backends answer for the network's addresses, each with its own name.
type backends struct {
	slow sync.Map // of *slowRequest, by the value of slowHeader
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

func (b *backends) attach(plane cloud.DataPlane, addresses []string) {
	for i, address := range addresses {
		name := backendName(i + 1)
		plane.Attach(address, backendPort, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if found, ok := b.slow.Load(r.Header.Get(slowHeader)); ok && found.(*slowRequest).backend == name {
				close(found.(*slowRequest).arrived)
				select {
				case <-found.(*slowRequest).finished:
				case <-r.Context().Done():
				}
			}
			fmt.Fprint(w, name)
		}))
	}
}
