package harness

import "github.com/ackdrift/ackdrift/internal/aws/gateway"

// Call is one of the controller's calls to AWS. Input and Reply have the AWS CLI's form, and must not be modified.
type Call struct {
	Action       string
	Write        bool
	Input, Reply Document
	// Error is "CODE: MESSAGE", or empty if the call succeeded.
	Error string
}

// Calls are in the order in which AWS answered them.
type Calls []Call

// Writes lists the actions of the calls that asked AWS to change something.
func (c Calls) Writes() (actions []string) {
	for _, call := range c {
		if call.Write {
			actions = append(actions, call.Action)
		}
	}
	return actions
}

// controllerCalls returns the controller's calls whose sequence number is above after.
func controllerCalls(all gateway.Calls, after int64) (calls Calls) {
	for _, call := range all.After(after).ByController() {
		calls = append(calls, Call{Action: call.Action, Write: call.IsWrite(), Input: call.Parameters, Reply: call.Reply, Error: call.Error})
	}
	return calls
}
