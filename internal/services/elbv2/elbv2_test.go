package elbv2

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
)

func TestOperationsAreTheSDKs(t *testing.T) {
	operations := Service.NewClient(aws.Config{}).Operations()
	if _, found := operations["ModifyListener"]; !found {
		t.Error("ModifyListener is missing")
	}
	for name, operation := range operations {
		if operation.Input.Name() != name+"Input" || operation.Output.Name() != name+"Output" {
			t.Errorf("%s takes %s and gives %s", name, operation.Input, operation.Output)
		}
	}
}
