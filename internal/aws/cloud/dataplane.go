package cloud

import "net/http"

// DataPlane is the part of a back end that carries clients' requests. Only the emulator has one
// that the tester can reach.
type DataPlane interface {
	// Endpoint returns the URL at which a listener takes requests.
	Endpoint(listenerARN string) (string, error)
	// Attach makes a target lead to a handler in this process.
	Attach(address string, port int32, backend http.Handler) (detach func())
}
