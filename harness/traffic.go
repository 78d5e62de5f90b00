package harness

import (
	"errors"
	"net/http"

	"github.com/ackdrift/ackdrift/internal/report"
)

var errNoDataPlane = errors.New("this AWS back end has no data plane that can be reached")

// Endpoint returns the URL at which a resource, such as a listener, takes clients' requests.
func (t *Trial) Endpoint(arn string) (string, error) {
	if t.trial.Engine.DataPlane == nil {
		return "", errNoDataPlane
	}
	return t.trial.Engine.DataPlane.Endpoint(arn)
}

// Serve makes the data plane send the requests for a target to a handler in this process.
func (t *Trial) Serve(address string, port int32, backend http.Handler) error {
	if t.trial.Engine.DataPlane == nil {
		return errNoDataPlane
	}
	t.trial.Engine.DataPlane.Attach(address, port, backend)
	return nil
}

// RecordTraffic adds to the report how many of a step's requests each back end answered, and how many failed.
func (t *Trial) RecordTraffic(step string, answered map[string]int, failed int) {
	t.trial.Record(func(record *report.Trial) {
		record.Traffic = append(record.Traffic, report.Traffic{Step: step, Requests: answered, Failures: failed})
	})
}
