package kindcalls

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestKindCallsCountAndFindResources(t *testing.T) {
	call := func(action, parameters, reply string) *gateway.Call {
		return &gateway.Call{Caller: gateway.Controller, Action: action, Parameters: gatewaytest.Parse(t, parameters), Reply: gatewaytest.Parse(t, reply)}
	}
	create := func(name, id string) *gateway.Call {
		return call("CreateThing", `{"Name":"`+name+`"}`, `{"Thing":{"ThingId":"`+id+`"}}`)
	}
	const shown = `{"Things":[{"ThingId":"id-0","Name":"clean"}]}`
	for name, tc := range map[string]struct {
		read      string
		creations []*gateway.Call
		count     int
		wantRead  string
	}{
		"by id":                    {`{"Ids":["id-0"]}`, []*gateway.Call{create("a", "id-1")}, 1, `{"Ids":["id-1"]}`},
		"by id, made twice":        {`{"Ids":["id-0"]}`, []*gateway.Call{create("a", "id-1"), create("a", "id-2")}, 2, ""},
		"by id, an idempotent one": {`{"Ids":["id-0"]}`, []*gateway.Call{create("a", "id-1"), create("a", "id-1")}, 1, `{"Ids":["id-1"]}`},
		"by name, made again":      {`{"Name":"clean","Max":5}`, []*gateway.Call{create("a", "id-1"), create("a", "id-2")}, 1, `{"Max":5,"Name":"a"}`},
		"in a list, made twice":    {`{}`, []*gateway.Call{create("a", "id-1"), create("a", "id-2")}, 2, `{}`},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := New(thing, "clean", []*gateway.Call{create("clean", "id-0")}, []*gateway.Call{call("DescribeThings", tc.read, shown)})
			found := f.Instances(tc.creations)
			if len(found) != tc.count {
				t.Fatalf("got %d resources; want %d", len(found), tc.count)
			}
			if read := document.JSON(found[0].Input(f.Read)); tc.wantRead != "" && read != tc.wantRead {
				t.Errorf("it is read by %s; want %s", read, tc.wantRead)
			}
			for reply, want := range map[string]bool{
				`{"Things":[{"Name":"other"},{"Name":"a"}]}`: true, `{"Things":[]}`: false, shown: false,
				`{"Things":[{"Name":"a","State":"deleted"}]}`: false,
			} {
				if got := isLive(f, found[0], gatewaytest.Parse(t, reply)); got != want {
					t.Errorf("isLive(%s) = %t", reply, got)
				}
			}
		})
	}
}

func TestWhichWriteIsTheCreation(t *testing.T) {
	for want, writes := range map[string][]string{
		"CreateThing": {"CreateThingGroup", "CreateThing", "CreateTags"},
		"ImportThing": {"CreateThing Throttling", "ImportThing", "CreateTags"},
	} {
		k, _ := New(thing, "clean", gatewaytest.Calls(t, writes...), gatewaytest.Calls(t, "GetThing"))
		if k.Creation.Action != want {
			t.Errorf("among %v it is %s; want %s", writes, k.Creation.Action, want)
		}
	}
}

func TestAResourceIsFoundInAListUnderAPrefixedName(t *testing.T) {
	create := func(name string) []*gateway.Call {
		return []*gateway.Call{{Caller: gateway.Controller, Action: "CreateAlias", Parameters: gatewaytest.Parse(t, `{"AliasName":"alias/`+name+`"}`)}}
	}
	list := &gateway.Call{Caller: gateway.Controller, Action: "ListAliases", Reply: gatewaytest.Parse(t, `{"Aliases":[{"AliasName":"alias/clean"}]}`)}
	k, _ := New(&ack.Kind{Name: "Alias"}, "clean", create("clean"), []*gateway.Call{list})
	for name, want := range map[string]bool{"a": true, "b": false} {
		if got := isLive(k, k.Instances(create(name))[0], gatewaytest.Parse(t, `{"Aliases":[{"AliasName":"alias/a"}]}`)); got != want {
			t.Errorf("a list with only alias/a has %s: %t", name, got)
		}
	}
}

var thing = &ack.Kind{Name: "Thing"}

func isLive(k Calls, each Instance, reply document.Object) bool {
	leaves, listed := k.EntryOf(each, reply)
	state, _ := k.kind.StateOf(leaves)
	return listed && state != ack.Gone
}

func TestWhichReadSaysWhetherItExists(t *testing.T) {
	published := &ack.Kind{Name: "Thing"}
	published.Add(ack.Read, ack.FromGenerator, "DescribeThing")
	for name, tc := range map[string]struct {
		kind  *ack.Kind
		reads []string
	}{
		"after its parent's":      {thing, []string{`GetZone {"Name":"parent"}`, `DescribeThing {"Name":"clean"}`}},
		"after a look-up by name": {published, []string{`ListThings {"Names":["clean"]}`, `DescribeThing {"Name":"clean"}`}},
		"with no id in any reply": {thing, []string{"DescribeThing {}", "ListTags {}"}},
	} {
		k, _ := New(tc.kind, "clean", gatewaytest.Calls(t, "CreateThing"), gatewaytest.Calls(t, tc.reads...))
		if k.Read.Action != "DescribeThing" {
			t.Errorf("%s: it is %s", name, k.Read.Action)
		}
	}
}
