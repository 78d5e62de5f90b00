package suites

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// writtenFor has the release that each service's folder was last run against.
var writtenFor = map[string]string{
	"ec2":   "github.com/aws-controllers-k8s/ec2-controller@v1.25.1",
	"elbv2": options.DefaultController,
	"iam":   "github.com/aws-controllers-k8s/iam-controller@v1.12.0",
	"s3":    "github.com/aws-controllers-k8s/s3-controller@v1.16.0",
}

func TestEachServicesFilesFitItsController(t *testing.T) {
	for service, release := range writtenFor {
		t.Run(service, func(t *testing.T) {
			source, manifests, err := fetch(release)
			must(t, err)
			kinds := ack.KindsOf(manifests.CRDs)
			must(t, kinds.Fill(cloud.Service{Name: service}.Model(), source.Dir))
			suite := load(t, Sources{Controller: source, Kinds: kinds})
			must(t, suite.CheckCollisions(2))
			if len(suite.scenarios) == 0 {
				t.Error("it has no scenario")
			}
			// A checkout replaces a built-in scenario by name, and loadDefault finds that one by its path.
			for _, each := range suite.scenarios {
				if _, err := fs.Stat(builtIn, service+"/"+each.Name+".yaml"); err != nil {
					t.Errorf("%s is named %s", each.Position, each.Name)
				}
			}
			if suite.defects.Controller != "" && suite.defects.Controller != release {
				t.Errorf("the known defects are those of %s", suite.defects.Controller)
			}
			for _, symptom := range suite.defects.Entries(func(id string) bool { return !slices.Contains(suite.IDs(), id) }) {
				t.Errorf("%s: there is no spec %s", symptom.Position, symptom.ID)
			}
		})
	}
}
