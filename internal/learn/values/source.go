// Package values makes up values for the members of a spec. It goes by the CRD, the service's model and the members' names, and creates nothing.
//
// A value is decoded JSON, with ${variables} in place of all that differs between runs.
package values

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// Source is all that is known of the values that suit a controller's kinds.
type Source struct {
	Service *model.Service
	Kinds   ack.Kinds
	// Fixtures are the kinds of which there can be fixtures to refer to.
	Fixtures []string
	// Network has the run's own things, by the names of their variables.
	Network map[string]string
}

// hasFixtures reports whether a value can refer to a resource of a kind.
func (source *Source) hasFixtures(kind string) bool { return slices.Contains(source.Fixtures, kind) }
