//go:build !kind

package podlogs

import (
	"testing"

	"go.uber.org/goleak"
)

// Not with kind, where client-go keeps idle connections open.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
