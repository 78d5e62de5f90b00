package deployer

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
)

// Namespace is where the run's custom resources go.
func (c *Cluster) Namespace() string { return namespaceOf(c.opts.RunID) }

// RetainingNamespace is a second namespace of the run's, whose deletion policy is retain.
func (c *Cluster) RetainingNamespace() string { return retainingNamespaceOf(c.opts.RunID) }

func namespaceOf(runID string) string { return namespacePrefix + runID }

func retainingNamespaceOf(runID string) string { return namespaceOf(runID) + "-retain" }

// runNamespaces returns the run's two namespaces. They are created before the controller starts, so that
// its cache cannot miss the deletion policy.
func (c *Cluster) runNamespaces(m *controller.Manifests) []*object {
	policies := map[string]string{}
	for _, crd := range m.CRDs {
		service, _, _ := strings.Cut(crd.Spec.Group, ".")
		policies[service+".services.k8s.aws/deletion-policy"] = "retain"
	}
	retaining := newManifest("Namespace", "", c.RetainingNamespace())
	retaining.SetAnnotations(policies)
	return []*object{c.object(namespaces, newManifest("Namespace", "", c.Namespace())), c.object(namespaces, retaining)}
}
