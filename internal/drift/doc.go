// Package drift proves what a controller does about drift. It knows ACK's conventions, and no AWS service.
//
// A Spec runs scripts. One run of a script is a Trial, which creates custom resources and ends with a
// verdict. The gateway holds the controller's AWS calls about each Resource, and the trial lets them
// through one reconcile at a time: that is the barrier. A Field is a scenario's view of a resource.
//
// Two rules hold for every trial, whatever its script set out to see. Resource.Judge looks at the whole
// life of each resource, and blame decides whose fault a failure is.
package drift
