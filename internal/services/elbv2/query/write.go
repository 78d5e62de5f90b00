package query

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"time"

	smithytime "github.com/aws/smithy-go/time"
)

// WriteReply answers action with output, one of the SDK's output structs. Nil pointers, lists
// and maps and empty enums are left out; an empty list is an empty element.
func WriteReply(w http.ResponseWriter, xmlns, action string, output any) {
	var e encoder
	id := requestID()
	fmt.Fprintf(&e, `<%sResponse xmlns="%s">`, action, xmlns)
	e.element(action+"Result", reflect.ValueOf(output))
	fmt.Fprintf(&e, "<ResponseMetadata><RequestId>%s</RequestId></ResponseMetadata></%sResponse>", id, action)
	e.send(w, http.StatusOK, id)
}

type encoder struct{ bytes.Buffer }

func (e *encoder) element(name string, v reflect.Value) {
	v = reflect.Indirect(v)
	if !v.IsValid() {
		return
	}
	e.tag("<", name)
	switch kindOf(v.Type()) {
	case reflect.Struct:
		s := shapeOf(v.Type())
		for _, name := range s.names {
			if field := v.Field(s.index[name]); !field.IsZero() {
				e.element(name, field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			e.element("member", v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			e.tag("<", "entry")
			e.element("key", key)
			e.element("value", v.MapIndex(key))
			e.tag("</", "entry")
		}
	default:
		_ = xml.EscapeText(e, []byte(scalarText(v))) // a buffer takes every write
	}
	e.tag("</", name)
}

func (e *encoder) tag(open, name string) {
	e.WriteString(open)
	e.WriteString(name)
	e.WriteByte('>')
}

func (e *encoder) send(w http.ResponseWriter, status int, requestID string) {
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(e.Len()))
	w.Header().Set("X-Amzn-Requestid", requestID)
	w.WriteHeader(status)
	_, _ = w.Write(e.Bytes()) // it fails only when the caller has gone
}

func scalarText(v reflect.Value) string {
	if v.Kind() == reflect.String {
		return v.String()
	}
	if t, ok := reflect.TypeAssert[time.Time](v); ok {
		return smithytime.FormatDateTime(t)
	}
	return fmt.Sprint(v)
}

func requestID() string {
	var b [16]byte
	rand.Read(b[:])
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
