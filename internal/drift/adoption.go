package drift

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

const (
	adoptionPolicyAnnotation = "services.k8s.aws/adoption-policy"
	adoptionFieldsAnnotation = "services.k8s.aws/adoption-fields"
	deletionPolicyAnnotation = "services.k8s.aws/deletion-policy"
)

var identifyingField = regexp.MustCompile(`(^name|^id|Name|ID|ARN|URL)$`)

// AdoptionFields returns the annotation by which another custom resource would find this one's AWS resource.
// It has every field that could identify it, since a controller passes over those that it does not need.
func (r *Resource) AdoptionFields() string {
	var asked []any
	for _, call := range byController(r.lastRound) {
		asked = append(asked, call.Parameters)
	}
	sent := texts(asked...)
	fields := map[string]string{}
	if arn := r.seen.arn(); arn != "" {
		fields["arn"] = arn
	}
	for _, part := range []string{"spec", "status"} {
		for name, value := range r.seen.part(part) {
			if text, isText := value.(string); isText && (sent[text] || identifyingField.MatchString(name)) {
				fields[name] = text
			}
		}
	}
	annotation, _ := json.Marshal(fields) // A map of strings always marshals.
	return string(annotation)
}

// ExpectDescribed fails unless the spec has each value of the scenario's manifest that AWS showed in the last reconcile.
// The others, such as a password, are more than a controller can know of a resource that it adopts.
func (f *Field) ExpectDescribed(context.Context) error {
	declared, err := f.scenario.Resource.Spec(f.variable)
	if err != nil {
		return badScenario(err)
	}
	var replies []any
	for _, call := range byController(f.lastRound) {
		replies = append(replies, call.Reply)
	}
	if name, value := undescribed(declared, f.seen.part("spec"), texts(replies...)); name != "" {
		path := "spec." + name
		return f.blame(failf(NotAdopted, "AWS showed the controller %q, and %s of the adopted %s is %s", value, path, f, f.seen.at(path)).about(path))
	}
	return nil
}

// An adopted resource has the id of another in place of a reference to it.
var inReference = regexp.MustCompile(`Refs?\.from\.`)

// undescribed returns the first field of the spec that lacks a value which was both declared and shown, and that value.
func undescribed(declared, spec cloud.Document, shown map[string]bool) (field, value string) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		has := texts(spec[name])
		for _, each := range leaves(declared[name]) {
			if shown[each.text] && !has[each.text] && !inReference.MatchString(name+each.path) {
				return name, each.text
			}
		}
	}
	return "", ""
}

// adoptExisting is create for a scenario that starts from a resource in AWS. An earlier custom resource makes that, and leaves it behind.
func (f *Field) adoptExisting(ctx context.Context, manifest *unstructured.Unstructured) error {
	l, err := f.Life(ctx)
	if err != nil {
		return err
	}
	fields, err := l.leaveInAWS(ctx)
	if err != nil {
		return err
	}
	addAnnotation(manifest, adoptionPolicyAnnotation, f.scenario.Adoption)
	addAnnotation(manifest, adoptionFieldsAnnotation, fields)
	if f.scenario.Adoption == scenario.Adopt {
		delete(manifest.Object, "spec")
	}
	if err := l.Apply(ctx, manifest); err != nil {
		return err
	}
	err = l.run(ctx, (*Field).Settle, (*Field).Reconcile, (*Field).ExpectSynced)
	l.allowWritesSoFar()
	return err
}

// leaveInAWS creates the resource, and deletes only its custom resource.
func (l *Life) leaveInAWS(ctx context.Context) (adoptionFields string, err error) {
	manifest, err := l.Manifest()
	if err != nil {
		return "", err
	}
	addAnnotation(manifest, deletionPolicyAnnotation, "retain")
	if err := l.create(ctx, manifest); err != nil {
		return "", err
	}
	adoptionFields = l.AdoptionFields()
	return adoptionFields, l.Delete(ctx)
}
