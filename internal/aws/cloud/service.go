package cloud

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// Service is all that the gateway and the drift engine know about one AWS service.
type Service struct {
	// Name is what scenario files call it.
	Name string
	// SigningName is the service in a signature's scope.
	SigningName string
	// NewClient returns the SDK's client, whose methods are the operations.
	NewClient func(aws.Config) Client
	// Pending, if set, says what AWS has yet to finish of a write that it accepted, or "" if nothing.
	// The engine asks until it is nothing, before it lets the controller go on or calls AWS itself.
	Pending func(ctx context.Context, call Caller, write Write) (string, error)
}

// Caller makes one call, with input and reply in the AWS CLI's form.
type Caller func(ctx context.Context, action string, input Document) (Document, error)

// Write is a call that AWS has accepted.
type Write struct {
	Action            string
	Parameters, Reply Document
}

// NotImplemented is the error code by which a stand-in for AWS says that it lacks something.
const NotImplemented = "NotImplemented"

// Operation describes one method of a Client.
type Operation struct{ Input, Output reflect.Type }

// Client calls a service's operations by name.
type Client struct{ sdk reflect.Value }

// NewClient wraps one of the SDK's clients.
func NewClient[SDK any](sdk *SDK) Client { return Client{reflect.ValueOf(sdk)} }

// Operations lists the client's operations by name.
func (c Client) Operations() map[string]Operation {
	operations := map[string]Operation{}
	for i := range c.sdk.NumMethod() {
		method := c.sdk.Type().Method(i)
		if t := method.Type; t.NumIn() == 4 && t.NumOut() == 2 {
			operations[method.Name] = Operation{Input: t.In(2).Elem(), Output: t.Out(0).Elem()}
		}
	}
	return operations
}

// Call calls action, which must be one of Operations, with input as the AWS CLI would take it.
func (c Client) Call(ctx context.Context, action string, input Document) (Document, error) {
	method := c.sdk.MethodByName(action)
	typed := reflect.New(method.Type().In(1).Elem())
	text, err := json.Marshal(input)
	if err == nil {
		err = json.Unmarshal(text, typed.Interface())
	}
	if err != nil {
		return nil, fmt.Errorf("input of %s: %w", action, err)
	}
	results := method.Call([]reflect.Value{reflect.ValueOf(ctx), typed})
	if err, failed := results[1].Interface().(error); failed {
		return nil, err
	}
	return DocumentOf(results[0]), nil
}

// IsRead reports whether action changes nothing. Every other call is a write.
func IsRead(action string) bool {
	return strings.HasPrefix(action, "Describe") || strings.HasPrefix(action, "Get") || strings.HasPrefix(action, "List")
}
