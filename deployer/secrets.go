package deployer

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// loggedValues is the part of a line of ACK's log that has values from a custom resource.
type loggedValues struct {
	Kind string
	// Diff is a list of differences, and JSON is a string that holds a patch of the resource.
	Diff, JSON json.RawMessage
}

// difference is one between the declared and the observed resource.
type difference struct {
	Path struct{ Parts []string }
	A, B any
}

// logFilter hides secrets in a controller's log by their place. It cannot go by their values, since the
// controller logs an edit before it makes the call that would show them to the gateway.
type logFilter struct {
	service *model.Service
	kind    string
	// found is set once something has been hidden.
	found bool
}

// hideLoggedSecrets returns text in which only the lines with a secret differ.
func hideLoggedSecrets(service *model.Service, text []byte) []byte {
	hasValues := func(text []byte) bool {
		return bytes.Contains(text, []byte(`"diff":`)) || bytes.Contains(text, []byte(`"json":`))
	}
	if !hasValues(text) {
		return text
	}
	var public []byte
	for line := range bytes.Lines(text) {
		var logged loggedValues
		// With development logging, the line starts with plain text.
		start := bytes.IndexByte(line, '{')
		if start >= 0 && hasValues(line) && json.Unmarshal(line[start:], &logged) == nil {
			line = bytes.Replace(line, logged.Diff, (&logFilter{service: service, kind: logged.Kind}).diff(logged.Diff), 1)
			line = bytes.Replace(line, logged.JSON, (&logFilter{service: service, kind: logged.Kind}).patch(logged.JSON), 1)
		}
		public = append(public, line...)
	}
	return public
}

func (f *logFilter) diff(logged []byte) []byte {
	var differences []difference
	_ = json.Unmarshal(logged, &differences) // Anything else has no differences.
	for i, d := range differences {
		differences[i].A, differences[i].B = f.hide(d.Path.Parts, d.A), f.hide(d.Path.Parts, d.B)
	}
	if !f.found {
		return logged
	}
	return []byte(document.JSON(differences))
}

func (f *logFilter) patch(logged []byte) []byte {
	var text string
	var patch any
	if json.Unmarshal(logged, &text) != nil || json.Unmarshal([]byte(text), &patch) != nil {
		return logged
	}
	patch = f.hide(nil, patch)
	if !f.found {
		return logged
	}
	return []byte(document.JSON(document.JSON(patch)))
}

// hide takes the value at a path in the resource, such as Spec, Environment, Variables.
func (f *logFilter) hide(path []string, data any) any {
	if len(path) < 2 {
		object, _ := data.(map[string]any)
		for key, value := range object {
			object[key] = f.hide(append(path[:len(path):len(path)], key), value)
		}
		return data
	}
	if strings.EqualFold(path[0], "metadata") || path[1] == "conditions" {
		return data
	}
	place := f.service.FieldPlace(f.kind, path[1])
	for _, key := range path[2:] {
		place = place.Member(nil, key)
	}
	return place.Map(data, func(place model.Place, value any) any {
		if !place.HoldsSecret(value) {
			return value
		}
		f.found = true
		return redact.Mark
	})
}
