package scenario

import (
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
)

// References lists the fixtures that the scenario's resource names in ACK's references, and in no other way.
func (s *Scenario) References() []*Fixture {
	// Each ${FIXTURE.name} is rendered as a marker. A fixture counts if all of its uses turn up as markers in references.
	uses, byMarker := map[*Fixture]int{}, map[string]*Fixture{}
	manifest, err := s.Resource.Manifest(func(v Variable) (string, error) {
		uses[v.Fixture]++
		if v.Fixture == nil || v.Name != Name {
			return placeholder, nil
		}
		marker := "${" + v.Fixture.Name + "}"
		byMarker[marker] = v.Fixture
		return marker, nil
	})
	if err != nil {
		return nil
	}
	var referenced []*Fixture
	counts := map[string]int{}
	for _, from := range referencesIn(manifest.Object) {
		name, _ := from["name"].(string)
		counts[name]++
	}
	for _, marker := range slices.Sorted(maps.Keys(counts)) {
		if fixture := byMarker[marker]; fixture != nil && uses[fixture] == counts[marker] {
			referenced = append(referenced, fixture)
		}
	}
	return referenced
}

// StandsAlone reports whether the scenario's resource names no other object of its namespace, and so would work in any.
func (s *Scenario) StandsAlone() bool {
	spec, err := s.Resource.Spec(func(Variable) (string, error) { return placeholder, nil })
	isSecret := func(f *Fixture) bool { return f.Resource.IsSecret() }
	return err == nil && len(referencesIn(spec)) == 0 && !slices.ContainsFunc(s.Fixtures, isSecret)
}

// referencesIn returns the `from` of each of ACK's references in a manifest, or in a part of one.
func referencesIn(part document.Object) (references []document.Object) {
	document.Walk(part, func(path string, value any) bool {
		if from, _ := value.(document.Object); document.LastKey(path) == "from" && from["name"] != nil {
			references = append(references, from)
		}
		return true
	})
	return references
}
