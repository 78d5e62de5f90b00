package query

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/http"
	"reflect"
)

// Error is a refusal as a service words it.
type Error struct {
	Status        int
	Code, Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf returns an error that is the caller's fault, with status 400.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Status: http.StatusBadRequest, Code: code, Message: fmt.Sprintf(format, args...)}
}

type errorResponse struct {
	Error     errorDetail
	RequestId string //nolint:revive // the element's name
}

type errorDetail struct{ Type, Code, Message string }

// WriteError answers with err.
func WriteError(w http.ResponseWriter, err *Error) {
	status := cmp.Or(err.Status, http.StatusBadRequest)
	reply := errorResponse{errorDetail{"Sender", err.Code, err.Message}, requestID()}
	if status >= http.StatusInternalServerError {
		reply.Error.Type = "Receiver"
	}
	var e encoder
	e.element("ErrorResponse", reflect.ValueOf(reply))
	e.send(w, status, reply.RequestId)
}

// DecodeError returns the error in a reply's body, or nil if it holds none. A body says only
// whose fault it was, so Status is 400 or 500.
func DecodeError(body []byte) *Error {
	var reply struct {
		XMLName xml.Name `xml:"ErrorResponse"`
		Error   errorDetail
	}
	if xml.Unmarshal(body, &reply) != nil || reply.Error.Code == "" {
		return nil //nolint:nilerr // the result is the service's error, and such a body holds none
	}
	err := Errorf(reply.Error.Code, "%s", reply.Error.Message)
	if reply.Error.Type == "Receiver" {
		err.Status = http.StatusInternalServerError
	}
	return err
}
