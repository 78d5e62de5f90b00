// Package emulator is an in-process Elastic Load Balancing v2, with STS's GetCallerIdentity and
// a data plane for application load balancers.
//
// Drift lives in the difference between what was sent and what is read back, so the emulator
// validates, fills in defaults and reshapes as AWS does. Whatever it does not implement is
// refused with the code NotImplemented and a message that names it.
//
// It differs from AWS where AWS takes time: a write is visible at once, and a target is healthy
// without a health check. Quirks bring back some of the delays.
//
// The rules that depend on a type are rows of tables: balancerTypes, protocols, targetTypes,
// actionTypes, healthCheckDefaults, sslPolicies, and the attributes in attribute_defaults.go.
package emulator
