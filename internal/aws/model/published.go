package model

// Waiter is what one of botocore's waiters looks for in the replies to a read.
// A state is a dotted path without the positions in lists, an equals sign and a value.
type Waiter struct {
	Operation string `json:"operation"`
	// Success has the states that end the wait well, and Retry those in which it is said to go on.
	Success []string `json:"success,omitempty"`
	Retry   []string `json:"retry,omitempty"`
}

// ResourceType is what CloudFormation's schema says of a resource's properties.
// Each is a dotted path without the positions in lists.
type ResourceType struct {
	// Identifier has several properties if only all of them together identify a resource.
	Identifier []string `json:"identifier,omitempty"`
	CreateOnly []string `json:"createOnly,omitempty"`
	WriteOnly  []string `json:"writeOnly,omitempty"`
	ReadOnly   []string `json:"readOnly,omitempty"`
	Unordered  []string `json:"unordered,omitempty"`
	Documents  []string `json:"documents,omitempty"`
}
