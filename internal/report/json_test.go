package report

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestJSONReadsBack(t *testing.T) {
	trials := []Trial{{ID: "a", Events: []Event{{Text: "}"}}}, {ID: "b"}}
	for _, some := range [][]Trial{nil, trials[:1], trials} {
		want := Report{RunID: "r", Specs: []Spec{{ID: "s"}}, Trials: some}
		var text bytes.Buffer
		if err := want.WriteJSON(&text); err != nil {
			t.Fatal(err)
		}
		var got Report
		if err := json.Unmarshal(text.Bytes(), &got); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%v, reading:\n%s", err, &text)
		}
	}
}
