package drift

// expectFreeWorker fails if the controller cannot get to the resource, because the reconciles that are held
// for others of its kind have taken all of its workers. That is the script's doing, and not the controller's.
func (r *Resource) expectFreeWorker() error {
	workers := r.engine.Workers
	if workers == 0 || r.engine.Gateway.Parked(r.kind, r.subject) < workers {
		return nil
	}
	return failf(BadScenario, "all %d of the controller's workers for %s are taken by resources whose reconciles are held, so it cannot get to %s; "+
		"delete resources once they are no longer needed, or raise --parallel, each step of which adds two workers", workers, r.kind, r)
}
