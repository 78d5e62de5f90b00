package document

import (
	"encoding/json"
	"testing"
)

func decode(t *testing.T, text string) Value {
	t.Helper()
	var v Value
	if err := json.Unmarshal([]byte(text), &v.data); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEqualAndWithin(t *testing.T) {
	for _, tc := range []struct {
		v, w          string
		equal, within bool
	}{
		{`80`, `"80"`, true, true},
		{`30000000`, `"30000000"`, true, true},
		{`true`, `"true"`, true, true},
		{`true`, `"True"`, true, true},
		{`"true"`, `"True"`, false, false},
		{`1.5`, `"1.50"`, true, true},
		{`"1.5"`, `"1.50"`, false, false},
		{`80`, `81`, false, false},
		{`null`, `[]`, true, true},
		{`{}`, `[]`, true, true},
		{`null`, `""`, false, false},
		{`[1,2]`, `[2,1]`, false, false},
		{`[]`, `[1]`, false, false},
		{`"[1]"`, `[1]`, false, false},
		{`{"a":1,"b":null}`, `{"a":1}`, true, true},
		{`{"b":null}`, `{}`, true, true},
		{`{"a":{"b":null}}`, `{"c":1}`, false, true},
		{`[{"a":1}]`, `[{"a":1,"b":2}]`, false, true},
		{`{"a":{}}`, `{"a":{"b":2}}`, false, true},
		{`{"a":null}`, `{"a":{"b":2}}`, false, false},
		{`{"a":1,"b":2}`, `{"a":1}`, false, false},
		{`{}`, `1`, false, false},
	} {
		v, w := decode(t, tc.v), decode(t, tc.w)
		if v.Equal(w) != tc.equal || w.Equal(v) != tc.equal || v.Within(w) != tc.within {
			t.Errorf("%s and %s: equal is %t and %t, within is %t; want %t and %t", v, w, v.Equal(w), w.Equal(v), v.Within(w), tc.equal, tc.within)
		}
	}
}
