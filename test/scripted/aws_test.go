package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

const forever = 1 << 30

// awsHabits are the ways in which services differ.
type awsHabits struct {
	// These are the numbers of reads that show CREATING, UPDATING and DELETING.
	creating, updating, deleting int
	// remains, if set, is what changes in a deleted widget, which is then shown for ever.
	remains document.Object
	// keepsName refuses a creation under the name of a widget that remains.
	keepsName bool
	// creatingAs takes the place of CREATING, and shelfStatus that of the ACTIVE of a widget's shelf.
	creatingAs, shelfStatus string
	// notFound is the code for a widget that is not there.
	notFound string
	// lacks is an operation that it does not implement, refuses one that it never accepts, and denies one that nobody may call.
	lacks, refuses, denies string
	// afterDeletion, if set, is the error of each read of a widget that has been deleted.
	afterDeletion string
	// identity, if set, is a member by which AWS takes a new widget for an older one.
	identity string
	// color is that of a widget which is created with none.
	color string
	// before, if set, is called ahead of each call.
	before func(r *http.Request, action string)
}

func (h awsHabits) notFoundCode() string { return cmp.Or(h.notFound, "ResourceNotFoundException") }

type storedWidget struct {
	members document.Object
	policy  any
	// state is shown for as many more reads as busyFor says.
	state   string
	busyFor int
	deleted bool
}

// fakeAWS serves the operations of testdata/model.json.
type fakeAWS struct {
	awsHabits
	mu      sync.Mutex
	widgets []*storedWidget
}

func newFakeAWS(habits awsHabits) *fakeAWS { return &fakeAWS{awsHabits: habits} }

func (a *fakeAWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := wire.ReadBody(w, r)
	request := service.Codec().DecodeRequest(r, body)
	if a.before != nil {
		a.before(r, request.Action)
	}
	output, code := a.answer(request.Action, request.Input)
	if code != "" {
		request.ErrorReply(wire.Errorf(code, "so the script has it")).Send(w)
		return
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	_ = json.NewEncoder(w).Encode(output)
}

// find returns the newest widget that the input names, or nil.
func (a *fakeAWS) find(input document.Object) *storedWidget {
	for _, w := range slices.Backward(a.widgets) {
		isShown := !w.deleted || w.busyFor > 0 || a.remains != nil
		if isShown && (w.members["Name"] == input["Name"] || w.members["WidgetId"] == input["WidgetId"]) {
			return w
		}
	}
	return nil
}

func (a *fakeAWS) answer(action string, input document.Object) (output document.Object, errorCode string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	w := a.find(input)
	exists := w != nil && !w.deleted
	switch {
	case action == a.lacks:
		return nil, cloud.NotImplemented
	case action == a.denies:
		return nil, "AccessDeniedException"
	case action == a.refuses:
		return nil, "InvalidRequestException"
	case action == "DescribeWidget" && a.afterDeletion != "" && slices.ContainsFunc(a.widgets, func(w *storedWidget) bool { return w.deleted && w.members["Name"] == input["Name"] }):
		return nil, a.afterDeletion
	case action == "DescribeShelf":
		return document.Object{"ShelfName": input["ShelfName"], "Status": cmp.Or(a.shelfStatus, "ACTIVE")}, ""
	case action == "ListAllWidgets":
		all := []any{}
		for _, each := range slices.DeleteFunc(slices.Clone(a.widgets), func(w *storedWidget) bool { return w.deleted }) {
			all = append(all, document.Object{"Name": each.members["Name"], "WidgetId": each.members["WidgetId"]})
		}
		return document.Object{"Widgets": all}, ""
	case action == "ListWidgets" && exists:
		return document.Object{"Widgets": []any{document.Object{"Name": w.members["Name"], "WidgetId": w.members["WidgetId"]}}}, ""
	case action == "ListWidgets":
		return document.Object{"Widgets": []any{}}, ""
	case action == "CreateWidget" && (exists || w != nil && a.keepsName):
		return nil, "ResourceExistsException"
	case action == "CreateWidget" || action == "PutWidget" && !exists:
		id := fmt.Sprintf("w-%06d", len(a.widgets))
		for _, older := range a.widgets {
			if !older.deleted && input[a.identity] != nil && older.members[a.identity] == input[a.identity] {
				id = document.Text(older.members["WidgetId"])
			}
		}
		w = &storedWidget{members: input, state: cmp.Or(a.creatingAs, "CREATING"), busyFor: a.creating}
		maps.Copy(w.members, document.Object{"WidgetId": id, "WidgetArn": "arn:aws:athena:us-west-2:111122223333:widget/" + id, "Status": "ACTIVE"})
		if w.members["Color"] == nil && a.color != "" {
			w.members["Color"] = a.color
		}
		a.widgets = append(a.widgets, w)
		return a.show(w), ""
	case action == "DescribeWidget" && w != nil:
		output = a.show(w)
		w.busyFor = max(0, w.busyFor-1)
		return output, ""
	case !exists:
		return nil, a.notFoundCode()
	case action == "UpdateWidget" || action == "PutWidget":
		maps.Copy(w.members, input)
		if input["Color"] == "off" {
			w.members["Status"] = "DISABLED"
		}
		w.state, w.busyFor = "UPDATING", a.updating
	case action == "DeleteWidget":
		w.state, w.busyFor, w.deleted = "DELETING", a.deleting, true
	case action == "GetWidgetPolicy" && w.policy == nil:
		return nil, "NoSuchPolicyException"
	case action == "GetWidgetPolicy":
		return document.Object{"Policy": w.policy}, ""
	default: // PutWidgetPolicy and DeleteWidgetPolicy
		w.policy = input["Policy"]
	}
	return document.Object{}, ""
}

func (a *fakeAWS) show(w *storedWidget) document.Object {
	members := maps.Clone(w.members)
	delete(members, "Password")
	if w.busyFor > 0 {
		members["Status"] = w.state
	} else if w.deleted {
		maps.Copy(members, a.remains)
	}
	return document.Object{"Widget": members}
}

// undeleted counts the widgets that nobody has deleted.
func (a *fakeAWS) undeleted() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(a.widgets), func(w *storedWidget) bool { return w.deleted }))
}
