package cloud

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Service is all that the gateway and the engine know about one AWS service. A name is enough.
type Service struct {
	// Name is ACK's name for it, which must be one of model.Names. Package services checks that.
	Name string
	// Pending, if set, says what AWS has yet to finish of a write that it accepted, or "" if nothing.
	// The engine asks until it is nothing, before it lets the controller go on or calls AWS itself.
	Pending func(ctx context.Context, call Caller, write Write) (string, error)
}

// Codec reads and writes the service's calls.
func (s Service) Codec() *wire.Codec { return wire.MustLoad(s.Name) }

// Model describes the service's operations.
func (s Service) Model() *model.Service { return s.Codec().Service() }

// NewClient returns a client that calls the service's operations by name, and never retries.
func (s Service) NewClient(config aws.Config) *wire.Client { return s.Codec().Client(config) }

// Caller makes one call, with input and reply in the AWS CLI's form.
type Caller func(ctx context.Context, action string, input document.Object) (document.Object, error)

// Write is a call that AWS has accepted.
type Write struct {
	Action            string
	Parameters, Reply document.Object
}
