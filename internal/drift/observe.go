package drift

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/smithy-go"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// observe reads a value from AWS, until it is current if that is set.
func (t *Trial) observe(o scenario.Observation, current func(scenario.Value) bool) (value scenario.Value) {
	if t.Failed() {
		return value
	}
	var err error
	t.poll(func() bool {
		var reply cloud.Document
		if reply, err = t.call(o.Call); err == nil {
			value, err = o.Pick(reply, t.variable)
		}
		return err == nil && (current == nil || current(value))
	})
	t.ok(BadScenario, err)
	return value
}

// poll tries again for as long as a read may lag behind the last write. AWS has nothing to watch.
func (t *Trial) poll(done func() bool) {
	for !done() {
		var written time.Time
		for _, call := range t.calls(0) {
			if !cloud.IsRead(call.Action) {
				written = call.End
			}
		}
		if time.Since(written) >= t.engine.Patience {
			return
		}
		select {
		case <-time.After(t.engine.Patience / 20):
		case <-t.ctx.Done():
			return
		}
	}
}

func (t *Trial) call(call scenario.Call) (cloud.Document, error) {
	input, err := call.Input.Document(t.variable)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(t.ctx, t.engine.Wait)
	defer cancel()
	reply, err := t.engine.aws.Call(ctx, call.Action, input)
	if refusal, refused := errors.AsType[smithy.APIError](err); refused {
		err = refusal
	}
	if err != nil {
		return nil, fmt.Errorf("the tester's %s failed: %w", call.Action, err)
	}
	return reply, nil
}
