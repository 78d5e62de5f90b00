package main

import (
	"fmt"
	"reflect"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// emulatedOperations takes the operations from the SDK's client, so that one which AWS adds shows up as unsupported.
func emulatedOperations() string {
	var text strings.Builder
	text.WriteString("| Operation | Supported |\n|---|---|\n")
	for method := range reflect.TypeFor[*elb.Client]().Methods() {
		if method.Name == "Options" {
			continue
		}
		supported := "**no**"
		if emulator.Supports(method.Name) {
			supported = "yes"
		}
		fmt.Fprintf(&text, "| `%s` | %s |\n", method.Name, supported)
	}
	return text.String()
}
