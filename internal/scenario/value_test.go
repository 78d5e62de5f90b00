package scenario

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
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

func TestPick(t *testing.T) {
	const text = `{"Widgets":[{"Name":"b","Port":8000},{"Name":"a","Port":1}]}`
	for query, want := range map[string]string{
		"Widgets[?Port==`${port}`].Name": `["b"]`,
		"sort_by(Widgets, &Name)[].Port": `[1,8000]`,
		"Absent":                         `null`,
		"length(Absent)":                 `a.yaml:11: the query failed on the reply to DescribeWidgets`,
	} {
		reply := decode(t, text)
		value, err := load(t, with("Widgets[0].Port", query))[0].Observe.Pick(reply.data.(cloud.Document), echo)
		got := value.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s; want %s", query, got, want)
		}
		if reply.String() != text {
			t.Errorf("%s changed the reply, which the journal shares, to %s", query, reply)
		}
	}
}
