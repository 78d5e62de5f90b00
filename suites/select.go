package suites

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Select keeps the specs that match focus, do not match skip, and satisfy labels. Each may be empty.
// The exhaustive specs are kept only if labels names that label, or focus spells out their id.
func (s *Suite) Select(focus, skip, labels string) error {
	focused, err := regexp.Compile(focus)
	if err != nil {
		return err
	}
	skipped, err := regexp.Compile(skip)
	if err != nil {
		return err
	}
	labelled, err := types.ParseLabelFilter(labels)
	if err != nil {
		return err
	}
	var selected []schedule.Spec
	for _, spec := range s.all {
		exhaustive := spec.Scenario == "" && slices.Contains(spec.Labels, checks.Exhaustive)
		if exhaustive && !strings.Contains(strings.ToLower(labels), checks.Exhaustive) && !strings.Contains(focus, spec.ID) {
			continue
		}
		if focused.MatchString(spec.ID) && (skip == "" || !skipped.MatchString(spec.ID)) && labelled(spec.Labels) {
			selected = append(selected, spec)
		}
	}
	if len(s.all) == 0 {
		return fmt.Errorf("there are no scenarios for %s; put some in the controller's %s/, or give --scenarios or --exec", s.service, controller.TestDir)
	}
	if len(selected) == 0 {
		return fmt.Errorf("the filters select none of the %d specs; --list prints their ids", len(s.all))
	}
	s.specs = selected
	return nil
}

// IDs lists the selected specs.
func (s *Suite) IDs() []string {
	var ids []string
	for _, spec := range s.specs {
		ids = append(ids, spec.ID)
	}
	return ids
}

// Scenarios lists those that the selected specs may use.
func (s *Suite) Scenarios() (scenarios []*scenario.Scenario) {
	for _, spec := range s.specs {
		for _, script := range spec.Scripts {
			if script.Scenario == nil {
				return s.scenarios
			}
			scenarios = append(scenarios, script.Scenario)
		}
	}
	return scenarios
}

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
