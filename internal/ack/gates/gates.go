// Package gates parses and merges the controller's feature gates.
package gates

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The gates that the tester knows of.
const (
	// IgnoreFieldDrift is the gate under test.
	IgnoreFieldDrift = "IgnoreFieldDrift"
	// IAMRoleSelector lets each resource have a role of its own, which tells the gateway whose a call is.
	IAMRoleSelector = "IAMRoleSelector"
	// TeamLevelCARM and ServiceLevelCARM choose roles in another way, which IAMRoleSelector rules out.
	TeamLevelCARM    = "TeamLevelCARM"
	ServiceLevelCARM = "ServiceLevelCARM"
)

// Gates holds the gates that somebody named. Which names exist is for the controller to say.
type Gates map[string]bool

var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// Parse reads Name=bool pairs, separated by commas. Of two pairs with one name, the last counts.
func Parse(text string) (Gates, error) {
	gates := Gates{}
	if strings.TrimSpace(text) == "" {
		return gates, nil
	}
	for pair := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil || !validName.MatchString(name) {
			return nil, fmt.Errorf("%q is not a feature gate: want Name=true or Name=false, with commas between gates", pair)
		}
		gates[name] = on
	}
	return gates, nil
}

// Merge returns the gates that the user named: those of flag, laid over those of environment.
func Merge(environment, flag string) (Gates, error) {
	merged := Gates{}
	for _, layer := range []struct{ source, text string }{{"$FEATURE_GATES", environment}, {"--feature-gates", flag}} {
		gates, err := Parse(layer.text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", layer.source, err)
		}
		maps.Copy(merged, gates)
	}
	return merged, nil
}

// String gives the gates as the controller reads them, sorted.
func (g Gates) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(g)) {
		pairs = append(pairs, name+"="+strconv.FormatBool(g[name]))
	}
	return strings.Join(pairs, ",")
}
