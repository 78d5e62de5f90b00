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

// Known lists the gates on which a spec or the tester itself can depend.
var Known = []string{IgnoreFieldDrift, IAMRoleSelector, "ReadOnlyResources", "ResourceAdoption"}

// Choice is the gates of a run.
type Choice struct {
	// Named is what the controller is given.
	Named Gates
	// Added is the part of Named that is there for the tester's own sake.
	Added Gates
	// lacking are the gates that the runtime does not have. It would exit if they were named at all.
	lacking []string
}

// Choose completes the user's gates, which always win. IgnoreFieldDrift is on by default. If wantRoles is set,
// IAMRoleSelector is added, so that the gateway can tell whose each call is.
func Choose(user Gates, lacking []string, wantRoles bool) Choice {
	c := Choice{Named: Gates{}, Added: Gates{}, lacking: lacking}
	mayAdd := func(name string) bool {
		_, named := user[name]
		return !named && !slices.Contains(lacking, name)
	}
	if mayAdd(IgnoreFieldDrift) {
		c.Named[IgnoreFieldDrift] = true
	}
	if wantRoles && mayAdd(IAMRoleSelector) && !user[TeamLevelCARM] && !user[ServiceLevelCARM] {
		c.Added[IAMRoleSelector] = true
	}
	maps.Copy(c.Named, c.Added)
	maps.Copy(c.Named, user)
	return c
}

// Effective is Named, with each gate that the runtime lacks turned off.
func (c Choice) Effective() Gates {
	effective := Gates{}
	for _, name := range c.lacking {
		effective[name] = false
	}
	maps.Copy(effective, c.Named)
	return effective
}

// String gives the named gates, and says which of them the tester added.
func (c Choice) String() string {
	if len(c.Added) == 0 {
		return c.Named.String()
	}
	return c.Named.String() + " (the tester added " + c.Added.String() + ")"
}
