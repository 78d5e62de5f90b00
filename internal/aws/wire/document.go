package wire

// Document is an input or an output as the AWS CLI shows it in JSON. Numbers are float64, which
// is all that JMESPath knows. Times are in RFC 3339, and blobs in base64.
type Document = map[string]any

// Strings returns every string in a JSON value, at any depth and in no fixed order.
func Strings(value any) []string { return appendStrings(nil, value) }

func appendStrings(found []string, value any) []string {
	switch value := value.(type) {
	case string:
		found = append(found, value)
	case []any:
		for _, item := range value {
			found = appendStrings(found, item)
		}
	case Document:
		for _, item := range value {
			found = appendStrings(found, item)
		}
	}
	return found
}
