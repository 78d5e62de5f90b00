package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/services"
)

// emulatedOperations takes the operations from the service's model, so that one which AWS adds shows up as unsupported.
func emulatedOperations(name string) (string, error) {
	support, err := services.Lookup(name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString("| Operation | Supported |\n|---|---|\n")
	for _, operation := range slices.Sorted(maps.Keys(support.Model().Operations)) {
		supported := "**no**"
		if support.Emulates(operation) {
			supported = "yes"
		}
		fmt.Fprintf(&text, "| `%s` | %s |\n", operation, supported)
	}
	return text.String(), nil
}
