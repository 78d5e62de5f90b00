package wire

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	smithytime "github.com/aws/smithy-go/time"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// parseScalar reads a value that travels as text: in XML, a form, a path, a query or a header.
// The result is nil for a value that counts as unset.
func parseScalar(member *model.Member, text string) (any, error) {
	shape := member.Shape
	if shape.Type == model.String {
		return stringValue(shape, text), nil
	}
	text = strings.TrimSpace(text)
	switch {
	case shape.Type == model.Blob:
		_, err := base64.StdEncoding.DecodeString(text)
		return text, err
	case text == "": // servers that fill templates write an unset number as an empty element
		return nil, nil
	}
	switch shape.Type {
	case model.Boolean:
		return strconv.ParseBool(text)
	case model.Integer, model.Long:
		n, err := strconv.ParseInt(text, 10, 64)
		return float64(n), err
	case model.Float, model.Double:
		f, err := strconv.ParseFloat(text, 64)
		return floatValue(f), err
	case model.Timestamp:
		t, err := parseTime(member, text)
		return timeValue(t), err
	default:
		return nil, fmt.Errorf("a %s cannot be a single value", shape.Type)
	}
}

func parseTime(member *model.Member, text string) (time.Time, error) {
	switch format := timestampFormat(member); {
	case format == "epoch-seconds":
		seconds, err := strconv.ParseFloat(text, 64)
		return smithytime.ParseEpochSeconds(seconds), err
	case format == "http-date", format == "" && member.Location == model.InHeader:
		return smithytime.ParseHTTPDate(text)
	default:
		return smithytime.ParseDateTime(text)
	}
}

// stringValue takes an empty enum as unset, because the SDK cannot tell the two apart.
func stringValue(shape *model.Shape, text string) any {
	if text == "" && shape.Enum != nil {
		return nil
	}
	return text
}

// floatValue names the numbers that JSON cannot hold, as AWS does.
func floatValue(f float64) any {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	}
	return f
}

func timeValue(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// decodeEmbeddedJSON returns the value in URL-encoded JSON. Like the AWS CLI, it leaves other text as it is.
func decodeEmbeddedJSON(text string) any {
	plain, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	var value any
	if err := json.Unmarshal([]byte(plain), &value); err != nil {
		return text
	}
	return value
}
