package scenario

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/document"
)

var lookingUp = with("  input: {Port: 81}", `  lookup:
    id: {call: DescribeWidgets, input: {Arn: "${self.arn}"}, query: "Widgets[0].Id"}
    next-port: {call: DescribeWidgets, input: {Arn: "${id}"}, query: "Widgets[?Id=='${id}'].Port | [0]"}
  input: {Arn: "${id}", Port: "${next-port}"}`)

func TestLookUpsPrecedeEachCall(t *testing.T) {
	drift := load(t, lookingUp)[0].Drift[0]
	for _, tc := range []struct{ reply, want string }{
		{`{"Widgets": [{"Id": "a", "Port": 81}]}`, `DescribeWidgets {"Arn":"(self.arn)"}, DescribeWidgets {"Arn":"a"}, ModifyWidget {"Arn":"a","Port":81}: <nil>`},
		{`{"Widgets": [{"Id": "b", "Port": 82}]}`, `DescribeWidgets {"Arn":"(self.arn)"}, DescribeWidgets {"Arn":"b"}, ModifyWidget {"Arn":"b","Port":82}: <nil>`},
		{`{}`, `DescribeWidgets {"Arn":"(self.arn)"}: a.yaml:16: the look-up of ${id} must give a single value, and on the reply to DescribeWidgets it gave null`},
	} {
		var calls []string
		_, err := drift.Send(echo, func(action string, input document.Object) (document.Object, error) {
			calls = append(calls, action+" "+document.JSON(input))
			return decode(t, tc.reply).Data().(document.Object), nil
		})
		if got := fmt.Sprintf("%s: %v", strings.Join(calls, ", "), err); got != tc.want {
			t.Errorf("got  %s\nwant %s", got, tc.want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, tc := range []struct {
		compare, query, inAWS, expected string
		equal                           bool
	}{
		{"[]", "A", `["b", "a"]`, `[a, b]`, false},
		{"unordered", "A", `["b", "a"]`, `[a, b]`, true},
		{"unordered", "A", `["a", "a", "b"]`, `[a, b, b]`, false},
		{"unordered", "A", `[9, "10", 30000000]`, `[30000000, 10, "9"]`, true},
		{"unordered", "A", `[{"k": [2, 1]}, {"a": [], "k": [3]}]`, `[{k: [3]}, {k: [1, 2], a: null}]`, true},
		{"unordered", "A", `[{"k": 1, "v": 2}, {"k": 2, "v": 1}]`, `[{k: 1, v: 1}, {k: 2, v: 2}]`, false},

		{"[]", "A", `"{\"a\": 1}"`, `'{"a":1}'`, false},
		{"json", "A", `"\n{ \"b\": [true],\n \"a\": 1.0}"`, `'{"a":1,"b":[true]}'`, true},
		{"json", "A", `"%7B%22a%22%3A%20%22x+y%22%7D"`, `{a: x+y}`, true},
		{"json", "A", `"{\"a\": \"100%25\"}"`, `{a: 100%25}`, true},
		{"json", "A", `{"a": 1}`, `'{"a": 1}'`, true},
		{"json", "A", `"{\"a\": 1}"`, `{a: 2}`, false},
		{"json", "A", `["%zz", "{open"]`, `["%zz", "{open"]`, true},
		{"json", "A.Statement[0].Effect", `"{\"Statement\": [{\"Effect\": \"Deny\"}]}"`, `Deny`, true},
		{"json", "A", `"[2, 1]"`, `[1, 2]`, false},
		{"[json, unordered]", "A", `"[2, 1]"`, `'[1, 2]'`, true},
	} {
		s := load(t, with("Widgets[0].Port", tc.query+"\n  compare: "+tc.compare, "declared: 80", "declared: "+tc.expected, "expect: 82", "expect: "+tc.expected))[0]
		reply := decode(t, `{"A": `+tc.inAWS+`}`)
		before := reply.String()
		got, err := s.Observe.Pick(reply.Data().(document.Object), echo)
		if err != nil || reply.String() != before {
			t.Fatalf("%+v: got %v, and the reply is now %s", tc, err, reply)
		}
		for _, template := range []Template{s.Declared, s.Edit.Expect} {
			if want, err := template.Value(echo); err != nil || got.Equal(want) != tc.equal {
				t.Errorf("%+v: AWS has %s, and %s is %s, %v", tc, got, template.name, want, err)
			}
		}
	}
}

func decode(t *testing.T, text string) document.Value {
	t.Helper()
	var data any
	if err := json.Unmarshal([]byte(text), &data); err != nil {
		t.Fatal(err)
	}
	return document.ValueOf(data)
}
