package health

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Probe asks a program once whether it is well.
type Probe func(context.Context) error

// HTTPProbe succeeds if a GET of url, which is on this machine, gives 200.
func HTTPProbe(url string) Probe {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return nil
		}
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxLineBytes))
		return fmt.Errorf("GET %s: %s: %s", url, response.Status, body)
	}
}

// APIProbe gets a path of the API server. A refusal to say, such as a managed cluster's 403, is no failure.
func APIProbe(client rest.Interface, path string) Probe {
	return func(ctx context.Context) error {
		err := client.Get().AbsPath(path).MaxRetries(0).Do(ctx).Error()
		status, answered := errors.AsType[*apierrors.StatusError](err)
		if answered && status.Status().Code < http.StatusInternalServerError {
			return nil
		}
		return err
	}
}

// OnlySilence makes probe fail only if no answer comes in time. It is for a program whose end is
// watched, and better explained, elsewhere.
func OnlySilence(probe Probe) Probe {
	return func(ctx context.Context) error {
		err := probe(ctx)
		if ctx.Err() == nil {
			return nil
		}
		return err
	}
}

// Silence returns a diagnosis of a controller that runs but has not done what it must, or nil once
// ctx ends. If the log has errors, it gives up after only a third of timeout.
func Silence(ctx context.Context, book *Logbook, timeout time.Duration, what string) *report.Diagnosis {
	start := time.Now()
	for tick := time.Tick(timeout / 15); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		waited := time.Since(start)
		lines, log := book.Errors()
		if waited >= timeout || len(lines) > 0 && waited >= timeout/3 {
			return &report.Diagnosis{Summary: fmt.Sprintf("the controller runs, but after %.0f s it %s", waited.Seconds(), what), Quotes: lines, Log: log}
		}
	}
}
