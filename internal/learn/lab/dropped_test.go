package lab

import (
	"fmt"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
)

func TestAValueThatIsWrittenAndNotShownIsNoFinding(t *testing.T) {
	text := &model.Member{Shape: &model.Shape{}}
	reply := &model.Shape{Members: map[string]*model.Member{"Note": text, "Open": text, "To": text, "Doc": text, "Attributes": text}}
	service := &model.Service{Operations: map[string]*model.Operation{"GetThing": {Output: &model.Member{Shape: reply}}}}
	for _, test := range []struct {
		name, spec, written, reply string
		want                       bool
	}{
		{"dropped", `{"note": "hello"}`, `{"Note": "hello"}`, `{"Size": 1}`, true},
		{"dropped under a new name", `{"note": "hello"}`, `{"NewNote": "hello"}`, `{}`, true},
		{"dropped from the attributes", `{"note": "hello"}`, `{"AttributeValue": "hello"}`, `{}`, true},
		{"no read of the controller's has a place for it", `{"policy": "hello"}`, `{"Policy": "hello"}`, `{}`, false},
		{"shown", `{"note": "hello"}`, `{"Note": "hello"}`, `{"Thing": {"Text": "HELLO"}}`, false},
		{"never sent", `{"note": "hello"}`, `{"Size": 1}`, `{"Size": 1}`, false},
		{"the name, which only the read's input has", `{"name": "ad-1"}`, `{"Name": "ad-1"}`, `{}`, false},
		{"a flag that only another member has", `{"open": true}`, `{"Open": {"Value": true}}`, `{"Locked": true}`, true},
		{"another member's flag is sent", `{"open": true}`, `{"Locked": true}`, `{"Locked": true}`, false},
		{"a flag beside its name", `{"open": "true"}`, `{"Attribute": "Open", "To": "true"}`, `{"Locked": true}`, true},
		{"only a tag has the same word", `{"note": "hello"}`, `{"Note": "hello"}`, `{"Tags": [{"Value": "hello"}]}`, true},
		{"an empty object", `{"to": {"bus": {}}}`, `{"To": {"Bus": {}}}`, `{"To": {}}`, true},
		{"a document in another layout", `{"doc": "{\"a\": \"word\"}"}`, `{"Doc": "{\"a\": \"word\"}"}`, `{"Doc": "{\"a\":[\"word\"]}"}`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			reconcile := learntest.Parse[gateway.Calls](t, fmt.Sprintf(
				`[{"action": "GetThing", "parameters": {"Name": "ad-1"}, "reply": %s}, {"action": "PutThing", "parameters": %s}]`, test.reply, test.written))
			err := FindDroppedValue(service, learntest.Parse[document.Object](t, test.spec), reconcile)
			if isDroppedValue(err) != test.want {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAValueWasSentOnlyIfAllOfItWas(t *testing.T) {
	creation := learntest.Parse[gateway.Calls](t, `[
		{"action": "GetThing", "parameters": {"Name": "read"}}, {"action": "CreateThing", "parameters": {"Notes": ["one", "two"]}}]`)
	for spec, want := range map[string]bool{`{"notes": ["two", "one"]}`: true, `{"notes": ["one", "three"]}`: false, `{"notes": ["read"]}`: false} {
		if got := WasSent(learntest.Parse[document.Object](t, spec), creation); got != want {
			t.Errorf("%s gives %t", spec, got)
		}
	}
}
