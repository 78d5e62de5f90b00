package wire

import (
	"bytes"
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	smithytime "github.com/aws/smithy-go/time"

	"github.com/ackdrift/ackdrift/internal/document"
)

// QueryReply answers an action in the Query protocol, with an output that QueryElement can write.
func QueryReply(xmlns, action string, output any) Reply {
	return queryReply(xmlns, action, QueryElement(action+"Result", output))
}

func queryReply(xmlns, action string, result []byte) Reply {
	id := rand.Text()
	body := fmt.Appendf(nil, `<%sResponse xmlns="%s">%s<ResponseMetadata><RequestId>%s</RequestId></ResponseMetadata></%[1]sResponse>`,
		action, xmlns, result, id)
	return Reply{http.StatusOK, http.Header{"X-Amzn-Requestid": {id}, "Content-Type": {"text/xml"}}, body}
}

// QueryElement writes a JSON object, one of the SDK's structs, or a part of either, as the XML of a Query reply. What
// is unset is left out, and an empty list is an empty element. It relies on a member having its own name on the
// wire, and on lists not being flattened, which holds for ELBv2, IAM and STS.
func QueryElement(name string, value any) []byte {
	var e xmlEncoder
	e.element(name, reflect.ValueOf(value))
	return e.Bytes()
}

type xmlEncoder struct{ bytes.Buffer }

func (e *xmlEncoder) element(name string, v reflect.Value) {
	if v = reflect.Indirect(v); v.IsValid() {
		e.WriteString("<" + name + ">")
		e.content(v)
		e.WriteString("</" + name + ">")
	}
}

func (e *xmlEncoder) content(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Interface:
		if !v.IsNil() {
			e.content(v.Elem())
		}
	case v.Kind() == reflect.String:
		_ = xml.EscapeText(e, []byte(v.String())) // a buffer takes every write
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			e.element("member", v.Index(i))
		}
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() && field.CanInterface() {
				e.element(v.Type().Field(i).Name, field)
			}
		}
	default:
		e.plainValue(v.Interface())
	}
}

func (e *xmlEncoder) plainValue(value any) {
	switch value := value.(type) {
	case document.Object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			e.element(name, reflect.ValueOf(value[name]))
		}
	case map[string]string:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			e.element("entry", reflect.ValueOf(document.Object{"key": key, "value": value[key]}))
		}
	case time.Time:
		e.WriteString(smithytime.FormatDateTime(value))
	case float64:
		e.WriteString(document.Text(value))
	default:
		fmt.Fprint(e, value)
	}
}
