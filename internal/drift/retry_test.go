package drift

import "testing"

func TestAwaitsRetry(t *testing.T) {
	for _, tc := range []struct {
		conditions []string
		want       bool
	}{
		{nil, true},
		{[]string{"ACK.Recoverable=True", "ACK.ResourceSynced=Unknown"}, true},
		{[]string{"ACK.ReferencesResolved=Unknown"}, true},
		{[]string{"ACK.ResourceSynced=True"}, false},
		{[]string{"ACK.ResourceSynced=False"}, false},
		{[]string{"ACK.Terminal=True"}, false},
	} {
		if got := stateWith(tc.conditions...).awaitsRetry(); got != tc.want {
			t.Errorf("%v: got %t", tc.conditions, got)
		}
	}
}
