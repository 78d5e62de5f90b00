package suites

import (
	"errors"
	"fmt"
)

// CheckCollisions refuses each scenario whose selected checks would run side by side with one name,
// port or priority. One check at a time needs none of its own.
func (s *Suite) CheckCollisions(parallel int) error {
	selected := map[string]int{}
	for _, spec := range s.specs {
		selected[spec.Scenario]++
	}
	var errs []error
	for _, each := range s.scenarios {
		if each.Collision != nil && parallel > 1 && selected[each.Name] > 1 {
			errs = append(errs, fmt.Errorf("%w, or run with --parallel=1", each.Collision))
		}
	}
	return errors.Join(errs...)
}
