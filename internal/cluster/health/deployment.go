package health

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// examineDeployment compares a Deployment with what it was when it was created.
func examineDeployment(created, now *appsv1.Deployment) *report.Diagnosis {
	name := created.Namespace + "/" + created.Name
	if now == nil || now.UID != created.UID || now.DeletionTimestamp != nil {
		return &report.Diagnosis{Summary: fmt.Sprintf("the controller's Deployment %s was deleted in mid-run", name)}
	}
	if changed := changes(created.Spec, now.Spec); len(changed) > 0 {
		return &report.Diagnosis{Summary: fmt.Sprintf("the controller's Deployment %s was changed in mid-run", name), Quotes: changed}
	}
	for _, c := range now.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
			return &report.Diagnosis{Summary: "the controller's pod cannot be created", Quotes: []string{joinReason(c.Reason, c.Message)}}
		}
	}
	return nil
}

// changes lists each value that differs, by its path.
func changes(before, after appsv1.DeploymentSpec) []string {
	was, is := leaves(before), leaves(after)
	all := maps.Clone(was)
	maps.Copy(all, is)
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(all)) {
		switch old, now := was[path], is[path]; {
		case old == now:
		case redact.SecretName(path):
			lines = append(lines, path+" changed")
		case old == "":
			lines = append(lines, fmt.Sprintf("%s was added: %s", path, now))
		case now == "":
			lines = append(lines, fmt.Sprintf("%s was removed; it was %s", path, old))
		default:
			lines = append(lines, fmt.Sprintf("%s changed from %s to %s", path, old, now))
		}
	}
	if len(lines) == 0 && !equality.Semantic.DeepEqual(before.Template.Spec, after.Template.Spec) {
		return []string{"spec.template.spec changed only in the order of a list, or in a part with no value"}
	}
	return lines
}

var variablePath = regexp.MustCompile(`\.env\[[^\]]*\]$`)

// leaves flattens spec to JSON scalars by path. A list's items go by name where they have one.
func leaves(spec appsv1.DeploymentSpec) map[string]string {
	flat := map[string]string{}
	var walk func(path string, text json.RawMessage)
	walk = func(path string, text json.RawMessage) {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		switch {
		case json.Unmarshal(text, &object) == nil:
			// A variable's name only repeats its path, and JSON leaves out its value if that is empty.
			if variablePath.MatchString(path) {
				delete(object, "name")
				if len(object) == 0 {
					flat[path+".value"] = `""`
				}
			}
			for key, value := range object {
				walk(path+"."+key, value)
			}
		case json.Unmarshal(text, &list) == nil:
			seen := map[string]bool{}
			for i, item := range list {
				named := struct{ Name string }{strconv.Itoa(i)}
				_ = json.Unmarshal(item, &named)
				if seen[named.Name] { // a volume can be mounted twice
					named.Name += "#" + strconv.Itoa(i)
				}
				seen[named.Name] = true
				walk(path+"["+named.Name+"]", item)
			}
		default:
			flat[path] = string(text)
		}
	}
	text, _ := json.Marshal(spec)
	walk("spec", text)
	return flat
}
