package gates

import (
	"maps"
	"slices"
)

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
