package cloud

import (
	"net/http"
	"slices"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

func TestNoReadHasTheMethodOfAWrite(t *testing.T) {
	for _, name := range model.Names() {
		service, err := model.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for action, operation := range service.Operations {
			if IsRead(action) && slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, operation.HTTP.Method) {
				t.Errorf("%s of %s counts as a read, and is a %s", action, name, operation.HTTP.Method)
			}
		}
	}
}

func TestIsRead(t *testing.T) {
	for action, want := range map[string]bool{
		"DescribeVpcs": true, "GetRole": true, "ListTags": true, "HeadBucket": true, "BatchGetImage": true, "Scan": true,
		"PutRolePolicy": false, "BatchDeleteImage": false, "ListenToThis": false, "ModifyListener": false, "GET /unknown": false, "": false,
	} {
		if got := IsRead(action); got != want {
			t.Errorf("IsRead(%q) = %v", action, got)
		}
	}
}
