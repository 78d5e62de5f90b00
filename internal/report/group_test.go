package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestChangesAreGroupedByDifference(t *testing.T) {
	dropped := Change{ID: "a", Diff: []string{"@ a", "  Modify", "-   Enabled: true", "    Port: 80"}}
	droppedTwice := Change{ID: "b", Diff: []string{"@ b", "  Modify", "-   Enabled: true", "    Port: 81", "  Modify", "-   Enabled: true"}}
	inAnotherCall := Change{ID: "c", Diff: []string{"@ c", "  Create", "-   Enabled: true"}}
	added := Change{ID: "d", Diff: []string{"@ d", "  Modify", "+   Enabled: true"}}
	want := [][]Change{{dropped, droppedTwice}, {inAnotherCall}, {added}}
	if diff := cmp.Diff(want, GroupByDifference([]Change{dropped, inAnotherCall, droppedTwice, added})); diff != "" {
		t.Errorf("groups (-want +got):\n%s", diff)
	}
}
