package moto

import (
	"context"
	"errors"
	"regexp"
	"sync/atomic"

	"github.com/ackdrift/ackdrift/internal/cluster/daemon"
)

var announcement = regexp.MustCompile(`Running on http://(127\.0\.0\.1:\d+)`)

// announcedAddress is the HOST:PORT that moto prints once it listens there.
type announcedAddress struct{ address atomic.Pointer[string] }

func (a *announcedAddress) readLine(line []byte) {
	if match := announcement.FindSubmatch(line); match != nil {
		a.address.CompareAndSwap(nil, new(string(match[1])))
	}
}

func (a *announcedAddress) ready(ctx context.Context, _ *daemon.Daemon) error {
	if a.address.Load() == nil {
		return errors.New("it has not said where it listens")
	}
	return connectionProbe(a.String())(ctx)
}

// String may be called once ready has succeeded.
func (a *announcedAddress) String() string { return *a.address.Load() }
