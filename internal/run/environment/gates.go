package environment

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
)

func (e *Environment) chooseGates() {
	lacking := e.Target.Source.RuntimeLacks(e.ctx, gates.Known)
	e.gates = gates.Choose(e.opts.UserGates, lacking, e.wantsRoles())
	if _, named := e.gates.Named[gates.IgnoreFieldDrift]; !named {
		e.Notice("the controller's runtime has no feature gate IgnoreFieldDrift, so the specs that need it are skipped")
	}
}

// wantsRoles reports whether each resource should get a role of its own, by which the gateway attributes its calls.
func (e *Environment) wantsRoles() bool {
	switch {
	case e.opts.Exec != "":
		return false // A command has no barrier, so nothing depends on whose a call is.
	case e.Target.Service.NewEmulator != nil:
		return false // Such a service is known to name its resource in every call.
	default:
		return !slices.ContainsFunc(e.opts.ControllerArgs, enablesCARM)
	}
}

// enablesCARM reports whether an argument may turn on what the controller refuses to run beside IAMRoleSelector.
func enablesCARM(arg string) bool {
	return strings.HasPrefix(arg, "--enable-carm") && arg != "--enable-carm=false"
}
